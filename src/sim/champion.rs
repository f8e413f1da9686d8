use serde::{Deserialize, Serialize};

use super::environment::mean_score;
use super::{Environment, RunSpec};
use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::error::{Result, ensure};
use crate::evolution::Population;
use crate::neural::Network;
use crate::random::{Purpose, stream};
use crate::trials::{Report, Test};
use crate::words::number;

/// What a run remembers of its champion. [`Results::new_champion`](super::Results::new_champion) makes one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChampionRecord {
    /// Counted from 1.
    pub(crate) generation: u64,
    /// How many of the run's edits had been made by then.
    pub(crate) edits: usize,
    /// What it scores on `test`.
    pub(crate) fitness: f32,
    /// What later genomes have to beat, where every generation takes the same test.
    pub(crate) merit: f64,
    pub(crate) genes: Vec<f32>,
    pub(crate) test: Option<Test>,
}

/// The best of a run, with its world and its origin.
///
/// ```no_run
/// let bird = finchlab::Champion::load("champion.ron")?.network().expect("a bird has a network");
/// let flaps = bird.think(&[-0.1, -0.1, 0.5, 0.2])[0] > 0.5;
/// # Ok::<(), finchlab::Error>(())
/// ```
#[derive(Clone)]
pub struct Champion {
    pub(crate) record: ChampionRecord,
    /// Its run, with the edits up to its generation.
    pub(crate) spec: RunSpec,
    /// Its world, set to the test on which its fitness was recorded.
    pub(crate) environment: Environment,
    /// Its report card, once that has been worked out or read from its file.
    pub(crate) report: Option<Report>,
}

impl Champion {
    /// Refuses a record that does not fit the run.
    pub(crate) fn new(record: ChampionRecord, mut spec: RunSpec) -> Result<Self> {
        ensure!(
            record.fitness.is_finite(),
            "`fitness` must be a finite number, not `{}`",
            record.fitness
        );
        spec.edits.truncate(record.edits);
        let mut environment = Environment::build(&spec.settings_after(spec.edits.len())?)?;
        environment.scene.genes().check_genome(&record.genes)?;
        environment.scene.begin(spec.seed, record.generation.saturating_sub(1));
        if let Some(most) = environment.scene.trials().map(|trials| trials.full_ticks()) {
            let test = record.test.clone().unwrap_or_else(|| {
                Test::fresh(most, 1, &mut stream(spec.seed, 0, Purpose::Courses))
            });
            ensure!((1..=most).contains(&test.ticks), "the test must have from 1 to {most} ticks");
            ensure!(
                (1..=100).contains(&test.courses.len()),
                "the test must have from 1 to 100 courses"
            );
            environment.test = Some(test);
        }
        Ok(Self { record, spec, environment, report: None })
    }

    /// Its genes.
    pub fn genes(&self) -> &[f32] {
        &self.record.genes
    }

    /// Its recorded fitness.
    pub fn fitness(&self) -> f32 {
        self.record.fitness
    }

    /// Its brain, if its scene's agents think with a network.
    pub fn network(&self) -> Option<Network> {
        self.environment.network(self.genes())
    }

    /// Takes the recorded test again, and returns the fitness that it earns now.
    pub fn replay(&self) -> f32 {
        mean_score(&self.replayed_rounds())
    }

    pub(crate) fn replayed_rounds(&self) -> Vec<Fitness> {
        self.environment
            .clone()
            .evaluate(&Population::from_iter([self.genes()]), Compute::one_thread())
    }

    /// Works out the report card, which takes a moment. If that is cancelled there is none.
    pub(crate) fn with_report(self, compute: Compute) -> Self {
        Self {
            report: self.environment.report(self.genes(), Report::COURSES, self.spec.seed, compute),
            ..self
        }
    }

    /// Says whether a [replay](Self::replay) reproduced the record.
    pub(crate) fn confirmation(&self, replayed: f32) -> String {
        if replayed == self.fitness() {
            format!("The replay confirms its recorded fitness of {}.", number(replayed.into()))
        } else {
            format!(
                "The replay does not match: it scores {replayed}, but {} was recorded.",
                self.fitness()
            )
        }
    }

    pub(crate) fn describe(&self) -> String {
        let own = self.environment.scene.describe().achievement(self.genes(), self.fitness());
        own.unwrap_or_else(|| format!("fitness {}", number(self.fitness().into())))
    }

    pub(crate) fn export(&self) -> serde_json::Value {
        self.environment.export(self.genes())
    }
}
