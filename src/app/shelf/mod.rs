//! The user's data folder: the champion of every run, and each scene's latest runs.
//!
//! Every branch of every run has a name of its own, so two windows never write the same file.

mod champions;
mod clerk;
mod runs;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use self::champions::{KeptChampion, world_of};
use self::clerk::Clerk;
pub use self::runs::KeptRun;
use self::runs::Worth;
use super::preferences::Preferences;
use super::session::Branch;
use crate::error::{Error, InFile, Result, invalid};
use crate::store::{ChampionFile, Document};

enum News {
    Champion(KeptChampion),
    /// Of a file that the user asked for.
    Saved(Result<String>),
    CannotKeep(Error),
}

pub struct Shelf {
    folder: PathBuf,
    clerk: Clerk<News>,
    /// How often keeping something has failed.
    pub failures: usize,
    /// Newest first.
    pub champions: Vec<KeptChampion>,
    /// Newest first.
    pub runs: Vec<KeptRun>,
}

/// `FINCHLAB_DATA`, or the system's place for this program's data.
pub fn default_folder() -> PathBuf {
    let usual = || {
        directories::ProjectDirs::from("", "", "finchlab")
            .map(|folders| folders.data_dir().to_owned())
    };
    std::env::var_os("FINCHLAB_DATA")
        .map(PathBuf::from)
        .or_else(usual)
        .unwrap_or_else(|| "finchlab-data".into())
}

impl Shelf {
    pub fn open(folder: PathBuf) -> Self {
        let (mut clerk, champions) = (Clerk::new(), folder.join("champions"));
        clerk.ask(move || KeptChampion::list(&champions).map(News::Champion).collect());
        let runs = KeptRun::list(&folder.join("runs")).collect();
        Self { folder, clerk, failures: 0, champions: Vec::new(), runs }
    }

    pub fn preferences(&self) -> Preferences {
        Preferences::load(&self.folder.join("window.ron"))
    }

    pub fn keep_preferences(&mut self, preferences: Preferences) {
        self.keep_in("", move |folder| preferences.save(&folder.join("window.ron")).map(|()| None));
    }

    /// Writes a file that the user asked for.
    pub fn save(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) {
        self.clerk.ask(move || {
            vec![News::Saved(write(&path).map(|()| format!("Saved {}", path.display())))]
        });
    }

    pub fn champion_path(&self, branch: &Branch) -> PathBuf {
        self.folder.join("champions").join(format!("{}.ron", branch.champion_name()))
    }

    /// Keeps a branch's champion and its run. A brief run that the user has left is let go.
    pub fn keep(&mut self, branch: &Branch, is_left: bool) {
        let (run, path) = (branch.timeline.head().clone(), self.champion_path(branch));
        if !is_left || Worth::of(&run) != Worth::Brief {
            let (run, name) = (run.clone(), branch.name.clone());
            self.keep_in("runs", move |folder| runs::keep(folder, &name, &run).map(|()| None));
        }
        if run.progress().champion.is_some() {
            self.keep_in("champions", move |_| {
                let Some(file) = run.champion().map(ChampionFile::graded) else { return Ok(None) };
                file.write(&path).map(|()| Some(KeptChampion::new(path, &file)))
            });
        }
    }

    fn keep_in(
        &mut self,
        subfolder: &str,
        write: impl FnOnce(&Path) -> Result<Option<KeptChampion>> + Send + 'static,
    ) {
        let folder = self.folder.join(subfolder);
        self.clerk.ask(move || {
            match fs::create_dir_all(&folder).in_file(&folder).and_then(|()| write(&folder)) {
                Ok(champion) => champion.into_iter().map(News::Champion).collect(),
                Err(error) => vec![News::CannotKeep(error)],
            }
        });
    }

    pub fn is_busy(&self) -> bool {
        self.clerk.is_busy()
    }

    /// What there is to tell the user. With `waits`, everything is written first.
    pub fn collect(&mut self, waits: bool) -> Vec<Result<String>> {
        let (was_busy, mut notices) = (self.is_busy(), Vec::new());
        for news in self.clerk.collect(waits) {
            match news {
                News::Champion(kept) => {
                    self.champions.retain(|other| other.path != kept.path);
                    self.champions.insert(0, kept);
                    self.champions.truncate(champions::MOST_LISTED);
                }
                News::Saved(outcome) => notices.push(outcome),
                News::CannotKeep(error) => {
                    self.failures += 1;
                    // It is tried again and again, and once is enough to say so.
                    if self.failures == 1 || waits {
                        notices.push(Err(invalid!("Champions and runs are not being kept automatically; save them from the File menu. {error}")));
                    }
                }
            }
        }
        if was_busy && !self.is_busy() {
            self.runs = KeptRun::list(&self.folder.join("runs")).collect();
        }
        notices
    }
}

fn newest_first(folder: &Path) -> Vec<(PathBuf, SystemTime)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?.modified().ok()?)))
        .collect();
    files.retain(|(path, _)| path.extension().is_some_and(|extension| extension == "ron"));
    files.sort_by_key(|&(_, modified)| std::cmp::Reverse(modified));
    files
}
