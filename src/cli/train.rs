use std::path::PathBuf;

use clap::Args;

use super::options::{Adjustments, ensure_used, seed_or_fresh};
use super::terminal::remark;
use super::training::Training;
use crate::error::{Result, invalid};
use crate::settings::Settings;
use crate::sim::{Champion, Run};
use crate::store::SettingsFile;

/// Evolve without a window
#[derive(Args)]
#[command(after_help = "Examples:
  finchlab train flappy --seed 1 --out bird.ron
  finchlab train --from bird.ron --set world.gap=90 --seconds 10 --name Swift --out swift.ron
  finchlab train maze-textbook --set evolution.mutation_rate=0.01 --history run.csv
  finchlab train maze --maze map.png --checkpoint run.ron")]
pub struct Train {
    /// A preset's name or a settings file [default with --from: the champion's own settings]
    #[arg(value_name = "PRESET|SETTINGS.ron", required_unless_present = "from")]
    source: Option<PathBuf>,
    /// Start from this champion and mutated copies of it; its kind of brain replaces the settings'
    #[arg(long, value_name = "CHAMPION.ron")]
    from: Option<PathBuf>,
    /// The seed of the run [default: the settings file's, or else drawn and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    adjustments: Adjustments,
    #[command(flatten)]
    training: Training,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let ancestor = self.from.as_ref().map(Champion::load).transpose()?;
        let SettingsFile { settings, seed } = match (&self.source, &ancestor) {
            (Some(source), _) => self.adjustments.settings(source)?,
            (None, ancestor) => self
                .adjustments
                .change(ancestor.as_ref().expect("one is required").settings())?
                .into(),
        };
        self.adjustments.changes()?.keys().try_for_each(|key| ensure_used(&settings, key))?;
        self.training
            .check(self.adjustments.maze.iter().chain(&self.source).chain(&self.from), None)?;
        let seed = self.seed.or(seed);
        let run = match ancestor {
            Some(ancestor) => {
                ancestor.breed_in(&self.fitting(&settings, &ancestor)?, seed_or_fresh(seed))
            }
            None => Run::new(settings, seed_or_fresh(seed)),
        };
        self.training.run(run?)
    }

    /// `settings` with the ancestor's kind of genome, unless `--set` asks for another.
    fn fitting(&self, settings: &Settings, ancestor: &Champion) -> Result<Settings> {
        let fitting = ancestor.settings_to_breed_in(settings)?;
        let asked = self.adjustments.changes()?;
        let kept = fitting.changes_from(settings);
        if let Some((key, own)) = kept.iter().find(|(key, _)| asked.contains_key(*key)) {
            return Err(invalid!(
                "`{key}` cannot change with --from: the champion's genes are made for {own}"
            ));
        }
        if !kept.is_empty() {
            remark(format!("The champion keeps its own {}.", fitting.describe(&kept)));
        }
        Ok(fitting)
    }
}
