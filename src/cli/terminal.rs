//! Output that survives a closed pipe, and progress.

use std::fmt::Display;
use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use crate::error::Result;
use crate::league::Skipped;
use crate::words::{counted, one_line};

/// Writes a result to stdout.
pub fn say(text: impl Display) -> Result<()> {
    Ok(std::io::stdout().write_all(format!("{text}\n").as_bytes())?)
}

/// Writes a remark to stderr.
pub fn remark(text: impl Display) {
    writeln!(std::io::stderr(), "{text}").ok();
}

/// Rows as lines, with figures set to the right. A column that has only its title is left out.
pub fn aligned(rows: &[impl AsRef<[String]>], is_figure: impl Fn(usize) -> bool) -> Vec<String> {
    let cells = |column: usize| rows.iter().map(move |row| row.as_ref()[column].width());
    let columns =
        (0..rows[0].as_ref().len()).filter(|&column| cells(column).skip(1).any(|width| width > 0));
    let columns: Vec<_> =
        columns.map(|column| (column, cells(column).max().unwrap_or(0))).collect();
    let line = |row: &[String]| {
        let padded = columns.iter().map(|&(column, width)| {
            let (cell, room) = (&row[column], " ".repeat(width - row[column].width()));
            if is_figure(column) { format!("{room}{cell}") } else { format!("{cell}{room}") }
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(|row| line(row.as_ref())).collect()
}

/// A bar on stderr, drawn only on a terminal.
pub fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!(
        "{{bar:30}} {{human_pos}}/{{human_len}} {unit} {{msg}}"
    ));
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}

pub fn skipped_lines(skipped: &[Skipped]) -> impl Iterator<Item = String> {
    let heading = (!skipped.is_empty())
        .then(|| format!("\nSkipped {}:", counted(skipped.len() as u64, "file")));
    heading.into_iter().chain(
        skipped
            .iter()
            .map(|Skipped { file, reason }| format!("  {}: {}", one_line(file), one_line(reason))),
    )
}
