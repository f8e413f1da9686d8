//! Grids, generators and maze files, for any scene that is set in a maze.

mod contest;
pub mod formats;
mod generator;
mod grid;
mod reshape;
mod terrain;

use std::collections::VecDeque;
use std::sync::Arc;

use bevy_ecs::component::Component;

pub use self::contest::contest;
pub use self::generator::{Pattern, generate};
pub use self::grid::{Grid, Maze, MazeDraft, Move, Point, Style};
pub use self::terrain::{Terrain, Walk, moves};
use crate::error::{Result, ensure};
use crate::settings::{Setting, Settings};

crate::settings! {
    /// A scene that declares this takes `--maze`.
    pub struct Layout in "world" {
        /// The maze, as the text of a maze file.
        maze: Arc<str> = Setting::document("Maze", "S.G").replays(),
    }
}

/// The moves that a player has asked for, who may tap faster than an agent walks.
#[derive(Component, Default)]
pub struct Taps(pub VecDeque<Move>);

/// The same settings in another maze.
pub(crate) fn with_maze(settings: &Settings, text: &str) -> Result<Settings> {
    ensure!(
        settings.uses(Layout::KEYS.maze),
        "the {} scene takes no maze; try the preset `maze`",
        settings.schema().name
    );
    settings.with(Layout::KEYS.maze, text)
}
