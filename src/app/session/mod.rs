//! One scene's run, whether on show or parked: Turbo, edits, rewinding and forks. No drawing here.

mod branch;
mod breeding_show;
mod editing;
mod tasks;

use bevy::prelude::*;
use web_time::Instant;

pub use self::branch::Branch;
pub use self::breeding_show::BreedingShow;
use self::editing::Edited;
pub use self::editing::{Gesture, WantedEdit};
pub use self::tasks::Task;
use self::tasks::{Advance, KeepGoing};
use crate::error::Result;
use crate::evolution::Lineage;
use crate::sim::{Run, Timeline};
use crate::work::Work;

#[derive(Component)]
pub struct Session {
    pub branch: Branch,
    /// The futures that forks have left behind.
    pub other_branches: Vec<Branch>,
    /// Branches that have to be kept now, as they were when they were left.
    pub retired: Vec<Branch>,
    pub breeding_show: Option<BreedingShow>,
    /// Counts changes to what has happened, so that views know when to look again.
    pub revision: u64,
    /// Counts the changes after which a generation has to be staged from its beginning.
    pub staging: u64,
    run: Run,
    work: Option<Work<Advance>>,
    task: Task,
    keep_going: KeepGoing,
    /// Replays a run that came from a file, so that rewinding it is quick.
    snapshots: Option<Work<Timeline>>,
    /// On the first of the branch's waiting edits.
    editing: Option<Work<Result<Option<Edited>>>>,
    resumes_turbo: bool,
    last_stroke: Option<Instant>,
}

impl Session {
    /// A run whose edits still lie ahead, as one from a link, hurries to the last of them.
    pub fn new(run: Run) -> Self {
        let last_edit = run.spec().edits.last().map_or(0, |edit| edit.generation);
        let has_arrived = move |run: &Run| run.current_generation() >= last_edit;
        Self {
            branch: Branch::new(Timeline::new(run.clone())),
            other_branches: Vec::new(),
            retired: Vec::new(),
            breeding_show: None,
            revision: 0,
            staging: 0,
            snapshots: tasks::take_snapshots(&run),
            work: (!has_arrived(&run))
                .then(|| tasks::turbo(run.clone(), Timeline::new(run.clone()), has_arrived)),
            run,
            task: Task::Turbo,
            keep_going: KeepGoing::default(),
            editing: None,
            resumes_turbo: false,
            last_stroke: None,
        }
    }

    /// The run at the generation on stage.
    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn head(&self) -> &Run {
        self.branch.timeline.head()
    }

    pub fn task(&self) -> Option<Task> {
        self.work.as_ref().map(|_| self.task)
    }

    pub fn is_turbo(&self) -> bool {
        self.task() == Some(Task::Turbo)
    }

    pub fn is_editing(&self) -> bool {
        !self.branch.waiting_edits.is_empty()
    }

    /// Whether the run is in other hands, so that the stage must not move it on.
    pub fn is_busy(&self) -> bool {
        self.work.is_some() || self.is_editing()
    }

    /// Whether the run has reached its goal or its cap, and waits to be told to go on.
    pub fn has_stopped(&self) -> bool {
        self.work.is_none() && self.keep_going.stops(&self.run)
    }

    pub fn is_rewound(&self) -> bool {
        self.run.generations() < self.head().generations()
    }

    /// Takes in what Turbo or a rewind has done.
    pub fn poll(&mut self) -> Result<()> {
        // A task's timeline would replace the one that the snapshots join.
        if self.work.is_none()
            && let Some(replayed) = Work::poll(&mut self.snapshots)?
        {
            self.branch.timeline.adopt_snapshots(replayed);
        }
        let had_work = self.work.is_some();
        let advance = Work::poll(&mut self.work);
        if had_work && self.work.is_none() {
            self.restage();
        }
        if let Some(Advance { run, timeline }) = advance? {
            (self.run, self.branch.timeline) = (run, timeline);
            if self.task != Task::Turbo && self.is_rewound() {
                self.keep_going.waive(&self.run);
            }
        }
        Ok(())
    }

    /// Moves on to the generation that was bred on stage.
    pub fn follow(&mut self, run: Run, lineage: Option<Lineage>) {
        self.branch.timeline.pass(&run);
        self.branch.timeline.reach(&run);
        self.run = run;
        let lineage = lineage.filter(|_| !self.has_stopped());
        self.breeding_show =
            lineage.and_then(|lineage| BreedingShow::of(lineage, self.run.gene_space()));
    }

    pub fn restage(&mut self) {
        (self.staging, self.breeding_show) = (self.staging + 1, None);
    }

    pub fn keep_evolving(&mut self) {
        self.keep_going.waive(&self.run);
    }

    pub fn start_turbo(&mut self) {
        self.resumes_turbo = self.is_editing();
        if self.has_stopped() {
            self.keep_evolving();
        }
        if !self.is_editing() {
            let (timeline, keep_going) = (self.branch.timeline.clone(), self.keep_going);
            let work = tasks::turbo(self.run.clone(), timeline, move |run| keep_going.stops(run));
            self.work = Some(work);
            self.task = Task::Turbo;
            self.breeding_show = None;
        }
    }

    /// Goes on from the last generation that Turbo published; it would only do the rest again.
    pub fn stop_turbo(&mut self) {
        self.resumes_turbo = false;
        if self.is_turbo() {
            self.work = None;
            self.restage();
        }
    }
}
