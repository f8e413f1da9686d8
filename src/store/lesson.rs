use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::files::{Document, FileKind, Version, parse, to_ron};
use crate::settings::{Changes, Settings};
use crate::sim::Environment;
use crate::study::{Arm, Measure, Study};
use crate::words::one_line;

const BUILT_IN: [&str; 12] = [
    include_str!("../../configs/lessons/arcade.ron"),
    include_str!("../../configs/lessons/no-mutation.ron"),
    include_str!("../../configs/lessons/selection-pressure.ron"),
    include_str!("../../configs/lessons/elites.ron"),
    include_str!("../../configs/lessons/lucky-champion.ron"),
    include_str!("../../configs/lessons/deceptive-maze.ron"),
    include_str!("../../configs/lessons/coarse-then-fine.ron"),
    include_str!("../../configs/lessons/moved-wall.ron"),
    include_str!("../../configs/lessons/chalk.ron"),
    include_str!("../../configs/lessons/reward.ron"),
    include_str!("../../configs/lessons/narrow-valley.ron"),
    include_str!("../../configs/lessons/small-brain.ron"),
];

/// A one-click experiment: a run to watch, a question to predict, and a comparison that answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    #[serde(default)]
    pub version: Version<2>,
    pub title: String,
    #[serde(default)]
    pub text: String,
    pub question: String,
    /// Predictions to pick from.
    #[serde(default)]
    pub choices: Vec<String>,
    /// Shown once the comparison has run.
    #[serde(default)]
    pub answer: String,
    pub seed: u64,
    /// The keys of the settings that the panel shows.
    #[serde(default)]
    pub sliders: Vec<String>,
    #[serde(default)]
    pub comparison: Option<Comparison>,
    pub settings: Settings,
}

/// The lesson's settings as A, against the same with `changes` as B.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    pub changes: Changes,
    /// What the verdict leads with.
    #[serde(default)]
    pub measure: Measure,
}

impl Lesson {
    pub fn built_in() -> Vec<Self> {
        BUILT_IN
            .iter()
            .map(|text| Self::from_ron(text).expect("built-in lessons are tested"))
            .collect()
    }

    /// `None` if it has no comparison.
    pub fn study(&self, runs: usize, first_seed: u64) -> Option<Result<Study>> {
        let Comparison { a, b, changes, .. } = self.comparison.as_ref()?;
        let arms = self
            .settings
            .changed(changes)
            .map(|other| vec![Arm::new(a, self.settings.clone()), Arm::new(b, other)]);
        Some(arms.and_then(|arms| Study::new(arms, runs, first_seed)))
    }

    /// Its own, or else the ways in which its comparison can end.
    pub fn predictions(&self) -> Vec<String> {
        match &self.comparison {
            Some(Comparison { a, b, .. }) if self.choices.is_empty() => {
                vec![
                    format!("{a} does better"),
                    format!("{b} does better"),
                    "There is no real difference".to_owned(),
                ]
            }
            _ => self.choices.clone(),
        }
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
        lesson.study(1, lesson.seed).transpose()?;
        lesson.version = Version::default();
        // Authors wrap long text in the file; the panel wraps it again to its own width.
        for text in [&mut lesson.text, &mut lesson.question, &mut lesson.answer] {
            let lines: Vec<String> = text.lines().map(one_line).collect();
            let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
            *text = paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n\n");
        }
        Ok(lesson)
    }

    fn to_ron(&self) -> Result<String> {
        Ok(format!("Lesson{}", to_ron(self)?))
    }
}
