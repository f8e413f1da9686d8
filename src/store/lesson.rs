use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::files::{Document, FileKind, Version, parse, to_ron};
use crate::settings::{Changes, Settings};
use crate::sim::Environment;
use crate::study::{Arm, Study};

const BUILT_IN: [&str; 6] = [
    include_str!("../../configs/lessons/no-mutation.ron"),
    include_str!("../../configs/lessons/selection-pressure.ron"),
    include_str!("../../configs/lessons/elites.ron"),
    include_str!("../../configs/lessons/lucky-champion.ron"),
    include_str!("../../configs/lessons/deceptive-maze.ron"),
    include_str!("../../configs/lessons/coarse-then-fine.ron"),
];

/// A one-click experiment: a run to watch, a question to predict, and a comparison that answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    #[serde(default)]
    version: Version,
    pub title: String,
    pub text: String,
    pub question: String,
    /// Shown once the comparison has run.
    pub answer: String,
    pub seed: u64,
    pub settings: Settings,
    /// The keys of the settings that the panel shows.
    pub sliders: Vec<String>,
    pub comparison: Comparison,
}

/// The lesson's settings as A, against the same with `changes` as B.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    pub changes: Changes,
}

impl Lesson {
    pub fn built_in() -> Vec<Self> {
        BUILT_IN
            .iter()
            .map(|text| Self::from_ron(text).expect("built-in lessons are tested"))
            .collect()
    }

    pub fn study(&self, runs: usize, first_seed: u64) -> Result<Study> {
        let Comparison { a, b, changes } = &self.comparison;
        let arms =
            vec![Arm::new(a, self.settings.clone()), Arm::new(b, self.settings.changed(changes)?)];
        Study::new(arms, runs, first_seed)
    }
}

impl Document for Lesson {
    const KIND: FileKind = FileKind::Lesson;

    fn from_ron(text: &str) -> Result<Self> {
        let mut lesson: Self = parse(text)?;
        for key in &lesson.sliders {
            lesson.settings.schema().setting(key)?;
        }
        Environment::build(&lesson.settings)?;
        lesson.study(1, lesson.seed)?;
        // Authors wrap long text in the file; the panel wraps it again to its own width.
        for text in [&mut lesson.text, &mut lesson.question, &mut lesson.answer] {
            *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        Ok(lesson)
    }

    fn to_ron(&self) -> Result<String> {
        Ok(format!("Lesson{}", to_ron(self)?))
    }
}
