//! CSV files.

use std::fs::File;
use std::io::Seek;
use std::path::{Path, PathBuf};

use super::disk;
use crate::error::{InFile, Result};

/// A user's text as a CSV cell that a spreadsheet will not run as a formula.
pub fn as_spreadsheet_text(text: &str) -> String {
    let is_formula = text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// Rows that are gathered on disk, and put in place once all are there.
pub struct CsvFile {
    path: PathBuf,
    rows: csv::Writer<File>,
    /// The first failure, kept for the end so that it does not stop the run.
    outcome: csv::Result<()>,
}

impl CsvFile {
    pub fn start(path: &Path) -> Result<Self> {
        let rows = csv::Writer::from_writer(tempfile::tempfile().in_file(&std::env::temp_dir())?);
        Ok(Self { path: path.to_owned(), rows, outcome: Ok(()) })
    }

    pub fn add(&mut self, row: &impl serde::Serialize) {
        if self.outcome.is_ok() {
            self.outcome = self.rows.serialize(row);
        }
    }

    pub fn finish(self) -> Result<()> {
        self.outcome.map_err(std::io::Error::from).in_file(&self.path)?;
        let mut rows =
            self.rows.into_inner().map_err(csv::IntoInnerError::into_error).in_file(&self.path)?;
        rows.rewind().in_file(&self.path)?;
        disk::write_from(&self.path, rows)
    }
}
