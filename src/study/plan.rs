use rayon::prelude::*;

use super::Trial;
use crate::error::{Result, ensure, invalid};
use crate::evolution::Strategy;
use crate::limits;
use crate::scenes::registry;
use crate::settings::{Changes, Choice, Settings, Value};

/// One of the settings under comparison.
#[derive(Clone, Debug)]
pub struct Arm {
    pub name: String,
    pub settings: Settings,
}

impl Arm {
    pub fn new(name: &str, settings: Settings) -> Self {
        Self { name: name.to_owned(), settings }
    }

    /// The same world under random search.
    pub fn baseline(&self) -> Result<Self> {
        Ok(Self::new(
            "Random search",
            self.settings.with("evolution.strategy", Strategy::Random.name())?,
        ))
    }

    /// One arm for each combination of the values, with the last key changing fastest.
    pub fn varied(self, axes: &[(String, Vec<Value>)]) -> Result<Vec<Self>> {
        let count =
            axes.iter().fold(1_usize, |count, (_, values)| count.saturating_mul(values.len()));
        ensure!(
            count <= limits::STUDY_ARMS,
            "{count} combinations are past the limit of {} arms",
            limits::STUDY_ARMS
        );
        axes.iter().try_fold(vec![self], |arms, (key, values)| {
            let vary = |arm: &Self, value: &Value| {
                let name =
                    format!("{} {}={value}", arm.name, key.rsplit('.').next().unwrap_or(key));
                Ok(Self::new(name.trim(), arm.settings.with(key, value.clone())?))
            };
            ensure!(!is_goal(key), "`{key}` cannot be varied: all arms are judged by one goal");
            let arms: Vec<Self> = arms
                .iter()
                .flat_map(|arm| values.iter().map(move |value| vary(arm, value)))
                .collect::<Result<_>>()?;
            Ok(arms)
        })
    }
}

/// The cap is an arm's own budget. All other goal settings say what counts as solved.
fn is_goal(key: &str) -> bool {
    key.starts_with("goal.") && key != registry::GENERATION_CAP
}

/// Arms that are each run on the same seeds and judged by the first arm's goal.
#[derive(Clone, Debug)]
pub struct Study {
    pub arms: Vec<Arm>,
    pub runs: usize,
    pub first_seed: u64,
    /// The common goal in words.
    pub goal: String,
    /// Whether any arm's own goal gave way to it.
    pub has_replaced_goals: bool,
}

impl Study {
    pub fn new(mut arms: Vec<Arm>, runs: usize, first_seed: u64) -> Result<Self> {
        let (most_arms, most_runs, most) =
            (limits::STUDY_ARMS, limits::STUDY_RUNS_PER_ARM, limits::STUDY_RUNS);
        ensure!(
            (1..=most_arms).contains(&arms.len()),
            "a study has from 1 to {most_arms} arms, not {}",
            arms.len()
        );
        ensure!(
            (1..=most_runs).contains(&runs),
            "an arm has from 1 to {most_runs} runs, not {runs}"
        );
        ensure!(
            arms.len() * runs <= most,
            "{} arms of {runs} runs are past the limit of {most} runs in a study",
            arms.len()
        );
        let first = arms[0].settings.clone();
        let mut has_replaced_goals = false;
        for arm in &mut arms {
            let (scene, other) = (first.schema().name, arm.settings.schema().name);
            ensure!(
                scene == other,
                "a {scene} run and a {other} run have no goal in common, so they cannot be compared"
            );
            let goal: Changes = first
                .changes_from(&arm.settings)
                .into_iter()
                .filter(|(key, _)| is_goal(key))
                .collect();
            has_replaced_goals |= !goal.is_empty();
            arm.settings = arm.settings.changed(&goal)?;
            registry::build(&arm.settings).map_err(|error| invalid!("{}: {error}", arm.name))?;
        }
        Ok(Self {
            goal: registry::build(&first)?.goal(),
            arms,
            runs,
            first_seed,
            has_replaced_goals,
        })
    }

    pub fn total_runs(&self) -> usize {
        self.arms.len() * self.runs
    }

    /// Runs every trial on the current rayon pool, seed by seed so that all arms fill in together.
    pub fn run(
        &self,
        is_cancelled: impl Fn() -> bool + Sync,
        finished: impl Fn(usize, Trial) + Sync,
    ) {
        (0..self.total_runs()).take_while(|_| !is_cancelled()).par_bridge().for_each(|index| {
            let (arm, seed) = (
                index % self.arms.len(),
                self.first_seed.wrapping_add((index / self.arms.len()) as u64),
            );
            if let Some(trial) = Trial::run(&self.arms[arm].settings, seed, &is_cancelled) {
                finished(arm, trial);
            }
        });
    }
}
