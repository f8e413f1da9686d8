use finchlab::scene::mazes::moves;
use finchlab::scene::words::{count, counted};
use finchlab::scene::{Cells, Describe, Obstacle, Population, Scene};
use serde_json::{Value, json};

use super::MazeScene;

impl Describe for MazeScene {
    fn agent(&self) -> &'static str {
        "beetle"
    }

    fn goal(&self) -> Option<String> {
        Some(
            if self.goal.shortest_route { "find the shortest route" } else { "reach the exit" }
                .to_owned(),
        )
    }

    fn achievement(&self, genes: &[f32], _fitness: f32) -> Option<String> {
        let walk = self.terrain.walk(self.terrain.start, moves(genes));
        let made = counted(walk.moves_made.into(), "move");
        Some(match (self.terrain.distance(walk.cell), self.terrain.shortest()) {
            (0, Some(shortest)) => {
                format!("arrives in {made} (the shortest is {})", count(shortest.into()))
            }
            (_, Some(_)) => {
                format!(
                    "makes {made}, and stops {} short of the goal",
                    count(self.terrain.true_distance(walk.cell).into())
                )
            }
            (distance, None) => {
                format!("stops {} from the goal after {made}", counted(distance.into(), "cell"))
            }
        })
    }

    fn export(&self, genes: &[f32]) -> Option<Value> {
        let made = self.terrain.trace(self.terrain.start, moves(genes));
        Some(json!({ "route": made.map(|(direction, _)| direction.letter()).collect::<String>() }))
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let (shortest, longest) = (self.terrain.shortest(), self.genes().longest());
        let reason = match shortest {
            None => "The goal is walled off: no route leads to it from the start.".to_owned(),
            Some(shortest) if self.breeds_tails || longest >= shortest as usize => return None,
            Some(shortest) => format!(
                "The genome has {}, but the shortest route needs {shortest}. Make the genome longer, or use MAP-Elites.",
                counted(longest as u64, "move")
            ),
        };
        Some(Obstacle { reason, is_hopeless: shortest.is_none() })
    }

    fn trap(&self, population: &Population) -> Option<String> {
        if self.breeds_tails {
            return None;
        }
        let mut ends = self.ends(&population.genomes().take(256).collect());

        ends.sort_unstable();
        let crowd = ends.chunk_by(|a, b| a == b).max_by_key(|crowd| crowd.len())?;
        (2 * crowd.len() > ends.len() && !self.terrain.is_goal(crowd[0])).then(|| {
            format!("The population has collapsed into one dead end, at {}: every way on looks worse at first.", self.terrain.point(crowd[0]))
        })
    }
}
