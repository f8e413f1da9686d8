//! The app as a program of its own: a window, a disk, a file dialog and a clipboard.

mod accessibility;
#[cfg(windows)]
mod console;
pub(super) mod dialog;
mod fonts;
mod graphics;
mod links;
mod placement;

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::app::{TaskPoolThreadAssignmentPolicy, TerminalCtrlCHandlerPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::WindowResizeConstraints;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};

use self::dialog::Picker;
use self::graphics::GraphicsPlugin;
use super::autosave::Autosave;
use super::loading::{Loaded, Loader, triggering};
use super::preferences::{Preferences, SMALLEST_WINDOW};
use super::runs::OpenSettings;
use super::{files, window};
use crate::error::{Result, ensure, invalid};
use crate::files::Disk;
use crate::interrupts::{catch_interrupts, is_interrupted};
use crate::random::fresh_seed;
use crate::settings::Settings;
use crate::store::{Link, SettingsFile};
use crate::work::panic_message;

/// Opens the app, on a preset, a file or a link if one is given, and returns when it is closed.
pub fn open_window(source: Option<PathBuf>) -> Result<()> {
    #[cfg(windows)]
    if console::close_own() {
        return run(source).inspect_err(console::show_error);
    }
    run(source)
}

fn run(source: Option<PathBuf>) -> Result<()> {
    let (disk, seed) = (Disk(data_folder()), fresh_seed());
    let opened = source.as_deref().map(|source| read_source(&disk, source, seed)).transpose()?;
    let mut app = start_engine(Preferences::load(&disk).window_size)?;
    super::add_features(&mut app, Arc::new(disk), seed)?;
    app.add_plugins((
        window::plugin,
        accessibility::plugin,
        dialog::plugin,
        super::fonts::plugin(fonts::find),
        links::plugin,
        placement::plugin,
    ));
    if let Some((source, opened)) = source.zip(opened) {
        app.world_mut().resource_mut::<Autosave>().offered_runs.clear();
        app.world_mut().resource_mut::<Loader>().load(|| Ok(opened));
        if let Some(folder) = source.canonicalize().ok().as_deref().and_then(Path::parent) {
            app.world_mut().resource_mut::<Picker>().start_in(folder.to_owned());
        }
    }
    // An idle window would sleep through the interrupt.
    let event_loop = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    catch_interrupts(move || event_loop.send_event(WinitUserEvent::WakeUp).unwrap_or_default());
    let quit = |mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
    let exit = app.add_systems(Update, quit.run_if(is_interrupted)).run();
    ensure!(
        exit.is_success(),
        "the graphics driver failed; start Finch Lab again to continue your runs"
    );
    Ok(())
}

fn read_source(disk: &Disk, source: &Path, seed: u64) -> Result<Loaded> {
    let text = source.to_string_lossy();
    if Settings::preset(&text).is_err() && source.exists() {
        if source.is_dir() {
            super::league::read(&[source.to_owned()])
        } else {
            files::read(disk, source, files::Opening { seed, scene: 0 })
        }
    } else if Link::resembles(&text) {
        super::links::read(&text)
    } else {
        Ok(triggering(OpenSettings(SettingsFile::named(source)?)))
    }
}

/// `FINCHLAB_DATA`, or the system's place for this program's data.
fn data_folder() -> PathBuf {
    let usual = || {
        directories::ProjectDirs::from("", "", "finchlab")
            .map(|folders| folders.data_dir().to_owned())
    };
    std::env::var_os("FINCHLAB_DATA")
        .map(PathBuf::from)
        .or_else(usual)
        .unwrap_or_else(|| "finchlab-data".into())
}

/// Work mostly waits for rayon's threads, and a piece that cannot be sliced must not hold up the rest.
pub(super) fn task_pools() -> TaskPoolPlugin {
    let usual = TaskPoolOptions::default();
    let async_compute = TaskPoolThreadAssignmentPolicy {
        min_threads: 6,
        max_threads: 6,
        ..usual.async_compute.clone()
    };
    TaskPoolPlugin { task_pool_options: TaskPoolOptions { async_compute, ..usual } }
}

/// Bevy panics when there is no display or no graphics driver, which is no fault of the program.
fn start_engine([width, height]: [f32; 2]) -> Result<App> {
    let [min_width, min_height] = SMALLEST_WINDOW;
    let window = Window {
        name: Some("finchlab".to_owned()),
        resolution: (width as u32, height as u32).into(),
        resize_constraints: WindowResizeConstraints { min_width, min_height, ..default() },
        ..default()
    };
    let plugins = window::engine(window)
        .set(task_pools())
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<RenderPlugin>()
        .add_before::<RenderPlugin>(GraphicsPlugin);
    let (mut app, usual_hook) = (App::new(), panic::take_hook());
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(usual_hook);
    started.map(|()| app).map_err(|payload| {
        let message = panic_message(&*payload);
        let cause = match message {
            _ if message.contains("event loop") => "there is no display to open it on",
            _ if message.contains("GPU") || message.contains("surface") => "no graphics driver was found (Vulkan, OpenGL, Metal or DirectX 12)",
            _ if message.contains("RequestDevice") => "the graphics driver would not start; the variable WGPU_BACKEND=vulkan or gl chooses another",
            other => other,
        };
        invalid!("cannot open the window: {cause}.\nEverything else works without one: try `finchlab train flappy`.")
    })
}
