//! Everything that the window keeps for one scene.

use egui::Ui;

use super::compare::Compare;
use super::job::Job;
use super::panels::{Ancestry, Chart, SettingsPanel};
use super::preferences::Preferences;
use super::session::{Exhibit, Playback, Session, Show};
use super::{Shot, View};
use crate::error::Result;
use crate::scenes::registry::Entry;
use crate::sim::{Alive, Champion, Compute, Fitness, Run, Stage};
use crate::store::{ChampionFile, Lesson};

/// During Turbo the champion changes faster than anyone can read its report card.
const SECONDS_BETWEEN_GRADINGS: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    Nobody,
    Leader,
    Agent(usize),
}

/// A show that has taken the stage from the run.
pub struct Guest {
    pub exhibit: Exhibit,
    /// The champion that a file brought, with what its replay confirmed.
    pub opened: Option<(ChampionFile, String)>,
}

pub struct Tab {
    pub entry: &'static Entry,
    pub session: Session,
    pub guest: Option<Guest>,
    pub view: Box<dyn View>,
    pub focus: Focus,
    pub lesson: Option<Lesson>,
    pub settings_panel: SettingsPanel,
    pub chart: Chart,
    pub ancestry: Ancestry,
    pub compare: Compare,
    pub is_comparing: bool,
    /// The run's champion with its report card, a moment behind the run.
    pub graded: Option<ChampionFile>,
    grading: Option<Job<ChampionFile>>,
    /// The session's revision and the champion's generation that were last graded.
    graded_for: Option<(u64, u64)>,
    grading_cooldown: f32,
}

impl Tab {
    pub fn new(entry: &'static Entry, run: Run) -> Self {
        let mut session = Session::new(run);
        // A preset that nobody has touched is not worth keeping.
        session.branch.mark_kept();
        Self {
            entry,
            session,
            guest: None,
            view: (entry.view)(),
            focus: Focus::Nobody,
            lesson: None,
            settings_panel: SettingsPanel::default(),
            chart: Chart::default(),
            ancestry: Ancestry::default(),
            compare: Compare::default(),
            is_comparing: false,
            graded: None,
            grading: None,
            graded_for: None,
            grading_cooldown: 0.0,
        }
    }

    pub fn start(&mut self, run: Run) {
        self.session.replace(run);
        self.guest = None;
    }

    /// Frees the processor for saving.
    pub fn stop_work(&mut self) {
        self.session.stop_work();
        (self.compare, self.ancestry, self.grading) = Default::default();
    }

    /// Takes in what workers have finished. An error is that of one which failed.
    pub fn poll(&mut self) -> Result<()> {
        self.session.poll()?;
        self.compare.poll()?;
        self.ancestry.poll()?;
        self.graded = Job::poll(&mut self.grading)?.or(self.graded.take());
        Ok(())
    }

    pub fn advance(&mut self, seconds: f32, playback: Playback, preferences: &Preferences) {
        match &mut self.guest {
            _ if self.is_comparing => {}
            Some(guest) => guest.exhibit.advance(seconds, playback),
            None if self.view.holds_the_run() => {}
            None => self.session.advance(seconds, playback, preferences),
        }
        self.grade_champion(seconds);
    }

    fn wanted_grade(&self) -> Option<(u64, u64)> {
        self.session
            .run()
            .progress()
            .champion
            .as_ref()
            .map(|best| (self.session.revision, best.generation))
    }

    fn grade_champion(&mut self, seconds: f32) {
        self.grading_cooldown -= seconds;
        let wanted = self.wanted_grade();
        if wanted.is_none() {
            (self.graded, self.grading, self.graded_for) = (None, None, None);
        } else if wanted != self.graded_for
            && self.grading.is_none()
            && (self.grading_cooldown <= 0.0 || self.session.has_stopped())
        {
            let run = self.session.run().clone();
            self.grading = Some(Job::spawn(move |mailbox| {
                Some(ChampionFile::graded(
                    run.champion()?,
                    Compute::default().until(&|| mailbox.is_cancelled()),
                ))
            }));
            (self.graded_for, self.grading_cooldown) = (wanted, SECONDS_BETWEEN_GRADINGS);
        }
    }

    /// Whether anything is moving or being worked out.
    pub fn is_busy(&self, playback: Playback) -> bool {
        let is_moving = !self.is_comparing && (!playback.is_paused || self.is_racing());
        let is_grading = self.grading.is_some() || self.wanted_grade() != self.graded_for;
        is_moving
            || is_grading
            || self.session.task().is_some()
            || self.compare.is_running()
            || self.ancestry.is_busy()
    }

    pub fn is_racing(&self) -> bool {
        !self.is_comparing && self.guest.as_ref().is_some_and(|guest| guest.exhibit.is_race())
    }

    /// The opened champion if one is on show, or else the run's.
    pub fn shown_champion(&self) -> Option<&ChampionFile> {
        self.guest
            .as_ref()
            .and_then(|guest| Some(&guest.opened.as_ref()?.0))
            .or(self.graded.as_ref())
    }

    /// As [`Self::shown_champion`], but never behind the run.
    pub fn champion(&self) -> Option<Champion> {
        let opened = self.guest.as_ref().and_then(|guest| guest.opened.as_ref());
        opened.map(|(file, _)| file.champion.clone()).or_else(|| self.session.run().champion())
    }

    /// What is on show, and the view that draws it.
    pub fn shot(
        &mut self,
        playback: Playback,
        preferences: &Preferences,
    ) -> (Shot<'_>, &mut dyn View) {
        let (stage, blend, is_live) = match &self.guest {
            Some(Guest { exhibit, .. }) => (
                &exhibit.stage,
                exhibit.clock.blend(Playback {
                    is_paused: playback.is_paused && !exhibit.is_race(),
                    ..playback
                }),
                false,
            ),
            None => self.session.on_show(playback),
        };
        let is_race = self.guest.as_ref().is_some_and(|guest| guest.exhibit.is_race());
        let leader = if is_race { stage.agents().len() - 1 } else { leader(stage) };
        let focus = match self.focus {
            Focus::Nobody => None,
            Focus::Agent(id) if id < stage.agents().len() => Some(id),
            Focus::Agent(_) | Focus::Leader => Some(leader),
        };
        let is_own_world = self.guest.as_ref().is_none_or(|guest| guest.opened.is_none());
        let (run, focus, boldness) =
            (self.session.run(), focus.filter(|_| !is_race), preferences.boldness());
        (
            Shot { stage, run, is_live, is_own_world, blend, leader, focus, boldness },
            &mut *self.view,
        )
    }

    /// Passes the frame's keys and clicks to the player of a race.
    pub fn steer(&mut self, ui: &Ui, is_stage_pressed: bool) {
        let Some(Guest { exhibit, .. }) =
            self.guest.as_mut().filter(|guest| guest.exhibit.is_race())
        else {
            return;
        };
        let Some(player) = exhibit.stage.agents().next_back().map(|player| player.id()) else {
            return;
        };
        let is_over = !Exhibit::is_player_alive(&exhibit.stage);
        let mut player = exhibit.stage.world.entity_mut(player);
        if !ui.input(|input| self.view.steer(input, is_stage_pressed, &mut player)) {
            return;
        }
        match &mut exhibit.show {
            // A key that was meant for the race just ended must not start the next.
            _ if is_over && exhibit.clock.afterwards > 0.8 => exhibit.start_again(),
            Show::Race { has_started, .. } => *has_started = true,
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
