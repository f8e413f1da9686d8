//! What a real window needs, on a desktop or in a browser: the engine, a camera and a pace.

use std::cell::RefCell;
use std::time::Duration;

use bevy::a11y::AccessibilityRequested;
use bevy::app::PluginGroupBuilder;
use bevy::asset::AssetEventSystems;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass};

use super::layout::{self, RootUi};
use super::playback::Playback;
use super::screens::Mode;
use super::{keyboard, renderer};
use crate::ui::palette;
use crate::work;

/// How long an idle window sleeps when nothing happens. A screen reader's actions do not wake it.
const IDLE_FRAME: Duration = Duration::from_secs(2);
/// What an event sets going, such as a report card, has begun within this.
const SECONDS_BEFORE_IDLING: f32 = 1.2;

pub fn engine(window: Window) -> PluginGroupBuilder {
    let window = Window { title: "Finch Lab".to_owned(), ..window };
    DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .add(EguiPlugin::default())
}

pub fn plugin(app: &mut App) {
    let [red, green, blue, _] = palette::BACKDROP.to_array();
    app.insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        // Otherwise a new glyph or texture reaches the renderer a frame after it is first drawn.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_plugins((keyboard::plugin, renderer::gpu_plugin))
        .add_systems(Startup, spawn_camera)
        .add_systems(
            EguiPrimaryContextPass,
            (open_root_ui, set_pace).chain().before(layout::prepare),
        );
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off));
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
    let is_moving = **mode == Mode::Race
        || !matches!(**mode, Mode::Compare | Mode::League) && !playback.is_paused;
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
