//! Which runs are kept, and for how long.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::app::runs::StartRun;
use crate::app::session::Branch;
use crate::error::Result;
use crate::files::Storage;
use crate::settings::Value;
use crate::sim::Run;
use crate::store::Lesson;
use crate::ui::widgets::spelled_out;

const FOLDER: &str = "runs";
const LONG_RUN_GENERATIONS: u64 = 100;
/// A run is removed once its scene has this many newer ones that took as much work.
const MOST_KEPT: usize = 10;

/// A hash of all the documents, such as mazes, that a run has had, unless it has only its preset's.
fn own_world(run: &Run) -> Option<u64> {
    let (spec, preset) = (run.spec(), run.settings().base());
    let first =
        spec.settings.documents().filter(|(setting, value)| *value != preset.value(setting));
    let later = spec.edits.iter().flat_map(|edit| {
        preset.documents().filter_map(|(setting, _)| edit.changes.get(setting.key))
    });
    first.map(|(_, value)| value).chain(later).fold(None, |hash, value| {
        Some(match value {
            Value::Text(text) => xxh3_64_with_seed(text.as_bytes(), hash.unwrap_or_default()),
            patch => xxh3_64_with_seed(patch.to_string().as_bytes(), hash.unwrap_or_default()),
        })
    })
}

/// Whether a branch that the user has left holds more than a click could bring back.
pub fn is_worth_keeping(branch: &Branch) -> bool {
    let run = branch.timeline.head();
    run.generations() > 0 || own_world(run).is_some() || !branch.waiting_edits.is_empty()
}

/// A run's lesson lies beside it.
fn lesson_path(run: &Path) -> PathBuf {
    run.with_extension("lesson")
}

#[derive(Clone, Debug)]
pub struct ListedRun {
    pub path: PathBuf,
    pub scene: String,
    kind: String,
    origin: String,
    branch: String,
    /// The number of digits in its ticks. A file that does not say is never removed.
    work: Option<u32>,
    /// See [`own_world`].
    world: Option<String>,
    pub age: String,
}

impl ListedRun {
    /// Newest first. A file is named `SCENE.KIND.ORIGIN.BRANCH.WORK.WORLD.ron`.
    pub fn list(storage: &(dyn Storage + 'static)) -> Vec<Self> {
        storage
            .newest_first(FOLDER)
            .into_iter()
            .filter_map(|(path, modified)| {
                let mut parts = path.file_stem()?.to_str()?.split('.').map(str::to_owned);
                let age = format!(
                    "{} ago",
                    indicatif::HumanDuration(modified.elapsed().unwrap_or_default())
                );
                Some(Self {
                    scene: parts.next()?,
                    kind: parts.next()?,
                    origin: parts.next()?,
                    branch: parts.next()?,
                    work: parts.next().and_then(|digits| digits.parse().ok()),
                    world: parts.next(),
                    age,
                    path: path.clone(),
                })
            })
            .collect()
    }

    /// A lesson that cannot be read does not keep its run from opening.
    pub fn load(&self, storage: &(dyn Storage + 'static)) -> Result<StartRun> {
        let lesson = storage.load(&lesson_path(&self.path)).ok().map(Arc::new);
        Ok(StartRun { run: storage.load(&self.path)?, lesson, is_saved: true })
    }

    pub fn describe(&self) -> String {
        format!(
            "{}: {}, {}",
            spelled_out(&self.kind),
            self.origin.replace("_seed_", ", seed "),
            self.age
        )
    }

    /// Whether `newer` runs make up for it. Only another run with the same drawing can.
    fn is_outdone_by(&self, newer: &[Self]) -> bool {
        self.work.is_some()
            && newer.iter().filter(|other| other.work >= self.work).count() >= MOST_KEPT
            && (self.world.is_none() || newer.iter().any(|other| other.world == self.world))
    }
}

/// Saves a branch as it will be after its waiting edits. Returns all runs that are then kept.
pub fn keep(storage: &(dyn Storage + 'static), branch: &Branch) -> Result<Vec<ListedRun>> {
    let mut run = branch.timeline.head().clone();
    let mut name = branch.name.clone();
    let lesson = branch.lesson.as_deref();
    if let Some(rewound) = branch.rewound_to.clone().filter(|_| !branch.waiting_edits.is_empty()) {
        save(storage, &std::mem::replace(&mut run, rewound), &name, lesson)?;
        name += "-fork";
    }
    for wanted in &branch.waiting_edits {
        // The window reports an edit that is refused.
        (wanted.changes)().and_then(|changes| run.edit(changes)).ok();
    }
    save(storage, &run, &name, lesson).map(|()| ListedRun::list(storage))
}

/// Saves a run, and only then removes its own earlier state and any run that is outdone.
fn save(
    storage: &(dyn Storage + 'static),
    run: &Run,
    branch: &str,
    lesson: Option<&Lesson>,
) -> Result<()> {
    let scene = run.settings().schema().name;
    let preset = run.settings().preset_name();
    let seed = run.seed();
    let (kind, world) = match own_world(run) {
        Some(hash) => ("own_world", format!(".{hash:016x}")),
        None if run.generations() >= LONG_RUN_GENERATIONS => ("long_run", String::new()),
        None => ("brief_run", String::new()),
    };
    let work = run.steps().to_string().len();
    let name = format!("{scene}.{kind}.{preset}_seed_{seed}.{branch}.{work}{world}.ron");
    let path = storage.data_folder().join(FOLDER).join(name);
    match lesson {
        Some(lesson) => storage.save(&lesson_path(&path), lesson)?,
        None => storage.remove(&lesson_path(&path)),
    }
    storage.save(&path, run)?;
    let mut newer = Vec::new();
    for kept in ListedRun::list(storage).into_iter().filter(|kept| kept.scene == scene) {
        if kept.path != path && (kept.branch == branch || kept.is_outdone_by(&newer)) {
            storage.remove(&kept.path);
            storage.remove(&lesson_path(&kept.path));
        } else {
            newer.push(kept);
        }
    }
    Ok(())
}
