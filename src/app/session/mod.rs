//! One scene's run as it is watched: time, Turbo, edits, rewinding and forks. No drawing here.

mod branch;
mod clock;
mod editing;
mod replay;
mod work;

use std::time::{Duration, Instant};

pub use self::branch::Branch;
use self::clock::Clock;
pub use self::clock::{Playback, SPEEDS};
pub use self::editing::Gesture;
pub use self::replay::{Replay, ReplayKind};
pub use self::work::Task;
use self::work::{Advance, KeepGoing};
use super::job::Job;
use super::preferences::Preferences;
use crate::error::Result;
use crate::evolution::Lineage;
use crate::sim::{Run, Stage, Timeline};

/// At 1x and faster, a round is watched for at most this long.
pub const PATIENCE_SECONDS: f32 = 8.0;
pub const BREEDING_SHOW_SECONDS: f32 = 4.5;
const LINGER_SECONDS: f32 = 0.35;
const SECONDS_PER_TURBO_REPLAY: f32 = 4.0;
/// A small breeding ends within this, and so costs no extra frame.
const BREEDING_WAIT: Duration = Duration::from_millis(1);

pub struct Session {
    pub branch: Branch,
    /// The futures that forks have left behind.
    pub other_branches: Vec<Branch>,
    /// Branches that have to be kept now, as they were when they were left.
    pub retired: Vec<Branch>,
    /// The last breeding and the seconds for which it has been shown.
    pub breeding_show: Option<(Lineage, f32)>,
    /// Counts changes to what has happened, so that views know when to look again.
    pub revision: u64,
    stage: Stage,
    clock: Clock,
    /// The champion's replay, during Turbo and once the run has stopped.
    replay: Option<Replay>,
    job: Option<Job<Advance>>,
    task: Task,
    keep_going: KeepGoing,
    /// Replays a run that came from a file, so that rewinding it is quick.
    snapshots: Option<Job<Timeline>>,
    last_stroke: Option<Instant>,
}

impl Session {
    pub fn new(run: Run) -> Self {
        Self {
            branch: Branch::new(Timeline::new(run.clone())),
            other_branches: Vec::new(),
            retired: Vec::new(),
            breeding_show: None,
            revision: 0,
            snapshots: work::take_snapshots(&run),
            stage: Stage::for_run(run),
            clock: Clock::default(),
            replay: None,
            job: None,
            task: Task::Breeding,
            keep_going: KeepGoing::default(),
            last_stroke: None,
        }
    }

    pub fn run(&self) -> &Run {
        self.stage.manager().run()
    }

    pub fn head(&self) -> &Run {
        self.branch.timeline.head()
    }

    pub fn task(&self) -> Option<Task> {
        self.job.as_ref().map(|_| self.task)
    }

    pub fn is_turbo(&self) -> bool {
        self.task() == Some(Task::Turbo)
    }

    /// Whether the run has reached its goal or its cap, and waits to be told to go on.
    pub fn has_stopped(&self) -> bool {
        self.job.is_none() && self.keep_going.stops(self.run())
    }

    pub fn is_rewound(&self) -> bool {
        self.run().generations() < self.head().generations()
    }

    /// The run's own stage, whether or not it is on show.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The stage on show, its blend, and whether it is the run's own.
    pub fn on_show(&self, playback: Playback) -> (&Stage, f32, bool) {
        match &self.replay {
            Some(replay) => (&replay.stage, replay.clock.blend(playback), false),
            None => (&self.stage, self.clock.blend(playback), true),
        }
    }

    /// Takes in what a worker has done. Scenes that are not on show do only this.
    pub fn poll(&mut self) -> Result<()> {
        // A worker's timeline would replace the one that the snapshots join.
        if self.job.is_none()
            && let Some(replayed) = Job::poll(&mut self.snapshots)?
        {
            self.branch.timeline.adopt_snapshots(replayed);
        }
        let wait = if self.task == Task::Breeding { BREEDING_WAIT } else { Duration::ZERO };
        let was_turbo = self.is_turbo();
        let advance = Job::poll_within(&mut self.job, wait);
        match advance.inspect_err(|_| self.put_on_stage(self.run().clone()))? {
            Some(Advance { run, timeline, lineage }) => {
                self.branch.timeline = timeline;
                if let Task::Rewinding(_) = self.task
                    && run.generations() < self.head().generations()
                {
                    self.keep_going.waive(&run);
                }
                if self.is_turbo() {
                    self.stage.amend(run);
                } else {
                    self.put_on_stage(run);
                }
                self.breeding_show =
                    lineage.filter(|_| !self.has_stopped()).map(|lineage| (lineage, 0.0));
            }
            None if was_turbo && self.job.is_none() => self.put_on_stage(self.run().clone()),
            None => {}
        }
        Ok(())
    }

    fn put_on_stage(&mut self, run: Run) {
        self.stage.take_over(run);
        (self.clock, self.replay, self.breeding_show) = (Clock::default(), None, None);
    }

    pub fn advance(&mut self, seconds: f32, playback: Playback, preferences: &Preferences) {
        if self.is_turbo() || self.has_stopped() {
            return self.advance_replay(seconds, playback);
        }
        if playback.is_paused || self.job.is_some() {
            return;
        }
        if let Some((_, shown)) = &mut self.breeding_show {
            *shown += seconds;
            self.breeding_show.take_if(|(lineage, shown)| {
                *shown > BREEDING_SHOW_SECONDS
                    || playback.speed() > 1.0
                    || lineage.births.is_empty()
            });
            return;
        }
        let ticks_per_second = self.run().scene().rounds().ticks_per_second;
        let patience = if preferences.moves_on {
            PATIENCE_SECONDS * playback.speed().max(1.0) * ticks_per_second
        } else {
            f32::INFINITY
        };
        let goes_on = |stage: &Stage| stage.alive() > 0 && (stage.ticks() as f32) < patience;
        self.clock.run(&mut self.stage, seconds * playback.speed(), ticks_per_second, goes_on);
        if !goes_on(&self.stage)
            && (self.clock.afterwards >= LINGER_SECONDS || playback.speed() >= 16.0)
        {
            let is_slow =
                playback.speed() < 1.0 || playback.speed() == 1.0 && self.run().generations() == 0;
            self.end_round(preferences, is_slow && preferences.shows_breeding);
        }
    }

    fn advance_replay(&mut self, seconds: f32, playback: Playback) {
        let best = self.run().progress().champion.as_ref();
        let is_outdated = |replay: &Replay| {
            let is_another = matches!((&replay.kind, best), (ReplayKind::Champion { genes }, Some(best)) if *genes != best.genes);
            is_another
                && (replay.stage.alive() == 0
                    || replay.seconds_shown() > SECONDS_PER_TURBO_REPLAY * playback.speed())
        };
        if self.replay.as_ref().is_none_or(is_outdated) {
            self.replay = self.run().champion().as_ref().map(Replay::of_champion);
        }
        if let Some(replay) = &mut self.replay {
            replay.advance(seconds, playback);
        }
    }

    fn end_round(&mut self, preferences: &Preferences, shows_breeding: bool) {
        let is_last = self.stage.manager().round() + 1 == self.run().environment().rounds();
        if is_last || preferences.shows_every_round {
            self.stage.close_round();
        }
        if preferences.shows_every_round && !is_last {
            self.clock = Clock::default();
        } else {
            self.breed(shows_breeding);
        }
    }

    fn breed(&mut self, records_lineage: bool) {
        let job = work::breed(
            self.stage.manager().clone(),
            self.branch.timeline.clone(),
            records_lineage,
        );
        (self.job, self.task) = (Some(job), Task::Breeding);
    }

    pub fn tick(&mut self, preferences: &Preferences) {
        self.stop_turbo();
        match &mut self.replay {
            Some(replay) if replay.stage.alive() > 0 => replay.stage.tick(),
            Some(replay) => replay.start_again(),
            None if self.job.is_some() || self.breeding_show.take().is_some() => {}
            None if self.stage.alive() > 0 => self.stage.tick(),
            None => self.end_round(preferences, false),
        }
    }

    /// Finishes the generation unseen.
    pub fn skip_generation(&mut self) {
        if self.job.is_none() {
            self.keep_evolving();
            self.breed(false);
        }
    }

    pub fn keep_evolving(&mut self) {
        self.keep_going.waive(self.stage.manager().run());
        self.replay = None;
    }

    pub fn start_turbo(&mut self) {
        if self.has_stopped() {
            self.keep_evolving();
        }
        let job = work::turbo(self.run().clone(), self.branch.timeline.clone(), self.keep_going);
        (self.job, self.task, self.breeding_show) = (Some(job), Task::Turbo, None);
    }

    pub fn stop_work(&mut self) {
        (self.job, self.snapshots) = (None, None);
    }

    /// Goes on from the last generation that the worker published; it would only do the rest again.
    pub fn stop_turbo(&mut self) {
        if self.is_turbo() {
            self.job = None;
            self.put_on_stage(self.run().clone());
        }
    }
}
