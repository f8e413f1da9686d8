//! The files that are handed in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use crate::error::{Error, Result, ensure, invalid};
use crate::files::{self, Document};
use crate::settings::Schema;
use crate::sim::Champion;
use crate::words::count;
use crate::{limits, scenes};

#[derive(Clone)]
pub struct Entrant {
    pub file: String,
    /// Named after its file if it had no name.
    pub champion: Arc<Champion>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

impl Skipped {
    pub fn new(path: &Path, error: Error) -> Self {
        let reason = if let Error::File { cause, .. } = error {
            cause.to_string()
        } else {
            error.to_string()
        };
        Self { file: path.display().to_string(), reason }
    }
}

#[derive(Clone, Default)]
pub struct Entries {
    pub entrants: Vec<Entrant>,
    pub skipped: Vec<Skipped>,
}

impl Entries {
    /// Reads files, and all but the hidden ones in folders and their own folders. Each counts once.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut seen = std::collections::BTreeSet::new();
        let found = paths.iter().flat_map(|path| files_in(path));
        let found = found
            .filter(|(path, _)| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
        let found: Vec<_> = found.take(limits::LEAGUE_FILES + 1).collect();
        Self::check_count(found.len())?;
        let read = |(path, listed): (PathBuf, Result<()>)| {
            let bytes = listed.and_then(|()| files::read(&path, limits::LEAGUE_FILE_BYTES));
            let champion = bytes.and_then(|bytes| Champion::from_bytes(&bytes));
            (path, champion)
        };
        Ok(found.into_par_iter().map(read).collect::<Vec<_>>().into_iter().collect())
    }

    pub fn check_count(files: usize) -> Result<()> {
        let most = limits::LEAGUE_FILES;
        ensure!(
            files <= most,
            "there are more files than the limit of {} for a league",
            count(most as u64)
        );
        Ok(())
    }

    /// The scene that most entrants are of. Fails if there are none.
    pub fn scene(&self) -> Result<&'static Schema> {
        let size = |schema: &&Schema| {
            self.entrants
                .iter()
                .filter(|entrant| entrant.champion.settings().schema().name == schema.name)
                .count()
        };
        let most = scenes::all().into_iter().rev().map(|known| &known.schema).max_by_key(size);
        most.filter(|schema| size(schema) > 0).ok_or_else(|| match &*self.skipped {
            [] => invalid!("there are no files to rank"),
            [Skipped { file, reason }, ..] => {
                invalid!("there is no champion to rank; {file}: {reason}")
            }
        })
    }
}

impl FromIterator<(PathBuf, Result<Champion>)> for Entries {
    fn from_iter<I: IntoIterator<Item = (PathBuf, Result<Champion>)>>(files: I) -> Self {
        let mut entries = Self::default();
        for (path, champion) in files {
            let file = path.display().to_string();
            match champion {
                Ok(mut champion) => {
                    champion.label = champion.label.or_named(&name_from(&path));
                    entries.entrants.push(Entrant { file, champion: champion.into() });
                }
                Err(error) => entries.skipped.push(Skipped::new(&path, error)),
            }
        }
        entries
    }
}

/// A school's system often gives each pupil a folder, in which every file has the same name.
fn name_from(path: &Path) -> String {
    let folder = path.parent().and_then(Path::file_name);
    let stem =
        path.file_stem().map(|stem| if stem == "champion" { folder.unwrap_or(stem) } else { stem });
    stem.unwrap_or_default().to_string_lossy().into_owned()
}

/// Each with the reason, if it cannot even be listed.
pub(super) fn files_in(path: &Path) -> impl Iterator<Item = (PathBuf, Result<()>)> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(is_shown).filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if entry.file_type().is_file() => Some((entry.into_path(), Ok(()))),
        Ok(entry) => Some((entry.into_path(), Err(invalid!("this is not an ordinary file")))),
        Err(error) => {
            let place = error.path().unwrap_or(path).to_owned();
            Some((
                place,
                Err(error
                    .into_io_error()
                    .map_or(invalid!("this link leads round in a circle"), Error::Io)),
            ))
        }
    })
}
