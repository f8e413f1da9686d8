use std::path::PathBuf;

use clap::Args;

use super::training::Training;
use crate::error::Result;
use crate::sim::Run;

/// Continue a checkpoint, exactly as if it had never stopped
#[derive(Args)]
#[command(
    after_help = "Example:\n  finchlab resume run.ron --generations 5000 --keep-going --checkpoint run.ron"
)]
pub struct Resume {
    /// A file from `train --checkpoint` or from the window
    #[arg(value_name = "CHECKPOINT.ron")]
    source: PathBuf,
    #[command(flatten)]
    training: Training,
}

impl Resume {
    pub fn run(self) -> Result<()> {
        self.training.check([], Some(&self.source))?;
        self.training.run(Run::load(&self.source)?)
    }
}
