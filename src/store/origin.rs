use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::settings::Settings;
use crate::sim::{Edit, RunSpec};

/// How champions and checkpoints hold their run's [`RunSpec`].
#[derive(Serialize, Deserialize)]
#[serde(remote = "RunSpec", deny_unknown_fields)]
pub struct Origin {
    seed: u64,
    settings: Settings,
    edits: Vec<Edit>,
    ancestor: Option<Arc<[f32]>>,
}
