//! The user's data folder: the champion of every run, and each scene's latest runs.
//!
//! One thread does all its reading and writing, in order. Every window names its own files, so
//! two windows never write the same one.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::SystemTime;

use crate::error::{InFile, Result, invalid};
use crate::settings::{Kind, Settings};
use crate::sim::Run;
use crate::store::{ChampionFile, Document};
use crate::words::{count, percent};

const CHAMPIONS_LISTED: usize = 200;
const RUNS_KEPT_PER_SCENE: usize = 10;

/// A file in the data folder.
#[derive(Clone, Debug)]
pub struct Kept {
    pub path: PathBuf,
    pub scene: String,
    pub title: String,
    pub detail: String,
    /// See [`ground`].
    pub ground: u64,
}

enum News {
    Champion(Kept),
    Outcome(Result<String>),
    Done,
}

type Chore = Box<dyn FnOnce(&Sender<News>) + Send>;

pub struct Shelf {
    folder: PathBuf,
    window: String,
    chores: Sender<Chore>,
    news: Receiver<News>,
    pending: usize,
    has_complained: bool,
    /// Newest first.
    pub champions: Vec<Kept>,
    /// Earlier windows' runs, newest first.
    pub runs: Vec<Kept>,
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

/// A name that no other window or run has.
pub fn unique_name() -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    format!("{:x}-{:x}", now.as_nanos() / 100, std::process::id())
}

/// A hash of the settings' documents, such as the maze. A ghost can race only on the same ones.
pub fn ground(settings: &Settings) -> u64 {
    let documents = settings.iter().filter(|(setting, _)| matches!(setting.kind, Kind::Document));
    documents.fold(0, |hash, (setting, _)| {
        xxhash_rust::xxh3::xxh3_64_with_seed(
            settings.get::<std::sync::Arc<str>>(setting.key).trim().as_bytes(),
            hash,
        )
    })
}

impl Shelf {
    pub fn open(folder: PathBuf) -> Self {
        let ((chores, queue), (reporter, news)) = (channel::<Chore>(), channel());
        std::thread::spawn(move || {
            for chore in queue {
                chore(&reporter);
                reporter.send(News::Done).ok();
            }
        });
        let runs = newest_first(&folder.join("runs")).into_iter().filter_map(earlier_run).collect();
        let champions = folder.join("champions");
        let mut shelf = Self {
            folder,
            window: unique_name(),
            chores,
            news,
            pending: 0,
            has_complained: false,
            champions: Vec::new(),
            runs,
        };
        shelf.queue(move |news| {
            for (path, _) in newest_first(&champions).into_iter().take(CHAMPIONS_LISTED).rev() {
                if let Ok(file) = ChampionFile::read(&path) {
                    news.send(News::Champion(listing(path, &file))).ok();
                }
            }
        });
        shelf
    }

    pub fn preferences_path(&self) -> PathBuf {
        self.folder.join("window.ron")
    }

    fn queue(&mut self, chore: impl FnOnce(&Sender<News>) + Send + 'static) {
        self.pending += usize::from(self.chores.send(Box::new(chore)).is_ok());
    }

    /// Writes a file that the user asked for. Closing the window waits for it.
    pub fn save(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) {
        self.queue(move |news| {
            drop(
                news.send(News::Outcome(
                    write(&path).map(|()| format!("Saved {}", path.display())),
                )),
            )
        });
    }

    /// Writes into the data folder. Only the first failure is reported, as the rest would be alike.
    pub fn store(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&Path) -> Result<Option<Kept>> + Send + 'static,
    ) {
        let is_quiet = self.has_complained;
        self.queue(move |news| {
            let folder = path.parent().unwrap_or(&path);
            match fs::create_dir_all(folder).in_file(folder).and_then(|()| write(&path)) {
                Ok(Some(kept)) => drop(news.send(News::Champion(kept))),
                Err(error) if !is_quiet => {
                    let advice = "Champions and runs are not being kept automatically; save them from the File menu";
                    news.send(News::Outcome(Err(invalid!("{advice}. {error}")))).ok();
                }
                _ => {}
            }
        });
    }

    /// Keeps the run's champion, in place of any kept earlier under this name.
    pub fn keep_champion(&mut self, name: &str, run: Run) {
        if run.progress().champion.is_none() {
            return;
        }
        let path = self
            .folder
            .join("champions")
            .join(format!("{}-{name}.ron", run.settings().preset_name()));
        self.store(path, move |path| {
            let Some(file) = run.champion().map(ChampionFile::graded) else { return Ok(None) };
            file.write(path).map(|()| Some(listing(path.to_owned(), &file)))
        });
    }

    /// Keeps the run, in place of this window's last one of its scene.
    pub fn keep_run(&mut self, run: Run) {
        let (folder, scene) = (self.folder.join("runs"), run.settings().schema().name);
        self.store(folder.join(format!("{scene}.{}.ron", self.window)), move |path| {
            run.save(path)?;
            let same_scene = newest_first(&folder)
                .into_iter()
                .filter_map(earlier_run)
                .filter(|kept| kept.scene == scene);
            for oldest in same_scene.skip(RUNS_KEPT_PER_SCENE) {
                fs::remove_file(oldest.path).ok();
            }
            Ok(None)
        });
    }

    pub fn is_busy(&self) -> bool {
        self.pending > 0
    }

    /// What the thread has to report. With `waits`, first lets it finish everything.
    pub fn collect(&mut self, waits: bool) -> Vec<Result<String>> {
        let mut outcomes = Vec::new();
        while let Some(news) =
            if waits && self.is_busy() { self.news.recv().ok() } else { self.news.try_recv().ok() }
        {
            match news {
                News::Done => self.pending -= 1,
                News::Champion(kept) => {
                    self.champions.retain(|other| other.path != kept.path);
                    self.champions.insert(0, kept);
                    self.champions.truncate(CHAMPIONS_LISTED);
                }
                News::Outcome(outcome) => {
                    self.has_complained |= matches!(outcome, Err(crate::Error::Invalid(_)));
                    outcomes.push(outcome);
                }
            }
        }
        outcomes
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

fn earlier_run((path, modified): (PathBuf, SystemTime)) -> Option<Kept> {
    let scene = path.file_stem()?.to_str()?.split_once('.')?.0.to_owned();
    let detail =
        format!("{} ago", indicatif::HumanDuration(modified.elapsed().unwrap_or_default()));
    Some(Kept { title: super::widgets::spelled_out(&scene), path, scene, detail, ground: 0 })
}

fn listing(path: PathBuf, ChampionFile { champion, report }: &ChampionFile) -> Kept {
    let settings = &champion.settings;
    let achievement = report.as_ref().map_or_else(
        || champion.describe(),
        |report| format!("finishes {} of unseen courses", percent(report.share())),
    );
    Kept {
        path,
        scene: settings.schema().name.to_owned(),
        title: format!("{}, seed {}", settings.preset_name(), champion.recipe.seed),
        detail: format!("Generation {}: {achievement}", count(champion.generation)),
        ground: ground(settings),
    }
}
