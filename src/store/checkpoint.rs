use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::origin::Origin;
use crate::error::Result;
use crate::evolution::{Generation, Population};
use crate::files::{Document, FileKind, SavedState, Version, parse, to_ron};
use crate::sim::{Progress, Run, RunSpec, RunState};
use crate::trials::Course;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Checkpoint", deny_unknown_fields)]
struct Written {
    version: Version<2>,
    #[serde(with = "Origin")]
    origin: RunSpec,
    digest: u64,
    progress: Progress,
    #[serde(default)]
    hard_courses: Vec<Course>,
    #[serde(alias = "memory")]
    scene: Option<SavedState>,
    optimizer: Option<SavedState>,
    generation: Generation,
}

impl Document for Run {
    const KIND: FileKind = FileKind::Checkpoint;

    fn from_ron(text: &str) -> Result<Self> {
        let Written {
            version,
            origin,
            digest,
            progress,
            hard_courses,
            scene,
            optimizer,
            generation,
        } = parse(text)?;
        let mut state =
            RunState { origin, digest, progress, hard_courses, scene, optimizer, generation };
        if version.0 == 1 {
            migrate_from_1(&mut state)?;
        }
        Self::restore(state)
    }

    fn to_ron(&self) -> Result<String> {
        let (
            version,
            RunState { origin, digest, progress, hard_courses, scene, optimizer, generation },
        ) = (Version::default(), self.state());
        let written = Written {
            version,
            origin,
            digest,
            progress,
            hard_courses,
            scene,
            optimizer,
            generation,
        };
        Ok(format!("Checkpoint{}", to_ron(&written)?))
    }
}

/// Version 1 holds hard courses and the archive among the scene's own state, and a parent's cell as
/// the first gene.
fn migrate_from_1(state: &mut RunState) -> Result<()> {
    #[derive(Default, Deserialize)]
    struct Shared {
        kept: Option<SavedState>,
        archive: Option<SavedState>,
    }
    // A scene's state may have any shape, and then holds neither.
    let Shared { kept, archive } =
        state.scene.as_ref().and_then(|saved| saved.read().ok()).unwrap_or_default();
    state.hard_courses = kept.map_or(Ok(Vec::new()), |kept| kept.read())?;
    let (archive,): (Vec<u32>,) =
        archive.map_or(Ok(Default::default()), |archive| archive.read())?;
    if !archive.is_empty() {
        let whole = &state.generation.population;
        whole.check()?;
        let mut tails: Population =
            whole.genomes().map(|genome| genome.get(1..).unwrap_or_default()).collect();
        tails.parent_cells =
            whole.genomes().filter_map(|genome| Some(*genome.first()? as u32)).collect();
        (state.generation.population, state.optimizer) =
            (Arc::new(tails), Some(SavedState::of(&archive)));
    }
    Ok(())
}

impl Run {
    /// Reads a checkpoint. The run goes on exactly as if it had never stopped.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref())
    }

    /// Writes a checkpoint, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref())
    }
}
