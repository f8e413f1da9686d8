use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::settings::{Applies, Changes, Settings};

/// Everything that decides a run. The same spec gives the same run, bit for bit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RunSpec {
    pub seed: u64,
    /// The settings before any edit.
    pub settings: Settings,
    /// In order of generation.
    pub edits: Vec<Edit>,
    /// The champion that the first generation descends from.
    pub ancestor: Option<Arc<[f32]>>,
}

/// Settings changed while one generation was on stage, before it was judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edit {
    /// Counted from 1.
    pub generation: u64,
    pub changes: Changes,
}

impl RunSpec {
    pub fn new(settings: Settings, seed: u64) -> Self {
        Self { seed, settings, edits: Vec::new(), ancestor: None }
    }

    /// The settings after the first `count` edits. Fails for edits that no run could have made.
    pub fn settings_after(&self, count: usize) -> Result<Settings> {
        ensure!(count <= self.edits.len(), "an edit is missing");
        ensure!(self.edits.is_sorted_by_key(|edit| edit.generation), "the edits are out of order");
        ensure!(
            self.ancestor.as_deref().unwrap_or_default().iter().all(|gene| gene.is_finite()),
            "a gene of the ancestor is not a finite number"
        );
        self.edits[..count].iter().try_fold(self.settings.clone(), |settings, edit| {
            let is_live = settings.when_applied(&edit.changes) != Applies::Restart;
            ensure!(is_live, "the edit at generation {} needs a restart", edit.generation);
            settings.changed(&edit.changes)
        })
    }
}
