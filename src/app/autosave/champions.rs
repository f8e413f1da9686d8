//! Kept champions, as the window lists them.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::newest_first;
use crate::files::Document;
use crate::settings::{Role, Settings, Value};
use crate::sim::Champion;
use crate::words::{count, percent};

pub const MOST_LISTED: usize = 200;

#[derive(Clone, Debug)]
pub struct ListedChampion {
    pub path: PathBuf,
    pub scene: &'static str,
    pub title: String,
    pub detail: String,
    /// See [`world_of`].
    pub world: u64,
}

impl ListedChampion {
    pub fn new(path: PathBuf, champion: &Champion) -> Self {
        let settings = &champion.environment.settings;
        let achievement = match &champion.report {
            Some(report) => format!("finishes {} of unseen courses", percent(report.share())),
            None => champion.describe(),
        };
        Self {
            path,
            scene: settings.schema().name,
            title: format!("{}, seed {}", settings.preset_name(), champion.spec.seed),
            detail: format!("Generation {}: {achievement}", count(champion.record.generation)),
            world: world_of(settings),
        }
    }

    /// The newest in a folder, newest first. A file that cannot be read is left out, and left alone.
    pub fn list(folder: &Path, is_cancelled: impl Fn() -> bool) -> impl Iterator<Item = Self> {
        let paths =
            newest_first(folder).into_iter().take(MOST_LISTED).take_while(move |_| !is_cancelled());
        paths.filter_map(|(path, _)| {
            Champion::read(&path).ok().map(|champion| Self::new(path, &champion))
        })
    }
}

/// A hash of the world's settings.
/// A ghost races only in the world that it was bred for.
pub fn world_of(settings: &Settings) -> u64 {
    let world = settings.iter().filter(|(setting, _)| setting.role == Role::World);
    world.fold(0, |hash, (_, value)| match value {
        Value::Text(text) => xxh3_64_with_seed(text.trim().as_bytes(), hash),
        other => xxh3_64_with_seed(other.to_string().as_bytes(), hash),
    })
}
