//! The window. [`Lab`] holds all of it and draws into any egui `Ui`; Bevy hosts it.

mod action;
pub(crate) mod art;
mod compare;
mod files;
mod job;
mod keyboard;
mod lab;
mod layout;
mod notices;
pub mod palette;
mod panels;
mod preferences;
mod session;
mod shelf;
mod shortcuts;
mod tab;
#[cfg(test)]
mod tests;
mod theme;
mod view;
pub(crate) mod widgets;
mod window;

pub use lab::Lab;
pub use view::{Request, Shot, View};
pub use window::open_window;
