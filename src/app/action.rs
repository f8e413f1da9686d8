//! What the user can ask for. Panels only collect actions; they are carried out here.

use std::path::PathBuf;

use super::Lab;
use super::autosave::{ListedChampion, world_of};
use super::files::{Dialog, Output};
use super::session::{Gesture, Replay, SPEEDS};
use super::tab::{Focus, RequestedReplay};
use crate::error::{Error, Result, invalid};
use crate::random::fresh_seed;
use crate::settings::{Changes, Settings};
use crate::sim::{Champion, Request, Run, RunSpec};
use crate::store::Lesson;

const MOST_GHOSTS: usize = 3;

#[derive(Clone, Debug)]
pub enum Action {
    ShowScene(usize),
    TogglePause,
    Tick,
    NextGeneration,
    ToggleTurbo,
    SetSpeed(usize),
    Faster,
    Slower,
    KeepEvolving,
    SkipBreeding,
    Rewind(u64),
    ReturnToBranch(usize),
    /// With the settings in force, and with this seed or else the same.
    Restart(Option<u64>),
    RestartWithNewSeed,
    /// With this seed or else the same.
    Start(Settings, Option<u64>),
    StartFromChampion,
    Edit(Changes),
    Stroke(Changes),
    Focus(Focus),
    ToggleFollowing,
    ToggleCompare,
    ToggleProjector,
    ToggleHelp,
    /// Leaves whatever has taken the run's place in the window.
    Back,
    WatchFailure,
    PlayAlone,
    RaceChampions,
    RaceKept(PathBuf),
    Lesson(Option<Box<Lesson>>),
    RunLessonComparison,
    Open(PathBuf),
    AskToOpen,
    AskToSaveChampion,
    AskToExportChampion,
    AskToSaveSettings,
    AskToSaveRun,
    AskToSave(&'static str, Output),
    ShowError(String),
    Quit,
}

impl From<Request> for Action {
    fn from(request: Request) -> Self {
        match request {
            Request::Edit(key, value) => Self::Edit(Changes::from([(key.to_owned(), value)])),
            Request::Stroke(key, value) => Self::Stroke(Changes::from([(key.to_owned(), value)])),
            Request::Start(preset, key, value) => {
                match Settings::preset(preset).and_then(|preset| preset.with(key, value)) {
                    Ok(settings) => Self::Start(settings, None),
                    Err(error) => Self::ShowError(error.to_string()),
                }
            }
            Request::Select(id) => Self::Focus(id.map_or(Focus::Nobody, Focus::Agent)),
            Request::Save(name, bytes) => Self::AskToSave(name, Output::Bytes(bytes)),
            Request::ShowError(message) => Self::ShowError(message),
        }
    }
}

impl Lab {
    pub(super) fn perform(&mut self, action: Action) {
        if let Err(error) = self.try_to(action) {
            self.notices.report(Err(error));
        }
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        let (tab, playback) = (&mut self.tabs[self.current], &mut self.playback);
        let session = &mut tab.session;
        match action {
            Action::ShowScene(index) => self.show_scene(index),
            // The run is out of sight, so a stray key must not change it.
            Action::Tick | Action::NextGeneration | Action::Restart(_) if tab.is_comparing => {}
            Action::TogglePause => {
                playback.is_paused = !playback.is_paused || session.is_turbo();
                session.stop_turbo();
            }
            Action::Tick => {
                playback.is_paused = true;
                match &mut tab.requested {
                    Some(RequestedReplay { replay, .. }) if replay.stage.alive() > 0 => {
                        replay.stage.tick()
                    }
                    Some(RequestedReplay { replay, .. }) => replay.start_again(),
                    None => session.tick(&self.preferences),
                }
            }
            Action::NextGeneration => {
                tab.requested = None;
                session.skip_generation();
            }
            Action::ToggleTurbo if session.is_turbo() => session.stop_turbo(),
            Action::ToggleTurbo => {
                (tab.requested, tab.is_comparing, playback.is_paused) = (None, false, false);
                session.start_turbo();
            }
            Action::SetSpeed(speed_index) => {
                playback.speed_index = speed_index.min(SPEEDS.len() - 1)
            }
            Action::Faster => {
                playback.speed_index = (playback.speed_index + 1).min(SPEEDS.len() - 1)
            }
            Action::Slower => playback.speed_index = playback.speed_index.saturating_sub(1),
            Action::KeepEvolving => {
                playback.is_paused = false;
                session.keep_evolving();
            }
            Action::SkipBreeding => session.breeding_show = None,
            Action::Rewind(generation) => {
                tab.requested = None;
                session.rewind(generation);
            }
            Action::ReturnToBranch(index) => session.return_to(index),
            Action::Restart(seed) => {
                let RunSpec { seed: same, ancestor, .. } = session.run().spec().clone();
                let spec = RunSpec {
                    ancestor,
                    ..RunSpec::new(session.run().settings().clone(), seed.unwrap_or(same))
                };
                tab.start(Run::start(spec)?);
            }
            Action::RestartWithNewSeed => return self.try_to(Action::Restart(Some(fresh_seed()))),
            Action::Start(settings, seed) => {
                let seed = seed.unwrap_or(session.run().seed());
                self.start(Run::new(settings, seed)?);
            }
            Action::StartFromChampion => {
                let Champion { record, environment, .. } = self.champion()?;
                self.start(Run::start(RunSpec {
                    ancestor: Some(record.genes.into()),
                    ..RunSpec::new(environment.settings, fresh_seed())
                })?);
            }
            Action::Edit(changes) => self.edit(&changes, Gesture::Single)?,
            Action::Stroke(changes) => self.edit(&changes, Gesture::Stroke)?,
            Action::Focus(focus) => tab.focus = focus,
            Action::ToggleFollowing => {
                tab.focus = if tab.focus == Focus::Leader { Focus::Nobody } else { Focus::Leader }
            }
            Action::ToggleCompare => {
                session.stop_turbo();
                tab.is_comparing ^= true;
            }
            Action::ToggleProjector => self.preferences.is_projector ^= true,
            Action::ToggleHelp => self.shows_help ^= true,
            Action::Back if self.shows_help => self.shows_help = false,
            Action::Back if tab.is_comparing => tab.is_comparing = false,
            Action::Back if tab.requested.is_some() => tab.requested = None,
            Action::Back if session.breeding_show.is_some() => session.breeding_show = None,
            Action::Back => tab.focus = Focus::Nobody,
            Action::WatchFailure => self.watch_failure(),
            Action::PlayAlone => self.race(Vec::new())?,
            Action::RaceChampions => self.race_champions(),
            Action::RaceKept(path) => self.files.load_ghosts(None, vec![path]),
            Action::Lesson(Some(lesson)) => {
                self.start(Run::new(lesson.settings.clone(), lesson.seed)?);
                let tab = &mut self.tabs[self.current];
                (tab.lesson, tab.compare, self.playback.is_paused) =
                    (Some(*lesson), Default::default(), false);
            }
            Action::Lesson(None) => tab.lesson = None,
            Action::RunLessonComparison => {
                if let Some(lesson) = &tab.lesson {
                    tab.compare.run_lesson(lesson)?;
                    tab.is_comparing = true;
                }
            }
            Action::Open(path) => {
                self.notices.clear_errors();
                self.files.open(path);
            }
            Action::AskToOpen => self.files.ask(Dialog::Open),
            Action::AskToSaveChampion => self
                .files
                .ask(Dialog::Save("champion.ron", Output::Champion(self.champion()?.into()))),
            Action::AskToExportChampion => {
                let json = format!("{:#}\n", self.champion()?.export());
                self.files.ask(Dialog::Save("champion.json", Output::Bytes(json.into_bytes())));
            }
            Action::AskToSaveSettings => self.files.ask(Dialog::Save(
                "settings.ron",
                Output::Settings(session.run().settings().clone()),
            )),
            Action::AskToSaveRun => {
                self.files.ask(Dialog::Save("run.ron", Output::Run(session.head().clone().into())))
            }
            Action::AskToSave(name, output) => self.files.ask(Dialog::Save(name, output)),
            Action::ShowError(message) => return Err(Error::Invalid(message)),
            Action::Quit => self.wants_to_quit = true,
        }
        Ok(())
    }

    fn edit(&mut self, changes: &Changes, gesture: Gesture) -> Result<()> {
        let tab = &mut self.tabs[self.current];
        let before = tab.session.run().settings().clone();
        tab.session
            .edit(changes, gesture)
            .map_err(|error| Error::Invalid(before.relabel(&error.to_string())))?;
        tab.requested = None;
        self.notices.clear_errors();
        for remark in tab.session.run().settings().explain_lowered(&before) {
            self.notices.report(Ok(before.relabel(&remark)));
        }
        Ok(())
    }

    fn champion(&self) -> Result<Champion> {
        self.tabs[self.current]
            .champion()
            .ok_or_else(|| invalid!("There is no champion yet: let a generation finish first."))
    }

    fn watch_failure(&mut self) {
        let tab = &mut self.tabs[self.current];
        let Some(champion) = tab.shown_champion() else { return };
        let failed = champion.report.iter().flat_map(|report| &report.failed_courses);
        let Some((course, tick)) = failed.cycle().nth(self.failures_watched) else { return };
        self.failures_watched += 1;
        let replay = Replay::failure(champion, course, *tick);
        tab.requested = Some(RequestedReplay {
            replay,
            opened: tab.requested.take().and_then(|requested| requested.opened),
        });
        self.playback.is_paused = false;
    }

    fn race_champions(&mut self) {
        let tab = &self.tabs[self.current];
        let (here, own_path) = (
            world_of(tab.session.run().settings()),
            self.autosave.champion_path(&tab.session.branch),
        );
        let own =
            tab.champion().filter(|champion| world_of(&champion.environment.settings) == here);
        let is_rival = |kept: &&ListedChampion| {
            kept.scene == tab.scene_type.schema.name && kept.world == here && kept.path != own_path
        };
        let rivals = self
            .autosave
            .champions
            .iter()
            .filter(is_rival)
            .take(MOST_GHOSTS - usize::from(own.is_some()));
        self.files.load_ghosts(own, rivals.map(|kept| kept.path.clone()).collect());
    }

    pub(super) fn race(&mut self, mut ghosts: Vec<Champion>) -> Result<()> {
        let tab = &mut self.tabs[self.current];
        let (_, pace) = tab.view.controls().ok_or_else(|| {
            invalid!("The {} scene cannot be played.", tab.scene_type.schema.title)
        })?;
        // The scene may have been switched while the ghosts were loading.
        ghosts
            .retain(|ghost| ghost.environment.settings.schema().name == tab.scene_type.schema.name);
        let named = |(ghost, number): (Champion, u32)| (format!("Ghost {number}"), ghost);
        tab.session.stop_turbo();
        let replay = Replay::race(
            tab.session.run(),
            ghosts.into_iter().zip(1..).map(named).collect(),
            pace,
        )?;
        (tab.requested, tab.is_comparing) = (Some(RequestedReplay { replay, opened: None }), false);
        Ok(())
    }
}
