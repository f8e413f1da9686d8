//! Agents evolve routes through mazes.

mod batch;
mod judging;
mod settings;
mod state;
mod strides;
mod systems;
#[cfg(test)]
mod tests;
#[cfg(feature = "gui")]
mod view;
mod words;

use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use finchlab::scene::mazes::{Layout, Terrain, moves};
use finchlab::scene::{
    Batch, Brain, Cells, Contest, Describe, Judge, Preset, Rounds, Scene, SceneState, Schema,
    Settings, bit_genes,
};
use finchlab::{Error, GeneSpace, Result};

use self::settings::{FitnessKind, Goal, Search};
use self::state::Learned;
use self::strides::Strides;

#[derive(Clone, Resource)]
pub struct MazeScene {
    terrain: Arc<Terrain>,
    /// Made when a generation is first walked.
    strides: Arc<OnceLock<Option<Strides>>>,
    search: Search,
    /// Whether a genome is only the tail that an agent adds to an elite's route.
    breeds_tails: bool,
    goal: Goal,
    learned: Learned,
}

impl Scene for MazeScene {
    fn schema() -> Schema {
        Schema {
            name: "maze",
            title: "Maze",
            settings: [bit_genes(), Search::declared(), Layout::declared(), Goal::declared()]
                .concat(),
            presets: vec![
                Preset {
                    name: "maze-textbook",
                    text: include_str!("../../../configs/maze-textbook.ron"),
                },
                Preset { name: "maze", text: include_str!("../../../configs/maze.ron") },
            ],
        }
    }

    fn build(settings: &Settings) -> Result<Self> {
        let (layout, keys) = (Layout::KEYS.maze, Search::KEYS);
        let terrain = Terrain::of(&settings.get(layout))
            .map_err(|error| Error::Invalid(format!("`{}`: {error}", layout.name())))?;
        let search = Search {
            fitness: settings.effective(keys.fitness),
            short_route_reward: settings.effective(keys.short_route_reward),
            growth: settings.effective(keys.growth),
            ..Search::read(settings)
        };
        Ok(Self {
            terrain,
            strides: Arc::default(),
            search,
            breeds_tails: settings.uses(keys.tail),
            goal: Goal::read(settings),
            learned: Learned::default(),
        })
    }

    fn genes(&self) -> GeneSpace {
        let Search { moves, growth, most_moves, tail, curiosity, .. } = self.search;
        if self.breeds_tails {
            return GeneSpace::bits(tail, 2)
                .of_any_length(tail)
                .with_cells(self.terrain.clone(), curiosity);
        }
        let grown = (moves + self.learned.tenths_grown as usize / 10).min(moves.max(most_moves));
        GeneSpace::bits(grown, 2).of_any_length(if growth > 0 { most_moves } else { grown })
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        systems::add_to(schedule);
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        agent.insert(Brain(systems::Plan(moves(genes).collect())));
    }

    fn set_stage(&self, world: &mut World, agents: &[Entity], _round: usize) {
        systems::set_stage(world, agents, self);
    }

    fn rounds(&self) -> Rounds {
        Rounds {
            most_ticks: u32::MAX,
            ticks_per_second: 20.0,
            longest_replay: Some(12.0),
            ..Rounds::default()
        }
    }

    #[cfg(feature = "gui")]
    fn view() -> Box<dyn finchlab::scene::View> {
        Box::<view::MazeView>::default()
    }

    fn batch(&self) -> Option<&dyn Batch> {
        Some(self)
    }

    fn judge(&self) -> Option<&dyn Judge> {
        Some(self)
    }

    fn state(&mut self) -> Option<&mut dyn SceneState> {
        Some(self)
    }

    fn contest(&self) -> Option<&dyn Contest> {
        Some(self)
    }

    fn describe(&self) -> &dyn Describe {
        self
    }
}

impl MazeScene {
    /// The fitness of ending at `cell`, given the `endings` so far. Only arriving scores 1 or more.
    #[inline(always)]
    fn score(&self, cell: u32, endings: &[u32], moves_made: impl FnOnce() -> u32) -> f32 {
        let distance = self.terrain.distance(cell);
        let reward = self.search.short_route_reward;
        if reward > 0.0 && distance == 0 {
            return 1.0
                + reward * self.terrain.distance(self.terrain.start) as f32 / moves_made() as f32;
        }
        let remoteness = match (self.search.fitness, endings.get(cell as usize)) {
            (FitnessKind::TrueDistance, _) => self.terrain.true_distance(cell),
            (FitnessKind::Novelty, Some(endings)) if distance > 0 => endings.saturating_add(1),
            _ => distance,
        };
        1.0 / (1.0 + remoteness as f32)
    }
}
