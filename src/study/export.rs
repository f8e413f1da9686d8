use serde::Serialize;
use serde_json::{Value, json};

use super::{ArmSummary, RunResult, StudyResults};
use crate::error::{Result, invalid};
use crate::files::as_spreadsheet_text;

impl StudyResults {
    /// One row for each run.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        struct Name {
            arm: String,
            settings: String,
        }
        let mut table = csv::Writer::from_writer(Vec::new());
        for (arm, runs) in self.study.arms.iter().zip(&self.runs) {
            let settings = as_spreadsheet_text(&arm.settings.summary());
            for run in runs {
                table
                    .serialize((
                        Name { arm: as_spreadsheet_text(&arm.name), settings: settings.clone() },
                        run,
                    ))
                    .map_err(|error| invalid!("{error}"))?;
            }
        }
        table.into_inner().map_err(|error| invalid!("{error}"))
    }

    pub fn to_json(&self) -> Value {
        #[derive(Serialize)]
        struct ArmResults<'a> {
            name: &'a str,
            settings: String,
            #[serde(flatten)]
            summary: ArmSummary,
            runs: &'a [RunResult],
        }
        let arms = self.study.arms.iter().zip(&self.runs);
        let arms: Vec<_> = arms
            .map(|(arm, runs)| ArmResults {
                name: &arm.name,
                settings: arm.settings.summary(),
                summary: ArmSummary::of(runs),
                runs,
            })
            .collect();
        json!({ "goal": self.study.goal, "seed": self.study.first_seed, "arms": arms, "verdicts": self.verdicts(), "caveats": self.caveats(true) })
    }
}
