use serde::Serialize;
use serde_json::{Value, json};

use super::{Findings, Tally, Trial};
use crate::error::{Result, invalid};
use crate::store::as_spreadsheet_text;

impl Findings {
    /// One row for each run.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        struct Name {
            arm: String,
            settings: String,
        }
        let mut table = csv::Writer::from_writer(Vec::new());
        for (arm, trials) in self.study.arms.iter().zip(&self.trials) {
            let settings = as_spreadsheet_text(&arm.settings.summary());
            for trial in trials {
                table
                    .serialize((
                        Name { arm: as_spreadsheet_text(&arm.name), settings: settings.clone() },
                        trial,
                    ))
                    .map_err(|error| invalid!("{error}"))?;
            }
        }
        table.into_inner().map_err(|error| invalid!("{error}"))
    }

    pub fn to_json(&self) -> Value {
        #[derive(Serialize)]
        struct ArmFindings<'a> {
            name: &'a str,
            settings: String,
            #[serde(flatten)]
            tally: Tally,
            runs: &'a [Trial],
        }
        let arms = self.study.arms.iter().zip(&self.trials);
        let arms: Vec<_> = arms
            .map(|(arm, runs)| ArmFindings {
                name: &arm.name,
                settings: arm.settings.summary(),
                tally: Tally::of(runs),
                runs,
            })
            .collect();
        json!({ "goal": self.study.goal, "seed": self.study.first_seed, "arms": arms, "verdicts": self.verdicts(), "caveats": self.caveats(true) })
    }
}
