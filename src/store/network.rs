use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::files::{Document, FileKind, Version, parse, to_ron};
use crate::neural::{Network, Shape};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Network", deny_unknown_fields)]
struct Written {
    version: Version<2>,
    brain: Shape,
    genes: Vec<f32>,
}

impl Document for Network {
    const KIND: FileKind = FileKind::Network;

    fn from_ron(text: &str) -> Result<Self> {
        let Written { brain, genes, .. } = parse(text)?;
        Self::new(brain, &genes)
    }

    fn to_ron(&self) -> Result<String> {
        let written = Written {
            version: Version(if self.is_grown() { 2 } else { 1 }),
            brain: self.shape().clone(),
            genes: self.genes().to_vec(),
        };
        Ok(format!("Network{}", to_ron(&written)?))
    }
}

impl Network {
    /// Reads a network that [`Self::save`] wrote. For the app's champions see
    /// [`Champion::network`](crate::Champion::network).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref())
    }

    /// Writes the shape and the genes, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref())
    }
}
