//! The user's data folder: the champion of every run, and each scene's latest runs.
//!
//! Every branch of every run has a name of its own, so two windows never write the same file.

mod champions;
mod io_queue;
mod runs;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

pub use self::champions::{ListedChampion, world_of};
use self::io_queue::IoQueue;
pub use self::runs::ListedRun;
use super::job::Job;
use super::notices::Notices;
use super::preferences::Preferences;
use super::session::Branch;
use crate::compute::Compute;
use crate::error::{Error, InFile, Result, invalid};
use crate::files::Document;
use crate::sim::Champion;

/// Once the window is closing, how long report cards may go on. Champions are saved either way.
const GRACE: Duration = Duration::from_millis(400);
/// Dragging a panel's edge changes the preferences on every frame.
const PREFERENCES_INTERVAL: Duration = Duration::from_secs(1);

enum News {
    Kept(Option<ListedChampion>),
    /// Of a file that the user asked for.
    Saved(Result<String>),
    CannotKeep(Error),
}

pub struct Autosave {
    folder: PathBuf,
    io_queue: IoQueue<News>,
    /// Reads the earlier champions, apart from the io_queue so that nothing waits for it.
    listing: Option<Job<Vec<ListedChampion>>>,
    closed_at: Arc<OnceLock<Instant>>,
    /// As they were last saved, and when.
    preferences: (Preferences, Instant),
    /// How often keeping something has failed.
    pub failures: usize,
    /// Newest first.
    pub champions: Vec<ListedChampion>,
    /// Newest first.
    pub runs: Vec<ListedRun>,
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

impl Autosave {
    pub fn open(folder: PathBuf) -> Self {
        let folders = ["champions", "runs", ""].map(|name| folder.join(name));
        let listing = Job::spawn(move |output| {
            folders.iter().for_each(|folder| crate::files::clear_abandoned_drafts(folder));
            let mut listed = Vec::new();
            for kept in ListedChampion::list(&folders[0], || output.is_cancelled()) {
                listed.push(kept);
                output.publish(listed.clone());
            }
            None
        });
        Self {
            io_queue: IoQueue::new(),
            listing: Some(listing),
            closed_at: Arc::default(),
            preferences: (Preferences::load(&folder.join("window.ron")), Instant::now()),
            failures: 0,
            champions: Vec::new(),
            runs: ListedRun::list(&folder.join("runs")).collect(),
            folder,
        }
    }

    pub fn preferences(&self) -> &Preferences {
        &self.preferences.0
    }

    /// Saves them if they have changed, but not too often unless `at_once`.
    pub fn keep_preferences(&mut self, preferences: &Preferences, at_once: bool) {
        let (saved, saved_at) = &self.preferences;
        if saved != preferences && (at_once || saved_at.elapsed() > PREFERENCES_INTERVAL) {
            self.preferences = (preferences.clone(), Instant::now());
            let preferences = preferences.clone();
            self.keep_in("", move |folder| {
                preferences.save(&folder.join("window.ron")).map(|()| None)
            });
        }
    }

    /// What adds a report card to a champion, unless that would hold up closing.
    fn reporter(&self) -> impl FnOnce(Champion) -> Champion + use<> {
        let closed_at = self.closed_at.clone();
        move |champion| {
            let is_overdue = || closed_at.get().is_some_and(|moment| moment.elapsed() > GRACE);
            champion.with_report(Compute::default().until(&is_overdue))
        }
    }

    pub fn save_champion(&mut self, path: PathBuf, champion: Champion) {
        let add_report = self.reporter();
        self.save(path, move |path| add_report(champion).write(path));
    }

    /// Writes a file that the user asked for.
    pub fn save(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) {
        self.io_queue.ask(move || {
            let written = crate::files::prepare_to_write(&path).and_then(|()| write(&path));
            News::Saved(written.map(|()| format!("Saved {}", path.display())))
        });
    }

    pub fn champion_path(&self, branch: &Branch) -> PathBuf {
        self.folder.join("champions").join(format!("{}.ron", branch.champion_name()))
    }

    /// Whether a branch that the user has left holds more than a click could bring back.
    pub fn is_worth_keeping(branch: &Branch) -> bool {
        let run = branch.timeline.head();
        run.generations() > 0 || runs::own_world(run).is_some()
    }

    /// Keeps a branch's champion and its run.
    pub fn keep(&mut self, branch: &Branch) {
        let (run, path) = (branch.timeline.head().clone(), self.champion_path(branch));
        let (whole, name, add_report) = (run.clone(), branch.name.clone(), self.reporter());
        self.keep_in("runs", move |folder| runs::keep(folder, &name, &whole).map(|()| None));
        if run.progress().champion.is_some() {
            self.keep_in("champions", move |_| {
                let Some(champion) = run.champion().map(add_report) else { return Ok(None) };
                champion.write(&path).map(|()| Some(ListedChampion::new(path, &champion)))
            });
        }
    }

    fn keep_in(
        &mut self,
        subfolder: &str,
        write: impl FnOnce(&Path) -> Result<Option<ListedChampion>> + Send + 'static,
    ) {
        let folder = self.folder.join(subfolder);
        self.io_queue.ask(move || {
            match fs::create_dir_all(&folder).in_file(&folder).and_then(|()| write(&folder)) {
                Ok(champion) => News::Kept(champion),
                Err(error) => News::CannotKeep(error),
            }
        });
    }

    pub fn is_busy(&self) -> bool {
        self.io_queue.is_busy()
    }

    pub fn is_listing(&self) -> bool {
        self.listing.is_some()
    }

    /// Takes in what has been read and written. With `is_closing`, everything is written first.
    pub fn collect(&mut self, is_closing: bool, notices: &mut Notices) {
        if is_closing {
            self.closed_at.get_or_init(Instant::now);
            self.listing = None;
        }
        match Job::poll(&mut self.listing) {
            Ok(listed) => {
                let is_new = |kept: &ListedChampion| {
                    self.champions.iter().all(|other| other.path != kept.path)
                };
                let earlier: Vec<_> = listed.into_iter().flatten().filter(is_new).collect();
                self.champions.extend(earlier);
            }
            Err(error) => notices.report_standing(error),
        }
        let was_busy = self.is_busy();
        for news in self.io_queue.collect(is_closing) {
            match news.unwrap_or_else(News::CannotKeep) {
                News::Kept(None) => {}
                News::Kept(Some(kept)) => {
                    self.champions.retain(|other| other.path != kept.path);
                    self.champions.insert(0, kept);
                    self.champions.truncate(champions::MOST_LISTED);
                }
                News::Saved(outcome) => notices.report(outcome),
                News::CannotKeep(error) => {
                    self.failures += 1;
                    // It is tried again and again, and once is enough to say so.
                    if self.failures == 1 || is_closing {
                        notices.report_standing(invalid!("Champions and runs are not being kept automatically; save them from the File menu. {error}"));
                    }
                }
            }
        }
        if was_busy && !self.is_busy() {
            self.runs = ListedRun::list(&self.folder.join("runs")).collect();
        }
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
