//! The window on the desktop: its size and its icon.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryMonitor, PrimaryWindow, WindowCreated};
use bevy::winit::WINIT_WINDOWS;
use winit::window::Icon;

use crate::app::preferences::Preferences;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, fit_to_screen)
        .add_systems(Update, (remember_size, set_icon.run_if(on_message::<WindowCreated>)));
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

fn remember_size(
    window: Single<&Window, With<PrimaryWindow>>,
    mut preferences: ResMut<Preferences>,
) {
    if Preferences::is_visible(window.size().into()) {
        preferences.window_size = window.size().into();
    }
}

fn set_icon(_on_the_main_thread: NonSendMarker) -> Result {
    let picture = image::load_from_memory(include_bytes!("../../../assets/icon.png"))?.into_rgba8();
    let icon = Icon::from_rgba(picture.to_vec(), picture.width(), picture.height())?;
    WINIT_WINDOWS.with_borrow(|all| {
        all.windows.values().for_each(|window| window.set_window_icon(Some(icon.clone())))
    });
    Ok(())
}
