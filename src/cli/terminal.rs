//! Output that survives a closed pipe, and progress.

use std::fmt::Display;
use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::Result;

/// Writes a result to stdout.
pub fn say(text: impl Display) -> Result<()> {
    Ok(std::io::stdout().write_all(format!("{text}\n").as_bytes())?)
}

/// Writes a remark to stderr.
pub fn remark(text: impl Display) {
    writeln!(std::io::stderr(), "{text}").ok();
}

/// A bar on stderr, drawn only on a terminal.
pub fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!(
        "{{bar:30}} {{human_pos}}/{{human_len}} {unit} {{msg}}"
    ));
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}
