use finchlab::Network;
use finchlab::scene::words::counted;
use finchlab::scene::{Describe, Obstacle};
use serde_json::{Value, json};

use super::Flappy;

const INPUTS: [&str; 4] =
    ["(gap_top - y) / height", "(y - gap_bottom) / height", "pipe_left / width", "velocity / 10"];
const SAMPLE_INPUTS: [[f32; 4]; 3] =
    [[-0.125, -0.0625, 1.0, 0.0], [-0.25, 0.0625, 0.5, 0.5], [0.0625, -0.25, 0.25, -0.5]];

impl Describe for Flappy {
    fn goal(&self) -> Option<String> {
        Some(format!(
            "score {} on every course of a generation",
            counted(self.goal_pipes?.into(), "pipe")
        ))
    }

    fn export(&self, genes: &[f32]) -> Option<Value> {
        let network = Network::new(self.shape.clone(), genes).ok()?;
        let samples = SAMPLE_INPUTS
            .map(|inputs| json!({ "inputs": inputs, "output": network.think(&inputs)[0] }));
        Some(
            json!({ "inputs": INPUTS, "flap_above": 0.5, "world": self.physics, "samples": samples }),
        )
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let (physics, most) = (&self.physics, self.track.pipes_scored(self.training_ticks));
        let reason = if physics.pipe_return + physics.pipe_width <= physics.bird_left {
            "Pipes return behind the birds, and so score without being passed.".to_owned()
        } else {
            let goal = self.goal_pipes.filter(|&goal| goal > most)?;
            format!(
                "A training course has only {}, so no bird can score {goal}.",
                counted(most.into(), "pipe")
            )
        };
        Some(Obstacle { reason, is_hopeless: false })
    }
}
