//! When a study's run gives up before its generation cap, so that a hopeless arm ends in seconds.
//!
//! Work is counted and never timed, so that a study repeats exactly.

use std::ops::Range;

use rayon::prelude::*;

use super::Study;
use crate::compute::Compute;
use crate::sim::Run;

/// Every run gets this much [`work`], which is about a twentieth of a second.
const LEAST_WORK: u64 = 50_000_000;
/// The first few seeds of each arm show what solving takes, with up to this much work each.
const PILOT_RUNS: u64 = 8;
const PILOT_WORK: u64 = 16 * LEAST_WORK;
/// Every run also gets this many times the evaluations in which the quickest arm solves most pilots.
const MARGIN: u64 = 10;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    evaluations: u64,
}

impl Budget {
    pub const UNLIMITED: Self = Self { evaluations: u64::MAX };

    pub fn of(study: &Study, compute: Compute) -> Self {
        let mut quickest = None;
        for arm in &study.arms {
            let pilot = |index: u64| {
                let mut run =
                    Run::new(arm.settings.clone(), study.first_seed.wrapping_add(index)).ok()?;
                while !run.is_finished()
                    && work(&run) < PILOT_WORK
                    && quickest.is_none_or(|quickest| run.evaluations() < quickest)
                {
                    run.step_with(compute).then_some(())?;
                }
                run.is_solved().then(|| run.evaluations())
            };
            let solved = |seeds: Range<u64>| -> Vec<u64> {
                seeds.into_par_iter().filter_map(pilot).collect()
            };
            // If the first half all fail, most cannot solve.
            let mut needs = solved(0..PILOT_RUNS / 2);
            if !needs.is_empty() {
                needs.extend(solved(PILOT_RUNS / 2..PILOT_RUNS));
            }
            needs.sort_unstable();
            quickest = needs.get(PILOT_RUNS as usize / 2).copied().or(quickest);
        }
        Self { evaluations: MARGIN * quickest.unwrap_or_default() }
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
