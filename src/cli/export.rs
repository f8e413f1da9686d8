use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::options::check_outputs;
use super::terminal::say;
use crate::code::Language;
use crate::error::{InFile, Result};
use crate::files;
use crate::settings::Choice;
use crate::sim::Champion;

/// Write a champion's brain as one function that needs no library
#[derive(Args)]
#[command(after_help = "Example:\n  finchlab export bird.ron --language python --out bird.py")]
pub struct Export {
    /// A file from `train --out` or from the window
    #[arg(value_name = "CHAMPION.ron")]
    champion: PathBuf,
    /// The language to write
    #[arg(long, ignore_case = true)]
    language: Language,
    /// Save the code, instead of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl ValueEnum for Language {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).alias(self.title()))
    }
}

impl Export {
    pub fn run(self) -> Result<()> {
        check_outputs(&self.out, [&self.champion])?;
        let code = self.language.write(&Champion::load(&self.champion)?).in_file(&self.champion)?;
        match &self.out {
            Some(path) => files::write(path, code.as_bytes()),
            None => say(code.trim_end()),
        }
    }
}
