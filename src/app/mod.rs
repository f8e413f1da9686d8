//! The window. [`Lab`] holds all of it and draws into any egui `Ui`; Bevy hosts it.

mod action;
mod autosave;
mod compare;
mod files;
mod job;
mod keyboard;
mod lab;
mod layout;
mod notices;
mod panels;
mod preferences;
mod session;
mod shortcuts;
mod tab;
#[cfg(test)]
mod tests;

mod window;

pub use lab::Lab;
pub use window::open_window;
