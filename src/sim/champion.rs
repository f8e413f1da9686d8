use serde::{Deserialize, Serialize};

use super::{Baseline, Environment, Label, Run, RunSpec};
use crate::compute::Compute;
use crate::error::{Result, ensure};
use crate::evolution::Breeding;
use crate::neural::Network;
use crate::random::{Purpose, stream};
use crate::settings::{Choice, Role, Settings};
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
    pub(crate) label: Label,
    /// In seconds since 1970, for a kept champion whose file has been written again since it was made.
    pub(crate) made_at: Option<u64>,
}

/// How a champion does in some world.
#[derive(Clone)]
pub(crate) struct Assessment {
    /// The world, set to the champion's recorded test.
    pub environment: Environment,
    /// What it scores on that test.
    pub fitness: f32,
    pub achievement: String,
    pub report: Option<Report>,
    /// Empty unless they have been [asked for](Self::with_baselines).
    pub baselines: Vec<Baseline>,
}

impl Assessment {
    pub fn with_baselines(self, courses: usize, seed: u64, compute: Compute) -> Self {
        Self { baselines: self.environment.baselines(courses, seed, compute), ..self }
    }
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
        environment.genes().check_genome(&record.genes)?;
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
        Ok(Self { record, spec, environment, report: None, label: Label::default(), made_at: None })
    }

    /// Its genes.
    pub fn genes(&self) -> &[f32] {
        &self.record.genes
    }

    /// What it was called when it was saved, if anything.
    pub fn name(&self) -> Option<&str> {
        Some(self.label.name()).filter(|name| !name.is_empty())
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
        self.environment.fitness_of(self.genes(), Compute::one_thread())
    }

    /// As [`Self::replay`], in the world of other settings of its scene.
    pub fn replay_in(&self, world: &Settings) -> Result<f32> {
        Ok(self.environment_in(world)?.fitness_of(self.genes(), Compute::one_thread()))
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.environment.settings
    }

    /// `world`, but for the settings that say what the champion's genes mean.
    pub(crate) fn settings_in(&self, world: &Settings) -> Result<Settings> {
        let (own, other) = (self.settings().schema().name, world.schema().name);
        ensure!(own == other, "this champion is of the {own} scene, not of the {other} scene");
        world.changed(&self.settings().of_role(Role::Genome))
    }

    /// Another world, set to the champion's recorded test as far as that fits there.
    pub(crate) fn environment_in(&self, world: &Settings) -> Result<Environment> {
        let mut environment = Environment::build(&self.settings_in(world)?)?;
        environment.genes().check_genome(self.genes())?;
        environment.scene.begin(self.spec.seed, self.record.generation.saturating_sub(1));
        let tests = self.environment.test.clone().zip(environment.scene.trials());
        environment.test =
            tests.map(|(test, trials)| Test { ticks: test.ticks.min(trials.full_ticks()), ..test });
        Ok(environment)
    }

    /// Tests it in `world`, on `courses` unseen ones from `seed`. Cancelled work leaves nothing of use.
    pub(crate) fn assess(
        &self,
        world: &Settings,
        courses: usize,
        seed: u64,
        compute: Compute,
    ) -> Result<Assessment> {
        let environment = self.environment_in(world)?;
        let fitness = environment.fitness_of(self.genes(), Compute::one_thread());
        let report = environment.report(self.genes(), courses, seed, compute);
        let achievement = environment.achievement(self.genes(), fitness);
        Ok(Assessment { environment, fitness, achievement, report, baselines: Vec::new() })
    }

    /// As [`Self::settings_in`], with a strategy that can breed from its genes.
    pub(crate) fn settings_to_breed_in(&self, world: &Settings) -> Result<Settings> {
        let (environment, key) = (self.environment_in(world)?, Breeding::KEYS.strategy);
        let strategy = world.get(key).for_descendants_of(self.genes(), &environment.genes());
        environment.settings.with(key, strategy.name())
    }

    /// A run in `world` that starts from it and mutated copies of it.
    pub(crate) fn breed_in(&self, world: &Settings, seed: u64) -> Result<Run> {
        let settings = self.settings_to_breed_in(world)?;
        Run::start(RunSpec { ancestor: Some(self.genes().into()), ..RunSpec::new(settings, seed) })
    }

    /// Its label, with a name that says where it came from if it was given none.
    pub(crate) fn title(&self) -> Label {
        self.label.or_named(&format!("Seed {}", self.spec.seed))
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
        self.environment.achievement(self.genes(), self.fitness())
    }

    pub(crate) fn export(&self) -> serde_json::Value {
        self.environment.export(self.genes())
    }
}
