//! Output that survives a closed pipe, progress, and Ctrl-C.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::Result;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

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

/// The first Ctrl-C asks the work to stop and be saved. A second one ends the process.
pub fn catch_interrupts() {
    let handler = || {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    };
    // A program that embeds this one may have a handler of its own.
    ctrlc::set_handler(handler).ok();
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}
