//! Arrays as they are written in Python, C, JSON and the like.

use super::super::grid::Style;
use super::lines::{Place, characters};
use super::sheet::{Sheet, Typist};
use crate::error::{Result, invalid};
use crate::limits;

/// What stands in a pair of brackets with no others inside, or in one string of a list of rows.
struct Row<'a> {
    start: &'a str,
    cells: Vec<&'a str>,
}

/// Walks through source code. Rows that follow each other with only commas between are an array.
#[derive(Default)]
struct Scanner<'a> {
    arrays: Vec<Vec<Row<'a>>>,
    /// The innermost bracket that is open, with its items so far and whether all are in quotes.
    open: Option<(Row<'a>, bool)>,
    /// Whether the last array can take another row.
    goes_on: bool,
    cells: usize,
}

/// `None` if the text holds no array of rows.
pub fn read(text: &str) -> Option<Result<Sheet>> {
    // A list of cells has brackets only within quotes, and a title may have a pair.
    if !text.contains(['[', '{']) && text.matches("),").nth(1).is_none() {
        return None;
    }
    let mut arrays = match Scanner::default().scan(text) {
        Ok(arrays) => arrays,
        Err(error) => return Some(Err(error)),
    };
    let cells = |rows: &Vec<Row<'_>>| rows.iter().map(|row| row.cells.len()).sum::<usize>();
    let is_whole_file = text.trim_start().starts_with("[[");
    arrays.retain(|rows| rows.len() > 1 && (is_whole_file || cells(rows) > 2 * rows.len()));
    arrays.sort_by_key(cells);
    let rows = arrays.pop()?;
    Some(match arrays.last().filter(|other| 3 * cells(other) > cells(&rows)) {
        Some(other) => Err(Place::of(other[0].start, text)
            .error("there is more than one grid in this file; keep only the maze")),
        None => sheet(&rows, text),
    })
}

fn sheet(rows: &[Row<'_>], text: &str) -> Result<Sheet> {
    let width = rows[rows.len() / 2].cells.len();
    let mut typist = Typist::new(width, rows.len(), Style::Blocks)?;
    for Row { start, cells } in rows {
        if cells.len() != width {
            let cause = format!("this row has {} cells, but others have {width}", cells.len());
            return Err(Place::of(start, text).error(cause));
        }
        cells.iter().try_for_each(|cell| typist.push(cell, || Place::of(cell, text)))?;
    }
    Ok(typist.finish())
}

impl<'a> Scanner<'a> {
    fn scan(mut self, text: &'a str) -> Result<Vec<Vec<Row<'a>>>> {
        let (mut rest, mut depth) = (text, 0_usize);
        while let Some(first) = rest.chars().next() {
            let up_to = |is_end: &dyn Fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
            let quoted =
                matches!(first, '"' | '\'').then(|| rest[1..].find([first, '\n'])).flatten();
            let length = match first {
                _ if first.is_whitespace() || first == ',' => first.len_utf8(),
                '[' | '{' | '(' => {
                    self.open = Some((Row { start: rest, cells: Vec::new() }, true));
                    depth += 1;
                    1
                }
                ']' | '}' | ')' => {
                    depth = depth.saturating_sub(1);
                    self.close();
                    1
                }
                '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
                '/' | '#' if rest.starts_with("//") || first == '#' && self.is_between_rows() => {
                    up_to(&|symbol| symbol == '\n')
                }
                _ if let Some(length) = quoted => {
                    self.add(&rest[1..=length], true);
                    length + 2
                }
                _ => {
                    let length =
                        up_to(&|symbol| symbol.is_whitespace() || ",[]{}()".contains(symbol));
                    self.add(&rest[..length], false);
                    length
                }
            };
            rest = &rest[length..];
            if self.cells > 2 * limits::MAZE_SIDE.pow(2) {
                let side = limits::MAZE_SIDE;
                return Err(invalid!(
                    "this is too large for a maze, which can have up to {side} x {side} cells"
                ));
            }
        }
        if depth > 0 && self.arrays.iter().any(|rows| rows.len() > 1) {
            return Err(invalid!("a bracket is not closed; the file may have been cut off"));
        }
        Ok(self.arrays)
    }

    /// Where `#` starts a comment, and is not a wall without quotes.
    fn is_between_rows(&self) -> bool {
        self.open.as_ref().is_none_or(|(row, are_quoted)| {
            *are_quoted && !row.cells.is_empty()
                || row.cells.is_empty() && row.start[1..].starts_with(char::is_whitespace)
        })
    }

    fn add(&mut self, item: &'a str, is_quoted: bool) {
        match &mut self.open {
            // An object or an assignment is no row.
            Some(_) if !is_quoted && item.contains([':', '=']) => {
                (self.open, self.goes_on) = (None, false)
            }
            Some((row, are_quoted)) => {
                row.cells.push(item);
                *are_quoted &= is_quoted;
                self.cells += if is_quoted { item.len().div_ceil(4).max(1) } else { 1 };
            }
            // Java says `new int[]` before each row, and Rust `vec!`.
            None => self.goes_on &= !is_quoted && !item.contains([':', '=', ';']),
        }
    }

    fn close(&mut self) {
        let Some((row, are_quoted)) = self.open.take() else { return self.goes_on = false };
        let is_row = |item: &&str| characters(item).nth(2).is_some();
        if are_quoted && row.cells.len() > 1 && row.cells.iter().all(is_row) {
            let rows = row
                .cells
                .into_iter()
                .map(|start| Row { start, cells: characters(start).collect() });
            self.arrays.push(rows.collect());
            self.goes_on = false;
        } else if row.cells.len() > 1 {
            match self
                .arrays
                .last_mut()
                .filter(|rows| self.goes_on && rows[0].start[..1] == row.start[..1])
            {
                Some(rows) => rows.push(row),
                None => self.arrays.push(vec![row]),
            }
            self.goes_on = true;
        }
    }
}
