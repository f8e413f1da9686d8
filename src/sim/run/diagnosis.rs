//! Why a run does not succeed, in plain words.

use crate::evolution::Breeding;
use crate::sim::Run;
use crate::trials::Report;
use crate::words::{count, percent};

/// A population counts as stuck after this many generations without progress.
const STALL: u64 = 20;

impl Run {
    /// Why the run is not going to succeed, if that can be told.
    pub(crate) fn diagnose(&self) -> Option<String> {
        let describe = self.scene().describe();
        match describe.obstacle() {
            Some(obstacle) => Some(obstacle.reason),
            None if self.is_solved() => None,
            None if self.progress.champion.is_none()
                && self.evolution.generation().stalled_for > 0 =>
            {
                Some(format!(
                    "No {} has a fitness: every score so far is undefined or infinite.",
                    self.agent()
                ))
            }
            None if self.was_cut_off => Some(format!(
                "The scene did not end the best agent's round, so it was stopped after {} ticks.",
                count(self.scene().rounds().most_ticks.into())
            )),
            None if self.evolution.generation().stalled_for >= STALL => {
                describe.trap(self.population())
            }
            None => None,
        }
    }

    /// Why the run gave up and what to try, given its champion's report card.
    pub(crate) fn explain_failure(&self, report: &Report) -> Option<String> {
        if self.is_solved() || self.scene().describe().obstacle().is_some() {
            return None;
        }
        let (keys, settings) = (Breeding::KEYS, self.settings());
        let search = if !settings.uses(keys.mutation_rate) {
            format!("the genetic `{}`", keys.strategy.name())
        } else if settings.get(keys.mutation_rate) < 0.02 {
            format!("a higher `{}`", keys.mutation_rate.name())
        } else {
            format!("more generations or a larger `{}`", keys.population.name())
        };
        let (failure, share) = report.main_failure(self.scene().trials()?)?;
        let world = failure
            .remedy
            .map(|remedy| format!(", or ease the world with {remedy}"))
            .unwrap_or_default();
        Some(format!(
            "The best {} in {} of unseen {}s. Try {search}{world}.",
            failure.phrase,
            percent(share),
            self.environment.course()
        ))
    }
}
