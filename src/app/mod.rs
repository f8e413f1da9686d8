//! The window: a Bevy app with one plugin for each feature.
//!
//! Panels only read, and trigger events. A feature's observers and systems carry them out.

mod autosave;
#[cfg(target_arch = "wasm32")]
mod browser;
mod champion;
mod compare;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod figures;
mod files;
mod fonts;
#[cfg(not(target_arch = "wasm32"))]
pub mod headless;
mod keyboard;
mod layout;
mod league;
mod lessons;
mod links;
mod loading;
mod notices;
mod panels;
mod playback;
mod preferences;
mod race;
mod renderer;
mod runs;
mod screens;
mod session;
mod shortcuts;
mod staging;
#[cfg(test)]
mod tests;
mod tour;
mod views;
mod window;
mod worlds;

use std::sync::Arc;

use bevy::prelude::*;

#[cfg(target_arch = "wasm32")]
pub use self::browser::main;
#[cfg(not(target_arch = "wasm32"))]
pub use self::desktop::open_window;
use crate::error::Result;
use crate::files::Storage;

/// Whether the app is a program of its own, and not a page in a browser.
const IS_DESKTOP: bool = cfg!(not(target_arch = "wasm32"));

/// Where the app's files are.
#[derive(Resource, Clone, Deref)]
struct Files(Arc<dyn Storage>);

/// The parts of `Update`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Frame {
    /// What work in the background has finished is taken in.
    Poll,
    /// What is to be on stage is put there.
    Stage,
    /// Time passes on it. The generation cycle comes next.
    Play,
    /// What has changed is noted and kept.
    Follow,
}

/// Adds all that needs no window, with every scene on its first preset.
fn add_features(app: &mut App, storage: Arc<dyn Storage>, seed: u64) -> Result<()> {
    app.insert_resource(Files(storage))
        .configure_sets(Update, (Frame::Poll, Frame::Stage, Frame::Play, Frame::Follow).chain());
    runs::spawn_sessions(app.world_mut(), seed)?;
    app.add_plugins((
        screens::plugin,
        notices::plugin,
        preferences::plugin,
        loading::plugin,
        runs::plugin,
        playback::plugin,
        staging::plugin,
        champion::plugin,
        league::plugin,
        race::plugin,
        worlds::plugin,
        tour::plugin,
    ));
    app.add_plugins((
        compare::plugin,
        figures::plugin,
        lessons::plugin,
        files::plugin,
        links::plugin,
        autosave::plugin,
        views::plugin,
        renderer::plugin,
        layout::plugin,
        shortcuts::plugin,
        panels::plugin,
    ));
    Ok(())
}
