//! Mice evolve networks that explore mazes which they have never seen.

mod courses;
mod engine;
mod methods;
#[cfg(test)]
mod plain;
mod rules;
mod settings;
mod systems;
#[cfg(test)]
mod tests;
#[cfg(feature = "gui")]
mod view;
mod words;

use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use finchlab::scene::mazes::{Layout, Terrain};
use finchlab::scene::trials::{Exam, Training, Trials, trial_settings};
use finchlab::scene::{
    Baselines, Batch, Brain, BrainSettings, Contest, Describe, Preset, Rounds, Scene, Schema,
    Settings, Wiring, real_genes, switched_on,
};
use finchlab::{Breeding, Error, GeneSpace, Network, Result, Shape, ensure};

use self::rules::{NOT_AT_ALL, Plan, Sight};
use self::settings::{Goal, Mazes, Senses};
use self::systems::Floor;

/// On a stage, every mouse has chalk for every cell.
const MOST_CHALKED_CELLS: usize = 1 << 26;

#[derive(Clone)]
pub struct MouseScene {
    mazes: Mazes,
    /// A maze that a champion is given, in place of generated ones.
    own_maze: Option<(Arc<Terrain>, Arc<Plan>)>,
    senses: Senses,
    shape: Arc<Shape>,
    genes: GeneSpace,
    exam_courses: usize,
    goal: Goal,
    /// Worked out for the first exam.
    tremaux_moves: Arc<OnceLock<f64>>,
}

impl Scene for MouseScene {
    fn schema() -> Schema {
        // A mouse gives up by itself.
        let trials = trial_settings().into_iter().map(|setting| {
            match setting.key() == Training::KEYS.ticks.name() {
                true => setting.used_when(|_| false),
                false => setting,
            }
        });
        Schema {
            name: "mouse",
            title: "Mouse",
            settings: [
                real_genes(),
                Senses::declared(),
                Mazes::declared(),
                vec![settings::own_maze()],
                BrainSettings::declared_for(&Senses::NAMES),
                trials.collect(),
                Goal::declared(),
            ]
            .concat(),
            presets: vec![
                Preset { name: "mouse", text: include_str!("../../../configs/mouse.ron") },
                Preset {
                    name: "mouse-blind",
                    text: include_str!("../../../configs/mouse-blind.ron"),
                },
                Preset {
                    name: "mouse-neat",
                    text: include_str!("../../../configs/mouse-neat.ron"),
                },
            ],
        }
    }

    fn build(settings: &Settings) -> Result<Self> {
        let senses = Senses::read(settings);
        let mazes = Mazes::read(settings);
        let key = Layout::KEYS.maze;
        let (shape, genes) = BrainSettings::read(settings).sensing(&senses.switches())?.network(1);
        let most = MOST_CHALKED_CELLS / (mazes.size * mazes.size);
        ensure!(
            settings.get(Breeding::KEYS.population) <= most,
            "mazes of this `world.size` have room for an `evolution.population` of {most}"
        );
        let own_maze = Some(settings.get(key)).filter(|text| !text.trim().is_empty());
        let terrain = own_maze.as_ref().map(Terrain::of).transpose();
        let terrain =
            terrain.map_err(|error| Error::Invalid(format!("`{}`: {error}", key.name())))?;
        Ok(Self {
            own_maze: terrain.map(|terrain| (terrain.clone(), Plan::new(&terrain.maze).into())),
            mazes,
            senses,
            shape: Arc::new(shape),
            genes,
            exam_courses: settings.get(Exam::KEYS.exam_courses),
            goal: Goal::read(settings),
            tremaux_moves: Arc::default(),
        })
    }

    fn genes(&self) -> GeneSpace {
        self.genes.clone()
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        systems::add_to(schedule);
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        agent.insert((Brain(self.network(genes)), Wiring(self.senses.switches())));
    }

    fn set_stage(&self, world: &mut World, agents: &[Entity], _round: usize) {
        let floor = match &self.own_maze {
            Some((terrain, plan)) => Floor::of_own(terrain, plan),
            None => {
                let (maze, memorised) = self.mazes.lay_out(world.resource());
                Floor {
                    plan: Plan::new(&maze).into(),
                    terrain: Terrain::new(maze).into(),
                    memorised,
                }
            }
        };
        systems::set_stage(world, agents, floor);
    }

    fn take_over(&self, world: &mut World) -> bool {
        self.own_maze.as_ref().is_some_and(|(terrain, plan)| {
            systems::change_floor(world, Floor::of_own(terrain, plan))
        })
    }

    fn rounds(&self) -> Rounds {
        let longest_replay = self.own_maze.as_ref().map(|_| 90.0);
        Rounds { most_ticks: u32::MAX, ticks_per_second: 12.0, longest_replay, ..Rounds::default() }
    }

    fn brain(&self) -> Option<&Shape> {
        Some(&self.shape)
    }

    #[cfg(feature = "gui")]
    fn view() -> Box<dyn finchlab::scene::View> {
        Box::<view::MouseView>::default()
    }

    fn batch(&self) -> Option<&dyn Batch> {
        Some(self)
    }

    fn trials(&self) -> Option<&dyn Trials> {
        self.own_maze.is_none().then_some(self)
    }

    fn contest(&self) -> Option<&dyn Contest> {
        Some(self)
    }

    fn baselines(&self) -> Option<&dyn Baselines> {
        Some(self)
    }

    fn describe(&self) -> &dyn Describe {
        self
    }
}

impl MouseScene {
    fn network(&self, genes: &[f32]) -> Network {
        Network::new(self.shape.clone(), genes).expect("genes are checked when they are loaded")
    }
}

/// A network's output for one way, before its sigmoid. `values` is room for its neurons.
fn liking(network: &Network, switches: [bool; 7], sight: Sight, values: &mut Vec<f32>) -> f32 {
    if sight.is_wall() {
        return NOT_AT_ALL;
    }
    let (senses, count) = switched_on(sight.senses(), switches);
    network.sums(&senses[..count], values)[0]
}
