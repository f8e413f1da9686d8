//! Opening and saving the user's own files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Rect};
use egui_file_dialog::{DialogState, FileDialog};

use super::Files;
use super::autosave::Autosave;
use super::champion::{ChosenChampion, ShowChampion};
use super::layout::{Layout, RootUi};
use super::lessons::OpenLesson;
use super::loading::{Loaded, Loader, triggering};
use super::notices::Notices;
use super::runs::{OpenSettings, StartRun};
use super::screens::Shown;
use super::screenshots::SavePicture;
use super::session::Session;
use super::views::work_out;
use crate::compute::Compute;
use crate::error::{InFile, Result, ensure, invalid};
use crate::files::{self, Document, FileKind, Storage};
use crate::settings::Settings;
use crate::sim::{Champion, Run};
use crate::store::Lesson;
use crate::{limits, scenes};

#[derive(Event)]
pub struct OpenFile(pub PathBuf);

#[derive(Event, Clone)]
pub enum AskFor {
    FileToOpen,
    ChampionPath,
    JsonPath,
    SettingsPath,
    RunPath,
    /// With a suggested file name.
    PathOf(&'static str, Output),
}

/// What is to be saved. It is fixed when the user asks, since the run goes on meanwhile.
#[derive(Clone)]
pub enum Output {
    Champion(Arc<Champion>),
    Settings(Settings),
    Run(Arc<Run>),
    Bytes(Arc<[u8]>),
    /// This part of the window, as a PNG.
    Picture(Rect),
}

#[derive(Resource)]
pub struct Picker {
    dialog: FileDialog,
    /// While the dialog is open, what it is to save, if anything.
    asking: Option<Option<Output>>,
}

impl Picker {
    /// Makes the dialog open in this folder, until something has been picked.
    pub fn start_in(&mut self, folder: PathBuf) {
        self.dialog.config_mut().initial_directory = folder;
    }

    pub fn is_open(&self) -> bool {
        self.asking.is_some()
    }
}

impl Default for Picker {
    fn default() -> Self {
        let dialog = FileDialog::new()
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .default_size([640.0, 380.0])
            .allow_path_edit_to_save_file_without_extension(true);
        Self { dialog, asking: None }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Picker>().add_observer(open_file).add_observer(ask).add_systems(
        EguiPrimaryContextPass,
        (open_dropped_files, show_dialog).in_set(Layout::Overlays),
    );
}

fn open_file(
    event: On<OpenFile>,
    session: Single<&Session, With<Shown>>,
    files: Res<Files>,
    mut loader: ResMut<Loader>,
    mut notices: ResMut<Notices>,
) {
    let (path, files) = (event.0.clone(), files.clone());
    let seed = session.run().seed();
    notices.clear_errors();
    loader.load(move |compute| read(&**files, &path, seed, compute));
}

fn open_dropped_files(mut commands: Commands, ui: NonSend<RootUi>) {
    ui.borrow().input(|input| {
        input
            .raw
            .dropped_files
            .iter()
            .for_each(|file| commands.trigger(OpenFile(file.path().to_owned())))
    });
}

fn ask(
    event: On<AskFor>,
    mut picker: ResMut<Picker>,
    session: Single<&Session, With<Shown>>,
    chosen: ChosenChampion,
    mut notices: ResMut<Notices>,
) {
    let json =
        |champion: Champion| Output::Bytes(format!("{:#}\n", champion.export()).as_bytes().into());
    let (name, output) = match event.event() {
        AskFor::FileToOpen => {
            picker.dialog.config_mut().title =
                Some("Open a champion, settings, a run, a lesson or a maze".to_owned());
            picker.asking = Some(None);
            return picker.dialog.pick_file();
        }
        AskFor::ChampionPath => {
            ("champion.ron", chosen.latest().map(|champion| Output::Champion(champion.into())))
        }
        AskFor::JsonPath => ("champion.json", chosen.latest().map(json)),
        AskFor::SettingsPath => {
            ("settings.ron", Ok(Output::Settings(session.run().settings().clone())))
        }
        AskFor::RunPath => ("run.ron", Ok(Output::Run(session.head().clone().into()))),
        AskFor::PathOf(name, output) => (*name, Ok(output.clone())),
    };
    if let Some(output) = notices.unless_refused(output) {
        let config = picker.dialog.config_mut();
        (config.title, config.default_file_name) =
            (Some(format!("Save the {}", name.split('.').next().unwrap_or(name))), name.to_owned());
        picker.asking = Some(Some(output));
        picker.dialog.save_file();
    }
}

/// The dialog asks before a file is overwritten.
fn show_dialog(
    mut commands: Commands,
    ui: NonSend<RootUi>,
    mut picker: ResMut<Picker>,
    mut autosave: ResMut<Autosave>,
) {
    if !picker.is_open() || *picker.dialog.update(ui.borrow().ctx()).state() == DialogState::Open {
        return;
    }
    match (picker.asking.take().flatten(), picker.dialog.take_picked()) {
        (_, None) => {}
        (None, Some(path)) => commands.trigger(OpenFile(path)),
        (Some(Output::Picture(rect)), Some(path)) => commands.trigger(SavePicture(rect, path)),
        (Some(Output::Champion(champion)), Some(path)) => autosave
            .save(path, move |compute| Champion::clone(&champion).with_report(compute).to_bytes()),
        (Some(Output::Settings(settings)), Some(path)) => {
            autosave.save(path, move |_| settings.to_bytes())
        }
        (Some(Output::Run(run)), Some(path)) => autosave.save(path, move |_| run.to_bytes()),
        (Some(Output::Bytes(bytes)), Some(path)) => {
            autosave.save(path, move |_| Ok(bytes.to_vec()))
        }
    }
}

/// Reads a file of any kind, and returns what shows it. `seed` is for one that has none.
pub fn read(storage: &dyn Storage, path: &Path, seed: u64, compute: Compute<'_>) -> Result<Loaded> {
    let bytes = storage.read(path, limits::FILE_BYTES)?;
    let text = files::decode(&bytes);
    let open = || match FileKind::of(&text)
        .or((path.extension() == Some("ron".as_ref())).then_some(FileKind::Settings))
    {
        Some(FileKind::Settings | FileKind::Network) => {
            Ok(triggering(OpenSettings(Settings::from_text(&text)?)))
        }
        Some(FileKind::Checkpoint) => {
            Ok(triggering(StartRun { is_saved: true, ..Run::from_text(&text)?.into() }))
        }
        Some(FileKind::Lesson) => Ok(triggering(OpenLesson(Lesson::from_text(&text)?.into()))),
        Some(FileKind::Champion) => {
            let champion = Champion::from_text(&text)?;
            let confirmation = champion.confirmation(champion.replay());
            Ok(triggering(ShowChampion(champion.with_report(compute), confirmation)))
        }
        None => offer_to_scenes(&bytes, seed),
    };
    open().in_file(path)
}

fn offer_to_scenes(bytes: &[u8], seed: u64) -> Result<Loaded> {
    ensure!(
        bytes.len() as u64 <= limits::MAZE_FILE_BYTES,
        "the file is larger than the limit of {} MB",
        limits::MAZE_FILE_BYTES >> 20
    );
    let taken = scenes::all()
        .into_iter()
        .enumerate()
        .find_map(|(scene, known)| Some((scene, (known.view)().open_file(bytes)?)));
    let (scene, request) = taken.ok_or_else(|| invalid!("no scene can open this kind of file"))?;
    work_out(scene, seed, request?)
}
