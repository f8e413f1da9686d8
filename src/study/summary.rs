//! Each arm's figures, and their table.

use serde::{Deserialize, Serialize};

use super::{RunResult, Study, StudyResults};
use crate::statistics::{quantile, sorted};
use crate::words::{number, percent, spelled_out};

/// One arm's figures. An unsolved run counts as costing more than any solved one.
#[derive(Clone, Debug, Serialize)]
pub struct ArmSummary {
    pub solved: usize,
    /// `None` unless more than half of the runs solved.
    pub median_evaluations: Option<f64>,
    pub median_steps: Option<f64>,
    pub median_fitness: Option<f64>,
    /// The mean share of unseen courses that its champions finish.
    pub unseen: Option<f64>,
}

impl ArmSummary {
    pub fn of(runs: &[RunResult]) -> Self {
        let median =
            |values: Vec<f64>| Some(quantile(&values, 0.5)).filter(|median| median.is_finite());
        let unseen: Option<f64> = runs.iter().map(|run| run.unseen).sum();
        Self {
            solved: runs.iter().filter(|run| run.solved).count(),
            median_evaluations: median(sorted_costs(runs, |run| run.evaluations)),
            median_steps: median(sorted_costs(runs, |run| run.steps)),
            median_fitness: median(sorted(
                runs.iter().filter_map(|run| run.best_fitness.map(f64::from)),
            )),
            unseen: unseen.filter(|_| !runs.is_empty()).map(|sum| sum / runs.len() as f64),
        }
    }
}

/// Infinite for a run that did not solve.
pub(super) fn sorted_costs(runs: &[RunResult], cost: fn(&RunResult) -> u64) -> Vec<f64> {
    sorted(runs.iter().map(|run| if run.solved { cost(run) as f64 } else { f64::INFINITY }))
}

/// A figure by which arms are set side by side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    Solved,
    #[default]
    Evaluations,
    Ticks,
    Fitness,
    Unseen,
}

impl Measure {
    pub const ALL: [Self; 5] =
        [Self::Solved, Self::Evaluations, Self::Ticks, Self::Fitness, Self::Unseen];

    /// What it tells, as a student would ask.
    pub fn question(self) -> &'static str {
        match self {
            Self::Solved => "How often the goal is reached",
            Self::Evaluations => "How many agents have to be tried",
            Self::Ticks => "How much time is simulated",
            Self::Fitness => "How fit the champions get",
            Self::Unseen => "How champions do where they have never been",
        }
    }

    /// Whether less is better.
    pub fn is_cost(self) -> bool {
        matches!(self, Self::Evaluations | Self::Ticks)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "Solved",
            Self::Evaluations => "Median evaluations",
            Self::Ticks => "Median ticks",
            Self::Fitness => "Median fitness",
            Self::Unseen => "Unseen courses",
        }
    }

    /// Its name in a student's words.
    pub fn title(self, study: &Study) -> String {
        match self {
            Self::Evaluations => format!("{} tried (median)", spelled_out(&study.agents)),
            Self::Unseen => format!("Unseen {}", study.courses),
            _ => self.name().to_owned(),
        }
    }

    pub fn of(self, summary: &ArmSummary, runs: usize) -> Option<f64> {
        match self {
            Self::Solved => (runs > 0).then(|| summary.solved as f64 / runs as f64),
            Self::Evaluations => summary.median_evaluations,
            Self::Ticks => summary.median_steps,
            Self::Fitness => summary.median_fitness,
            Self::Unseen => summary.unseen,
        }
    }

    pub fn format(self, value: f64) -> String {
        if matches!(self, Self::Solved | Self::Unseen) { percent(value) } else { number(value) }
    }

    /// The figure, or why there is none.
    pub fn label(self, summary: &ArmSummary, runs: usize) -> String {
        match self.of(summary, runs) {
            Some(value) => self.format(value),
            None if runs > 0 && self.is_cost() => "unsolved".to_owned(),
            None => "-".to_owned(),
        }
    }
}

impl StudyResults {
    /// Those that mean the same for every arm.
    pub fn measures(&self) -> Vec<Measure> {
        let mut measures = vec![Measure::Solved, Measure::Evaluations, Measure::Ticks];
        measures.extend(self.study.has_one_fitness_scale.then_some(Measure::Fitness));
        let has_unseen = self.runs.iter().flatten().any(|run| run.unseen.is_some());
        measures.extend(has_unseen.then_some(Measure::Unseen));
        measures
    }

    /// The headings, and then a row for each arm.
    pub fn table(&self) -> Vec<Vec<String>> {
        let measures = self.measures();
        let row = |first: &str, cell: &dyn Fn(Measure) -> String| {
            [first.to_owned()].into_iter().chain(measures.iter().copied().map(cell)).collect()
        };
        let arms = self.study.arms.iter().zip(&self.runs).map(|(arm, runs)| {
            let summary = ArmSummary::of(runs);
            row(&arm.name, &|measure| match measure {
                Measure::Solved => format!("{} of {}", summary.solved, runs.len()),
                _ => measure.label(&summary, runs.len()),
            })
        });
        [row("Settings", &|measure| measure.title(&self.study))].into_iter().chain(arms).collect()
    }
}
