//! Numbered lines, and what stands above a maze.

use std::collections::BTreeMap;
use std::fmt;

use super::guess::MARKS;
use super::sheet::Sheet;
use crate::error::{Error, Result, ensure, invalid};
use crate::limits;

pub const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// Room for the largest maze as a list of its cells, under a long title.
const MOST_LINES: usize = limits::MAZE_SIDE * (limits::MAZE_SIDE + 1);
/// Room for the widest row of numbers as NumPy writes them.
const LONGEST_LINE: usize = 28 * limits::MAZE_SIDE;
/// Of the lines in the lower half, up to so many show what a row is made of.
const SAMPLE_LINES: usize = 8;

/// Both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// A file's lines without its title.
pub struct Body<'a, 'b> {
    /// Lines of a few numbers above the grid: its size, and then perhaps its ends.
    sizes: Vec<(Line<'b>, Vec<usize>)>,
    /// From the first that is not blank to the last.
    pub rows: &'a [Line<'b>],
    /// The blank lines just above and below them.
    pub beside: [Option<Line<'b>>; 2],
}

impl Place {
    /// Where `part`, which is a slice of `text`, begins.
    pub fn of(part: &str, text: &str) -> Self {
        let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        Self { line: before.matches('\n').count() + 1, column: last_line.chars().count() + 1 }
    }

    pub fn error(self, cause: impl fmt::Display) -> Error {
        invalid!("{self}: {cause}")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim_matches(|c: char| c.is_whitespace() || ",;`\"".contains(c)).is_empty()
    }

    /// At a column that is counted from 0.
    pub fn place(&self, column: usize) -> Place {
        Place { line: self.number, column: column + 1 }
    }

    /// Of a slice of its text.
    pub fn place_of(&self, part: &str) -> Place {
        Place { line: self.number, ..Place::of(part, self.text) }
    }

    pub fn error(&self, column: usize, cause: impl fmt::Display) -> Error {
        self.place(column).error(cause)
    }

    /// Roughly its cells, without any that are spaces.
    fn cells(&self) -> Vec<&str> {
        let text = self.text.trim();
        match text.contains(SEPARATORS) {
            true => text
                .split(SEPARATORS)
                .map(|field| field.trim().trim_matches(['"', '\'']))
                .filter(|field| !field.is_empty())
                .collect(),
            false => characters(text).filter(|symbol| !symbol.trim().is_empty()).collect(),
        }
    }

    /// Whether it has about as many cells as `row`, and most are of the `bulk`.
    fn resembles(&self, row: &Self, bulk: &[&str]) -> bool {
        let (cells, others): (Vec<&str>, Vec<&str>) =
            self.cells().into_iter().partition(|cell| bulk.contains(cell));
        let words = others.iter().filter(|cell| cell.contains(char::is_alphabetic)).count();
        let is_table = [self, row].iter().all(|line| line.text.contains(SEPARATORS));
        let is_as_long = is_table && cells.len() + others.len() >= row.cells().len();
        cells.len() > words && 2 * cells.len() >= row.cells().len()
            || is_as_long && !cells.is_empty()
    }

    /// Whether it has a word that a row of the `bulk`, even a mistyped one, would not have.
    fn has_word(&self, bulk: &[&str]) -> bool {
        let is_word = |run: &str| {
            let letters: Vec<&str> =
                characters(run).filter(|letter| !bulk.contains(letter)).collect();
            let is_varied = letters.iter().any(|&letter| letter != letters[0]);
            let is_long = letters.len() >= if run.is_ascii() { 3 } else { 2 };
            is_long
                && is_varied
                && letters
                    .iter()
                    .any(|letter| !MARKS.concat().contains(&letter.to_ascii_uppercase()))
        };
        self.text.starts_with("sep=") || self.text.split(|c: char| !c.is_alphabetic()).any(is_word)
    }

    fn numbers(&self) -> Option<Vec<usize>> {
        let words = self
            .text
            .split([' ', ',', ';', '\t', 'x', '×', '(', ')', '"'])
            .filter(|word| !word.is_empty());
        words.map(|word| word.parse().ok()).collect()
    }
}

/// Each character as a slice. What only picks an emoji's style is left out.
pub fn characters(text: &str) -> impl Iterator<Item = &str> {
    let shown = text.char_indices().filter(|&(_, symbol)| symbol != '\u{fe0f}');
    shown.map(|(start, symbol)| &text[start..start + symbol.len_utf8()])
}

pub fn split(text: &str) -> Result<Vec<Line<'_>>> {
    let text = text.trim_end_matches(['\r', '\n', '\u{1a}']);
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = Vec::new();
    for (text, number) in text.split(ending).zip(1..) {
        let side = limits::MAZE_SIDE;
        ensure!(
            number <= MOST_LINES && text.len() <= LONGEST_LINE,
            "line {number}: this is too large for a maze, which can have up to {side} x {side} cells"
        );
        lines.push(Line { number, text: text.trim_end_matches('\r') });
    }
    Ok(lines)
}

/// The symbols that each make up a tenth of the last few lines, if together they are most of them.
fn bulk<'a>(lines: &'a [Line<'_>]) -> Vec<&'a str> {
    let filled = lines.iter().rev().filter(|line| !line.is_blank());
    let sample = filled.clone().take((filled.take(2 * SAMPLE_LINES).count() / 2).max(1));
    let mut counts = BTreeMap::<&str, usize>::new();
    sample.flat_map(Line::cells).for_each(|cell| *counts.entry(cell).or_default() += 1);
    let all: usize = counts.values().sum();
    counts.retain(|_, count| 10 * *count >= all);
    let is_most = 3 * counts.values().sum::<usize>() >= 2 * all;
    counts.into_keys().filter(|cell| is_most || !cell.contains(char::is_alphabetic)).collect()
}

impl<'a, 'b> Body<'a, 'b> {
    pub fn of(lines: &'a [Line<'b>]) -> Result<Self> {
        let last = lines
            .iter()
            .rposition(|line| !line.is_blank())
            .ok_or_else(|| invalid!("the file is empty"))?;
        let bulk = bulk(lines);
        let next_row = |from: usize| {
            (from..=last).find(|&at| !lines[at].is_blank() && !lines[at].has_word(&bulk))
        };
        let no_maze =
            || lines[0].error(0, "this is not a maze: no line is a row of walls and openings");
        let (mut first, mut sizes) = (next_row(0).ok_or_else(no_maze)?, Vec::new());
        while let Some(numbers) = as_size(&lines[first], &lines[first + 1..last + 1])
            .filter(|_| first < last && sizes.len() < 6)
        {
            sizes.push((lines[first], numbers));
            first = next_row(first + 1).ok_or_else(no_maze)?;
        }
        let above =
            lines[..first].last().filter(|above| !above.is_blank() && above.has_word(&bulk));
        if let Some(above) = above.filter(|above| above.resembles(&lines[first], &bulk)) {
            let column = above.text.chars().position(char::is_alphabetic).unwrap_or_default();
            return Err(above.error(
                column,
                "this line could be a title or a mistyped row; mend it, or leave a blank line below it",
            ));
        }
        let beside = [
            lines[..first].last().filter(|above| above.is_blank()).copied(),
            lines.get(last + 1).copied(),
        ];
        Ok(Self { sizes, rows: &lines[first..=last], beside })
    }

    /// Refuses lines above the grid that are not its size, as they may be damaged rows.
    pub fn check_size(&self, sheet: &Sheet) -> Result<()> {
        let Some((line, first)) = self.sizes.first() else { return Ok(()) };
        let numbers: Vec<usize> =
            self.sizes.iter().flat_map(|(_, numbers)| numbers).copied().collect();
        let ([width, height], squares) = (sheet.size(), [sheet.width, sheet.height]);
        // Some count a grid of blocks by its rooms.
        let rooms = (width % 2 == 1 && height % 2 == 1 && width.min(height) > 3)
            .then_some([width / 2, height / 2]);
        let is_stated = |[width, height]: [usize; 2]| match numbers[..] {
            [side] => side == height || side == width,
            [a, b, ..] => {
                [[a, b], [b, a]].contains(&[width, height])
                    || first.len() == 1 && [a, a] == [width, height]
            }
            [] => false,
        };
        match [[width, height], squares].into_iter().chain(rooms).any(is_stated) {
            true => Ok(()),
            false => Err(line.error(0, format!("this line is neither a whole row nor the size of the grid, which is {width} x {height}; mend it or remove it"))),
        }
    }
}

/// The few numbers of a line that is like none of the maze's last `rows`.
fn as_size(line: &Line<'_>, rows: &[Line<'_>]) -> Option<Vec<usize>> {
    let fields = |line: &Line<'_>| {
        line.text.split([' ', ',', ';', '\t']).filter(|field| !field.is_empty()).count()
    };
    let length = |line: &Line<'_>| line.text.trim().trim_end_matches(SEPARATORS).len();
    let could_be_packed =
        fields(line) == 1 || line.text.chars().all(|symbol| "01 ".contains(symbol));
    let is_alike = |row: &Line<'_>| {
        row.text.contains(|symbol: char| symbol.is_ascii_digit())
            && (could_be_packed && length(row) == length(line)
                || fields(row) == fields(line) && fields(row) > 1)
    };
    let mut last_rows = rows.iter().rev().filter(|row| !row.is_blank()).take(2);
    line.numbers().filter(|numbers| (1..=6).contains(&numbers.len()) && !last_rows.any(is_alike))
}
