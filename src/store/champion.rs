use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Document, FileKind, Version, parse, to_ron};
use crate::error::{Result, ensure};
use crate::neural::Shape;
use crate::sim::{Champion, Compute, Memory, Recipe, Report};

/// A champion with the report card that was saved with it.
#[derive(Clone)]
pub struct ChampionFile {
    pub champion: Champion,
    pub report: Option<Report>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Champion", deny_unknown_fields)]
struct Written {
    version: Version,
    generation: u64,
    fitness: f32,
    report: Option<Report>,
    brain: Option<Shape>,
    genes: Vec<f32>,
    test: Option<Memory>,
    origin: Recipe,
}

impl ChampionFile {
    /// Works out the report card, which takes a moment. If that is cancelled there is none.
    pub fn graded(champion: Champion, compute: Compute) -> Self {
        Self { report: champion.report(compute), champion }
    }
}

impl Document for ChampionFile {
    const KIND: FileKind = FileKind::Champion;

    fn from_ron(text: &str) -> Result<Self> {
        let Written { generation, fitness, report, brain, genes, test, origin, .. } = parse(text)?;
        let champion = Champion::new(generation, fitness, genes, test, origin)?;
        ensure!(
            brain.as_ref() == champion.scene.brain(),
            "`brain` is not the brain that the settings describe"
        );
        Ok(Self { champion, report })
    }

    fn to_ron(&self) -> Result<String> {
        let Champion { generation, fitness, genes, test, recipe, scene, .. } =
            self.champion.clone();
        let (report, brain) = (self.report.clone(), scene.brain().cloned());
        let written = Written {
            version: Version,
            generation,
            fitness,
            report,
            brain,
            genes,
            test,
            origin: recipe,
        };
        Ok(format!("Champion{}", to_ron(&written)?))
    }
}

impl Champion {
    /// Reads a champion that the app, the command line or [`Self::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(ChampionFile::read(path.as_ref())?.champion)
    }

    /// Writes the champion with its report card, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        ChampionFile::graded(self.clone(), Compute::default()).write(path.as_ref())
    }
}
