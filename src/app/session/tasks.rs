//! What a session does in the background: Turbo and rewinding.

use crate::sim::{Run, Timeline};
use crate::work::Work;

/// A run as a task has left it.
pub struct Advance {
    pub run: Run,
    pub timeline: Timeline,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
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

/// Evolves as fast as it can until the run `stops`.
pub fn turbo(
    mut run: Run,
    mut timeline: Timeline,
    stops: impl Fn(&Run) -> bool + Send + Sync + 'static,
) -> Work<Advance> {
    Work::in_slices(|slices, publisher| async move {
        let turbo = slices.repeat(|slice| {
            while !stops(&run) && run.step_in(slice) {
                timeline.pass(&run);
            }
            timeline.reach(&run);
            let advance = Advance { run: run.clone(), timeline: timeline.clone() };
            if stops(&run) {
                return Some(advance);
            }
            publisher.publish(advance);
            None
        });
        turbo.await
    })
}

/// `None` for a run with no past, or with one that would keep a core busy for minutes.
pub fn take_snapshots(run: &Run) -> Option<Work<Timeline>> {
    let is_affordable = run.steps() < 30_000_000_000 && run.evaluations() < 200_000_000;
    (run.generations() > 1 && is_affordable).then(|| {
        let timeline = Timeline::new(run.clone());
        Work::in_slices(|slices, _| async move { timeline.replayed(&slices).await })
    })
}

pub fn rewind(mut timeline: Timeline, generation: u64) -> Work<Advance> {
    Work::in_slices(|slices, _| async move {
        timeline.seek(generation, &slices).await.map(|run| Advance { run, timeline })
    })
}
