//! Each arm's figures, and their table.

use serde::Serialize;

use super::{Findings, Trial};
use crate::statistics::{quantile, sorted};
use crate::words::{number, percent};

/// One arm's figures. An unsolved run counts as costing more than any solved one.
#[derive(Clone, Debug, Serialize)]
pub struct Tally {
    pub solved: usize,
    /// `None` unless more than half of the runs solved.
    pub median_evaluations: Option<f64>,
    pub median_steps: Option<f64>,
    pub median_fitness: Option<f64>,
    /// The mean share of unseen courses that its champions finish.
    pub unseen: Option<f64>,
}

impl Tally {
    pub fn of(trials: &[Trial]) -> Self {
        let median =
            |values: Vec<f64>| Some(quantile(&values, 0.5)).filter(|median| median.is_finite());
        let median_cost = |cost: fn(&Trial) -> u64| {
            median(sorted(
                trials
                    .iter()
                    .map(|trial| if trial.solved { cost(trial) as f64 } else { f64::INFINITY }),
            ))
        };
        let unseen: Option<f64> = trials.iter().map(|trial| trial.unseen).sum();
        Self {
            solved: trials.iter().filter(|trial| trial.solved).count(),
            median_evaluations: median_cost(|trial| trial.evaluations),
            median_steps: median_cost(|trial| trial.steps),
            median_fitness: median(sorted(
                trials.iter().filter_map(|trial| trial.best_fitness.map(f64::from)),
            )),
            unseen: unseen.filter(|_| !trials.is_empty()).map(|sum| sum / trials.len() as f64),
        }
    }
}

/// A figure by which arms are set side by side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Measure {
    Solved,
    #[default]
    Evaluations,
    Ticks,
    Fitness,
    Unseen,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "Solved",
            Self::Evaluations => "Median evaluations",
            Self::Ticks => "Median ticks",
            Self::Fitness => "Median fitness",
            Self::Unseen => "Unseen courses",
        }
    }

    pub fn of(self, tally: &Tally, runs: usize) -> Option<f64> {
        match self {
            Self::Solved => (runs > 0).then(|| tally.solved as f64 / runs as f64),
            Self::Evaluations => tally.median_evaluations,
            Self::Ticks => tally.median_steps,
            Self::Fitness => tally.median_fitness,
            Self::Unseen => tally.unseen,
        }
    }

    pub fn format(self, value: f64) -> String {
        if matches!(self, Self::Solved | Self::Unseen) { percent(value) } else { number(value) }
    }

    /// The figure, or why there is none.
    pub fn label(self, tally: &Tally, runs: usize) -> String {
        match self.of(tally, runs) {
            Some(value) => self.format(value),
            None if runs > 0 && matches!(self, Self::Evaluations | Self::Ticks) => {
                "unsolved".to_owned()
            }
            None => "-".to_owned(),
        }
    }
}

impl Findings {
    /// Those that mean the same for every arm.
    pub fn measures(&self) -> Vec<Measure> {
        let mut measures = vec![Measure::Solved, Measure::Evaluations, Measure::Ticks];
        measures.extend(self.study.has_one_fitness_scale.then_some(Measure::Fitness));
        let has_unseen = self.trials.iter().flatten().any(|trial| trial.unseen.is_some());
        measures.extend(has_unseen.then_some(Measure::Unseen));
        measures
    }

    /// The headings, and then a row for each arm.
    pub fn table(&self) -> Vec<Vec<String>> {
        let measures = self.measures();
        let row = |first: &str, cell: &dyn Fn(Measure) -> String| {
            [first.to_owned()].into_iter().chain(measures.iter().copied().map(cell)).collect()
        };
        let arms = self.study.arms.iter().zip(&self.trials).map(|(arm, trials)| {
            let tally = Tally::of(trials);
            row(&arm.name, &|measure| match measure {
                Measure::Solved => format!("{} of {}", tally.solved, trials.len()),
                _ => measure.label(&tally, trials.len()),
            })
        });
        [row("Arm", &|measure| measure.name().to_owned())].into_iter().chain(arms).collect()
    }
}
