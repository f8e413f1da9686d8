//! Kept champions, as the window lists them.

use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::app::Files;
use crate::settings::{Role, Settings, Value};
use crate::sim::Champion;
use crate::words::{count, percent};

use crate::work::Work;

pub const FOLDER: &str = "champions";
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

    /// The newest, newest first. A file that cannot be read is left out, and left alone.
    pub fn list(files: Files) -> Work<Vec<Self>> {
        Work::in_slices(|slices, publisher| async move {
            let (mut paths, mut listed) =
                (files.newest_first(FOLDER).into_iter().take(MOST_LISTED), Vec::new());
            let read_next = slices.repeat(|_| {
                let Some((path, _)) = paths.next() else { return Some(listed.clone()) };
                listed.extend(files.load(&path).ok().map(|champion| Self::new(path, &champion)));
                publisher.publish(listed.clone());
                None
            });
            read_next.await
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
