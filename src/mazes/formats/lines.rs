//! Numbered lines, and what stands above a maze.

use super::marks::Mark;
use crate::error::{Error, Result, ensure, invalid};
use crate::limits;

/// Room for the largest post-and-wall maze, double spaced, under a long title.
const MOST_LINES: usize = 5 * limits::MAZE_SIDE;
/// Room for the widest row of quoted and spaced numbers.
const LONGEST_LINE: usize = 12 * limits::MAZE_SIDE;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim_matches(|c: char| c.is_whitespace() || ",;`".contains(c)).is_empty()
    }

    /// An error at a column that is counted from 0.
    pub fn error(&self, column: usize, cause: impl std::fmt::Display) -> Error {
        invalid!("line {}, column {}: {cause}", self.number, column + 1)
    }

    /// Whether it is made mostly of the symbols of `row`, and has about as many.
    fn resembles(&self, row: &Self) -> bool {
        let is_cell = |c: &char| "01#*%.-+".contains(*c) && row.text.contains(*c);
        let cells = |line: &Self| line.text.chars().filter(is_cell).count();
        cells(self) > self.text.chars().filter(|c| c.is_alphabetic()).count()
            && 2 * cells(self) >= cells(row)
    }

    /// Whether it has a word that a row of cells, even a mistyped one, would not have.
    fn has_word(&self) -> bool {
        let is_word = |run: &str| {
            let letters: Vec<char> = run.chars().collect();
            let is_varied = letters.iter().any(|&letter| letter != letters[0]);
            let is_long = letters.len() >= if run.is_ascii() { 3 } else { 2 };
            is_long && is_varied && letters.iter().any(|&letter| Mark::of_letter(letter).is_none())
        };
        self.text.starts_with("sep=") || self.text.split(|c: char| !c.is_alphabetic()).any(is_word)
    }
}

pub fn split(text: &str) -> Result<Vec<Line<'_>>> {
    let text = text.trim_end_matches(['\r', '\n', '\u{1a}']);
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = Vec::new();
    for (text, number) in text.split(ending).zip(1..) {
        let side = limits::MAZE_SIDE;
        ensure!(
            !text.contains('\0'),
            "this is neither text nor a PNG, so it is not a maze that can be opened"
        );
        ensure!(
            number <= MOST_LINES && text.len() <= LONGEST_LINE,
            "line {number}: this is too large for a maze, which can have up to {side} x {side} cells"
        );
        lines.push(Line { number, text: text.trim_end_matches('\r') });
    }
    Ok(lines)
}

/// The lines from the maze's first row to its last.
pub fn below_title<'a, 'b>(lines: &'a [Line<'b>]) -> Result<&'a [Line<'b>]> {
    ensure!(!lines.iter().all(Line::is_blank), "the file is empty");
    let first = lines.iter().position(|line| !line.is_blank() && !line.has_word());
    let first = first.ok_or_else(|| {
        lines[0].error(0, "this is not a maze: no line is a row of walls and openings")
    })?;
    let last = lines.iter().rposition(|line| !line.is_blank()).unwrap_or(first);
    if let Some(above) = lines[..first].last()
        && above.resembles(&lines[first])
    {
        let column = above.text.chars().position(char::is_alphabetic).unwrap_or_default();
        return Err(above.error(
            column,
            "this line could be a title or a mistyped row; mend it, or leave a blank line below it",
        ));
    }
    Ok(&lines[first..=last])
}
