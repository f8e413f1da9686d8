//! When training stops.

use std::time::{Duration, Instant};

use clap::Args;

use crate::error::{Result, ensure};
use crate::interrupts::{is_interrupted, is_overdue};
use crate::sim::Run;
use crate::words::counted;

/// After an interrupt, how long a report card or the first generation may go on. Without that
/// generation there would be no champion to save.
pub const GRACE: Duration = Duration::from_millis(600);

#[derive(Args, Clone, Copy)]
pub struct Limits {
    /// Stop when the run has this many generations in all [default: the settings' cap]
    #[arg(long, value_name = "N")]
    generations: Option<u64>,
    /// Stop after this many seconds, with at least one generation
    #[arg(long, value_name = "N")]
    seconds: Option<f64>,
    /// Stop when this many generations in a row have brought no better champion
    #[arg(long, value_name = "GENERATIONS")]
    stall: Option<u64>,
    /// Ignore the goal, and run until another limit is reached
    #[arg(long)]
    keep_going: bool,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Seconds,
    Stall,
    /// The goal, the cap or an interrupt, which a result tells in other ways.
    #[serde(untagged)]
    Otherwise,
}

impl Limits {
    pub fn check(self) -> Result<()> {
        ensure!(self.generations != Some(0), "--generations must be at least 1");
        ensure!(self.stall != Some(0), "--stall must be at least 1");
        ensure!(self.seconds.is_none_or(|seconds| seconds > 0.0), "--seconds must be more than 0");
        Ok(())
    }

    pub fn cap(self, run: &Run) -> u64 {
        self.generations.unwrap_or(run.generation_cap())
    }

    /// Whether to drop the generation that follows so many others.
    pub fn cancels(self, started: Instant, generations: u64) -> bool {
        is_overdue(if generations == 0 { GRACE } else { Duration::ZERO })
            || generations > 0 && self.is_late(started)
    }

    fn is_late(self, started: Instant) -> bool {
        self.seconds.is_some_and(|seconds| started.elapsed().as_secs_f64() >= seconds)
    }

    /// Why the run goes no further, if it does not. It last made progress in the generation `improved_in`.
    pub fn reached(self, run: &Run, started: Instant, improved_in: u64) -> Option<Stop> {
        let is_done = !self.keep_going && (run.is_solved() || run.is_hopeless())
            || run.generations() >= self.cap(run);
        let reasons = [
            (Stop::Otherwise, is_done),
            (
                Stop::Stall,
                self.stall
                    .is_some_and(|most| run.generations().saturating_sub(improved_in) >= most),
            ),
            (
                if is_interrupted() { Stop::Otherwise } else { Stop::Seconds },
                self.cancels(started, run.generations()),
            ),
        ];
        reasons.into_iter().find_map(|(stop, is_reached)| is_reached.then_some(stop))
    }

    /// How to repeat a run that the clock or a stall has ended.
    pub fn explain(self, stop: Stop, run: &Run) -> Option<String> {
        let cause = match stop {
            Stop::Seconds => format!("after {} s", self.seconds?),
            Stop::Stall => {
                format!("after {} without a better champion", counted(self.stall?, "generation"))
            }
            Stop::Otherwise => return None,
        };
        Some(format!(
            "Stopped {cause}; --generations {} stops at the same place.",
            run.generations()
        ))
    }
}
