//! Opening and saving the user's own files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::autosave::Autosave;
use super::champion::{ChosenChampion, NameChampion, ShowChampion};
use super::lessons::OpenLesson;
use super::loading::{Loaded, Loader, triggering};
use super::notices::{Notices, ShowError};
use super::runs::{OpenSettings, StartRun};
use super::screens::{Mode, Shown, place_of};
use super::session::Session;
use super::views::work_out;
use super::{Files, links, worlds};
use crate::code::Language;
use crate::error::{InFile, Result, invalid};
use crate::figure::{Figure, Format};
use crate::files::{self, Document, FileKind, Storage};
use crate::sim::{Champion, Run};
use crate::store::{Lesson, SettingsFile};
use crate::{limits, scenes};

#[derive(Event)]
pub struct OpenFile(pub PathBuf);

/// Opens what is on the clipboard. A browser hands that over only by itself.
#[derive(Event)]
pub struct Paste;

/// A link, or what a file could hold.
#[derive(Event)]
pub struct OpenText(pub String);

#[derive(Event, Clone)]
pub enum AskFor {
    ChampionPath,
    JsonPath,
    CodePath(Language),
    SettingsPath {
        with_seed: bool,
    },
    RunPath,
    /// With a suggested file name.
    PathOf(&'static str, Output),
}

/// What is to be saved. It is fixed when the user asks, since the run goes on meanwhile.
#[derive(Clone)]
pub enum Output {
    Champion(Arc<Champion>),
    Settings(SettingsFile),
    Run(Arc<Run>),
    Bytes(Arc<[u8]>),
    /// With its size. A file's name may ask for the other format.
    Figure(Arc<Figure>, Format, [u32; 2]),
}

/// For the platform's file dialog.
#[derive(Event, Clone)]
pub enum Pick {
    File,
    LeagueFiles,
    LeagueFolder,
    /// Where to save something, with a suggested file name.
    Place(String, Output),
}

#[derive(Event)]
pub struct SaveAs(pub PathBuf, pub Output);

pub fn plugin(app: &mut App) {
    app.add_observer(open_file).add_observer(open_text).add_observer(ask).add_observer(save);
}

fn open_file(
    event: On<OpenFile>,
    session: Single<&Session, With<Shown>>,
    files: Res<Files>,
    mut loader: ResMut<Loader>,
    mut notices: ResMut<Notices>,
) {
    let (path, files) = (event.0.clone(), files.clone());
    let opening = Opening::beside(session.run());
    notices.clear_errors();
    loader.load(move || read(&**files, &path, opening));
}

fn open_text(
    event: On<OpenText>,
    session: Single<&Session, With<Shown>>,
    mut loader: ResMut<Loader>,
    mut notices: ResMut<Notices>,
) {
    let (text, opening) = (event.0.clone(), Opening::beside(session.run()));
    notices.clear_errors();
    loader.load(move || match text.trim() {
        "" => Err(invalid!("There is no text on the clipboard.")),
        link if link.starts_with("http")
            || link.starts_with('#') && link.contains('=') && !link.contains('\n') =>
        {
            links::read(link)
        }
        _ => interpret(Path::new("The pasted text"), text.as_bytes(), opening),
    });
}

fn ask(
    event: On<AskFor>,
    mut commands: Commands,
    session: Single<&Session, With<Shown>>,
    chosen: ChosenChampion,
    world: &World,
) {
    let json = |champion: Champion| {
        let json = champion.environment_in(chosen.world())?.export(champion.genes());
        Ok(Output::Bytes(format!("{json:#}\n").as_bytes().into()))
    };
    let (name, output) = match event.event() {
        AskFor::ChampionPath if **world.resource::<State<Mode>>() == Mode::League => return,
        AskFor::ChampionPath => match chosen.latest() {
            Ok(champion) => return commands.trigger(NameChampion::ToSave(champion.into())),
            Err(error) => ("", Err(error)),
        },
        AskFor::JsonPath => ("champion.json", chosen.latest().and_then(json)),
        AskFor::CodePath(language) => {
            let code = chosen.latest().and_then(|champion| language.write(&champion));
            (language.file_name(), code.map(|code| Output::Bytes(code.as_bytes().into())))
        }
        AskFor::SettingsPath { with_seed } => {
            let settings = worlds::on_show(world).unwrap_or(chosen.world()).clone();
            (
                "settings.ron",
                Ok(Output::Settings(SettingsFile {
                    settings,
                    seed: with_seed.then(|| session.run().seed()),
                })),
            )
        }
        AskFor::RunPath => ("run.ron", Ok(Output::Run(session.head().clone().into()))),
        AskFor::PathOf(name, output) => (*name, Ok(output.clone())),
    };
    match output {
        Ok(output) => commands.trigger(Pick::Place(name.to_owned(), output)),
        Err(error) => commands.trigger(ShowError(error.to_string())),
    }
}

fn save(event: On<SaveAs>, mut autosave: ResMut<Autosave>) {
    let path = event.0.clone();
    match event.1.clone() {
        Output::Figure(figure, format, size) => {
            let format = Format::of(&path).unwrap_or(format);
            autosave.save(path, move |_| figure.to_bytes(format, size))
        }
        Output::Champion(champion) => autosave
            .save(path, move |compute| Champion::clone(&champion).with_report(compute).to_bytes()),
        Output::Settings(settings) => autosave.save(path, move |_| settings.to_bytes()),
        Output::Run(run) => autosave.save(path, move |_| run.to_bytes()),
        Output::Bytes(bytes) => autosave.save(path, move |_| Ok(bytes.to_vec())),
    }
}

/// What a file is opened with, where it does not say.
#[derive(Clone, Copy)]
pub struct Opening {
    pub seed: u64,
    /// The scene that is asked first whether it can use the file.
    pub scene: usize,
}

impl Opening {
    pub fn beside(run: &Run) -> Self {
        Self { seed: run.seed(), scene: place_of(run.settings()) }
    }
}

/// Reads a file of any kind, and returns what shows it.
pub fn read(storage: &dyn Storage, path: &Path, opening: Opening) -> Result<Loaded> {
    interpret(path, &storage.read(path, limits::FILE_BYTES)?, opening)
}

/// As [`read`], for a file whose bytes are at hand.
pub fn interpret(path: &Path, bytes: &[u8], opening: Opening) -> Result<Loaded> {
    let text = files::decode(bytes);
    let open = || match FileKind::of(&text)
        .or((path.extension() == Some("ron".as_ref())).then_some(FileKind::Settings))
    {
        Some(FileKind::Settings | FileKind::Network) => {
            Ok(triggering(OpenSettings(SettingsFile::from_text(&text)?)))
        }
        Some(FileKind::Checkpoint) => {
            Ok(triggering(StartRun { is_saved: true, ..Run::from_text(&text)?.into() }))
        }
        Some(FileKind::Lesson) => Ok(triggering(OpenLesson(Lesson::from_text(&text)?.into()))),
        Some(FileKind::Champion) => {
            let champion = Champion::from_text(&text)?;
            let replayed = Some(champion.replay());
            Ok(triggering(ShowChampion { champion, replayed, league: None }))
        }
        None => offer_to_scenes(bytes, opening),
    };
    open().in_file(path)
}

fn offer_to_scenes(bytes: &[u8], Opening { seed, scene }: Opening) -> Result<Loaded> {
    files::check_length(bytes.len() as u64, limits::MAZE_FILE_BYTES)?;
    let all = scenes::all();
    let taken = [scene]
        .into_iter()
        .chain(0..all.len())
        .find_map(|scene| Some((scene, (all[scene].view)().open_file(bytes)?)));
    let (scene, request) = taken.ok_or_else(|| invalid!("no scene can open this kind of file"))?;
    work_out(scene, seed, request?)
}
