//! What is on stage in the app's own world: the run's generation, or else a [`Replay`].

mod clock;
mod generation;
mod replay;

use bevy::prelude::*;

pub use self::clock::Clock;
pub use self::generation::{Manager, PATIENCE_SECONDS};
pub use self::replay::{Race, Replay, ReplayKind, Rivals};

pub fn plugin(app: &mut App) {
    app.init_resource::<Clock>().add_plugins((generation::plugin, replay::plugin));
}
