//! The operating system's window, the frame loop and the renderer.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bevy::a11y::AccessibilityRequested;
use bevy::app::{TaskPoolThreadAssignmentPolicy, TerminalCtrlCHandlerPlugin};
use bevy::asset::AssetEventSystems;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{Monitor, PrimaryMonitor, PrimaryWindow, WindowResizeConstraints};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass};

use super::autosave::Autosave;
use super::files::{self, Picker};
use super::graphics::GraphicsPlugin;
use super::layout::{self, RootUi};
use super::loading::{Loader, triggering};
use super::playback::Playback;
use super::preferences::{Preferences, SMALLEST_WINDOW};
use super::runs::OpenSettings;
use super::screens::Mode;
use super::{accessibility, keyboard, renderer, screenshots};
use crate::compute::Compute;
use crate::error::{Result, ensure, invalid};
use crate::files::Disk;
use crate::interrupts::{catch_interrupts, is_interrupted};
use crate::random::fresh_seed;
use crate::settings::Settings;
use crate::ui::palette;
use crate::work::{self, panic_message};

/// How long an idle window sleeps when nothing happens. A screen reader's actions do not wake it.
const IDLE_FRAME: Duration = Duration::from_secs(2);
/// What an event sets going, such as a report card, has begun within this.
const SECONDS_BEFORE_IDLING: f32 = 1.2;

/// Opens the app, on a preset or a file if one is given, and returns when it is closed.
pub fn open_window(source: Option<PathBuf>) -> Result<()> {
    let (disk, seed) = (Disk(data_folder()), fresh_seed());
    let opened = source.as_deref().map(|source| {
        match Settings::preset(&source.to_string_lossy()).is_ok() || !source.exists() {
            true => Ok(triggering(OpenSettings(Settings::named(source)?))),
            false => files::read(&disk, source, seed, Compute::default()),
        }
    });
    let opened = opened.transpose()?;
    let mut app = start_engine(Preferences::load(&disk).window_size)?;
    super::add_features(&mut app, Arc::new(disk), seed)?;
    if let Some(source) = source {
        app.world_mut().resource_mut::<Autosave>().offered_runs.clear();
        if let Some(folder) =
            source.canonicalize().ok().as_deref().and_then(std::path::Path::parent)
        {
            app.world_mut().resource_mut::<Picker>().start_in(folder.to_owned());
        }
    }
    // An idle window would sleep through the interrupt.
    let event_loop = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    catch_interrupts(move || event_loop.send_event(WinitUserEvent::WakeUp).unwrap_or_default());
    let [red, green, blue, _] = palette::BACKDROP.to_array();
    app.insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        // Otherwise a new glyph or texture reaches the renderer a frame after it is first drawn.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_plugins((
            accessibility::plugin,
            keyboard::plugin,
            renderer::material_plugin,
            screenshots::plugin,
        ))
        .add_systems(Startup, (spawn_camera, fit_to_screen))
        .add_systems(Update, follow_window)
        .add_systems(
            EguiPrimaryContextPass,
            (open_root_ui, set_pace).chain().before(layout::prepare),
        );
    if let Some(opened) = opened {
        app.world_mut().resource_mut::<Loader>().load(|_| Ok(opened));
    }
    let exit = app.run();
    ensure!(
        exit.is_success(),
        "the graphics driver failed; start Finch Lab again to continue your runs"
    );
    Ok(())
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
        title: "Finch Lab".to_owned(),
        name: Some("finchlab".to_owned()),
        resolution: (width as u32, height as u32).into(),
        resize_constraints: WindowResizeConstraints { min_width, min_height, ..default() },
        ..default()
    };
    let plugins = (DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .set(task_pools())
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<RenderPlugin>()
        .add_before::<RenderPlugin>(GraphicsPlugin);
    let (mut app, usual_hook) = (App::new(), panic::take_hook());
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins((plugins, EguiPlugin::default()));
    }));
    panic::set_hook(usual_hook);
    started.map(|()| app).map_err(|payload| {
        let message = panic_message(&*payload);
        let cause = match message {
            _ if message.contains("event loop") => "there is no display to open it on",
            _ if message.contains("GPU") || message.contains("surface") => "no graphics driver was found (Vulkan, OpenGL, Metal or DirectX 12)",
            other => other,
        };
        invalid!("cannot open the window: {cause}.\nEverything else works without one: try `finchlab train flappy`.")
    })
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off));
}

fn fit_to_screen(
    preferences: Res<Preferences>,
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let Some((monitor, _)) = monitors.iter().max_by_key(|&(_, is_primary)| is_primary) else {
        return;
    };
    let screen = monitor.physical_size().as_vec2() / monitor.scale_factor as f32;
    let [width, height] = preferences.size_on(screen.into());
    if [width, height] != preferences.window_size {
        window.resolution.set(width, height);
        window.position.center(MonitorSelection::Current);
    }
}

fn follow_window(
    window: Single<&Window, With<PrimaryWindow>>,
    mut preferences: ResMut<Preferences>,
    mut exit: MessageWriter<AppExit>,
) {
    if Preferences::is_visible(window.size().into()) {
        preferences.window_size = window.size().into();
    }
    if is_interrupted() {
        exit.write(AppExit::Success);
    }
}

fn open_root_ui(mut commands: Commands, mut contexts: EguiContexts) -> bevy::ecs::error::Result {
    let context = contexts.ctx_mut()?.clone();
    commands.queue(|world: &mut World| {
        let whole_window = egui::UiBuilder::new()
            .layer_id(egui::LayerId::background())
            .max_rect(context.viewport_rect());
        world.insert_non_send(RootUi(RefCell::new(egui::Ui::new(
            context,
            "window".into(),
            whole_window,
        ))));
    });
    Ok(())
}

/// Draws frames only while something moves or is being worked out.
fn set_pace(
    ui: NonSend<RootUi>,
    playback: Res<Playback>,
    mode: Res<State<Mode>>,
    time: Res<Time<Real>>,
    screen_reader: Res<AccessibilityRequested>,
    mut pace: ResMut<WinitSettings>,
    mut busy_at: Local<f32>,
) {
    let is_moving = **mode == Mode::Race || **mode != Mode::Compare && !playback.is_paused;
    if is_moving || work::is_in_progress() || ui.borrow().input(|input| !input.events.is_empty()) {
        *busy_at = time.elapsed_secs();
    }
    let mode = if time.elapsed_secs() < *busy_at + SECONDS_BEFORE_IDLING {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(if screen_reader.get() {
            IDLE_FRAME / 20
        } else {
            IDLE_FRAME
        })
    };
    (pace.focused_mode, pace.unfocused_mode) = (mode, mode);
}
