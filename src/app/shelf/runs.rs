//! Which runs are kept, and for how long.

use std::path::{Path, PathBuf};

use super::newest_first;
use crate::app::widgets::spelled_out;
use crate::error::Result;
use crate::settings::{Choice, Kind};
use crate::sim::Run;

const LONG_RUN_GENERATIONS: u64 = 100;
/// Of each scene and each [`Worth`], so that brief runs never push out those that took work.
const MOST_KEPT: usize = 10;

crate::choice! {
    pub enum Worth {
        Brief = "brief_run",
        Long = "long_run",
        /// It has a document, such as a maze, that may exist nowhere else.
        Original = "own_world",
    }
}

impl Worth {
    pub fn of(run: &Run) -> Self {
        let (settings, preset) = (run.settings(), run.settings().base());
        if settings.iter().any(|(setting, value)| {
            matches!(setting.kind, Kind::Document) && value != preset.value(setting.key)
        }) {
            Self::Original
        } else if run.generations() >= LONG_RUN_GENERATIONS {
            Self::Long
        } else {
            Self::Brief
        }
    }
}

#[derive(Clone, Debug)]
pub struct KeptRun {
    pub path: PathBuf,
    pub scene: String,
    worth: String,
    origin: String,
    pub age: String,
}

impl KeptRun {
    /// Newest first. A file is named `SCENE.WORTH.ORIGIN.NAME.ron`.
    pub fn list(folder: &Path) -> impl Iterator<Item = Self> {
        newest_first(folder).into_iter().filter_map(|(path, modified)| {
            let mut parts = path.file_stem()?.to_str()?.split('.').map(str::to_owned);
            let age =
                format!("{} ago", indicatif::HumanDuration(modified.elapsed().unwrap_or_default()));
            Some(Self {
                scene: parts.next()?,
                worth: parts.next()?,
                origin: parts.next()?,
                age,
                path: path.clone(),
            })
        })
    }

    pub fn describe(&self) -> String {
        format!(
            "{}: {}, {}",
            spelled_out(&self.worth),
            self.origin.replace("_seed_", ", seed "),
            self.age
        )
    }
}

/// Saves a run, and only then removes the oldest of its kind.
pub fn keep(folder: &Path, name: &str, run: &Run) -> Result<()> {
    let (scene, worth) = (run.settings().schema().name, Worth::of(run).name());
    run.save(folder.join(format!(
        "{scene}.{worth}.{}_seed_{}.{name}.ron",
        run.settings().preset_name(),
        run.seed()
    )))?;
    for oldest in KeptRun::list(folder)
        .filter(|kept| kept.scene == scene && kept.worth == worth)
        .skip(MOST_KEPT)
    {
        std::fs::remove_file(oldest.path).ok();
    }
    Ok(())
}
