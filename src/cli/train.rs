use std::path::PathBuf;

use clap::Args;

use super::options::{Adjustments, ensure_used, seed_or_fresh};
use super::training::Training;
use crate::error::Result;
use crate::sim::Run;

/// Evolve without a window
#[derive(Args)]
#[command(after_help = "Examples:
  finchlab train flappy --seed 1 --out bird.ron
  finchlab train maze-textbook --set evolution.mutation_rate=0.01 --history run.csv
  finchlab train maze --maze map.png --checkpoint run.ron")]
pub struct Train {
    /// A preset's name or a settings file
    #[arg(value_name = "PRESET|SETTINGS.ron")]
    source: PathBuf,
    /// The seed of the run [default: drawn and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    adjustments: Adjustments,
    #[command(flatten)]
    training: Training,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let settings = self.adjustments.settings(&self.source)?;
        self.adjustments.changes()?.keys().try_for_each(|key| ensure_used(&settings, key))?;
        self.training.check(self.adjustments.maze.iter().chain([&self.source]), None)?;
        self.training.run(Run::new(settings, seed_or_fresh(self.seed))?)
    }
}
