//! Everything that the window keeps for one scene.

use egui::Ui;

use super::compare::Compare;
use super::job::Job;
use super::panels::{Ancestry, Chart, SettingsPanel};
use super::preferences::Preferences;
use super::session::{Playback, Replay, ReplayKind, Session};
use crate::compute::Compute;
use crate::ecs::{Alive, Fitness};
use crate::error::Result;
use crate::sim::registry::SceneType;
use crate::sim::{Champion, Run, Shot, Stage, View};
use crate::store::Lesson;

/// During Turbo the champion changes faster than anyone can read its report card.
const SECONDS_BETWEEN_REPORTS: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    Nobody,
    Leader,
    Agent(usize),
}

/// A replay or race that the user asked for, which takes the stage from the run.
pub struct RequestedReplay {
    pub replay: Replay,
    /// The champion that a file brought, with what its replay confirmed.
    pub opened: Option<(Champion, String)>,
}

pub struct Tab {
    pub scene_type: &'static SceneType,
    pub session: Session,
    pub requested: Option<RequestedReplay>,
    pub view: Box<dyn View>,
    pub focus: Focus,
    pub lesson: Option<Lesson>,
    pub settings_panel: SettingsPanel,
    pub chart: Chart,
    pub ancestry: Ancestry,
    pub compare: Compare,
    pub is_comparing: bool,
    /// The run's champion with its report card, a moment behind the run.
    pub reported: Option<Champion>,
    reporting: Option<Job<Champion>>,
    /// The session's revision and the champion's generation that were last reported on.
    reported_for: Option<(u64, u64)>,
    report_cooldown: f32,
}

impl Tab {
    pub fn new(scene_type: &'static SceneType, run: Run) -> Self {
        let mut session = Session::new(run);
        // A preset that nobody has touched is not worth keeping.
        session.branch.mark_kept();
        Self {
            scene_type,
            session,
            requested: None,
            view: (scene_type.view)(),
            focus: Focus::Nobody,
            lesson: None,
            settings_panel: SettingsPanel::default(),
            chart: Chart::default(),
            ancestry: Ancestry::default(),
            compare: Compare::default(),
            is_comparing: false,
            reported: None,
            reporting: None,
            reported_for: None,
            report_cooldown: 0.0,
        }
    }

    pub fn start(&mut self, run: Run) {
        self.session.replace(run);
        self.requested = None;
    }

    /// Frees the processor for saving.
    pub fn stop_work(&mut self) {
        self.session.stop_work();
        (self.compare, self.ancestry, self.reporting) = Default::default();
    }

    /// Takes in what workers have finished. An error is that of one which failed.
    pub fn poll(&mut self) -> Result<()> {
        self.session.poll()?;
        self.compare.poll()?;
        self.ancestry.poll()?;
        self.reported = Job::poll(&mut self.reporting)?.or(self.reported.take());
        Ok(())
    }

    pub fn advance(&mut self, seconds: f32, playback: Playback, preferences: &Preferences) {
        match &mut self.requested {
            _ if self.is_comparing => {}
            Some(requested) => requested.replay.advance(seconds, playback),
            None if self.view.holds_the_run() => {}
            None => self.session.advance(seconds, playback, preferences),
        }
        self.report_on_champion(seconds);
    }

    fn wanted_report(&self) -> Option<(u64, u64)> {
        self.session
            .run()
            .progress()
            .champion
            .as_ref()
            .map(|best| (self.session.revision, best.generation))
    }

    fn report_on_champion(&mut self, seconds: f32) {
        self.report_cooldown -= seconds;
        let wanted = self.wanted_report();
        if wanted.is_none() {
            (self.reported, self.reporting, self.reported_for) = (None, None, None);
        } else if wanted != self.reported_for
            && self.reporting.is_none()
            && (self.report_cooldown <= 0.0 || self.session.has_stopped())
        {
            let run = self.session.run().clone();
            self.reporting = Some(Job::spawn(move |output| {
                Some(
                    run.champion()?
                        .with_report(Compute::default().until(&|| output.is_cancelled())),
                )
            }));
            (self.reported_for, self.report_cooldown) = (wanted, SECONDS_BETWEEN_REPORTS);
        }
    }

    /// Whether anything is moving or being worked out.
    pub fn is_busy(&self, playback: Playback) -> bool {
        let is_moving = !self.is_comparing && (!playback.is_paused || self.is_racing());
        let is_reporting = self.reporting.is_some() || self.wanted_report() != self.reported_for;
        is_moving
            || is_reporting
            || self.session.task().is_some()
            || self.compare.is_running()
            || self.ancestry.is_busy()
    }

    pub fn is_racing(&self) -> bool {
        !self.is_comparing
            && self.requested.as_ref().is_some_and(|requested| requested.replay.is_race())
    }

    /// The opened champion if one is on show, or else the run's.
    pub fn shown_champion(&self) -> Option<&Champion> {
        self.requested
            .as_ref()
            .and_then(|requested| Some(&requested.opened.as_ref()?.0))
            .or(self.reported.as_ref())
    }

    /// As [`Self::shown_champion`], but never behind the run.
    pub fn champion(&self) -> Option<Champion> {
        let opened = self.requested.as_ref().and_then(|requested| requested.opened.as_ref());
        opened.map(|(champion, _)| champion.clone()).or_else(|| self.session.run().champion())
    }

    /// What is on show, and the view that draws it.
    pub fn shot(
        &mut self,
        playback: Playback,
        preferences: &Preferences,
    ) -> (Shot<'_>, &mut dyn View) {
        let (stage, blend, is_live) = match &self.requested {
            Some(RequestedReplay { replay, .. }) => (
                &replay.stage,
                replay.clock.blend(Playback {
                    is_paused: playback.is_paused && !replay.is_race(),
                    ..playback
                }),
                false,
            ),
            None => self.session.on_show(playback),
        };
        let is_race = self.requested.as_ref().is_some_and(|requested| requested.replay.is_race());
        let leader = if is_race { stage.agents().len() - 1 } else { leader(stage) };
        let focus = match self.focus {
            Focus::Nobody => None,
            Focus::Agent(id) if id < stage.agents().len() => Some(id),
            Focus::Agent(_) | Focus::Leader => Some(leader),
        };
        let is_own_world =
            self.requested.as_ref().is_none_or(|requested| requested.opened.is_none());
        let (run, focus, boldness) =
            (self.session.run(), focus.filter(|_| !is_race), preferences.boldness());
        (
            Shot { stage, run, is_live, is_own_world, blend, leader, focus, boldness },
            &mut *self.view,
        )
    }

    /// Passes the frame's keys and clicks to the player of a race.
    pub fn steer(&mut self, ui: &Ui, is_stage_pressed: bool) {
        let Some(RequestedReplay { replay, .. }) =
            self.requested.as_mut().filter(|requested| requested.replay.is_race())
        else {
            return;
        };
        let Some(player) = replay.stage.agents().next_back().map(|player| player.id()) else {
            return;
        };
        let is_over = !Replay::is_player_alive(&replay.stage);
        let mut player = replay.stage.world.entity_mut(player);
        if !ui.input(|input| self.view.steer(input, is_stage_pressed, &mut player)) {
            return;
        }
        match &mut replay.kind {
            // A key that was meant for the race just ended must not start the next.
            _ if is_over && replay.clock.afterwards > 0.8 => replay.start_again(),
            ReplayKind::Race { has_started, .. } => *has_started = true,
            _ => {}
        }
    }
}

/// The fittest living agent, or the fittest of all when none lives; the first among equals.
fn leader(stage: &Stage) -> usize {
    let standings = stage.agents().map(|agent| {
        let score = agent.get::<Fitness>().map(|fitness| fitness.score);
        (agent.contains::<Alive>(), score.filter(|score| score.is_finite()))
    });
    standings
        .enumerate()
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .map_or(0, |(id, _)| id)
}
