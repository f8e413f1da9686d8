use serde::Serialize;

use super::Environment;
use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::trials::Report;
use crate::words::{counted, percent};

/// How a known method does where a champion is tested.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Baseline {
    pub name: &'static str,
    pub courses: usize,
    pub finished: usize,
    pub unit: &'static str,
    pub mean: f64,
}

impl Baseline {
    /// Takes in the same method's courses in another world.
    pub fn join(&mut self, other: &Self) {
        let total = self.mean * self.courses as f64 + other.mean * other.courses as f64;
        self.courses += other.courses;
        self.finished += other.finished;
        self.mean = total / self.courses as f64;
    }

    pub fn line(&self) -> String {
        format!("{}: {}.", self.name, self.result())
    }

    pub fn result(&self) -> String {
        let Self { courses, finished, unit, mean, .. } = *self;
        match (courses, finished) {
            (1, 0) => "fails".to_owned(),
            (1, _) => counted(mean as u64, unit.trim_end_matches('s')),
            _ => {
                format!("finishes {}, {mean:.1} {unit}", percent(finished as f64 / courses as f64))
            }
        }
    }
}

impl Environment {
    /// The scene's known methods, on the courses of a report card or else on its one test.
    pub fn baselines(&self, courses: usize, seed: u64, compute: Compute) -> Vec<Baseline> {
        let Some(baselines) = self.scene.baselines() else { return Vec::new() };
        let test = self.scene.trials().map(|trials| Report::test(trials, courses, seed));
        let assess = |(method, name)| {
            let outcomes = baselines.run(method, test.as_ref(), compute);
            let total: f64 =
                outcomes.iter().map(|outcome| self.score(&[], outcome.fitness).1).sum();
            Baseline {
                name,
                courses: outcomes.len(),
                finished: outcomes.iter().filter(|outcome| outcome.failure.is_none()).count(),
                unit: self.score(&[], Fitness::default()).0,
                mean: total / outcomes.len() as f64,
            }
        };
        baselines.names().into_iter().enumerate().map(assess).collect()
    }

    /// What champions are set side by side with, and its name.
    pub fn score(&self, genes: &[f32], round: Fitness) -> (&'static str, f64) {
        match (self.scene.contest(), self.scene.trials()) {
            (Some(contest), _) => contest.score(genes, round),
            (None, Some(trials)) => trials.measure(round),
            (None, None) => ("fitness", round.score.into()),
        }
    }

    /// Whether a round was a success, if that can be said.
    pub fn succeeds(&self, round: Fitness) -> Option<bool> {
        match self.scene.trials() {
            Some(trials) => Some(trials.finishes(round, trials.full_ticks())),
            None => self.scene.contest()?.succeeds(round),
        }
    }
}
