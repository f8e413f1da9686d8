//! Keeps `docs/settings.md` true to the declarations.

use std::fmt::Write;

use crate::settings::{Applies, Kind, Settings, Value};

const INTRODUCTION: &str = "\
# Settings

Every setting has a dotted key, which `--set KEY=VALUE`, `--vary` and [settings files](files.md#settings)
use. The window hides a setting that has no effect, such as a tournament's size under roulette, and
`--set` refuses it. A value in brackets is not in use in that preset.

A change *applies* at the next **breeding**, as a **replay** of the current generation in the new
world, or by a **restart** of the run.

This page follows from the declarations in the source. After changing one, run
`UPDATE_DOCS=1 cargo test reference`.
";

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for schema in super::all().into_iter().map(|entry| &entry.schema) {
        let presets: Vec<Settings> =
            schema.presets.iter().map(|preset| Settings::preset(preset.name).unwrap()).collect();
        let names: String =
            schema.presets.iter().map(|preset| format!(" `{}` |", preset.name)).collect();
        writeln!(page, "\n## {}\n\n| Key | Meaning | Takes | Applies |{names}", schema.title)
            .unwrap();
        writeln!(page, "|{}", " --- |".repeat(4 + presets.len())).unwrap();
        for setting in &schema.settings {
            let applies = match setting.applies() {
                Applies::NextBreeding => "breeding",
                Applies::Replay => "replay",
                Applies::Restart => "restart",
            };
            let cell = |preset: &Settings| {
                let value = if let Kind::Document = setting.kind {
                    &Value::from("its own")
                } else {
                    preset.value(setting)
                };
                if preset.uses(setting.key) {
                    format!(" {value} |")
                } else {
                    format!(" ({value}) |")
                }
            };
            let values: String = presets.iter().map(cell).collect();
            writeln!(
                page,
                "| `{}` | {} | {} | {applies} |{values}",
                setting.key,
                setting.help,
                setting.allowed()
            )
            .unwrap();
        }
    }
    page
}

#[test]
fn the_reference_page_matches_the_declarations() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/settings.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == page(),
        "run `UPDATE_DOCS=1 cargo test reference`"
    );
}
