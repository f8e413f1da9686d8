//! The built-in scenes. Nothing outside this module depends on which scene is running.

pub mod flappy;
pub mod maze;
pub mod peaks;
pub mod registry;

use registry::Entry;

fn built_in() -> Vec<&'static Entry> {
    vec![Entry::of::<flappy::Flappy>(), Entry::of::<maze::MazeScene>(), Entry::of::<peaks::Peaks>()]
}
