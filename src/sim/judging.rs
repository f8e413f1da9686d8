use serde::{Deserialize, Serialize};

use super::{Compute, Fitness, Memory};
use crate::evolution::Population;

/// A generation that has been evaluated and awaits its judgement.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Results<'a> {
    /// The run's seed.
    pub seed: u64,
    /// How many generations came before.
    pub generation: u64,
    /// The genomes.
    pub population: &'a Population,
    /// Each genome's rounds, genome by genome.
    pub rounds: &'a [Fitness],
    /// Each genome's mean score over its rounds.
    pub fitness: &'a [f32],
    /// The id of the fittest; the lowest among equals.
    pub best: usize,
    /// The reigning champion.
    pub champion: Option<&'a Contender>,
    /// Whether an earlier generation has reached the goal in this world.
    pub was_solved: bool,
    /// What an exam may use.
    pub compute: Compute<'a>,
    /// How many of the run's edits have been made.
    pub(crate) edits: usize,
}

/// A scene's conclusions from one generation.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// The new champion, if there is one.
    pub champion: Option<Contender>,
    /// Whether the goal has been reached.
    pub is_solved: bool,
    /// Ticks of living agents spent on exams.
    pub exam_steps: u64,
    /// Replaces the generation's best fitness in the history, where an archive holds the best.
    pub best: Option<f32>,
    /// Replaces the spread of genes as the measure of diversity, from 0 to 1.
    pub diversity: Option<f32>,
}

/// A genome that holds or takes the title. [`Results::contender`] makes one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contender {
    /// Counted from 1.
    pub(crate) generation: u64,
    /// How many of the run's edits had been made by then.
    pub(crate) edits: usize,
    /// What it scores on `test`. Opening its file checks this.
    pub fitness: f32,
    /// What later contenders have to beat, where every generation takes the same test.
    pub merit: f64,
    /// Its genes.
    pub genes: Vec<f32>,
    /// What [`Scene::rehearse`](super::Scene::rehearse) needs to set the same test again.
    pub test: Option<Memory>,
}

impl Results<'_> {
    /// Whether `merit` takes the title. A tie leaves it with the earlier champion.
    pub fn is_record(&self, merit: f64) -> bool {
        self.champion.is_none_or(|champion| merit > champion.merit)
    }

    /// The genome `id` as a contender whose merit is its fitness.
    pub fn contender(&self, id: usize) -> Contender {
        let fitness = self.fitness[id];
        Contender {
            generation: self.generation + 1,
            edits: self.edits,
            genes: self.population.genome(id).to_vec(),
            fitness,
            merit: fitness.into(),
            test: None,
        }
    }
}
