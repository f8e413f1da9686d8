use std::any::Any;

use bevy_ecs::prelude::*;
use dyn_clone::DynClone;

use super::{Baselines, Batch, Contest, Describe, Judge, SceneState};
use crate::error::Result;
use crate::evolution::GeneSpace;
use crate::limits;
use crate::neural::Shape;
use crate::settings::{Schema, Settings};
use crate::trials::Trials;

/// The rules of a world in which agents evolve, built from its settings.
///
/// Write the methods that have no default, then [`register`](crate::scene::register) the
/// type. Sliders, the plot, Turbo, comparisons, files and the command line then work for it.
/// Each further duty is a trait of its own, which the scene implements and hands out as `self`.
/// A run is cloned often, so keep large data behind an [`Arc`](std::sync::Arc).
#[allow(unused_variables, reason = "defaults name their parameters for the documentation")]
pub trait Scene: Any + DynClone + Send + Sync {
    /// The scene's name, settings and presets.
    fn schema() -> Schema
    where
        Self: Sized;

    /// Reads the settings, and refuses a world that makes no sense.
    fn build(settings: &Settings) -> Result<Self>
    where
        Self: Sized;

    /// The length and range of the next genomes to be bred.
    fn genes(&self) -> GeneSpace;

    /// Adds the rules, each system in one [`Step`](crate::ecs::Step). Ambiguous order is an error.
    fn add_systems(&self, schedule: &mut Schedule);

    /// Gives an agent the [`Brain`](crate::ecs::Brain) that its genes describe.
    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]);

    /// Gives every [`Agent`](crate::ecs::Agent) a body, and adds all else that the round needs.
    fn set_stage(&self, world: &mut World, agents: &[Entity], round: usize);

    /// Takes the place of the world that is on stage while its agents go on, if it can, and says so.
    fn take_over(&self, world: &mut World) -> bool {
        false
    }

    /// How rounds are played.
    fn rounds(&self) -> Rounds {
        Rounds::default()
    }

    /// Prepares the test of the generation that follows `generation` others.
    fn begin(&mut self, seed: u64, generation: u64) {}

    /// The fitness at which a run is solved, unless [`Trials`] or a [`Judge`] decide that.
    fn goal_fitness(&self) -> Option<f32> {
        None
    }

    /// The network that the genes are the weights of, if they are.
    fn brain(&self) -> Option<&Shape> {
        None
    }

    /// What draws the scene in the window.
    #[cfg(feature = "gui")]
    fn view() -> Box<dyn super::View>
    where
        Self: Sized,
    {
        Box::new(super::view::NoView)
    }

    /// A faster way to the same fitness. A scene with [`Trials`] has [`Trials::run`] instead.
    fn batch(&self) -> Option<&dyn Batch> {
        None
    }

    /// For tests that vary.
    fn trials(&self) -> Option<&dyn Trials> {
        None
    }

    /// For one fixed test, if the fittest ever seen is not simply the champion.
    fn judge(&self) -> Option<&dyn Judge> {
        None
    }

    /// For a league's own score and world.
    fn contest(&self) -> Option<&dyn Contest> {
        None
    }

    /// For known methods to measure champions against.
    fn baselines(&self) -> Option<&dyn Baselines> {
        None
    }

    /// For a scene that learns as the run goes on.
    fn state(&mut self) -> Option<&mut dyn SceneState> {
        None
    }

    /// The scene's own words and exports.
    fn describe(&self) -> &dyn Describe {
        &()
    }
}

dyn_clone::clone_trait_object!(Scene);

/// How a scene's rounds are played. Change a few fields of the default.
#[derive(Clone, Copy, Debug)]
pub struct Rounds {
    /// How many each genome plays; fitness is their mean. With [`Trials`] each course is one.
    pub count: usize,
    /// The tick at which a round is ended for all who still live. [`Trials`] set their own.
    pub most_ticks: u32,
    /// Whether one agent's fitness can depend on the others, so that all must share one stage.
    pub agents_interact: bool,
    /// The pace at 1x.
    pub ticks_per_second: f32,
    /// A champion's replay is sped up so as to take no more seconds than this.
    pub longest_replay: Option<f32>,
}

impl Default for Rounds {
    fn default() -> Self {
        Self {
            count: 1,
            most_ticks: limits::ROUND_TICKS,
            agents_interact: false,
            ticks_per_second: 60.0,
            longest_replay: None,
        }
    }
}
