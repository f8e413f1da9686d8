use clap::Args;

use super::terminal::say;
use crate::error::Result;
use crate::files::Document;
use crate::scenes;
use crate::settings::Settings;

/// List the presets, or print one as commented RON
#[derive(Args)]
#[command(after_help = "Example:\n  finchlab presets flappy > mine.ron")]
pub struct Presets {
    /// The preset to print
    name: Option<String>,
}

impl Presets {
    pub fn run(self) -> Result<()> {
        let Some(name) = self.name else {
            return scenes::presets().try_for_each(|(_, preset)| {
                say(format!(
                    "{:<16} {}",
                    preset.name,
                    preset.description().next().unwrap_or_default()
                ))
            });
        };
        let (_, preset) = scenes::preset(&name)?;
        let comment: String = preset.description().map(|line| format!("// {line}\n")).collect();
        say(comment + Settings::preset(&name)?.to_ron()?.trim_end())
    }
}
