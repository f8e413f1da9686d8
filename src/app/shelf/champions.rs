//! Kept champions, as the window lists them.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::newest_first;
use crate::settings::{Applies, Settings, Value};
use crate::store::{ChampionFile, Document};
use crate::words::{count, percent};

pub const MOST_LISTED: usize = 200;

#[derive(Clone, Debug)]
pub struct KeptChampion {
    pub path: PathBuf,
    pub scene: &'static str,
    pub title: String,
    pub detail: String,
    /// See [`world_of`].
    pub world: u64,
}

impl KeptChampion {
    pub fn new(path: PathBuf, ChampionFile { champion, report }: &ChampionFile) -> Self {
        let settings = &champion.settings;
        let achievement = match report {
            Some(report) => format!("finishes {} of unseen courses", percent(report.share())),
            None => champion.describe(),
        };
        Self {
            path,
            scene: settings.schema().name,
            title: format!("{}, seed {}", settings.preset_name(), champion.recipe.seed),
            detail: format!("Generation {}: {achievement}", count(champion.generation)),
            world: world_of(settings),
        }
    }

    /// The newest in a folder, newest first. A file that cannot be read is left out, and left alone.
    pub fn list(folder: &Path, is_cancelled: impl Fn() -> bool) -> impl Iterator<Item = Self> {
        let paths =
            newest_first(folder).into_iter().take(MOST_LISTED).take_while(move |_| !is_cancelled());
        paths.filter_map(|(path, _)| {
            ChampionFile::read(&path).ok().map(|file| Self::new(path, &file))
        })
    }
}

/// A hash of the world's settings, but for those that change no result.
/// A ghost races only in the world that it was bred for.
pub fn world_of(settings: &Settings) -> u64 {
    let world = settings
        .iter()
        .filter(|(setting, _)| setting.path().0 == "world" && setting.applies == Applies::Replay);
    world.fold(0, |hash, (_, value)| match value {
        Value::Text(text) => xxh3_64_with_seed(text.trim().as_bytes(), hash),
        other => xxh3_64_with_seed(other.to_string().as_bytes(), hash),
    })
}
