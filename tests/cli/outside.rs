//! The built-in scenes compiled as another crate, which shows that the public interface is enough.

#![allow(dead_code, reason = "nothing registers them here")]

#[path = "../../src/scenes/flappy/mod.rs"]
mod flappy;
#[path = "../../src/scenes/maze/mod.rs"]
mod maze;
#[path = "../../src/scenes/mouse/mod.rs"]
mod mouse;
#[path = "../../src/scenes/peaks/mod.rs"]
mod peaks;
