//! Bevy as the host: the operating system's window, the frame loop and the renderer.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::asset::AssetEventSystems;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{Monitor, PrimaryMonitor, PrimaryWindow, WindowResizeConstraints};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass};

use super::job::panic_message;
use super::preferences::{Preferences, SMALLEST_WINDOW};
use super::{Lab, autosave, files, keyboard};
use crate::error::{Result, ensure, invalid};
use crate::interrupts::{catch_interrupts, is_interrupted};
use crate::random::fresh_seed;
use crate::ui::palette;

/// How long an idle window sleeps when nothing happens.
const IDLE_FRAME: Duration = Duration::from_secs(2);

/// Opens the app, on a preset or a file if one is given, and returns when it is closed.
pub fn open_window(source: Option<PathBuf>) -> Result<()> {
    let mut lab = Lab::new(autosave::default_folder(), fresh_seed())?;
    if let Some(source) = source {
        lab.take_in(files::read(&source)?)?;
        lab.offered_runs.clear();
        if let Some(folder) =
            source.canonicalize().ok().as_deref().and_then(std::path::Path::parent)
        {
            lab.files.start_in(folder.to_owned());
        }
    }
    let mut app = start_engine(lab.preferences.window_size)?;
    // An idle window would sleep through the interrupt.
    let event_loop = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    catch_interrupts(move || event_loop.send_event(WinitUserEvent::WakeUp).unwrap_or_default());
    let [red, green, blue, _] = palette::BACKDROP.to_array();
    let exit = app
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .insert_non_send(lab)
        // Otherwise a new glyph or texture reaches the renderer a frame after it is first drawn.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_plugins(keyboard::plugin)
        .add_systems(Startup, (spawn_camera, fit_to_screen))
        .add_systems(Update, (advance, take_screenshot).chain())
        .add_systems(EguiPrimaryContextPass, draw)
        .run();
    ensure!(
        exit.is_success(),
        "the graphics driver failed; start Finch Lab again to continue your runs"
    );
    Ok(())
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
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .disable::<TerminalCtrlCHandlerPlugin>();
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
            _ if message.contains("GPU") || message.contains("surface") => "no graphics driver was found (Vulkan, Metal or DirectX 12)",
            other => other,
        };
        invalid!("cannot open the window: {cause}.\nEverything else works without one: try `finchlab train flappy`.")
    })
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off));
}

fn fit_to_screen(
    lab: NonSend<Lab>,
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let Some((monitor, _)) = monitors.iter().max_by_key(|&(_, is_primary)| is_primary) else {
        return;
    };
    let screen = monitor.physical_size().as_vec2() / monitor.scale_factor as f32;
    let [width, height] = lab.preferences.size_on(screen.into());
    if [width, height] != lab.preferences.window_size {
        window.resolution.set(width, height);
        window.position.center(MonitorSelection::Current);
    }
}

fn advance(
    mut lab: NonSendMut<Lab>,
    time: Res<Time<Real>>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut exit: MessageWriter<AppExit>,
) {
    lab.advance(time.delta_secs());
    if Preferences::is_visible(window.size().into()) {
        lab.preferences.window_size = window.size().into();
    }
    if lab.wants_to_quit || is_interrupted() {
        exit.write(AppExit::Success);
    }
}

fn draw(mut contexts: EguiContexts, mut lab: NonSendMut<Lab>, mut pace: ResMut<WinitSettings>) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let whole_window = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    lab.show(&mut egui::Ui::new(context.clone(), "window".into(), whole_window));
    let mode = if lab.is_busy() {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(IDLE_FRAME)
    };
    (pace.focused_mode, pace.unfocused_mode) = (mode, mode);
}

fn take_screenshot(mut commands: Commands, mut lab: NonSendMut<Lab>) {
    if lab.wants_screenshot() {
        commands.spawn(Screenshot::primary_window()).observe(
            |shot: On<ScreenshotCaptured>, mut lab: NonSendMut<Lab>, mut contexts: EguiContexts| {
                let picture = shot.image.clone().try_into_dynamic().unwrap_or_default();
                lab.save_picture(
                    picture.into_rgb8(),
                    contexts.ctx_mut().map_or(1.0, |context| context.pixels_per_point()),
                );
            },
        );
    }
}
