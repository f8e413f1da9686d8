use serde::{Deserialize, Serialize};

use super::Memory;
use crate::statistics::{Confidence, wilson_interval};
use crate::words::{count, percent};

/// A report card: how a champion does on courses that played no part in its making.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    /// What the courses were drawn from.
    pub seed: u64,
    /// How many it flew.
    pub courses: usize,
    /// How many it flew to the end.
    pub survived: usize,
    /// Named means over all courses, such as `pipes`.
    pub means: Vec<(String, f64)>,
    /// How it died, and how often.
    pub deaths: Vec<(String, usize)>,
    /// A few of the failed courses, to be watched.
    #[serde(skip)]
    pub failures: Vec<Failure>,
}

/// One course that a champion failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// For [`Scene::rehearse`](super::Scene::rehearse).
    pub test: Memory,
    /// The fatal tick.
    pub tick: u32,
}

impl Report {
    /// The number of courses on a champion's own card.
    pub(crate) const COURSES: usize = 1000;

    pub(crate) fn share(&self) -> f64 {
        self.survived as f64 / self.courses.max(1) as f64
    }

    /// The 95% interval of the share finished.
    pub(crate) fn interval(&self) -> (f64, f64) {
        wilson_interval(self.survived, self.courses, Confidence::SINGLE)
    }

    /// The most common way to die, and how often.
    pub(crate) fn main_death(&self) -> Option<&(String, usize)> {
        self.deaths.iter().max_by_key(|(_, times)| times)
    }

    pub(crate) fn cause_of_death(&self) -> Option<String> {
        let (cause, times) = self.main_death()?;
        Some(format!(
            "The best dies on {cause} in {} of unseen courses.",
            percent(*times as f64 / self.courses as f64)
        ))
    }

    /// The card in words, a sentence to a line.
    pub(crate) fn lines(&self) -> Vec<String> {
        let (low, high) = self.interval();
        let mut lines = vec![format!(
            "Finishes {} of {} unseen courses (95% interval {} to {}).",
            percent(self.share()),
            count(self.courses as u64),
            percent(low),
            percent(high)
        )];
        lines.extend(self.means.iter().map(|(name, mean)| format!("Mean {name}: {mean:.1}.")));
        let deaths: Vec<String> = self
            .deaths
            .iter()
            .map(|(cause, times)| format!("{cause} ({})", count(*times as u64)))
            .collect();
        if !deaths.is_empty() {
            lines.push(format!("Died on: {}.", deaths.join(", ")));
        }
        lines
    }
}
