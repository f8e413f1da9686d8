use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use egui::Rect;
use image::{ImageFormat, RgbImage};

use super::action::Action;
use super::autosave::{Autosave, ListedRun};
use super::files::{Files, Opened, Output};
use super::notices::Notices;
use super::preferences::Preferences;
use super::session::{Branch, Playback, Replay};
use super::tab::{RequestedReplay, Tab};
use crate::error::{InFile, Result, invalid};
use crate::scenes;
use crate::settings::Settings;
use crate::sim::Run;
use crate::sim::registry::SceneType;
use crate::store::Lesson;

const SECONDS_BETWEEN_SAVES: f32 = 20.0;
/// After a long stall the stage goes on from where it was, and does not race to catch up.
const LONGEST_FRAME_SECONDS: f32 = 0.25;
/// Frames for the file dialog to fade before a picture is taken.
const FRAMES_BEFORE_A_PICTURE: u32 = 20;

/// The whole app but for the operating system's window.
pub struct Lab {
    pub(super) tabs: Vec<Tab>,
    pub(super) current: usize,
    pub(super) playback: Playback,
    pub(super) preferences: Preferences,
    pub(super) files: Files,
    pub(super) autosave: Autosave,
    pub(super) notices: Notices,
    pub(super) lessons: Vec<Lesson>,
    /// Each scene's last run from before this window, newest first, until the user has answered.
    pub(super) offered_runs: Vec<ListedRun>,
    pub(super) shows_help: bool,
    pub(super) wants_to_quit: bool,
    pub(super) failures_watched: usize,
    pub(super) has_theme: bool,
    /// The part of the window to save, where to, and in how many frames.
    picture: Option<(Rect, PathBuf, u32)>,
    seconds_since_saving: f32,
}

impl Lab {
    /// Starts every scene on its first preset. `folder` is where champions and runs are kept.
    pub fn new(folder: PathBuf, seed: u64) -> Result<Self> {
        let tab = |scene_type: &'static SceneType| {
            Ok(Tab::new(
                scene_type,
                Run::new(Settings::preset(scene_type.schema.presets[0].name)?, seed)?,
            ))
        };
        let autosave = Autosave::open(folder);
        let mut unseen: BTreeSet<&str> =
            scenes::all().iter().map(|known| known.schema.name).collect();
        let offered_runs =
            autosave.runs.iter().filter(|kept| unseen.remove(&*kept.scene)).cloned().collect();
        Ok(Self {
            tabs: scenes::all().into_iter().map(tab).collect::<Result<_>>()?,
            current: 0,
            playback: Playback::default(),
            preferences: autosave.preferences().clone(),
            files: Files::new(),
            notices: Notices::default(),
            lessons: Lesson::built_in(),
            offered_runs,
            shows_help: false,
            wants_to_quit: false,
            failures_watched: 0,
            has_theme: false,
            picture: None,
            seconds_since_saving: 0.0,
            autosave,
        })
    }

    /// Shows a run in its scene, in place of the one that was there.
    pub fn start(&mut self, run: Run) {
        self.show_scene_of(run.settings());
        let tab = &mut self.tabs[self.current];
        tab.start(run);
        tab.is_comparing = false;
    }

    fn show_scene_of(&mut self, settings: &Settings) {
        self.show_scene(
            self.tabs
                .iter()
                .position(|tab| tab.scene_type.schema.name == settings.schema().name)
                .unwrap_or_default(),
        );
    }

    pub(super) fn show_scene(&mut self, index: usize) {
        if index != self.current && index < self.tabs.len() {
            self.tabs[self.current].session.stop_turbo();
            self.current = index;
        }
    }

    /// Lets time pass, and takes in what workers have finished. Call it once a frame.
    pub fn advance(&mut self, seconds: f32) {
        if let Some(Err(error)) = self.files.poll().map(|opened| self.take_in(opened?)) {
            self.notices.report(Err(error));
        }
        for tab in &mut self.tabs {
            if let Err(error) = tab.poll() {
                // Otherwise the next frame would try the same work again.
                self.playback.is_paused = true;
                self.notices.report_standing(error);
            }
        }
        self.tabs[self.current].advance(
            seconds.min(LONGEST_FRAME_SECONDS),
            self.playback,
            &self.preferences,
        );
        self.notices.advance(seconds);
        self.seconds_since_saving += seconds;
        let is_due = self.seconds_since_saving > SECONDS_BETWEEN_SAVES && !self.autosave.is_busy();
        self.keep_work(is_due);
        self.autosave.keep_preferences(&self.preferences, false);
        let failures = self.autosave.failures;
        self.autosave.collect(false, &mut self.notices);
        if self.autosave.failures > failures {
            let branches = self.tabs.iter_mut().map(|tab| &mut tab.session.branch);
            branches
                .filter(|branch| Autosave::is_worth_keeping(branch))
                .for_each(Branch::mark_unkept);
        }
    }

    /// Whether the next frame will differ from this one without any input.
    pub(super) fn is_busy(&self) -> bool {
        self.tabs[self.current].is_busy(self.playback)
            || self.files.is_reading()
            || self.autosave.is_busy()
            || self.autosave.is_listing()
            || self.picture.is_some()
    }

    /// Keeps the branches that were left and, if `everything`, all others that have changed.
    fn keep_work(&mut self, everything: bool) {
        // The scene on show is written last, so that the next window continues with it.
        let (earlier, later) = self.tabs.split_at_mut(self.current + 1);
        for Tab { session, .. } in later.iter_mut().chain(earlier) {
            for mut branch in session.retired.drain(..) {
                if branch.mark_kept() && Autosave::is_worth_keeping(&branch) {
                    self.autosave.keep(&branch);
                }
            }
            if everything && session.branch.mark_kept() {
                self.autosave.keep(&session.branch);
            }
        }
        if everything {
            self.seconds_since_saving = 0.0;
        }
    }

    /// Keeps everything and waits until it is on disk. Returns what could not be written.
    pub(super) fn close(&mut self) -> Vec<String> {
        self.tabs.iter_mut().for_each(Tab::stop_work);
        self.keep_work(true);
        self.autosave.keep_preferences(&self.preferences, true);
        self.notices.clear();
        self.autosave.collect(true, &mut self.notices);
        self.notices.errors().map(str::to_owned).collect()
    }

    pub(super) fn take_in(&mut self, opened: Opened) -> Result<()> {
        match opened {
            Opened::Settings(settings) => {
                for remark in settings.explain_lowered(&settings.base()) {
                    self.notices.report(Ok(settings.relabel(&remark)));
                }
                self.perform(Action::Start(settings, None));
                self.tabs[self.current].lesson = None;
            }
            Opened::Run(run) => {
                self.start(*run);
                let tab = &mut self.tabs[self.current];
                tab.lesson = None;
                tab.session.branch.mark_kept();
            }
            Opened::Lesson(lesson) => self.perform(Action::Lesson(Some(lesson))),
            Opened::Ghosts(ghosts) => self.race(ghosts)?,
            Opened::Champion(champion, confirmation) => {
                self.show_scene_of(&champion.environment.settings);
                let tab = &mut self.tabs[self.current];
                tab.session.stop_turbo();
                tab.requested = Some(RequestedReplay {
                    replay: Replay::of_champion(&champion),
                    opened: Some((*champion, confirmation)),
                });
                (tab.is_comparing, self.playback.is_paused) = (false, false);
            }
            Opened::Other(path, bytes) => {
                let mut requests = Vec::new();
                let offer = |(index, tab): (usize, &mut Tab)| {
                    Some((index, tab.view.open_file(&bytes, &mut requests)?))
                };
                let taker = self.tabs.iter_mut().enumerate().find_map(offer);
                let (index, outcome) = taker
                    .ok_or_else(|| invalid!("no scene can open this kind of file"))
                    .in_file(&path)?;
                outcome.in_file(&path)?;
                self.show_scene(index);
                let tab = &mut self.tabs[index];
                (tab.requested, tab.lesson, tab.is_comparing) = (None, None, false);
                requests.into_iter().for_each(|request| self.perform(request.into()));
            }
        }
        Ok(())
    }

    pub(super) fn save(&mut self, output: Output, path: PathBuf) {
        match output {
            Output::Champion(champion) => self.autosave.save_champion(path, *champion),
            Output::Settings(settings) => self.autosave.save(path, move |path| settings.save(path)),
            Output::Run(run) => self.autosave.save(path, move |path| run.save(path)),
            Output::Bytes(bytes) => {
                self.autosave.save(path, move |path| crate::files::write(path, &bytes))
            }
            Output::Picture(rect) => {
                self.notices.clear();
                self.picture = Some((rect, path, 0));
            }
        }
    }

    /// Whether the host should now take a screenshot and pass it to [`Self::save_picture`].
    pub(super) fn wants_screenshot(&mut self) -> bool {
        self.picture.as_mut().is_some_and(|(_, _, frames)| {
            *frames += 1;
            *frames == FRAMES_BEFORE_A_PICTURE
        })
    }

    pub(super) fn save_picture(&mut self, window: RgbImage, pixels_per_point: f32) {
        let Some((rect, path, _)) = self.picture.take() else { return };
        let [x, y, width, height] = [rect.left(), rect.top(), rect.width(), rect.height()]
            .map(|points| (points * pixels_per_point) as u32);
        self.autosave.save(path, move |path| {
            let mut png = Cursor::new(Vec::new());
            let part = image::imageops::crop_imm(&window, x, y, width, height).to_image();
            part.write_to(&mut png, ImageFormat::Png)
                .map_err(|error| invalid!("{error}"))
                .in_file(path)?;
            crate::files::write(path, png.get_ref())
        });
    }
}

/// However the app ends, by a menu, a signal, the system or a fault, its resources are dropped.
impl Drop for Lab {
    fn drop(&mut self) {
        for error in self.close() {
            writeln!(std::io::stderr(), "error: {error}").ok();
        }
    }
}
