//! What two arms' runs cost, in the form that the rank test needs.

use super::RunResult;
use crate::statistics::{Confidence, Estimate, rank_score, shift, sorted};

/// Two arms' costs on one budget: the least at which any run gave up. Runs that had not solved by
/// then all tie at just over it, so that a larger budget cannot flatter an arm.
pub struct Costs {
    logarithms: [Vec<f64>; 2],
    pub budget: Option<u64>,
    ceiling: f64,
}

impl Costs {
    pub fn of(arms: [&[RunResult]; 2], cost: fn(&RunResult) -> u64) -> Self {
        let searched = || arms.into_iter().flatten().filter(|run| run.generations > 0);
        let budget = searched().filter(|run| !run.solved).map(cost).min();
        let generation = searched().map(|run| cost(run).max(1) as f64 / run.generations as f64);
        let generation = generation.reduce(f64::min).unwrap_or(1.0);
        let most = budget.or(searched().map(cost).max()).unwrap_or_default().max(1);
        // Where nothing gave up, only runs that were never searched stand at the ceiling.
        let ceiling =
            libm::log(most as f64 + generation / 2.0) + if budget.is_some() { 0.0 } else { 50.0 };
        let logarithms = arms.map(|runs| {
            let solved = runs.iter().filter(|run| run.solved && cost(run) <= most);
            let costs = sorted(solved.map(|run| cost(run).max(1) as f64));
            let mut logarithms = sorted(spread_ties(&costs, generation).map(libm::log));
            logarithms.resize(runs.len(), ceiling);
            logarithms
        });
        Self { logarithms, budget, ceiling }
    }

    pub fn solved(&self) -> [usize; 2] {
        self.logarithms.each_ref().map(|costs| costs.partition_point(|&cost| cost < self.ceiling))
    }

    /// Positive when the second arm costs more.
    pub fn score(&self) -> f64 {
        rank_score(&self.logarithms[0], &self.logarithms[1])
    }

    /// The second arm's cost over the first's, if both solve most of their runs.
    pub fn ratio(&self, confidence: Confidence) -> Option<Estimate> {
        let [a, b] = &self.logarithms;
        [a, b].iter().all(|costs| costs[costs.len() / 2] < self.ceiling).then_some(())?;
        let Estimate { value, low, high } = shift(a, b, self.ceiling, confidence)?;
        Some(Estimate { value: libm::exp(value), low: libm::exp(low), high: libm::exp(high) })
    }
}

/// Costs come in whole generations, and many ties would shrink an interval to a point. So equal
/// ones are spaced evenly across the `width` of one generation.
fn spread_ties(costs: &[f64], width: f64) -> impl Iterator<Item = f64> {
    costs.chunk_by(|a, b| a == b).flat_map(move |equals| {
        let place = move |index: usize| (index as f64 + 0.5) / equals.len() as f64 - 0.5;
        equals.iter().enumerate().map(move |(index, cost)| cost + width * place(index))
    })
}
