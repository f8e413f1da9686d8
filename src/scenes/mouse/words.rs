use finchlab::scene::words::{count, counted};
use finchlab::scene::{Describe, Fitness, switched_on};
use serde_json::{Value, json};

use super::settings::Senses;
use super::{MouseScene, rules};

const MEANINGS: [&str; 7] = [
    "1 if the way is to the right, -1 if to the left, and otherwise 0",
    "1 if the way is behind the mouse, and otherwise 0",
    "how much the step lowers the Manhattan distance to the nearest goal: 1, 0 or -1",
    "1 if the mouse has been in the cell beyond, and otherwise 0",
    "how often it has left this cell by this way, up to 8",
    "how often it has entered this cell by this way, up to 8",
    "1 if it first entered this cell by this way, and otherwise 0",
];

const SAMPLE_INPUTS: [[f32; 7]; 3] = [
    [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0],
    [-1.0, 0.0, -1.0, 1.0, 2.0, 1.0, 0.0],
    [0.0, 1.0, 1.0, 1.0, 0.0, 1.0, 1.0],
];

impl MouseScene {
    fn for_each_input(&self, all: [&'static str; 7]) -> Vec<&'static str> {
        let (texts, count) = switched_on(all, self.senses.switches());
        texts[..count].to_vec()
    }
}

fn result(fitness: Fitness) -> String {
    let moves = counted(fitness.ticks.into(), "move");
    if rules::has_arrived(fitness) {
        format!("arrives in {moves}")
    } else {
        format!("gives up after {moves}")
    }
}

impl Describe for MouseScene {
    fn agent(&self) -> &'static str {
        "mouse"
    }

    fn course(&self) -> &'static str {
        "maze"
    }

    fn goal(&self) -> Option<String> {
        let mazes = counted(self.exam_courses as u64, "new maze");
        let pace = (self.goal.pace * 1000.0).round() / 10.0;
        Some(match self.exam_courses {
            0 => "solve every maze of a generation".to_owned(),
            _ => format!(
                "solve {mazes} in a row, in at most {pace}% of the moves of Trémaux's method"
            ),
        })
    }

    fn achievement(&self, genes: &[f32], _fitness: f32) -> Option<String> {
        let result = result(self.run_own_maze(genes)?);
        let shortest = self.own_maze.as_ref()?.0.shortest();
        Some(match shortest {
            Some(shortest) => {
                format!("{result} (the shortest route is {})", count(shortest.into()))
            }
            None => format!("{result}, as the goal is walled off"),
        })
    }

    fn export(&self, genes: &[f32]) -> Option<Value> {
        let samples = SAMPLE_INPUTS.map(|all| {
            let (inputs, count) = switched_on(all, self.senses.switches());
            json!({ "inputs": inputs[..count], "output": self.network(genes).sums(&inputs[..count], &mut Vec::new())[0] })
        });
        Some(json!({ "inputs": self.for_each_input(Senses::NAMES), "samples": samples }))
    }

    fn compares_outputs(&self) -> bool {
        true
    }

    fn usage(&self) -> Option<String> {
        let inputs =
            self.for_each_input(Senses::NAMES).into_iter().zip(self.for_each_input(MEANINGS));
        let inputs: String = inputs
            .enumerate()
            .map(|(place, (name, meaning))| format!("\ninputs[{place}], {name}: {meaning}"))
            .collect();
        Some(format!(
            "For each move, call it once for each open way out of the mouse's cell, and take the way with the highest\n\
             outputs[0]. Ties go to ahead, then left, right and back. The mouse starts facing north, and then faces the\n\
             way that it went.\n{inputs}"
        ))
    }
}
