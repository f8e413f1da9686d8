use serde::Serialize;

use super::costs::Costs;
use super::{RunResult, StudyResults};
use crate::statistics::{Confidence, Estimate, difference_of_shares, p_value};
use crate::words::{count, counted, percent};

/// Fewer runs than this in an arm cannot show a difference at the 5% level.
pub(super) const FEWEST_RUNS: usize = 4;

/// How one arm differs from the first. All of a study's verdicts share one 5% chance of error.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// Of the Mann-Whitney test on evaluations, times the number of verdicts.
    pub p_value: f64,
    /// Whether `p_value` is below 0.05.
    pub is_clear: bool,
    /// The evaluations that both arms are judged on, if any run gave up.
    pub budget: Option<u64>,
    /// The arm's evaluations over the first arm's, when both solve more than half of their runs.
    pub evaluations_ratio: Option<Estimate>,
    /// The same for ticks.
    pub steps_ratio: Option<Estimate>,
    /// The arm's share of solved runs minus the first arm's.
    pub solved_difference: Option<Estimate>,
    pub text: String,
}

impl StudyResults {
    /// Each later arm against the first.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let arm = |index: usize| (&*self.study.arms[index].name, &*self.runs[index]);
        let later = 1..self.runs.len();
        later
            .clone()
            .map(|index| Verdict::between(arm(0), arm(index), later.len(), &self.study.agents))
            .collect()
    }

    /// What a reader needs to know to take the figures rightly.
    pub fn caveats(&self, has_verdicts: bool) -> Vec<String> {
        let (study, verdicts) = (&self.study, self.runs.len() - 1);
        let mut caveats = study.obstacles.clone();
        let cut = self.runs.iter().flatten().filter(|run| run.over_budget);
        if let Some(fewest) = cut.clone().map(|run| run.evaluations).min() {
            caveats.push(format!(
                "To save time, {} gave up before the generation cap, none before it had tried {} {}.",
                counted(cut.count() as u64, "unsolved run"),
                count(fewest), study.agents
            ));
        }
        if has_verdicts && verdicts > 1 {
            caveats.push(format!(
                "The intervals are widened so that the {verdicts} verdicts hold together."
            ));
        }
        if !study.has_one_fitness_scale {
            caveats.push("Fitness is left out, as the arms do not measure it alike.".to_owned());
        }
        caveats
    }
}

impl Verdict {
    /// One of a study's `verdicts`.
    pub fn between(
        (a_name, a): (&str, &[RunResult]),
        (b_name, b): (&str, &[RunResult]),
        verdicts: usize,
        agents: &str,
    ) -> Self {
        let mut verdict = Self {
            p_value: 1.0,
            is_clear: false,
            budget: None,
            evaluations_ratio: None,
            steps_ratio: None,
            solved_difference: None,
            text: format!("Too few runs to compare {b_name} with {a_name}."),
        };
        if a.len().min(b.len()) < FEWEST_RUNS {
            return verdict;
        }
        let evaluations = Costs::of([a, b], |run| run.evaluations);
        let confidence = Confidence::joint(verdicts);
        let ([a_solved, b_solved], score) = (evaluations.solved(), evaluations.score());
        let difference = difference_of_shares((a_solved, a.len()), (b_solved, b.len()), confidence);
        verdict.p_value = (p_value(score) * verdicts as f64).min(1.0);
        verdict.is_clear = verdict.p_value < 0.05;
        verdict.budget = evaluations.budget;
        verdict.evaluations_ratio = evaluations.ratio(confidence);
        verdict.steps_ratio = Costs::of([a, b], |run| run.steps).ratio(confidence);
        verdict.solved_difference = Some(difference);

        let budget = verdict
            .budget
            .map(|budget| format!(" within {} {agents} tried", count(budget)))
            .unwrap_or_default();
        let [value, low, high] =
            [difference.value, difference.low, difference.high].map(signed_percent);
        let solves = format!(
            "{b_name} solves {b_solved} of {} runs and {a_name} {a_solved} of {}{budget}, a difference of {value} points (95% interval {low} to {high}).",
            b.len(),
            a.len()
        );
        let are_shares_apart = difference.low > 0.0 || difference.high < 0.0;
        verdict.text = match verdict.evaluations_ratio {
            Some(ratio) if a_solved + b_solved == a.len() + b.len() => {
                verdict.costs(ratio, agents, a_name, b_name)
            }
            Some(ratio) => format!("{} {solves}", verdict.costs(ratio, agents, a_name, b_name)),
            None if a_solved + b_solved == 0 => {
                format!("Neither {a_name} nor {b_name} reached a goal{budget}.")
            }
            None if !verdict.is_clear => format!("No clear difference: {solves}"),
            None if are_shares_apart => {
                format!(
                    "{b_name} does {}: {solves}",
                    if difference.value > 0.0 { "better" } else { "worse" }
                )
            }
            None => format!(
                "{b_name} tends to try {} {agents}. {solves}",
                if score < 0.0 { "fewer" } else { "more" }
            ),
        };
        verdict
    }

    fn costs(&self, ratio: Estimate, agents: &str, a_name: &str, b_name: &str) -> String {
        let mut text = if self.is_clear {
            format!("{b_name} has to try {}.", against(ratio, agents, a_name))
        } else {
            let [low, high] = [ratio.low - 1.0, ratio.high - 1.0].map(signed_percent);
            format!(
                "No clear difference in {agents} tried between {b_name} and {a_name} (95% interval {low}% to {high}%)."
            )
        };
        if let Some(ticks) = self.steps_ratio.filter(|ticks| {
            (ticks.low > 1.0 || ticks.high < 1.0) && (ticks.value / ratio.value - 1.0).abs() > 0.1
        }) {
            text += &format!(" {b_name} takes {}.", against(ticks, "ticks", a_name));
        }
        text
    }
}

/// Whole percent, or tenths where those would hide a small interval.
fn rounded(share: f64) -> f64 {
    let parts = if share.abs() < 0.03 { 1000.0 } else { 100.0 };
    (share * parts).round() / parts + 0.0
}

pub(super) fn signed_percent(share: f64) -> String {
    format!(
        "{}{}",
        if rounded(share) < 0.0 { '-' } else { '+' },
        percent(rounded(share).abs()).trim_end_matches('%')
    )
}

fn size(ratio: f64) -> String {
    percent(rounded(ratio - 1.0).abs())
}

fn change(ratio: f64) -> String {
    format!("{} {}", size(ratio), if ratio < 1.0 { "fewer" } else { "more" })
}

/// Such as `38% fewer birds than A (95% interval 25% to 49%)`.
pub(super) fn against(Estimate { value, low, high }: Estimate, unit: &str, other: &str) -> String {
    let (amount, from, to) = if value >= 3.0 {
        (format!("{value:.1} times as many {unit} as"), format!("{low:.1}"), format!("{high:.1}"))
    } else if low < 1.0 && high > 1.0 {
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
    use crate::random::{Random, gaussian};
    use crate::study::ArmSummary;
    use crate::testing::random;

    /// Runs that need these generations of ten, and give up after `cap`.
    fn outcomes(needs: impl Iterator<Item = u64>, cap: u64) -> Vec<RunResult> {
        let run = |need: u64| RunResult {
            solved: need <= cap,
            generations: need.min(cap),
            evaluations: 10 * need.min(cap),
            steps: 70 * need.min(cap),
            ..RunResult::default()
        };
        needs.map(run).collect()
    }

    fn text(a: &[RunResult], b: &[RunResult]) -> String {
        Verdict::between(("A", a), ("B", b), 1, "birds").text
    }

    #[test]
    fn a_cheaper_arm_is_named_with_the_size_of_the_effect() {
        let [a, b] = [10, 6].map(|factor| outcomes((100..200).map(|n| n * factor), 9999));
        assert_eq!(text(&a, &b), "B has to try 40% fewer birds than A (95% interval 37% to 43%).");
    }

    #[test]
    fn quick_wins_do_not_hide_unsolved_runs() {
        let a = outcomes(500..600, 1000);
        let b = outcomes((0..100).map(|n| if n < 10 { 5 } else { 5000 }), 1000);
        let text = text(&a, &b);
        assert!(
            text.starts_with(
                "B does worse: B solves 10 of 100 runs and A 100 of 100 within 10,000 birds tried"
            ),
            "{text}"
        );
        assert_eq!(ArmSummary::of(&b).median_evaluations, None);
    }

    #[test]
    fn a_larger_budget_is_no_advantage() {
        let text = text(&outcomes(1..=100, 30), &outcomes(1..=100, 100));
        assert!(text.starts_with("No clear difference: B solves 30 of 100 runs and A 30 of 100 within 300 birds tried"), "{text}");
    }

    fn lognormal(median: f64, runs: usize, cap: u64, random: &mut Random) -> Vec<RunResult> {
        let mut need =
            || (median * libm::exp(0.6 * f64::from(gaussian(random)))).round().max(1.0) as u64;
        outcomes((0..runs).map(|_| need()), cap)
    }

    #[test]
    fn the_interval_covers_the_true_ratio_whatever_share_is_unsolved() {
        // The caps leave none, 12%, 25% and 40% of the dearer arm unsolved.
        for (median, cap, runs) in
            [(24.0, 9999, 40), (24.0, 48, 100), (24.0, 36, 100), (24.0, 28, 300), (6.0, 8, 300)]
        {
            let (random, mut covered, mut given) = (&mut random(cap), 0.0, 0.0);
            for truth in [0.7, 0.9, 1.0].repeat(100) {
                let [a, b] =
                    [median, truth * median].map(|median| lognormal(median, runs, cap, random));
                if let Some(ratio) =
                    Costs::of([&a, &b], |run| run.evaluations).ratio(Confidence::SINGLE)
                {
                    assert!(ratio.low < ratio.value && ratio.value < ratio.high);
                    covered += f64::from((ratio.low..ratio.high).contains(&truth));
                    given += 1.0;
                }
            }
            assert!(
                given > 290.0 && (0.915..0.985).contains(&(covered / given)),
                "cap {cap}: {covered} of {given}"
            );
        }
    }

    #[test]
    fn ten_equal_arms_raise_no_more_false_alarms_than_two() {
        let random = &mut random(1);
        let has_alarm = |_: &u32| {
            let arms: Vec<_> = (0..10).map(|_| lognormal(24.0, 20, 18, random)).collect();
            arms[1..]
                .iter()
                .any(|arm| Verdict::between(("A", &arms[0]), ("B", arm), 9, "birds").is_clear)
        };
        let alarms = (0..500).filter(has_alarm).count();
        assert!((5..=30).contains(&alarms), "{alarms} of 500");
    }
}
