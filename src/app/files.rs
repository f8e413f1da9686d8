//! Opening and saving the user's own files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use egui::Rect;

use super::Files;
use super::autosave::Autosave;
use super::champion::{ChosenChampion, ShowChampion};
use super::lessons::OpenLesson;
use super::loading::{Loaded, Loader, triggering};
use super::notices::Notices;
use super::runs::{OpenSettings, StartRun};
use super::screens::Shown;
use super::screenshots::SavePicture;
use super::session::Session;
use super::views::work_out;
use crate::compute::Compute;
use crate::error::{InFile, Result, invalid};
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

/// For the platform's file dialog: the file to open, or where to save something under this name.
#[derive(Event)]
pub struct Pick(pub Option<(&'static str, Output)>);

#[derive(Event)]
pub struct SaveAs(pub PathBuf, pub Output);

pub fn plugin(app: &mut App) {
    app.add_observer(open_file).add_observer(ask).add_observer(save);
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

fn ask(
    event: On<AskFor>,
    mut commands: Commands,
    session: Single<&Session, With<Shown>>,
    chosen: ChosenChampion,
    mut notices: ResMut<Notices>,
) {
    let json =
        |champion: Champion| Output::Bytes(format!("{:#}\n", champion.export()).as_bytes().into());
    let (name, output) = match event.event() {
        AskFor::FileToOpen => return commands.trigger(Pick(None)),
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
        commands.trigger(Pick(Some((name, output))));
    }
}

fn save(event: On<SaveAs>, mut commands: Commands, mut autosave: ResMut<Autosave>) {
    let path = event.0.clone();
    match event.1.clone() {
        Output::Picture(rect) => commands.trigger(SavePicture(rect, path)),
        Output::Champion(champion) => autosave
            .save(path, move |compute| Champion::clone(&champion).with_report(compute).to_bytes()),
        Output::Settings(settings) => autosave.save(path, move |_| settings.to_bytes()),
        Output::Run(run) => autosave.save(path, move |_| run.to_bytes()),
        Output::Bytes(bytes) => autosave.save(path, move |_| Ok(bytes.to_vec())),
    }
}

/// Reads a file of any kind, and returns what shows it. `seed` is for one that has none.
pub fn read(storage: &dyn Storage, path: &Path, seed: u64, compute: Compute<'_>) -> Result<Loaded> {
    interpret(path, &storage.read(path, limits::FILE_BYTES)?, seed, compute)
}

/// As [`read`], for a file whose bytes are at hand.
pub fn interpret(path: &Path, bytes: &[u8], seed: u64, compute: Compute<'_>) -> Result<Loaded> {
    let text = files::decode(bytes);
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
        None => offer_to_scenes(bytes, seed),
    };
    open().in_file(path)
}

fn offer_to_scenes(bytes: &[u8], seed: u64) -> Result<Loaded> {
    files::check_length(bytes.len() as u64, limits::MAZE_FILE_BYTES)?;
    let taken = scenes::all()
        .into_iter()
        .enumerate()
        .find_map(|(scene, known)| Some((scene, (known.view)().open_file(bytes)?)));
    let (scene, request) = taken.ok_or_else(|| invalid!("no scene can open this kind of file"))?;
    work_out(scene, seed, request?)
}
