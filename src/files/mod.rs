//! Reading and writing files of any kind: bounded, atomic, and as RON or CSV.

mod disk;
mod document;
mod saved_state;
mod storage;
mod table;

pub use disk::{check_length, decode, prepare_to_write, read, write};
pub use document::{Document, FileKind, Version, parse, ron_options, to_ron};
pub use saved_state::SavedState;
#[cfg(not(target_arch = "wasm32"))]
pub use storage::Disk;
pub use storage::Storage;
pub use table::{CsvFile, as_spreadsheet_text};
