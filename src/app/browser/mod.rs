//! The app as a web page: a canvas, the browser's storage, its file picker and its address.

mod page;
mod storage;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};
use bevy_egui::input::EguiInputEvent;
use bevy_egui::{EguiContext, EguiOutput};
use serde_json::json;

use self::storage::BrowserStorage;
use super::autosave::{Autosave, not_kept};
use super::files::{self, Pick, SaveAs};
use super::league::Rank;
use super::links::{LinkMade, LinkOpened, OpenLink};
use super::loading::Loader;
use super::notices::Notices;
use super::screens::Shown;
use super::session::Session;
use super::{fonts, window};
use crate::error::{InFile, Result, invalid};
use crate::files::{Document, check_length};
use crate::league::Entries;
use crate::limits;
use crate::random::fresh_seed;
use crate::sim::Champion;

/// Shows the app in the page that has loaded it, with every [registered](crate::scene::register) scene.
pub fn main() -> ExitCode {
    let mut app = App::new();
    let canvas = Window {
        canvas: Some("#window".to_owned()),
        fit_canvas_to_parent: true,
        // The page says which keys are the app's.
        prevent_default_event_handling: false,
        ..default()
    };
    app.add_plugins(window::engine(canvas));
    report_panics();
    if let Err(error) = super::add_features(&mut app, Arc::new(BrowserStorage), fresh_seed()) {
        page::give_up(&format!("Finch Lab cannot start: {error}"));
        return ExitCode::FAILURE;
    }
    let event_loop = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    let writer = app.world().resource::<Autosave>().writer();
    page::on_message(page::callback(move || {
        event_loop.send_event(WinitUserEvent::WakeUp).unwrap_or_default()
    }));
    page::before_leaving(page::callback(move || writer.flush()));
    page::accept_files(
        limits::FILE_BYTES as f64,
        limits::LEAGUE_FILE_BYTES as f64,
        limits::LEAGUE_FILES,
    );
    app.add_plugins((window::plugin, fonts::plugin(trace_font)))
        .add_observer(pick)
        .add_observer(copy_link)
        .add_systems(Startup, |mut commands: Commands| follow(&page::address(), &mut commands))
        .add_systems(Update, take_messages)
        .add_systems(Last, (publish_status, forget_link, announce, follow_cursor))
        .run();
    ExitCode::SUCCESS
}

/// A panic cannot be caught here, and would leave a frozen picture.
fn report_panics() {
    let log = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let cause = panic.payload_as_str().unwrap_or_default();
        page::give_up(&format!(
            "A fault has stopped Finch Lab. Reload the page to continue your runs. ({cause})"
        ));
        // It may be the cause.
        page::forget_link();
        log(panic);
    }));
}

fn follow(address: &str, commands: &mut Commands) {
    if address.split_once('#').is_some_and(|(_, fields)| !fields.is_empty()) {
        commands.trigger(OpenLink(address.to_owned()));
    }
}

fn pick(event: On<Pick>, mut commands: Commands) {
    match event.clone() {
        Pick::Place(name, output) => commands.trigger(SaveAs(name.into(), output)),
        Pick::File => page::pick_file(),
        Pick::LeagueFiles => page::pick_entries(false),
        Pick::LeagueFolder => page::pick_entries(true),
    }
}

fn trace_font(letters: Vec<char>) -> Vec<egui::FontData> {
    let font = egui::FontData::from_owned(page::trace_font(&String::from_iter(letters)));
    vec![font.tweak(egui::FontTweak { hinting: Some(false), ..default() })]
}

fn bytes_of(file: &page::Message, limit: u64) -> Result<Vec<u8>> {
    check_length(file.size() as u64, limit)?;
    file.bytes().ok_or_else(|| invalid!("the browser cannot read this as a file"))
}

fn copy_link(link: On<LinkMade>) {
    let address = page::address();
    page::copy_link(&format!("{}{}", address.split('#').next().unwrap_or_default(), link.0));
}

fn take_messages(
    mut commands: Commands,
    session: Single<&Session, With<Shown>>,
    mut loader: ResMut<Loader>,
    mut notices: ResMut<Notices>,
    egui: Single<Entity, With<EguiOutput>>,
    mut entries: Local<Vec<(PathBuf, Result<Champion>)>>,
) {
    while let Some(message) = page::next_message() {
        let text = message.text();
        match message.kind().as_str() {
            "file" => {
                let bytes = bytes_of(&message, limits::FILE_BYTES);
                let path = PathBuf::from(text);
                let opening = files::Opening::beside(session.run());
                notices.clear_errors();
                loader.load(move || files::interpret(&path, &bytes.in_file(&path)?, opening));
            }
            "entry" => {
                let champion = bytes_of(&message, limits::LEAGUE_FILE_BYTES)
                    .and_then(|bytes| Champion::from_bytes(&bytes));
                entries.push((text.into(), champion));
            }
            "rank" => {
                let entries: Entries = entries.drain(..).collect();
                if notices.unless_refused(Entries::check_count(message.size() as usize)).is_some() {
                    commands.trigger(Rank(entries.into()));
                }
            }
            "text" => {
                _ = commands.write_message(EguiInputEvent {
                    context: *egui,
                    event: egui::Event::Text(text),
                })
            }
            "link" => follow(&text, &mut commands),
            "storageFailed" => {
                notices.report_standing(not_kept(&invalid!("This browser's storage is {text}.")))
            }
            _ => notices.report(Ok(text)),
        }
    }
}

/// Once the run on show is no longer the link's, a reload should offer it and not start the link's again.
fn forget_link(
    session: Single<(Entity, &Session), With<Shown>>,
    mut opened: MessageReader<LinkOpened>,
    mut last: Local<Option<(Entity, u64)>>,
) {
    let now = (session.0, session.1.revision);
    let is_links = opened.read().count() > 0;
    if last.replace(now).is_some_and(|last| last != now) && !is_links {
        page::forget_link();
    }
}

fn follow_cursor(
    egui: Single<(&EguiOutput, &mut EguiContext)>,
    mut last: Local<Option<egui::Pos2>>,
) {
    let (output, mut context) = egui.into_inner();
    let cursor =
        output.platform_output.ime.map(|ime| ime.cursor_rect.min * context.get_mut().zoom_factor());
    if std::mem::replace(&mut *last, cursor) != cursor {
        let place = cursor.unwrap_or_default();
        page::follow_cursor(cursor.is_some(), place.x, place.y);
    }
}

fn announce(notices: Res<Notices>, mut announced: Local<String>) {
    let latest = notices.latest().unwrap_or_default();
    if *announced != latest {
        page::announce(latest);
        latest.clone_into(&mut announced);
    }
}

/// Nothing is told or shown until the run that the address names is there.
fn publish_status(
    session: Single<(Entity, &Session), With<Shown>>,
    loader: Res<Loader>,
    mut published: Local<Option<(Entity, u64, u64)>>,
) {
    let (scene, run) = (session.0, session.1.run());
    let state = Some((scene, session.1.revision, run.generations()));
    if *published == state || published.is_none() && loader.is_busy() {
        return;
    }
    if std::mem::replace(&mut *published, state).is_none() {
        page::show_window();
    }
    let status = json!({
        "scene": run.settings().schema().name,
        "generations": run.generations(),
        "solved": run.is_solved(),
        "digest": format!("{:016x}", run.digest()),
    });
    page::set_status(&status.to_string());
}
