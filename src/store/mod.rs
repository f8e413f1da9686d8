//! Settings, champions, checkpoints, lessons and networks as versioned RON.

mod champion;
mod checkpoint;
mod lesson;
#[cfg(feature = "gui")]
mod link;
mod network;
mod settings;
#[cfg(test)]
mod tests;

pub(crate) use lesson::{Comparison, Lesson};
#[cfg(feature = "gui")]
pub use link::Link;
pub(crate) use settings::SettingsFile;
