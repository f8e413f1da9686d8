//! Bounded reads and atomic writes.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{InFile, Result, ensure};

/// The whole file, unless it is longer than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read_within_limit = || {
        let file = File::open(path)?;
        let mut length = file.metadata()?.len();
        let mut bytes = Vec::new();
        if length <= limit {
            bytes.reserve_exact(length as usize + 1);
            length = file.take(limit + 1).read_to_end(&mut bytes)? as u64;
        }
        ensure!(length <= limit, "the file is larger than the limit of {} MB", limit >> 20);
        Ok(bytes)
    };
    read_within_limit().in_file(path)
}

/// UTF-8, or whatever a byte-order mark announces.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Replaces the file in one step, so that a crash or a full disk leaves the old one whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_from(path, bytes)
}

pub(super) fn write_from(path: &Path, mut source: impl Read) -> Result<()> {
    let mut replace = || -> Result<()> {
        let Some((mut draft, target)) = draft_beside(path)? else {
            return Ok(io::copy(&mut source, &mut File::create(path)?).map(drop)?);
        };
        io::copy(&mut source, draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        draft.persist(target).map_err(|failure| failure.error)?;
        Ok(())
    };
    replace().in_file(path)
}

/// Finds out whether [`write`] will work, before any long work is done for it.
pub fn check_writable(path: &Path) -> Result<()> {
    draft_beside(path).map(drop).in_file(path)
}

/// A new file in the folder of the file that `path` leads to, and that file's own path.
/// `None` for a device or a pipe, which must be written to and never replaced.
fn draft_beside(path: &Path) -> Result<Option<(NamedTempFile, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    let names_a_folder =
        path.to_string_lossy().ends_with(std::path::is_separator) || path.file_name().is_none();
    ensure!(!names_a_folder && !path.is_dir(), "this is a folder; give a file name");
    if let Some(existing) = &existing {
        if !existing.is_file() {
            return Ok(None);
        }
        ensure!(!existing.permissions().readonly(), "the file is read-only");
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(Path::new("."));
    ensure!(folder.is_dir(), "the folder {} does not exist", folder.display());
    let draft = tempfile::Builder::new()
        .prefix(".finchlab-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        // Some file systems have no permissions to copy.
        draft.as_file().set_permissions(existing.permissions()).ok();
    }
    Ok(Some((draft, target)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_replaces_the_file_and_leaves_nothing_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("雀 finch.ron");
        write(&path, b"old").unwrap();
        check_writable(&path).unwrap();
        write(&path, b"new").unwrap();
        assert_eq!(read(&path, 3).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert!(read(&path, 2).unwrap_err().to_string().contains("larger than the limit"));
    }
}
