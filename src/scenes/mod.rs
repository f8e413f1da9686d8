//! The built-in scenes, and finding any scene by name.
//!
//! Each built-in scene uses only the crate's public interface, as a scene from another crate would.

mod flappy;
mod maze;
mod mouse;
mod peaks;
#[cfg(test)]
mod reference;

use std::sync::Once;

use crate::error::{Result, invalid};
use crate::settings::{Preset, Schema};
use crate::sim::Scene;
use crate::sim::registry::{self, SceneType};
use crate::words;

/// Every scene, the built-in ones first.
pub fn all() -> Vec<&'static SceneType> {
    static BUILT_IN: Once = Once::new();
    BUILT_IN.call_once(|| {
        registry::add::<flappy::Flappy>();
        registry::add::<maze::MazeScene>();
        registry::add::<peaks::Peaks>();
        registry::add::<mouse::MouseScene>();
    });
    registry::all()
}

/// Adds a scene to the window and the command line. Call it before [`main`](crate::main).
///
/// # Panics
/// If its name, or the name of one of its presets, is taken.
pub fn register<S: Scene>() {
    all();
    registry::add::<S>();
}

pub fn presets() -> impl Iterator<Item = (&'static Schema, &'static Preset)> {
    all()
        .into_iter()
        .flat_map(|known| known.schema.presets.iter().map(|preset| (&known.schema, preset)))
}

pub fn preset(name: &str) -> Result<(&'static Schema, &'static Preset)> {
    presets().find(|(_, preset)| preset.name == name).ok_or_else(|| {
        let name = words::excerpt(name);
        invalid!(
            "there is no preset `{name}`; {}",
            words::suggestion(&name, presets().map(|(_, preset)| preset.name))
        )
    })
}
