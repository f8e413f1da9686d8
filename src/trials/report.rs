use serde::{Deserialize, Serialize};

use super::{Course, Failure, Runner, Test, Trials};
use crate::random::{Purpose, stream};
use crate::settings::Settings;
use crate::statistics::{Confidence, wilson_interval};
use crate::words::{count, percent};

const FAILURES_KEPT: usize = 16;

/// A report card: how a champion does on courses that played no part in its making.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    /// What the courses were drawn from.
    pub seed: u64,
    pub courses: usize,
    #[serde(rename = "survived")]
    pub finished: usize,
    /// Named means over all courses, such as `pipes`.
    pub means: Vec<(String, f64)>,
    /// How it failed, and how often.
    #[serde(rename = "deaths")]
    pub failures: Vec<(String, usize)>,
    /// A few of the failed courses to be watched, each with the tick at which it failed.
    #[serde(skip)]
    pub failed_courses: Vec<(Course, u32)>,
}

impl Report {
    /// The number of courses on a champion's own card.
    pub(crate) const COURSES: usize = 1000;

    pub(crate) fn test(trials: &dyn Trials, courses: usize, seed: u64) -> Test {
        Test::fresh(trials.full_ticks(), courses, &mut stream(seed, 0, Purpose::ReportCard))
    }

    /// `None` if the work is cancelled.
    pub(crate) fn of(
        runner: &dyn Runner,
        genes: &[f32],
        courses: usize,
        seed: u64,
    ) -> Option<Self> {
        let trials = runner.trials();
        let test = Self::test(trials, courses, seed);
        let outcomes = runner.run(genes, &test)?;
        let (name, _) = trials.measure(outcomes.first()?.fitness);
        let total: f64 = outcomes.iter().map(|outcome| trials.measure(outcome.fitness).1).sum();
        let failures = trials.failures().iter().zip(0..).map(|(failure, index)| {
            (
                failure.name.to_owned(),
                outcomes.iter().filter(|outcome| outcome.failure == Some(index)).count(),
            )
        });
        Some(Self {
            seed,
            courses,
            finished: courses - test.failed(&outcomes).count(),
            means: vec![(name.to_owned(), total / courses as f64)],
            failures: failures.filter(|&(_, times)| times > 0).collect(),
            failed_courses: test
                .failed(&outcomes)
                .take(FAILURES_KEPT)
                .map(|(course, tick)| (course.clone(), tick))
                .collect(),
        })
    }

    pub(crate) fn share(&self) -> f64 {
        self.finished as f64 / self.courses.max(1) as f64
    }

    /// The 95% interval of the share finished.
    pub(crate) fn interval(&self) -> (f64, f64) {
        wilson_interval(self.finished, self.courses, Confidence::SINGLE)
    }

    /// The most common way to fail, and the share of courses on which it happened.
    pub(crate) fn main_failure(&self, trials: &dyn Trials) -> Option<(Failure, f64)> {
        let (name, times) = self.failures.iter().max_by_key(|(_, times)| times)?;
        let failure = trials.failures().iter().find(|failure| failure.name == name)?;
        Some((*failure, *times as f64 / self.courses as f64))
    }

    pub(crate) fn finishes(&self, world: &Settings, course: &str) -> String {
        format!(
            "Finishes {} of {} unseen {course}s{}",
            percent(self.share()),
            count(self.courses as u64),
            world.place()
        )
    }

    /// The card in words, a sentence to a line. It names its `world` unless that is a preset's own.
    pub(crate) fn lines(&self, world: &Settings, course: &str) -> Vec<String> {
        let (low, high) = self.interval();
        let mut lines = vec![format!(
            "{} (95% interval {} to {}).",
            self.finishes(world, course),
            percent(low),
            percent(high)
        )];
        lines.extend(self.means.iter().map(|(name, mean)| format!("Mean {name}: {mean:.1}.")));
        let failures: Vec<String> = self
            .failures
            .iter()
            .map(|(cause, times)| format!("{cause} ({})", count(*times as u64)))
            .collect();
        if !failures.is_empty() {
            lines.push(format!("Failures: {}.", failures.join(", ")));
        }
        lines
    }
}
