use finchlab::Network;
use finchlab::scene::words::counted;
use finchlab::scene::{Describe, Obstacle, switched_on};
use serde_json::{Value, json};

use super::Flappy;
use super::settings::Physics;

const INPUTS: [&str; 6] = [
    "(gap_top - y) / height",
    "(y - gap_bottom) / height",
    "pipe_left / width",
    "velocity / 10",
    "(floor - y) / height",
    "(next_gap_centre - y) / height",
];
const SAMPLE_INPUTS: [[f32; 6]; 3] = [
    [-0.125, -0.0625, 1.0, 0.0, 0.5, 0.125],
    [-0.25, 0.0625, 0.5, 0.5, 0.25, -0.25],
    [0.0625, -0.25, 0.25, -0.5, 0.75, 0.0],
];

impl Describe for Flappy {
    fn agent(&self) -> &'static str {
        "bird"
    }

    fn goal(&self) -> Option<String> {
        Some(format!(
            "score {} on every course of a generation",
            counted(self.goal_pipes?.into(), "pipe")
        ))
    }

    fn export(&self, genes: &[f32]) -> Option<Value> {
        let network = Network::new(self.shape.clone(), genes).ok()?;
        let samples = SAMPLE_INPUTS.map(|all| {
            let (inputs, count) = switched_on(all, self.switches);
            json!({ "inputs": inputs[..count], "output": network.think(&inputs[..count])[0] })
        });
        let (inputs, count) = switched_on(INPUTS, self.switches);
        Some(
            json!({ "inputs": inputs[..count], "flap_above": 0.5, "world": self.physics, "samples": samples }),
        )
    }

    fn usage(&self) -> Option<String> {
        let Physics { width, height, gravity, flap, fastest_fall, ticks_per_second, .. } =
            *self.physics;
        let Physics { gap, pipe_speed, pipe_width, bird_left, bird_right, .. } = *self.physics;
        let Physics { floor, start_y, start_velocity, gap_min, gap_max, pipe_return, .. } =
            *self.physics;
        let spacing = (pipe_return + pipe_width) / self.physics.pipe_starts.len() as f32;
        let (inputs, count) = switched_on(INPUTS, self.switches);
        let in_numbers = |input: &str| {
            input
                .replace("height", &height.to_string())
                .replace("width", &width.to_string())
                .replace("floor", &floor.to_string())
        };
        let inputs: String = inputs[..count]
            .iter()
            .enumerate()
            .map(|(place, input)| format!("inputs[{place}] = {}\n", in_numbers(input)))
            .collect();
        let fall =
            if fastest_fall > 0.0 { format!(", up to {fastest_fall},") } else { ",".to_owned() };
        Some(format!(
            "Call it once a tick, {ticks_per_second} times a second, and flap if outputs[0] is above 0.5.\n\
             \n\
             {inputs}\
             \n\
             Lengths are in pixels from the field's top left, so y grows downwards. y is the bird's centre.\n\
             The pipe is the nearest that the bird has not left behind, and pipe_left is its left edge.\n\
             \n\
             The bird expects the world that it learnt in. It is {} high, and reaches from x = {bird_left} to {bird_right}.\n\
             A flap sets velocity to -{flap}. Each tick then adds {gravity} to velocity{fall} and velocity to y.\n\
             Pipes are {pipe_width} wide with a gap of {gap}, and move left by {pipe_speed} a tick.\n\
             They come about {spacing} apart, the first from x = {}, with their gaps centred from y = {gap_min} to {gap_max}.\n\
             The bird starts at y = {start_y} with velocity {start_velocity}, and must stay between y = 0 and {floor}.\n\
             For a game that differs, breed it on in that world: see `finchlab train --from`.",
            2.0 * self.physics.bird_half_height,
            self.physics.pipe_starts[0]
        ))
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let physics = &self.physics;
        let most = self.track.pipes_scored(self.training_ticks);
        let reason = if physics.pipe_return + physics.pipe_width <= physics.bird_left {
            "Pipes return behind the birds, and so score without being passed.".to_owned()
        } else if let Some(pipes) = self.pipes_before_closing() {
            format!(
                "After {} the narrowing gap is smaller than a bird, so none can reach the goal. They can still get further.",
                counted(pipes.into(), "pipe")
            )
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

impl Flappy {
    /// How many gaps a bird fits through, if the goal lies beyond them.
    fn pipes_before_closing(&self) -> Option<u32> {
        let needed = self.goal_pipes.unwrap_or(self.track.pipes_scored(self.physics.ticks));
        (0..needed)
            .find(|&pipe| self.physics.gap_at(pipe, ()).half_height < self.physics.bird_half_height)
    }
}
