use std::any::Any;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use dyn_clone::DynClone;

use super::{Compute, Fitness, Judgement, Memory, Report, Results};
use crate::error::{Result, ensure};
use crate::evolution::{GeneSpace, Population};
use crate::neural::Shape;
use crate::random::Random;
use crate::settings::{Schema, Settings};
use crate::words;

/// A world in which agents evolve, built from its settings.
///
/// Write the methods that have no default, then [`register`](crate::scene::register) the
/// type. Sliders, the plot, Turbo, comparisons, files and the command line then work for it.
/// A run is cloned often, so keep large data behind an [`Arc`].
#[expect(unused_variables, reason = "defaults name their parameters for the documentation")]
pub trait Scene: Any + DynClone + Send + Sync {
    /// The scene's name, settings and presets.
    fn schema() -> Schema
    where
        Self: Sized;

    /// Reads the settings, and refuses a world that makes no sense.
    fn build(settings: &Settings) -> Result<Self>
    where
        Self: Sized;

    /// What draws the scene in the window.
    #[cfg(feature = "gui")]
    fn view() -> Box<dyn crate::app::View>
    where
        Self: Sized;

    /// The length and range of the next genomes to be bred.
    fn genes(&self) -> GeneSpace;

    /// Adds the rules, each system in one [`Step`](super::Step). Ambiguous order is an error.
    fn add_systems(&self, schedule: &mut Schedule);

    /// Gives an agent the [`Brain`](super::Brain) that its genes describe.
    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]);

    /// Gives every [`Agent`](super::Agent) a body, and adds all else that the round needs.
    fn set_stage(&self, world: &mut World, agents: &[Entity], round: usize);

    /// The fitness at which a run is solved.
    fn goal_fitness(&self) -> Option<f32> {
        None
    }

    /// The goal in words, to follow "to".
    fn goal(&self) -> String {
        match self.goal_fitness() {
            Some(fitness) => format!("reach a fitness of {}", words::number(fitness.into())),
            None => "get as fit as possible".to_owned(),
        }
    }

    /// The pace at 1x.
    fn ticks_per_second(&self) -> f32 {
        60.0
    }

    /// How many rounds each genome plays in this generation. Fitness is their mean.
    fn rounds(&self) -> usize {
        1
    }

    /// The most genes that a genome can come to have.
    fn longest_genome(&self) -> usize {
        self.genes().length()
    }

    /// Makes room for the champion that a new run starts from.
    fn descend_from(&mut self, ancestor: &[f32]) {}

    /// Prepares the test of the generation that follows `generation` others.
    fn begin(&mut self, seed: u64, generation: u64) {}

    /// A faster way to the same [`Fitness`]. Without one, the systems serve everywhere.
    fn batch(&self) -> Option<&dyn Batch> {
        None
    }

    /// Crowns champions and declares the goal reached. By default the best ever seen reigns.
    /// `None` if a long judgement was cancelled, which must leave the scene as it was.
    fn judge(&mut self, results: &Results<'_>) -> Option<Judgement> {
        let best = results.fitness[results.best];
        Some(Judgement {
            champion: results.is_record(best.into()).then(|| results.contender(results.best)),
            is_solved: self.goal_fitness().is_some_and(|goal| best >= goal),
            ..Judgement::default()
        })
    }

    /// Fills a generation under MAP-Elites, which only the built-in maze offers.
    #[doc(hidden)]
    fn breed_from_archive(&mut self, nursery: Nursery<'_>) {}

    /// What the scene has learnt during the run, for a checkpoint.
    fn memory(&self) -> Option<Memory> {
        None
    }

    /// Roughly how many bytes a clone keeps alive, which bounds the snapshots for rewinding.
    fn memory_bytes(&self) -> usize {
        0
    }

    /// Takes back what [`Self::memory`] gave.
    fn recall(&mut self, memory: &Memory) -> Result<()> {
        Ok(())
    }

    /// Takes over from the scene as it was before an edit, and mends genomes that depend on it.
    fn inherit(&mut self, previous: &dyn Any, population: &mut Arc<Population>) {}

    /// Sets a champion's test again, and refuses genes that cannot take it.
    fn rehearse(&mut self, genes: &[f32], test: Option<&Memory>) -> Result<()> {
        let needed = self.genes().length();
        ensure!(genes.len() == needed, "these settings need {needed} genes, not {}", genes.len());
        Ok(())
    }

    /// The network that the genes are the weights of, if they are.
    fn brain(&self) -> Option<&Shape> {
        None
    }

    /// A champion as JSON for other programs.
    fn export(&self, genes: &[f32]) -> serde_json::Value {
        serde_json::json!({ "genes": genes })
    }

    /// A champion's achievement in a few words.
    fn describe(&self, genes: &[f32], fitness: f32) -> String {
        format!("fitness {}", words::number(fitness.into()))
    }

    /// How a champion does on `count` tests that it has never seen, if tests vary.
    fn report(&self, genes: &[f32], count: usize, seed: u64, compute: Compute) -> Option<Report> {
        None
    }

    /// Whether no search of any kind could reach the goal, so that none is made.
    fn is_unsolvable(&self) -> bool {
        false
    }

    /// How to ease the world for a champion that fails as its report card says.
    fn easier_world(&self, report: &Report) -> Option<String> {
        None
    }

    /// Why the run cannot succeed, if that is plain from the settings.
    fn obstacle(&self) -> Option<String> {
        None
    }

    /// Why a population that has long made no progress is stuck, if the scene can tell.
    fn trap(&self, population: &Population) -> Option<String> {
        None
    }
}

dyn_clone::clone_trait_object!(Scene);

/// Evaluates a generation without entities, to the same bits as the systems.
pub trait Batch {
    /// Fills `rounds` genome by genome, with one item for each of a genome's rounds.
    fn evaluate(&self, population: &Population, rounds: &mut [Fitness], compute: Compute);
}

/// A generation for [`Scene::breed_from_archive`] to fill.
pub struct Nursery<'a> {
    pub(crate) children: &'a mut Population,
    pub(crate) random: Random,
}
