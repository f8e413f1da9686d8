//! The file dialog, and reading files off the frame.

use std::fmt;
use std::path::{Path, PathBuf};

use egui::{Align2, Context, Rect};
use egui_file_dialog::{DialogState, FileDialog};

use super::job::Job;
use crate::compute::Compute;
use crate::error::{InFile, Result, invalid};
use crate::files::{Document, FileKind};
use crate::limits;
use crate::settings::Settings;
use crate::sim::{Champion, Run};
use crate::store::Lesson;

/// What is to be saved. It is fixed when the user asks, since the run goes on meanwhile.
#[derive(Clone)]
pub enum Output {
    Champion(Box<Champion>),
    Settings(Settings),
    Run(Box<Run>),
    Bytes(Vec<u8>),
    /// This part of the window, as a PNG.
    Picture(Rect),
}

impl fmt::Debug for Output {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Output")
    }
}

pub enum Dialog {
    Open,
    /// With a suggested file name.
    Save(&'static str, Output),
}

pub enum Opened {
    Settings(Settings),
    /// With what its replay confirmed.
    Champion(Box<Champion>, String),
    Run(Box<Run>),
    Lesson(Box<Lesson>),
    /// For a scene to make sense of.
    Other(PathBuf, Vec<u8>),
    Ghosts(Vec<Champion>),
}

pub struct Files {
    picker: FileDialog,
    dialog: Option<Dialog>,
    reading: Vec<Option<Job<Result<Opened>>>>,
}

impl Files {
    pub fn new() -> Self {
        let picker = FileDialog::new()
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .default_size([640.0, 380.0])
            .allow_path_edit_to_save_file_without_extension(true);
        Self { picker, dialog: None, reading: Vec::new() }
    }

    /// Makes the dialog open in this folder, until something has been picked.
    pub fn start_in(&mut self, folder: PathBuf) {
        self.picker.config_mut().initial_directory = folder;
    }

    pub fn ask(&mut self, dialog: Dialog) {
        match &dialog {
            Dialog::Open => {
                self.picker.config_mut().title =
                    Some("Open a champion, settings, a run, a lesson or a maze".to_owned());
                self.picker.pick_file();
            }
            Dialog::Save(name, _) => {
                self.picker.config_mut().title =
                    Some(format!("Save the {}", name.split('.').next().unwrap_or(name)));
                self.picker.config_mut().default_file_name = (*name).to_owned();
                self.picker.save_file();
            }
        }
        self.dialog = Some(dialog);
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    /// Shows the dialog, which asks before a file is overwritten. Returns the answer once given.
    pub fn show(&mut self, context: &Context) -> Option<(Dialog, PathBuf)> {
        self.dialog.as_ref()?;
        if *self.picker.update(context).state() == DialogState::Open {
            return None;
        }
        self.dialog.take().zip(self.picker.take_picked())
    }

    /// Reads a preset's name or a file.
    pub fn open(&mut self, path: PathBuf) {
        self.reading.push(Some(Job::spawn(move |_| Some(read(&path)))));
    }

    pub fn load_ghosts(&mut self, at_hand: Option<Champion>, paths: Vec<PathBuf>) {
        let ghosts = at_hand.map(Ok).into_iter().chain(paths.into_iter().map(Champion::load));
        self.reading.push(Some(Job::spawn(move |_| {
            Some(ghosts.collect::<Result<_>>().map(Opened::Ghosts))
        })));
    }

    pub fn is_reading(&self) -> bool {
        !self.reading.is_empty()
    }

    /// Files are taken in the order asked for, so that the last one ends up on show.
    pub fn poll(&mut self) -> Option<Result<Opened>> {
        let opened = Job::poll(self.reading.first_mut()?).unwrap_or_else(|error| Some(Err(error)));
        self.reading.retain(Option::is_some);
        opened
    }
}

pub fn read(path: &Path) -> Result<Opened> {
    if Settings::preset(&path.to_string_lossy()).is_ok() || !path.exists() {
        return Settings::named(path).map(Opened::Settings);
    }
    let bytes = crate::files::read(path, limits::FILE_BYTES)?;
    let text = crate::files::decode(&bytes);
    let kind = FileKind::of(&text)
        .or((path.extension() == Some("ron".as_ref())).then_some(FileKind::Settings));
    let opened = match kind {
        Some(FileKind::Settings | FileKind::Network) => {
            Settings::from_text(&text).map(Opened::Settings)
        }
        Some(FileKind::Checkpoint) => Run::from_text(&text).map(|run| Opened::Run(run.into())),
        Some(FileKind::Lesson) => {
            Lesson::from_text(&text).map(|lesson| Opened::Lesson(lesson.into()))
        }
        Some(FileKind::Champion) => Champion::from_text(&text).map(|champion| {
            let confirmation = champion.confirmation(champion.replay());
            Opened::Champion(champion.with_report(Compute::default()).into(), confirmation)
        }),
        None if bytes.len() as u64 > limits::MAZE_FILE_BYTES => Err(invalid!(
            "the file is larger than the limit of {} MB",
            limits::MAZE_FILE_BYTES >> 20
        )),
        None => Ok(Opened::Other(path.to_owned(), bytes)),
    };
    opened.in_file(path)
}
