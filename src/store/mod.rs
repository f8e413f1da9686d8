//! Settings, champions, checkpoints, lessons and networks as versioned RON.

mod champion;
mod checkpoint;
mod lesson;
mod network;
mod settings;
#[cfg(test)]
mod tests;

pub(crate) use lesson::Lesson;
