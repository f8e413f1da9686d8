//! Genetic algorithms that can be watched, tuned and trusted.
//!
//! - To evolve the agents of a Bevy game, see [`game`].
//! - To evolve a controller for anything else, use [`Evolution`] and [`Network`].
//! - To fly a saved champion, use [`Champion`].
//! - To train a built-in scene without a window, use [`Settings`] and [`Run`].
//! - To add a scene to the app, see [`scene`].
//!
//! With `default-features = false` the library builds without the renderer.

#![warn(missing_docs)]
// What only the window or only the command line calls is still checked in the default build.
#![cfg_attr(any(not(feature = "gui"), target_arch = "wasm32"), allow(dead_code, unused_imports))]

// The built-in scenes name this crate as any other would.
extern crate self as finchlab;

#[cfg(feature = "gui")]
mod app;
mod brains;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod code;
mod compute;
mod ecs;
mod error;
mod evolution;
mod figure;
mod files;
mod formula;
#[cfg(not(target_arch = "wasm32"))]
mod interrupts;
mod lanes;
mod league;
mod limits;
mod mazes;
mod neural;
mod random;
mod recall;
mod scenes;
mod settings;
mod sim;
mod statistics;
mod store;
mod study;
#[cfg(test)]
mod testing;
mod trials;
#[cfg(feature = "gui")]
mod ui;
mod words;
mod work;

#[cfg(all(feature = "gui", target_arch = "wasm32"))]
pub use app::main;
#[cfg(not(target_arch = "wasm32"))]
pub use cli::main;
pub use error::{Error, Result};
pub use evolution::{
    Breeding, Crossover, Evolution, GeneSpace, History, Mutation, RateSchedule, Selection,
    Strategy, Summary,
};
pub use neural::{Activation, Network, Shape, Size};
pub use settings::Settings;
pub use sim::{Champion, Run};

/// Evolution in a Bevy game of your own. `examples/dodge.rs` is a whole one.
pub mod game {
    pub use crate::ecs::{
        Agent, Alive, Brain, EvolutionPlugin, EvolutionSystems, Fitness, GenerationManager, Genome,
        Networks, RoundStarted, Step,
    };
    #[cfg(feature = "gui")]
    pub use crate::ui::EvolutionPanelPlugin;
}

/// What another crate needs to add a scene: implement [`Scene`](scene::Scene), then
/// [`register`](scene::register) it and call [`main`]. `examples/lander.rs` is a whole one.
pub mod scene {
    #[cfg(feature = "gui")]
    pub use egui;
    pub use {bevy_ecs, serde_json};

    pub use crate::brains::{BrainSettings, FirstWeights, Wiring, switched_on};
    pub use crate::compute::Compute;
    pub use crate::ecs::{
        Agent, Alive, Brain, Fitness, Genome, Ghost, ParentCell, Player, Stage, Step,
    };
    pub use crate::evolution::{
        Archive, Cells, CellsChange, Population, Spread, bit_genes, coordinate_genes, real_genes,
    };
    pub use crate::files::SavedState;
    pub use crate::formula::Formula;
    pub use crate::random::{Random, mix};
    pub use crate::scenes::register;
    pub use crate::settings::{
        Choice, Example, FromValue, Key, Preset, Schema, Setting, Settings, Value,
    };
    pub use crate::sim::{
        Baselines, Batch, ChampionRecord, Contest, Describe, Judge, Judgement, Obstacle, Results,
        Rounds, Scene, SceneState,
    };
    #[cfg(feature = "gui")]
    pub use crate::{
        sim::{Deferred, Request, Shot, View},
        ui::palette,
    };

    /// For tests that vary: courses, exams, hard courses and report cards. See `examples/homing.rs`.
    pub mod trials {
        pub use crate::trials::{
            Course, Exam, Failure, LanePool, Outcome, Share, Test, Training, Trials, share_out,
            trial_settings,
        };
    }

    /// Arithmetic that gives the same bits for one agent as for many in vector lanes.
    pub mod lanes {
        pub use fearless_simd;

        pub use crate::lanes::{INTERLEAVE, Lanes, Row, Stored, Wide};
        pub use crate::neural::Circuit;
    }

    /// Grids, generators and maze files.
    pub mod mazes {
        pub use crate::mazes::{
            Grid, Layout, Maze, MazeDraft, Move, Pattern, Point, Style, Taps, Terrain, Walk,
            contest, formats, generate, moves,
        };
    }

    /// Pieces for a view, in the app's own look.
    #[cfg(feature = "gui")]
    pub mod ui {
        pub use crate::sim::{Art, Canvas, Picture, Pose};
        pub use crate::ui::{art, maze, network_diagram, widgets};
        pub use crate::work::Work;
    }

    /// Numbers as people read them.
    pub mod words {
        pub use crate::words::{count, counted, number};
    }
}

/// For this crate's own benchmarks. Not part of the stable interface.
#[doc(hidden)]
pub mod internals {
    #[cfg(all(feature = "gui", not(target_arch = "wasm32")))]
    pub use crate::app::headless;
    pub use crate::sim::Timeline;
    pub use crate::work::Slices;
}
