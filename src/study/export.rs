use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{ArmSummary, Measure, RunResult, StudyResults};
use crate::error::{Result, invalid};
use crate::files::as_spreadsheet_text;
use crate::settings;

impl StudyResults {
    /// One row for each run.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let rows = self.runs.iter().enumerate().flat_map(|(arm, runs)| {
            let (named, varied) = (self.naming(arm), self.varied(arm));
            runs.iter().map(move |run| {
                // Through its own text, so that an `f32` is not written with the digits of an `f64`.
                let figures: Map<_, _> =
                    serde_json::from_str(&serde_json::to_string(run).unwrap_or_default())
                        .unwrap_or_default();
                named.clone().into_iter().chain(figures).chain(varied.clone()).collect()
            })
        });
        table(rows)
    }

    /// One row for each arm, with its standing by `measure`.
    pub fn summary_to_csv(&self, measure: Measure) -> Result<Vec<u8>> {
        let (standings, measures) = (self.standings(measure), self.measures());
        let row = |(arm, runs): (usize, &Vec<RunResult>)| {
            let mut row =
                [self.naming(arm), self.varied(arm), vec![("runs".to_owned(), json!(runs.len()))]]
                    .concat();
            for &measure in &measures {
                let name = measure.name().to_lowercase().replace(' ', "_");
                let estimate = measure.estimate(runs);
                let figures = estimate.map(|own| {
                    [own.value, own.low, own.high].map(|figure| (figure * 1e6).round() / 1e6)
                });
                row.extend(["", "_low", "_high"].iter().enumerate().map(|(index, end)| {
                    (format!("{name}{end}"), json!(figures.map(|own| own[index])))
                }));
            }
            row.push(("standing".to_owned(), json!(standings.get(arm))));
            row
        };
        table(self.runs.iter().enumerate().map(row))
    }

    fn naming(&self, arm: usize) -> Row {
        let arm = &self.study.arms[arm];
        vec![
            ("arm".to_owned(), json!(arm.name)),
            ("settings".to_owned(), json!(arm.settings.summary())),
        ]
    }

    fn varied(&self, arm: usize) -> Row {
        let cell = |value: &settings::Value| {
            if let settings::Value::List(_) = value {
                json!(value.to_string())
            } else {
                json!(value)
            }
        };
        let settings = &self.study.arms[arm].settings;
        self.study
            .axes
            .iter()
            .map(|(setting, _)| (setting.key.to_owned(), cell(settings.value(setting))))
            .collect()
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

/// Cells under their headings.
type Row = Vec<(String, Value)>;

fn table(rows: impl Iterator<Item = Row>) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for (index, row) in rows.enumerate() {
        let cells = row.iter().map(|(_, cell)| match cell {
            Value::Null => String::new(),
            Value::String(text) => as_spreadsheet_text(text),
            figure => figure.to_string(),
        });
        let headings =
            (index == 0).then(|| table.write_record(row.iter().map(|(heading, _)| heading)));
        headings
            .transpose()
            .and_then(|_| table.write_record(cells))
            .map_err(|error| invalid!("{error}"))?;
    }
    table.into_inner().map_err(|error| invalid!("{error}"))
}
