//! Bounded reads and atomic writes.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::error::{InFile, Result, ensure};

const DRAFT_PREFIX: &str = ".finchlab-";
/// A draft is locked before anything is written to it, which takes far less than this.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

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
        check_length(length, limit).map(|()| bytes)
    };
    read_within_limit().in_file(path)
}

pub fn check_length(length: u64, limit: u64) -> Result<()> {
    ensure!(length <= limit, "the file is larger than the limit of {} MB", limit >> 20);
    Ok(())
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

/// Finds out whether [`write`] will work, before any long work is done for it, and tidies up.
pub fn prepare_to_write(path: &Path) -> Result<()> {
    if let Some((_, target)) = draft_beside(path).in_file(path)?
        && let Some(folder) = target.parent()
    {
        clear_abandoned_drafts(folder);
    }
    Ok(())
}

/// Removes the drafts of processes that were killed while saving. A living one holds a lock.
fn clear_abandoned_drafts(folder: &Path) {
    let is_abandoned = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let suffix = name.to_str()?.strip_prefix(DRAFT_PREFIX)?;
        (suffix.len() == 6 && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric()))
            .then_some(())?;
        let file = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        let has_had_time = file.len() > 0 || file.modified().ok()?.elapsed().ok()? > TIME_TO_LOCK;
        Some(has_had_time && File::open(entry.path()).ok()?.try_lock().is_ok())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_abandoned(&entry) == Some(true) {
            fs::remove_file(entry.path()).ok();
        }
    }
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
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // Some file systems have no locks, and some no permissions to copy.
    draft.as_file().try_lock().ok();
    if let Some(existing) = existing {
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
        prepare_to_write(&path).unwrap();
        write(&path, b"new").unwrap();
        assert_eq!(read(&path, 3).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert!(read(&path, 2).unwrap_err().to_string().contains("larger than the limit"));
    }

    #[test]
    fn only_the_drafts_of_the_dead_are_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let [target, abandoned, foreign] = ["run.ron", ".finchlab-a1B2c3", ".finchlab-notes.txt"]
            .map(|name| folder.path().join(name));
        let (mut living, _) = draft_beside(&target).unwrap().unwrap();
        io::copy(&mut &b"half"[..], living.as_file_mut()).unwrap();
        fs::write(&abandoned, "half").and(fs::write(&foreign, "mine")).unwrap();
        prepare_to_write(&target).unwrap();
        assert_eq!([living.path(), &abandoned, &foreign].map(Path::exists), [true, false, true]);
    }
}
