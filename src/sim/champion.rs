use super::stage::{evaluate, mean_score};
use super::{Compute, Memory, Recipe, Report, Scene};
use crate::error::{Result, ensure};
use crate::evolution::Population;
use crate::neural::Network;
use crate::scenes::registry;
use crate::settings::Settings;
use crate::words::number;

/// The best of a run, with its world and its origin.
///
/// ```no_run
/// let bird = finchlab::Champion::load("champion.ron")?.network().expect("a bird has a network");
/// let flaps = bird.think(&[-0.1, -0.1, 0.5, 0.2])[0] > 0.5;
/// # Ok::<(), finchlab::Error>(())
/// ```
#[derive(Clone)]
pub struct Champion {
    pub(crate) generation: u64,
    pub(crate) fitness: f32,
    pub(crate) genes: Vec<f32>,
    pub(crate) test: Option<Memory>,
    pub(crate) recipe: Recipe,
    /// The recipe's settings after its edits.
    pub(crate) settings: Settings,
    /// Its world, set to the test on which `fitness` was recorded.
    pub(crate) scene: Box<dyn Scene>,
}

impl Champion {
    pub(crate) fn new(
        generation: u64,
        fitness: f32,
        genes: Vec<f32>,
        test: Option<Memory>,
        recipe: Recipe,
    ) -> Result<Self> {
        ensure!(!genes.is_empty(), "the champion has no genes");
        ensure!(genes.iter().all(|gene| gene.is_finite()), "a gene is not a finite number");
        ensure!(fitness.is_finite(), "`fitness` must be a finite number, not `{fitness}`");
        let settings = recipe.settings_after(recipe.edits.len())?;
        let mut scene = registry::build(&settings)?;
        scene.rehearse(&genes, test.as_ref())?;
        Ok(Self { generation, fitness, genes, test, recipe, settings, scene })
    }

    /// Its genes.
    pub fn genes(&self) -> &[f32] {
        &self.genes
    }

    /// Its recorded fitness.
    pub fn fitness(&self) -> f32 {
        self.fitness
    }

    /// Its brain, if its scene's agents think with a network.
    pub fn network(&self) -> Option<Network> {
        Network::new(self.scene.brain()?.clone(), &self.genes).ok()
    }

    /// Takes the recorded test again, and returns the fitness that it earns now.
    pub fn replay(&self) -> f32 {
        let mut rounds = Vec::new();
        evaluate(
            &*self.scene,
            &Population::of_one(&self.genes),
            &mut rounds,
            Compute::one_thread(),
        );
        mean_score(&rounds)
    }

    /// Its own report card, if its scene has unseen courses and the work is not cancelled.
    pub(crate) fn report(&self, compute: Compute) -> Option<Report> {
        self.scene.report(&self.genes, Report::COURSES, self.recipe.seed, compute)
    }

    /// Says whether a [replay](Self::replay) reproduced the record.
    pub(crate) fn confirmation(&self, replayed: f32) -> String {
        if replayed == self.fitness {
            format!("The replay confirms its recorded fitness of {}.", number(replayed.into()))
        } else {
            format!(
                "The replay does not match: it scores {replayed}, but {} was recorded.",
                self.fitness
            )
        }
    }

    pub(crate) fn describe(&self) -> String {
        self.scene.describe(&self.genes, self.fitness)
    }

    pub(crate) fn export(&self) -> serde_json::Value {
        self.scene.export(&self.genes)
    }
}
