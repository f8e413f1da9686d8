//! Birds evolve networks that fly through gaps in pipes.

mod flock;
mod rules;
mod settings;
mod systems;
#[cfg(test)]
mod tests;
mod track;
mod trials;
#[cfg(feature = "gui")]
mod view;
mod words;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use finchlab::scene::trials::{Training, Trials, trial_settings};
use finchlab::scene::{
    Brain, BrainSettings, Contest, Describe, Formula, Preset, Rounds, Scene, Schema, Settings,
    Wiring, real_genes,
};
use finchlab::{GeneSpace, Network, Result, Shape};

use self::settings::{Goal, Physics, Reward, Senses};
use self::track::Track;

#[derive(Clone)]
pub struct Flappy {
    physics: Arc<Physics>,
    track: Arc<Track>,
    shape: Arc<Shape>,
    genes: GeneSpace,
    /// Which inputs the network gets.
    switches: [bool; 6],
    has_usual_senses: bool,
    /// Unless it is the usual one.
    reward: Option<Arc<Formula>>,
    training_ticks: u32,
    /// The pipes to score, unless the goal is an exam.
    goal_pipes: Option<u32>,
}

impl Scene for Flappy {
    fn schema() -> Schema {
        let brain = BrainSettings::declared_for_some(&rules::INPUT_NAMES, rules::USUAL_SENSES);
        // Short courses would never reach the narrow gaps.
        let trials = trial_settings().into_iter().map(|setting| {
            match setting.key() == Training::KEYS.ticks.name() {
                true => setting.used_when(|settings| settings.get(Physics::KEYS.narrowing) == 0.0),
                false => setting,
            }
        });
        Schema {
            name: "flappy",
            title: "Flappy",
            settings: [
                real_genes(),
                Physics::declared(),
                Senses::declared(),
                Reward::declared(),
                brain,
                trials.collect(),
                Goal::declared(),
            ]
            .concat(),
            presets: vec![
                Preset { name: "flappy", text: include_str!("../../../configs/flappy.ron") },
                Preset {
                    name: "flappy-textbook",
                    text: include_str!("../../../configs/flappy-textbook.ron"),
                },
                Preset {
                    name: "flappy-arcade",
                    text: include_str!("../../../configs/flappy-arcade.ron"),
                },
                Preset {
                    name: "flappy-neat",
                    text: include_str!("../../../configs/flappy-neat.ron"),
                },
            ],
        }
    }

    fn build(settings: &Settings) -> Result<Self> {
        let physics = Physics::read(settings);
        let switches = Senses::read(settings).switches();
        let (shape, genes) = BrainSettings::read(settings).sensing(&switches)?.network(1);
        let reward =
            Some(Reward::read(settings).formula).filter(|text| &**text != settings::USUAL_REWARD);
        physics.check_passable()?;
        Ok(Self {
            training_ticks: settings.effective(Training::KEYS.ticks).min(physics.ticks),
            goal_pipes: settings.uses(Goal::KEYS.pipes).then(|| Goal::read(settings).pipes),
            track: Arc::new(Track::new(&physics)),
            physics: Arc::new(physics),
            shape: Arc::new(shape),
            genes,
            switches,
            has_usual_senses: switches == Senses::default().switches(),
            reward: reward
                .map(|text| Formula::new(&text, &settings::REWARD_NAMES).map(Arc::new))
                .transpose()?,
        })
    }

    fn genes(&self) -> GeneSpace {
        self.genes.clone()
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        systems::add_to(schedule);
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        let network = Network::new(self.shape.clone(), genes)
            .expect("genes are checked when they are loaded");
        agent.insert((Brain(network), Wiring(self.switches)));
    }

    fn set_stage(&self, world: &mut World, agents: &[Entity], _round: usize) {
        systems::set_stage(world, agents, self);
    }

    fn rounds(&self) -> Rounds {
        Rounds { ticks_per_second: self.physics.ticks_per_second, ..Rounds::default() }
    }

    fn brain(&self) -> Option<&Shape> {
        Some(&self.shape)
    }

    #[cfg(feature = "gui")]
    fn view() -> Box<dyn finchlab::scene::View> {
        Box::<view::FlappyView>::default()
    }

    fn trials(&self) -> Option<&dyn Trials> {
        Some(self)
    }

    fn contest(&self) -> Option<&dyn Contest> {
        Some(self)
    }

    fn describe(&self) -> &dyn Describe {
        self
    }
}
