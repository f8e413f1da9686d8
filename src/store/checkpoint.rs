use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::error::Result;
use crate::evolution::Population;
use crate::files::{Document, FileKind, SavedState, parse, to_ron};
use crate::sim::{Run, RunState};

impl Document for Run {
    const KIND: FileKind = FileKind::Checkpoint;

    fn from_ron(text: &str) -> Result<Self> {
        let mut state: RunState = parse(text)?;
        if state.version.0 == 1 {
            migrate_from_1(&mut state)?;
        }
        Self::restore(state)
    }

    fn to_ron(&self) -> Result<String> {
        Ok(format!("Checkpoint{}", to_ron(&self.state())?))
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
        state.generation.population = Arc::new(tails);
        state.optimizer = Some(SavedState::of(&archive));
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
