//! What a session does on a worker: breeding, Turbo and rewinding.

use std::time::{Duration, Instant};

use crate::app::job::Job;
use crate::compute::Compute;
use crate::evolution::Lineage;
use crate::sim::{GenerationManager, Run, Timeline};

const PUBLISHING_INTERVAL: Duration = Duration::from_millis(50);

/// A run as a worker has left it.
pub struct Advance {
    pub run: Run,
    pub timeline: Timeline,
    pub lineage: Option<Lineage>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    Breeding,
    Turbo,
    Rewinding(u64),
}

/// Which of a run's reasons to stop the user has waived.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeepGoing {
    pub past_goal: bool,
    pub past_cap: bool,
}

impl KeepGoing {
    pub fn stops(self, run: &Run) -> bool {
        run.is_solved() && !self.past_goal || run.has_given_up() && !self.past_cap
    }

    /// Waives whatever would stop the run now.
    pub fn waive(&mut self, run: &Run) {
        self.past_goal |= run.is_solved();
        self.past_cap |= run.is_finished();
    }
}

pub fn breed(
    manager: GenerationManager,
    mut timeline: Timeline,
    records_lineage: bool,
) -> Job<Advance> {
    Job::spawn(move |output| {
        let mut lineage = records_lineage.then(Lineage::default);
        let run =
            manager.breed(Compute::default().until(&|| output.is_cancelled()), lineage.as_mut())?;
        timeline.pass(&run);
        timeline.reach(&run);
        Some(Advance { run, timeline, lineage })
    })
}

pub fn turbo(mut run: Run, mut timeline: Timeline, keep_going: KeepGoing) -> Job<Advance> {
    Job::spawn_with_own_pool(move |output| {
        let is_cancelled = || output.is_cancelled();
        let (mut due, compute) = (Instant::now(), Compute::default().until(&is_cancelled));
        while !keep_going.stops(&run) && run.step_with(compute) {
            timeline.pass(&run);
            if Instant::now() >= due {
                timeline.reach(&run);
                output.publish(Advance {
                    run: run.clone(),
                    timeline: timeline.clone(),
                    lineage: None,
                });
                due = Instant::now() + PUBLISHING_INTERVAL;
            }
        }
        timeline.reach(&run);
        Some(Advance { run, timeline, lineage: None })
    })
}

/// `None` for a run with no past, or with one that would keep a core busy for minutes.
pub fn take_snapshots(run: &Run) -> Option<Job<Timeline>> {
    let (generations, mut timeline) = (run.generations(), Timeline::new(run.clone()));
    let is_affordable = run.steps() < 30_000_000_000 && run.evaluations() < 200_000_000;
    (generations > 1 && is_affordable).then(|| {
        Job::spawn_with_own_pool(move |output| {
            timeline
                .seek(generations, Compute::default().until(&|| output.is_cancelled()))
                .map(|_| timeline)
        })
    })
}

pub fn rewind(mut timeline: Timeline, generation: u64) -> Job<Advance> {
    Job::spawn_with_own_pool(move |output| {
        let run = timeline.seek(generation, Compute::default().until(&|| output.is_cancelled()))?;
        Some(Advance { run, timeline, lineage: None })
    })
}

#[cfg(test)]
impl super::Session {
    pub fn fail_next_breeding(&mut self) {
        self.job = Some(Job::spawn(|_| panic!("out of cheese")));
    }
}
