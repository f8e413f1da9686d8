//! Genetic algorithms that can be watched, tuned and trusted.
//!
//! - To evolve a controller for a game of your own, use [`Evolution`] and [`Network`].
//! - To fly a saved champion, use [`Champion`].
//! - To train a built-in scene without a window, use [`Settings`] and [`Run`].
//! - To add a scene to the app, see [`scene`].
//!
//! With `default-features = false` the library builds without the renderer.

#![warn(missing_docs)]
// What only the window calls is still checked in the default build.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

#[cfg(feature = "gui")]
mod app;
mod cli;
mod error;
mod evolution;
mod lanes;
mod limits;
mod neural;
mod random;
mod scenes;
mod settings;
mod sim;
mod statistics;
mod store;
mod study;
#[cfg(test)]
mod testing;
mod words;

pub use cli::main;
pub use error::{Error, Result};
pub use evolution::{
    Breeding, Crossover, Evolution, GeneSpace, Mutation, RateSchedule, Selection, Strategy,
};
pub use neural::{Activation, Network, Shape};
pub use settings::Settings;
pub use sim::{Champion, History, Run, Summary};

/// What another crate needs to add a scene: implement [`Scene`](scene::Scene), then
/// [`register`](scene::register) it and call [`main`]. `examples/lander.rs` is a whole one.
pub mod scene {
    pub use bevy_ecs;
    #[cfg(feature = "gui")]
    pub use egui;

    #[cfg(feature = "gui")]
    pub use crate::app::{Request, Shot, View, palette};
    pub use crate::evolution::{Population, real_genes};
    pub use crate::scenes::registry::register;
    pub use crate::settings::{Choice, FromValue, Preset, Schema, Setting, Settings, Value};
    pub use crate::sim::{
        Agent, Alive, Batch, Brain, Compute, Contender, Failure, Fitness, GenerationManager,
        Genome, Ghost, Judgement, Memory, Player, Report, Results, Scene, Stage, Step,
    };
}

/// For this crate's own benchmarks. Not part of the stable interface.
#[doc(hidden)]
pub mod internals {
    #[cfg(feature = "gui")]
    pub use crate::app::Lab;
    pub use crate::sim::Timeline;
}
