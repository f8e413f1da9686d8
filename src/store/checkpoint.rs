use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

use super::{Document, FileKind, Version, parse, to_ron};
use crate::error::Result;
use crate::evolution::Generation;
use crate::sim::{Memory, Progress, Recipe, Run};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Checkpoint", deny_unknown_fields)]
struct Written {
    version: Version,
    origin: Recipe,
    digest: u64,
    progress: Progress,
    memory: Option<Memory>,
    generation: Generation,
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let written = Written {
            version: Version,
            origin: self.recipe().clone(),
            digest: self.digest(),
            progress: self.progress().clone(),
            memory: self.scene().memory(),
            generation: self.evolution().generation.clone(),
        };
        written.serialize(serializer)
    }
}

impl Document for Run {
    const KIND: FileKind = FileKind::Checkpoint;

    fn from_ron(text: &str) -> Result<Self> {
        let Written { origin, digest, progress, memory, generation, .. } = parse(text)?;
        Self::restore(origin, generation, progress, memory.as_ref(), digest)
    }

    fn to_ron(&self) -> Result<String> {
        Ok(format!("Checkpoint{}", to_ron(self)?))
    }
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
