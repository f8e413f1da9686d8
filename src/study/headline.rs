//! A verdict on the one measure that a question is about.

use super::costs::Costs;
use super::verdict::{FEWEST_RUNS, against, signed_percent};
use super::{ArmSummary, Measure, RunResult, StudyResults};
use crate::statistics::{
    Confidence, Estimate, difference_of_means, difference_of_shares, p_value, rank_score, sorted,
};
use crate::words::{number, percent};

impl Measure {
    /// How much better the second arm does, as a normal score. `None` if the runs cannot tell.
    pub(super) fn advantage(self, arms: [&[RunResult]; 2]) -> Option<f64> {
        arms.iter().all(|runs| runs.len() >= FEWEST_RUNS).then_some(())?;
        let by_rank = |figure: fn(&RunResult) -> Option<f64>| {
            let [a, b] = arms.map(|runs| sorted(runs.iter().filter_map(figure)));
            (!a.is_empty() && !b.is_empty()).then(|| rank_score(&a, &b))
        };
        match self {
            Self::Solved => by_rank(|run| Some(run.solved.into())),
            Self::Evaluations => Some(-Costs::of(arms, |run| run.evaluations).score()),
            Self::Ticks => Some(-Costs::of(arms, |run| run.steps).score()),
            Self::Fitness => by_rank(|run| run.best_fitness.map(f64::from)),
            Self::Unseen => {
                let Estimate { value, high, .. } = unseen_difference(arms, Confidence::ONE_ERROR)?;
                Some(value / (high - value).max(f64::MIN_POSITIVE))
            }
        }
    }
}

pub(super) fn unseen_shares(runs: &[RunResult]) -> Option<Vec<f64>> {
    runs.iter().map(|run| run.unseen).collect()
}

fn unseen_difference([a, b]: [&[RunResult]; 2], confidence: Confidence) -> Option<Estimate> {
    Some(difference_of_means(&unseen_shares(a)?, &unseen_shares(b)?, confidence))
}

impl StudyResults {
    /// The second arm against the first. `None` where the usual verdict says it, or nothing can be said.
    pub fn headline(&self, measure: Measure) -> Option<String> {
        let [a, b] = self.runs.first_chunk()?;
        let [a_arm, b_arm] = self.study.arms.first_chunk()?;
        let (a_name, b_name, arms) = (&a_arm.name, &b_arm.name, [&a[..], b]);
        if measure == Measure::Evaluations && !a.iter().chain(b).any(|run| run.solved) {
            return self.headline(Measure::Fitness);
        }
        let advantage = measure.advantage(arms).filter(|_| self.measures().contains(&measure))?;
        let [a_summary, b_summary] = arms.map(ArmSummary::of);
        let in_points = |difference: Estimate| {
            let [value, low, high] =
                [difference.value, difference.low, difference.high].map(signed_percent);
            (
                difference.low > 0.0 || difference.high < 0.0,
                format!("a difference of {value} points (95% interval {low} to {high})"),
            )
        };
        let (is_clear, facts) = match measure {
            Measure::Evaluations => return None,
            Measure::Solved => {
                let shares = [(a_summary.solved, a.len()), (b_summary.solved, b.len())];
                let (is_clear, difference) =
                    in_points(difference_of_shares(shares[0], shares[1], Confidence::SINGLE));
                let [a_solved, b_solved] =
                    shares.map(|(solved, runs)| format!("{solved} of {runs}"));
                (
                    is_clear,
                    format!("it solves {b_solved} runs and {a_name} {a_solved}, {difference}"),
                )
            }
            Measure::Unseen => {
                let (is_clear, difference) =
                    in_points(unseen_difference(arms, Confidence::SINGLE)?);
                let [theirs, own] = [a_summary.unseen?, b_summary.unseen?].map(percent);
                (
                    is_clear,
                    format!(
                        "its champions finish {own} of unseen {} and those of {a_name} {theirs}, {difference}",
                        self.study.courses
                    ),
                )
            }
            Measure::Ticks => {
                let ratio = Costs::of(arms, |run| run.steps).ratio(Confidence::SINGLE)?;
                (
                    ratio.low > 1.0 || ratio.high < 1.0,
                    format!("it takes {}", against(ratio, "ticks", a_name)),
                )
            }
            Measure::Fitness => {
                let [theirs, own] =
                    [a_summary.median_fitness?, b_summary.median_fitness?].map(number);
                (
                    p_value(advantage) < 0.05,
                    format!(
                        "its champions' median fitness is {own}, and that of {a_name} {theirs}"
                    ),
                )
            }
        };
        let outcome = match (is_clear, advantage > 0.0) {
            (false, _) => "shows no clear difference",
            (true, true) => "does better",
            (true, false) => "does worse",
        };
        Some(format!("{b_name} {outcome}: {facts}."))
    }
}
