//! Changing a session's run: edits, forks, rewinding and new runs.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::tasks::{self, KeepGoing, Task};
use super::{Branch, Session};
use crate::error::{Error, Result};
use crate::settings::{Applies, Changes, Settings};
use crate::sim::{Environment, Run, RunSpec};
use crate::work::Work;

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

/// An edit that has been asked for.
#[derive(Clone)]
pub struct WantedEdit {
    pub changes: Arc<dyn Fn() -> Result<Changes> + Send + Sync>,
    pub gesture: Gesture,
    /// Whether it is made off the frame, as one of a maze is.
    pub is_slow: bool,
}

/// A run after an edit.
pub struct Edited {
    run: Run,
    applies: Applies,
    /// Before anything has happened, a change is simply part of how the run begins.
    is_new_origin: bool,
}

/// `None` if the changes change nothing.
fn edited(mut run: Run, wanted: &WantedEdit, is_unstarted: bool) -> Result<Option<Edited>> {
    let settings = run.settings().changed(&(wanted.changes)()?)?;
    let changes = settings.changes_from(run.settings());
    let mut applies = settings.when_applied(&changes);
    // It stays alive, so that the edit shares its large parts.
    let environment =
        (applies == Applies::Replay).then(|| Environment::build(&settings)).transpose()?;
    if environment.as_ref().is_some_and(|environment| !run.can_go_on_in(environment)) {
        applies = Applies::Restart;
    }
    match applies {
        _ if changes.is_empty() => return Ok(None),
        Applies::Restart => run = Run::new(settings, run.seed())?,
        _ if is_unstarted => {
            run = Run::start(RunSpec { settings, edits: Vec::new(), ..run.spec().clone() })?
        }
        _ => run.edit(changes)?,
    }
    Ok(Some(Edited { run, applies, is_new_origin: is_unstarted }))
}

fn differ_in_a_document(settings: &Settings, other: &Settings) -> bool {
    settings.documents().any(|(setting, value)| value != other.value(setting))
}

impl Session {
    pub fn replace(&mut self, run: Run) {
        let old = std::mem::replace(self, Self::new(run));
        self.retired = old.retired;
        self.retired.push(old.branch);
        (self.revision, self.staging) = (old.revision + 1, old.staging + 1);
    }

    pub fn rewind(&mut self, generation: u64) {
        if !self.is_editing() {
            self.keep_going = KeepGoing::default();
            self.work = Some(tasks::rewind(self.branch.timeline.clone(), generation));
            self.task = Task::Rewinding(generation);
        }
    }

    /// Swaps this branch for one that a fork left behind.
    pub fn return_to(&mut self, index: usize) {
        if index < self.other_branches.len() && !self.is_editing() {
            let other = self.other_branches.remove(index);
            self.switch_to(other);
            // Kept again, it is the newest, and so the one that the next window offers.
            self.branch.mark_unkept();
            self.work = None;
            self.keep_going = KeepGoing::default();
            self.revision += 1;
            self.run = self.head().clone();
            self.restage();
        }
    }

    fn switch_to(&mut self, mut branch: Branch) {
        branch.lesson = self.branch.lesson.clone();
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

    /// Asks for a change of settings at the generation on stage. [`Self::make_next_edit`] makes it.
    pub fn ask_for_edit(&mut self, wanted: WantedEdit) {
        self.branch.rewound_to = self.is_rewound().then(|| self.run.clone());
        self.resumes_turbo |= self.is_turbo();
        self.branch.waiting_edits.push_back(wanted);
        if self.work.take().is_some() {
            self.restage();
        }
    }

    /// Makes the first waiting edit, or sees whether it has been made.
    /// Returns remarks on an edit that is done; an error changes nothing.
    pub fn make_next_edit(&mut self) -> Option<Result<Vec<String>>> {
        let wanted = self.branch.waiting_edits.front()?.clone();
        let gesture = wanted.gesture;
        let before = self.run.settings().clone();
        let is_unstarted = self.head().generations() == 0 && self.other_branches.is_empty();
        let outcome = if self.editing.is_some() {
            Work::poll(&mut self.editing).transpose()?.flatten()
        } else if wanted.is_slow {
            let run = self.run.clone();
            self.editing = Some(Work::once(move |_| Some(edited(run, &wanted, is_unstarted))));
            return None;
        } else {
            edited(self.run.clone(), &wanted, is_unstarted)
        };
        let mut waiting = std::mem::take(&mut self.branch.waiting_edits);
        let resumes_turbo = self.resumes_turbo;
        waiting.pop_front();
        let outcome = outcome.map(|edited| {
            if let Some(edited) = edited {
                self.take_in(edited, gesture);
            }
        });
        self.branch.rewound_to = self.is_rewound().then(|| self.run.clone());
        self.branch.waiting_edits = waiting;
        self.branch.mark_unkept();
        if resumes_turbo {
            self.resumes_turbo = self.is_editing();
            if !self.has_stopped() {
                self.start_turbo();
            }
        }
        let remarks =
            self.run.settings().explain_lowered(&before).map(|remark| before.relabel(&remark));
        Some(
            outcome
                .map(|()| remarks.collect())
                .map_err(|error| Error::Invalid(before.relabel(&error.to_string()))),
        )
    }

    fn take_in(&mut self, Edited { run, applies, is_new_origin }: Edited, gesture: Gesture) {
        let is_stroke = gesture == Gesture::Stroke;
        if is_new_origin || applies == Applies::Restart {
            let drops_a_drawing =
                !is_stroke && differ_in_a_document(run.settings(), self.run.settings());
            let lesson = self.branch.lesson.clone();
            self.replace(run);
            self.branch.lesson = lesson;
            if let Some(unstarted) =
                self.retired.pop_if(|_| applies != Applies::Restart && !drops_a_drawing)
            {
                self.branch.name = unstarted.name;
            }
        } else {
            let goes_on_drawing =
                is_stroke && self.last_stroke.is_some_and(|last| last.elapsed() < PAUSE_IN_DRAWING);
            self.go_on_with(run, applies, goes_on_drawing);
        }
        self.last_stroke = is_stroke.then(Instant::now);
    }

    fn go_on_with(&mut self, run: Run, applies: Applies, goes_on_drawing: bool) {
        let timeline = self.branch.timeline.forked_at(run.clone());
        if self.is_rewound() {
            let mut fork = Branch::new(timeline);
            fork.curve.extend(self.branch.curve.range(..=run.generations()));
            self.switch_to(fork);
        } else {
            if applies == Applies::Replay && !goes_on_drawing {
                self.retire();
                self.branch.contest += 1;
            }
            self.branch.timeline = timeline;
        }
        if applies == Applies::Replay {
            self.keep_going =
                KeepGoing { past_goal: false, past_cap: run.generations() >= run.generation_cap() };
            self.restage();
        }
        (self.run, self.revision) = (run, self.revision + 1);
    }
}
