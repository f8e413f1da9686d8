//! Every arm's figure with its interval, and which arms are the best.

use super::headline::unseen_shares;
use super::summary::sorted_costs;
use super::{Measure, RunResult, StudyResults};
use crate::statistics::{Confidence, Estimate, mean, median, p_value, sorted, wilson_interval};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Best,
    /// It cannot be told from the best.
    NotClearlyWorse,
    Worse,
}

impl Measure {
    /// With its 95% interval, whose end is infinite where unsolved runs reach into it.
    pub fn estimate(self, runs: &[RunResult]) -> Option<Estimate> {
        let middle = |values: Vec<f64>| median(&values, Confidence::SINGLE);
        let estimate = match self {
            Self::Solved => {
                let solved = runs.iter().filter(|run| run.solved).count();
                let (low, high) = wilson_interval(solved, runs.len(), Confidence::SINGLE);
                Some(Estimate { value: solved as f64 / runs.len() as f64, low, high })
            }
            Self::Evaluations => middle(sorted_costs(runs, |run| run.evaluations)),
            Self::Ticks => middle(sorted_costs(runs, |run| run.steps)),
            Self::Fitness => {
                middle(sorted(runs.iter().filter_map(|run| run.best_fitness.map(f64::from))))
            }
            Self::Unseen => {
                let Estimate { value, low, high } = mean(&unseen_shares(runs)?, Confidence::SINGLE);
                Some(Estimate { value, low: low.max(0.0), high: high.min(1.0) })
            }
        };
        estimate.filter(|estimate| estimate.value.is_finite())
    }
}

impl StudyResults {
    /// For each arm. Empty if no arm has the figure, or there are too few runs to tell.
    pub fn standings(&self, measure: Measure) -> Vec<Standing> {
        // Quick wins do not make up for runs that never end.
        let by_share = if measure.is_cost() { self.standings(Measure::Solved) } else { Vec::new() };
        let is_reliable = |arm: usize| by_share.get(arm) != Some(&Standing::Worse);
        let merit = |runs| {
            measure
                .estimate(runs)
                .map(|estimate| if measure.is_cost() { -estimate.value } else { estimate.value })
        };
        let merits = self
            .runs
            .iter()
            .enumerate()
            .rev()
            .filter(|(arm, _)| is_reliable(*arm))
            .filter_map(|(arm, runs)| Some((arm, merit(runs)?)));
        let Some((best, _)) = merits.max_by(|a, b| a.1.total_cmp(&b.1)) else { return Vec::new() };
        let standing = |(arm, runs): (usize, &Vec<RunResult>)| {
            let advantage = measure.advantage([&self.runs[best], runs])?;
            let is_worse =
                advantage < 0.0 && p_value(advantage) * ((self.runs.len() - 1) as f64) < 0.05;
            Some(if arm == best {
                Standing::Best
            } else if is_worse || !is_reliable(arm) {
                Standing::Worse
            } else {
                Standing::NotClearlyWorse
            })
        };
        self.runs.iter().enumerate().map(standing).collect::<Option<_>>().unwrap_or_default()
    }

    /// [`Self::standings`] in words.
    pub fn best_in_words(&self, measure: Measure, standings: &[Standing]) -> Option<String> {
        const MOST_NAMED: usize = 6;
        let name = |arm: usize| {
            let values = self.study.axes.iter().map(|(setting, _)| {
                (setting.key.to_owned(), self.study.arms[arm].settings.value(setting).clone())
            });
            self.study.arms[arm].settings.describe(&values.collect())
        };
        let best = standings.iter().position(|&standing| standing == Standing::Best)?;
        let level: Vec<usize> = (0..standings.len())
            .filter(|&arm| standings[arm] == Standing::NotClearlyWorse)
            .collect();
        let others = match level.len() {
            0 => "Every other is clearly worse.".to_owned(),
            all if all + 1 == standings.len() => "No other can be told from it.".to_owned(),
            1..=MOST_NAMED => format!(
                "These cannot be told from it: {}.",
                level.into_iter().map(name).collect::<Vec<_>>().join("; ")
            ),
            many => format!("{many} others cannot be told from it."),
        };
        let figure = measure.format(measure.estimate(&self.runs[best])?.value);
        Some(format!(
            "Best: {} ({}: {figure}). {others}",
            name(best),
            measure.title(&self.study).to_lowercase()
        ))
    }
}
