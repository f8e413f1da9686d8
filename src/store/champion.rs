use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::compute::Compute;
use crate::error::{Result, ensure};
use crate::files::{Document, FileKind, Version, parse, to_ron};
use crate::neural::Shape;
use crate::sim::{Champion, ChampionRecord, Label, RunSpec};
use crate::trials::{Report, Test};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Champion", deny_unknown_fields)]
struct Written {
    version: Version<2>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    author: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    made_at: Option<u64>,
    generation: u64,
    fitness: f32,
    report: Option<Report>,
    brain: Option<Shape>,
    genes: Vec<f32>,
    test: Option<Test>,
    origin: RunSpec,
}

impl Document for Champion {
    const KIND: FileKind = FileKind::Champion;

    fn from_ron(text: &str) -> Result<Self> {
        let Written {
            name,
            author,
            made_at,
            generation,
            fitness,
            report,
            brain,
            genes,
            test,
            origin,
            ..
        } = parse(text)?;
        let record = ChampionRecord {
            generation,
            edits: origin.edits.len(),
            fitness,
            merit: fitness.into(),
            genes,
            test,
        };
        let champion = Self::new(record, origin)?;
        ensure!(brain == champion.brain(), "`brain` is not the brain that the settings describe");
        Ok(Self { report, label: Label::new(&name, &author), made_at, ..champion })
    }

    fn to_ron(&self) -> Result<String> {
        let Self {
            record: ChampionRecord { generation, fitness, genes, test, .. },
            spec: origin,
            report,
            label,
            made_at,
            ..
        } = self.clone();
        let (name, author) = (label.name().to_owned(), label.author().to_owned());
        let (version, brain) = (Version::default(), self.brain());
        Ok(format!(
            "Champion{}",
            to_ron(&Written {
                version,
                name,
                author,
                made_at,
                generation,
                fitness,
                report,
                brain,
                genes,
                test,
                origin
            })?
        ))
    }
}

impl Champion {
    fn brain(&self) -> Option<Shape> {
        self.network().map(|network| network.shape().clone())
    }

    /// Reads a champion that the app, the command line or [`Self::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref())
    }

    /// Writes the champion with its report card, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.clone().with_report(Compute::default()).write(path.as_ref())
    }
}
