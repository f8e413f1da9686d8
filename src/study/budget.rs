//! When a study's run gives up before its generation cap, so that a hopeless arm ends in seconds.
//!
//! Work is counted and never timed, so that a study repeats exactly.

use std::sync::{Mutex, PoisonError};

use super::Study;
use super::queue::run_each;
use crate::sim::Run;
use crate::work::Slices;

/// Every run gets this much [`work`], which is about a twentieth of a second.
const LEAST_WORK: u64 = 50_000_000;
/// The first few seeds of each arm show what solving takes, with up to this much work each.
const PILOT_RUNS: usize = 8;
const PILOT_WORK: u64 = 16 * LEAST_WORK;
/// Every run also gets this many times the evaluations in which the quickest arm solves most pilots.
const MARGIN: u64 = 10;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    evaluations: u64,
}

impl Budget {
    pub const UNLIMITED: Self = Self { evaluations: u64::MAX };

    /// `None` if the work is cancelled.
    pub async fn of(study: &Study, slices: &Slices) -> Option<Self> {
        let mut quickest = None;
        for arm in 0..study.arms.len() {
            let goes_on = |run: &Run| {
                !run.is_finished()
                    && work(run) < PILOT_WORK
                    && quickest.is_none_or(|quickest| run.evaluations() < quickest)
            };
            let needs = Mutex::new(Vec::new());
            let solved = || needs.lock().unwrap_or_else(PoisonError::into_inner);
            for first in [0, PILOT_RUNS / 2] {
                // If the first half all fail, most cannot solve.
                if first == 0 || !solved().is_empty() {
                    let start = |number| study.start(arm, first + number);
                    run_each(slices, PILOT_RUNS / 2, start, goes_on, |_, run, _| {
                        solved().extend(run.is_solved().then(|| run.evaluations()))
                    })
                    .await?;
                }
            }
            solved().sort_unstable();
            quickest = solved().get(PILOT_RUNS / 2).copied().or(quickest);
        }
        Some(Self { evaluations: MARGIN * quickest.unwrap_or_default() })
    }

    pub fn is_spent(self, run: &Run) -> bool {
        run.evaluations() >= self.evaluations && work(run) >= LEAST_WORK
    }
}

/// In ticks. Breeding a gene costs about five, and a genome a hundred besides.
fn work(run: &Run) -> u64 {
    let breeding = 100 + 5 * run.population().genome_length() as u64;
    run.steps().saturating_add(run.evaluations().saturating_mul(breeding))
}
