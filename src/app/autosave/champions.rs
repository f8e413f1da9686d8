//! Kept champions, as the window lists them.
//!
//! A run's file is replaced as its champion improves. A champion with a name has a file of its own.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::{DateTime, Local};
use web_time::SystemTime;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::app::Files;
use crate::settings::{Role, Settings, Value};
use crate::sim::{Champion, Label};
use crate::words::{percent, spelled_out};
use crate::work::Work;

pub const FOLDER: &str = "champions";
const MOST_LISTED: usize = 5000;

#[derive(Clone, Debug)]
pub struct ListedChampion {
    pub path: PathBuf,
    pub scene: &'static str,
    pub label: Label,
    pub title: String,
    pub result: String,
    pub world_name: String,
    /// In seconds since 1970.
    pub made_at: u64,
    pub date: String,
    /// See [`world_of`].
    pub world: u64,
    /// See [`fingerprint`].
    pub fingerprint: u64,
}

impl ListedChampion {
    pub fn new(path: PathBuf, champion: &Champion, written: SystemTime) -> Self {
        let since_1970 = written.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let made_at = champion.made_at.unwrap_or(since_1970.as_secs());
        let date =
            DateTime::from_timestamp(made_at as i64, 0).unwrap_or_default().with_timezone(&Local);
        Self {
            path,
            scene: champion.settings().schema().name,
            label: champion.label.clone(),
            title: champion.title().credit(),
            result: match &champion.report {
                Some(report)
                    if report.finished == 0
                        && let Some((name, mean)) = report.means.first() =>
                {
                    format!("Finishes no course; mean {name} {mean:.1}")
                }
                Some(report) => format!("Finishes {} of unseen courses", percent(report.share())),
                None => spelled_out(&champion.describe()),
            },
            world_name: champion.settings().world_name(),
            made_at,
            date: date.format("%-d %b %Y, %H:%M").to_string(),
            world: world_of(champion.settings()),
            fingerprint: fingerprint(champion),
        }
    }

    /// Whether a word in lower case is anywhere on its card.
    pub fn mentions(&self, word: &str) -> bool {
        [&self.title, &self.result, &self.world_name, &self.date]
            .iter()
            .any(|text| text.to_lowercase().contains(word))
    }

    /// A file that cannot be read is left out, and left alone.
    pub fn list(files: Files) -> Work<Vec<Self>> {
        Work::in_slices(|slices, publisher| async move {
            let mut paths = files.newest_first(FOLDER).into_iter().take(MOST_LISTED);
            let mut listed = Vec::new();
            let read_more = slices.repeat(|slice| {
                while !slice.is_over() && !slice.compute.is_cancelled() {
                    let Some((path, written)) = paths.next() else { return Some(listed.clone()) };
                    listed.extend(
                        files.load(&path).ok().map(|champion| Self::new(path, &champion, written)),
                    );
                }
                publisher.publish(listed.clone());
                None
            });
            read_more.await
        })
    }
}

/// Every kept file, and which of them stand for a champion.
#[derive(Default)]
pub struct KeptChampions {
    /// `None` for one that this window has removed.
    files: BTreeMap<PathBuf, Option<ListedChampion>>,
    /// Newest first. Of several files with one champion, one with a name is preferred.
    distinct: Vec<ListedChampion>,
}

impl KeptChampions {
    #[cfg(test)]
    pub fn all(&self) -> &[ListedChampion] {
        &self.distinct
    }

    pub fn label_of(&self, fingerprint: u64) -> Option<&Label> {
        Some(&self.distinct.iter().find(|kept| kept.fingerprint == fingerprint)?.label)
    }

    pub fn of(&self, scene: &str) -> impl Iterator<Item = &ListedChampion> {
        self.distinct.iter().filter(move |kept| kept.scene == scene)
    }

    /// Takes in a listing, which may be older than what this window has done.
    pub(super) fn found(&mut self, listed: Vec<ListedChampion>) {
        for kept in listed {
            self.files.entry(kept.path.clone()).or_insert(Some(kept));
        }
        self.choose();
    }

    pub(super) fn written(&mut self, kept: ListedChampion) {
        self.files.insert(kept.path.clone(), Some(kept));
        self.choose();
    }

    /// Returns the files that hold this champion.
    pub(super) fn forget(&mut self, fingerprint: u64) -> Vec<PathBuf> {
        let own = self
            .files
            .values_mut()
            .filter_map(|kept| kept.take_if(|kept| kept.fingerprint == fingerprint));
        let paths = own.map(|kept| kept.path).collect();
        self.choose();
        paths
    }

    fn choose(&mut self) {
        let mut all: Vec<_> = self.files.values().flatten().cloned().collect();
        all.sort_by_key(|kept| {
            (
                kept.fingerprint,
                kept.label == Label::default(),
                !kept.path.ends_with(named_file(kept.fingerprint)),
            )
        });
        all.dedup_by_key(|kept| kept.fingerprint);
        all.sort_by_key(|kept| std::cmp::Reverse(kept.made_at));
        self.distinct = all;
    }
}

pub fn named_file(fingerprint: u64) -> String {
    format!("named-{fingerprint:016x}.ron")
}

/// A hash of its genes and its world.
pub fn fingerprint(champion: &Champion) -> u64 {
    let genes: Vec<u8> = champion.genes().iter().flat_map(|gene| gene.to_le_bytes()).collect();
    xxh3_64_with_seed(&genes, world_of(champion.settings()))
}

/// A hash of the world's settings.
pub fn world_of(settings: &Settings) -> u64 {
    let world = settings.iter().filter(|(setting, _)| setting.role == Role::World);
    world.fold(0, |hash, (_, value)| match value {
        Value::Text(text) => xxh3_64_with_seed(text.trim().as_bytes(), hash),
        other => xxh3_64_with_seed(other.to_string().as_bytes(), hash),
    })
}
