//! Changing a session's run: edits, forks, rewinding and new runs.

use std::time::{Duration, Instant};

use super::work::{self, KeepGoing, Task};
use super::{Branch, Session};
use crate::error::Result;
use crate::settings::{Applies, Changes, Settings};
use crate::sim::{Run, RunSpec};

const MOST_OTHER_BRANCHES: usize = 6;

/// Strokes that follow each other within this are one change of world.
const PAUSE_IN_DRAWING: Duration = Duration::from_secs(60);

/// How an edit was made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Single,
    /// One of many that make up a drawing.
    Stroke,
}

impl Session {
    pub fn replace(&mut self, run: Run) {
        let old = std::mem::replace(self, Self::new(run));
        self.retired = old.retired;
        self.retired.push(old.branch);
        self.revision = old.revision + 1;
    }

    pub fn rewind(&mut self, generation: u64) {
        self.stop_turbo();
        self.keep_going = KeepGoing::default();
        self.job = Some(work::rewind(self.branch.timeline.clone(), generation));
        self.task = Task::Rewinding(generation);
    }

    /// Swaps this branch for one that a fork left behind.
    pub fn return_to(&mut self, index: usize) {
        if index < self.other_branches.len() {
            let other = self.other_branches.remove(index);
            self.switch_to(other);
            // Kept again, it is the newest, and so the one that the next window offers.
            self.branch.mark_unkept();
            (self.job, self.keep_going, self.revision) =
                (None, KeepGoing::default(), self.revision + 1);
            self.put_on_stage(self.head().clone());
        }
    }

    fn switch_to(&mut self, branch: Branch) {
        self.retire();
        self.other_branches.push(std::mem::replace(&mut self.branch, branch));
        self.other_branches.drain(..self.other_branches.len().saturating_sub(MOST_OTHER_BRANCHES));
        self.snapshots = None;
    }

    /// Has the branch kept as it stands now.
    fn retire(&mut self) {
        self.retired.push(self.branch.clone());
        self.branch.mark_kept();
    }

    /// Changes settings at the generation on stage. On an error nothing has changed.
    pub fn edit(&mut self, changes: &Changes, gesture: Gesture) -> Result<()> {
        let settings = self.run().settings().changed(changes)?;
        let changes = settings.changes_from(self.run().settings());
        if changes.is_empty() {
            return Ok(());
        }
        let was_turbo = self.is_turbo();
        let is_stroke = gesture == Gesture::Stroke;
        let goes_on_drawing =
            is_stroke && self.last_stroke.is_some_and(|last| last.elapsed() < PAUSE_IN_DRAWING);
        match settings.when_applied(&changes) {
            Applies::Restart => self.replace(Run::new(settings, self.run().seed())?),
            _ if self.head().generations() == 0 && self.other_branches.is_empty() => {
                self.rewrite_origin(settings, is_stroke)?
            }
            applies => self.add_edit(changes, applies, goes_on_drawing)?,
        }
        self.last_stroke = is_stroke.then(Instant::now);
        if was_turbo {
            self.start_turbo();
        }
        Ok(())
    }

    /// Before anything has happened, a change is simply part of how the run begins.
    fn rewrite_origin(&mut self, settings: Settings, is_stroke: bool) -> Result<()> {
        let drops_a_drawing = !is_stroke
            && settings
                .documents()
                .any(|(setting, value)| value != self.run().settings().value(setting));
        let ancestor = self.run().spec().ancestor.clone();
        self.replace(Run::start(RunSpec {
            ancestor,
            ..RunSpec::new(settings, self.run().seed())
        })?);
        if let Some(unstarted) = self.retired.pop_if(|_| !drops_a_drawing) {
            self.branch.name = unstarted.name;
        }
        Ok(())
    }

    fn add_edit(
        &mut self,
        changes: Changes,
        applies: Applies,
        goes_on_drawing: bool,
    ) -> Result<()> {
        let mut run = self.run().clone();
        run.edit(changes)?;
        let timeline = self.branch.timeline.forked_at(run.clone());
        if self.is_rewound() {
            self.switch_to(Branch::new(timeline));
        } else {
            if applies == Applies::Replay && !goes_on_drawing {
                self.retire();
                self.branch.contest += 1;
            }
            self.branch.timeline = timeline;
        }
        let was_idle = self.job.take().is_none();
        if applies == Applies::Replay {
            self.keep_going =
                KeepGoing { past_goal: false, past_cap: run.generations() >= run.generation_cap() };
        }
        if applies == Applies::NextBreeding && was_idle && self.replay.is_none() {
            self.stage.amend(run);
        } else {
            self.put_on_stage(run);
        }
        self.revision += 1;
        Ok(())
    }
}
