//! Settings, champions, checkpoints and lessons as versioned RON, written atomically.

mod champion;
mod checkpoint;
mod disk;
mod document;
mod lesson;
mod network;
mod settings;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use champion::ChampionFile;
pub(crate) use disk::{clear_abandoned_drafts, decode, prepare_to_write, read, write};
pub(crate) use document::{Document, FileKind, Version, parse, ron_options, to_ron};
pub(crate) use lesson::Lesson;
pub(crate) use table::{HistoryFile, as_spreadsheet_text};
