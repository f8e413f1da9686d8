use serde::Serialize;

use super::{Findings, Trial};
use crate::statistics::{Estimate, difference_of_shares, mann_whitney, quantile, shift, sorted};
use crate::words::{count, number, percent};

/// Fewer runs than this in an arm cannot show a difference at the 5% level.
const FEWEST_RUNS: usize = 4;

/// One arm's figures. An unsolved run counts as costing more than any solved one.
#[derive(Clone, Debug, Serialize)]
pub struct Tally {
    pub solved: usize,
    /// `None` unless more than half of the runs solved.
    pub median_evaluations: Option<f64>,
    pub median_steps: Option<f64>,
    pub median_fitness: f64,
    /// The mean share of unseen courses that its champions finish.
    pub unseen: Option<f64>,
}

impl Tally {
    pub const HEADINGS: [&str; 6] =
        ["Arm", "Solved", "Median evaluations", "Median ticks", "Median fitness", "Unseen courses"];

    /// A table row under [`Self::HEADINGS`]. The last cell is empty where there are no courses.
    pub fn cells(&self, name: &str, runs: usize) -> [String; 6] {
        let cost = |median: Option<f64>| median.map_or_else(|| "unsolved".to_owned(), number);
        [
            name.to_owned(),
            format!("{} of {runs}", self.solved),
            cost(self.median_evaluations),
            cost(self.median_steps),
            number(self.median_fitness),
            self.unseen.map(percent).unwrap_or_default(),
        ]
    }

    pub fn of(trials: &[Trial]) -> Self {
        let median_cost = |cost: fn(&Trial) -> u64| {
            let costs = sorted(
                trials
                    .iter()
                    .map(|trial| if trial.solved { cost(trial) as f64 } else { f64::INFINITY }),
            );
            Some(quantile(&costs, 0.5)).filter(|median| median.is_finite())
        };
        let unseen: Option<f64> = trials.iter().map(|trial| trial.unseen).sum();
        Self {
            solved: trials.iter().filter(|trial| trial.solved).count(),
            median_evaluations: median_cost(|trial| trial.evaluations),
            median_steps: median_cost(|trial| trial.steps),
            median_fitness: quantile(
                &sorted(trials.iter().map(|trial| trial.best_fitness.into())),
                0.5,
            ),
            unseen: unseen.filter(|_| !trials.is_empty()).map(|sum| sum / trials.len() as f64),
        }
    }
}

/// How one arm differs from the first.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// Of the Mann-Whitney test on evaluations.
    pub p_value: f64,
    /// Whether `p_value` is below 0.05.
    pub is_clear: bool,
    /// The arm's evaluations over the first arm's, when both solve more than half of their runs.
    pub evaluations_ratio: Option<Estimate>,
    /// The same for ticks.
    pub steps_ratio: Option<Estimate>,
    /// The arm's share of solved runs minus the first arm's.
    pub solved_difference: Option<Estimate>,
    pub text: String,
}

impl Findings {
    /// Each later arm against the first.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let arm = |index: usize| (&*self.study.arms[index].name, &*self.trials[index]);
        (1..self.trials.len()).map(|index| Verdict::between(arm(0), arm(index))).collect()
    }
}

impl Verdict {
    pub fn between((a_name, a): (&str, &[Trial]), (b_name, b): (&str, &[Trial])) -> Self {
        let mut verdict = Self {
            p_value: 1.0,
            is_clear: false,
            evaluations_ratio: None,
            steps_ratio: None,
            solved_difference: None,
            text: format!("Too few runs to compare {b_name} with {a_name}."),
        };
        if a.len().min(b.len()) < FEWEST_RUNS {
            return verdict;
        }
        let evaluations = Costs::of([a, b], |trial| trial.evaluations);
        let [a_solved, b_solved] = evaluations.solved();
        let difference = difference_of_shares((a_solved, a.len()), (b_solved, b.len()));
        verdict.p_value = mann_whitney(&evaluations.logarithms[0], &evaluations.logarithms[1]);
        verdict.is_clear = verdict.p_value < 0.05;
        verdict.evaluations_ratio = evaluations.ratio();
        verdict.steps_ratio = Costs::of([a, b], |trial| trial.steps).ratio();
        verdict.solved_difference = Some(difference);

        let outlasted =
            a.iter().chain(b).filter(|trial| trial.solved).count() - a_solved - b_solved;
        let budget = match evaluations.budget.filter(|_| outlasted > 0) {
            Some(budget) => {
                format!(" within the {} evaluations that both were given", count(budget))
            }
            None => String::new(),
        };
        let solves = format!(
            "{b_name} solves {b_solved} of {} runs and {a_name} {a_solved} of {}{budget}",
            b.len(),
            a.len()
        );
        verdict.text = match verdict.evaluations_ratio {
            Some(ratio) => {
                let mut text = if verdict.is_clear {
                    format!("{b_name} needs {}.", against(ratio, "evaluations", a_name))
                } else {
                    let [low, high] = [ratio.low, ratio.high]
                        .map(|ratio| format!("{:+.0}%", (100.0 * (ratio - 1.0)).round() + 0.0));
                    format!(
                        "No clear difference in evaluations between {b_name} and {a_name} (95% interval {low} to {high})."
                    )
                };
                if let Some(ticks) = verdict.steps_ratio.filter(|ticks| {
                    (ticks.low > 1.0 || ticks.high < 1.0)
                        && (ticks.value / ratio.value - 1.0).abs() > 0.1
                }) {
                    text += &format!(" {b_name} takes {}.", against(ticks, "ticks", a_name));
                }
                if a_solved + b_solved < a.len() + b.len() {
                    format!("{text} {solves}.")
                } else {
                    text
                }
            }
            None if a_solved + b_solved == 0 => format!(
                "No clear difference: neither {a_name} nor {b_name} reached the goal{budget}."
            ),
            None => {
                let [value, low, high] = [difference.value, difference.low, difference.high]
                    .map(|share| format!("{:+.0}", 100.0 * share));
                let [a_total, b_total] = evaluations
                    .logarithms
                    .each_ref()
                    .map(|costs| costs.iter().sum::<f64>() / costs.len() as f64);
                let opening = match (verdict.is_clear, b_total < a_total) {
                    (false, _) => "No clear difference".to_owned(),
                    (true, true) => format!("{b_name} does better"),
                    (true, false) => format!("{b_name} does worse"),
                };
                format!(
                    "{opening}: {solves}, a difference of {value} points (95% interval {low} to {high})."
                )
            }
        };
        verdict
    }
}

/// Two arms' costs on one budget: the least at which any run gave up. Runs that had not solved by
/// then all tie at just over it, so that a larger budget cannot flatter an arm.
struct Costs {
    logarithms: [Vec<f64>; 2],
    budget: Option<u64>,
    ceiling: f64,
}

impl Costs {
    fn of(arms: [&[Trial]; 2], cost: fn(&Trial) -> u64) -> Self {
        let budget = arms.into_iter().flatten().filter(|trial| !trial.solved).map(cost).min();
        let ceiling = budget.map_or(f64::INFINITY, |budget| libm::log(budget as f64 + 1.0));
        let logarithm = |trial: &Trial| {
            if trial.solved { libm::log(cost(trial).max(1) as f64).min(ceiling) } else { ceiling }
        };
        Self {
            logarithms: arms.map(|trials| sorted(trials.iter().map(logarithm))),
            budget,
            ceiling,
        }
    }

    fn solved(&self) -> [usize; 2] {
        self.logarithms.each_ref().map(|costs| costs.partition_point(|&cost| cost < self.ceiling))
    }

    fn ratio(&self) -> Option<Estimate> {
        let [a, b] = &self.logarithms;
        [a, b].iter().all(|costs| costs[costs.len() / 2] < self.ceiling).then(|| {
            let Estimate { value, low, high } = shift(a, b);
            Estimate { value: libm::exp(value), low: libm::exp(low), high: libm::exp(high) }
        })
    }
}

fn size(ratio: f64) -> String {
    percent(((ratio - 1.0).abs() * 100.0).round() / 100.0)
}

fn change(ratio: f64) -> String {
    format!("{} {}", size(ratio), if ratio < 1.0 { "fewer" } else { "more" })
}

/// Such as `38% fewer evaluations than A (95% interval 25% to 49%)`.
fn against(Estimate { value, low, high }: Estimate, unit: &str, other: &str) -> String {
    let (amount, from, to) = if value >= 3.0 {
        (format!("{value:.1} times as many {unit} as"), format!("{low:.1}"), format!("{high:.1}"))
    } else if low < 0.995 && high > 1.005 {
        (format!("{} {unit} than", change(value)), change(low), change(high))
    } else {
        let (near, far) = if value < 1.0 { (high, low) } else { (low, high) };
        (format!("{} {unit} than", change(value)), size(near), size(far))
    };
    format!("{amount} {other} (95% interval {from} to {to})")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs that cost these evaluations, and gave up at `budget`.
    fn trials(costs: impl Iterator<Item = u64>, budget: u64) -> Vec<Trial> {
        let trial = |cost: u64| Trial {
            seed: 0,
            solved: cost <= budget,
            generations: 1,
            evaluations: cost.min(budget),
            steps: 7,
            best_fitness: 0.0,
            unseen: None,
            digest: String::new(),
            curve: [].into(),
        };
        costs.map(trial).collect()
    }

    #[test]
    fn a_cheaper_arm_is_named_with_the_size_of_the_effect() {
        let (a, b) =
            (trials((100..200).map(|n| n * 10), 9999), trials((100..200).map(|n| n * 6), 9999));
        let text = Verdict::between(("A", &a), ("B", &b)).text;
        assert_eq!(text, "B needs 40% fewer evaluations than A (95% interval 37% to 43%).");
    }

    #[test]
    fn quick_wins_do_not_hide_unsolved_runs() {
        let (a, b) =
            (trials(500..600, 1000), trials((0..100).map(|n| if n < 10 { 5 } else { 5000 }), 1000));
        let text = Verdict::between(("A", &a), ("B", &b)).text;
        assert!(
            text.starts_with("B does worse: B solves 10 of 100 runs and A 100 of 100"),
            "{text}"
        );
        assert_eq!(Tally::of(&b).median_evaluations, None);
    }

    #[test]
    fn a_larger_budget_is_no_advantage() {
        let (a, b) =
            (trials((1..=100).map(|n| n * 10), 300), trials((1..=100).map(|n| n * 10), 1000));
        let verdict = Verdict::between(("A", &a), ("B", &b));
        assert!(
            !verdict.is_clear
                && verdict
                    .text
                    .contains("30 of 100 runs and A 30 of 100 within the 300 evaluations"),
            "{}",
            verdict.text
        );
    }
}
