use std::path::{Path, PathBuf};

use web_time::SystemTime;

use super::{Document, disk};
use crate::error::{InFile, Result};
use crate::limits;

/// Every file that the window reads or writes goes through this.
pub trait Storage: Send + Sync {
    /// Where the app keeps its own files. Folders within it come into being when written to.
    fn data_folder(&self) -> &Path;

    /// The whole file, unless it is longer than `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>>;

    /// Replaces the file in one step, or leaves it as it was.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()>;

    fn remove(&self, path: &Path);

    /// The files in a folder and when each was written, in any order.
    fn list(&self, folder: &Path) -> Vec<(PathBuf, SystemTime)>;
}

impl dyn Storage {
    pub fn load<D: Document>(&self, path: &Path) -> Result<D> {
        D::from_bytes(&self.read(path, limits::FILE_BYTES)?).in_file(path)
    }

    pub fn save(&self, path: &Path, document: &impl Document) -> Result<()> {
        self.write(path, &document.to_bytes().in_file(path)?)
    }

    /// The RON files in one of the data folder's own.
    pub fn newest_first(&self, folder: &str) -> Vec<(PathBuf, SystemTime)> {
        let mut files = self.list(&self.data_folder().join(folder));
        files.retain(|(path, _)| path.extension().is_some_and(|extension| extension == "ron"));
        files.sort_by_key(|&(_, written)| std::cmp::Reverse(written));
        files
    }
}

/// The file system, with its data folder.
#[cfg(not(target_arch = "wasm32"))]
pub struct Disk(pub PathBuf);

#[cfg(not(target_arch = "wasm32"))]
impl Storage for Disk {
    fn data_folder(&self) -> &Path {
        &self.0
    }

    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        disk::read(path, limit)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if let Some(folder) = path.parent().filter(|folder| folder.starts_with(&self.0)) {
            std::fs::create_dir_all(folder).in_file(folder)?;
        }
        disk::prepare_to_write(path)?;
        disk::write(path, bytes)
    }

    fn remove(&self, path: &Path) {
        std::fs::remove_file(path).ok();
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, SystemTime)> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?.modified().ok()?)))
            .collect()
    }
}
