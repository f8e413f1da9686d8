use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::SystemTime;

use super::page;
use crate::error::{InFile, Result, invalid};
use crate::files::{Storage, check_length};

/// The data folder is kept by the browser. A file that is written anywhere else is a download.
pub struct BrowserStorage;

impl Storage for BrowserStorage {
    fn data_folder(&self) -> &Path {
        Path::new("/data")
    }

    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        let bytes =
            page::read(&path.to_string_lossy()).ok_or_else(|| invalid!("it is no longer kept"));
        bytes
            .and_then(|bytes| check_length(bytes.len() as u64, limit).map(|()| bytes))
            .in_file(path)
    }

    /// The browser finishes later, and a failure comes as a message.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let write = if path.starts_with(self.data_folder()) { page::write } else { page::download };
        write(&path.to_string_lossy(), bytes.to_vec());
        Ok(())
    }

    fn remove(&self, path: &Path) {
        page::remove(&path.to_string_lossy());
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, SystemTime)> {
        let written = |path: &str| {
            SystemTime::UNIX_EPOCH + Duration::from_millis(page::written_at(path) as u64)
        };
        let within =
            page::paths().into_iter().filter(|path| Path::new(path).parent() == Some(folder));
        within.map(|path| (PathBuf::from(&path), written(&path))).collect()
    }
}
