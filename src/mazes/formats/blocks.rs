//! Grids of solid blocks, as characters or as numbers.

use super::super::grid::{Grid, MazeDraft, Point, Style};
use super::lines::Line;
use super::marks::{Mark, Marker, between_openings};
use super::rows::{self, Row};
use crate::error::Result;

enum Meaning {
    Open,
    Wall,
    Marked(Mark),
}

/// What a file's symbols mean, which depends on the others that it uses.
#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Numbers,
    /// With its wall.
    Characters(char),
    /// With its wall, and whether there is just one dot to eat.
    Pacman(char, bool),
}

impl Alphabet {
    fn of(rows: &[Row<'_>]) -> Self {
        let count = |symbols: &str| {
            rows.iter()
                .flat_map(Row::symbols)
                .filter(|&symbol| symbols.contains(symbol))
                .take(2)
                .count()
        };
        let wall = rows
            .iter()
            .flat_map(Row::symbols)
            .find(|&symbol| "#*%01".contains(symbol))
            .unwrap_or('#');
        if wall.is_ascii_digit() {
            Self::Numbers
        } else if count("Pp") > 0
            && count(".") > 0
            && count(" ") > 0
            && (wall == '%' || count("EGBFegbf") == 0)
        {
            Self::Pacman(wall, count(".") == 1)
        } else {
            Self::Characters(wall)
        }
    }

    fn meaning(self, symbol: char) -> Option<Meaning> {
        match (self, symbol) {
            (Self::Numbers, '0') => Some(Meaning::Open),
            (Self::Numbers, '1') => Some(Meaning::Wall),
            (Self::Numbers, '5') => Some(Meaning::Marked(Mark::Start)),
            (Self::Numbers, '8') | (Self::Pacman(_, true), '.') => {
                Some(Meaning::Marked(Mark::Goal))
            }
            (Self::Characters(wall) | Self::Pacman(wall, _), _) if symbol == wall => {
                Some(Meaning::Wall)
            }
            // Ghosts and capsules stand on open ground.
            (Self::Characters(_) | Self::Pacman(..), ' ' | '.')
            | (Self::Pacman(..), 'G' | 'g' | 'o') => Some(Meaning::Open),
            _ => Mark::of_letter(symbol).map(Meaning::Marked),
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Numbers => "a number grid has 0 for open, 1 for wall, 5 or S for the start and 8 or G for a goal".to_owned(),
            Self::Characters(wall) | Self::Pacman(wall, _) => {
                format!("this grid has `{wall}` for wall, a space or `.` for open, S, A or P for the start and E, G, B or F for a goal")
            }
        }
    }
}

pub fn read(body: &[Line<'_>]) -> Result<MazeDraft> {
    let rows = rows::cut(body)?;
    let alphabet = Alphabet::of(&rows);
    let meaning = |row: &Row<'_>, x: usize, symbol: char| {
        let unknown = || {
            row.line.error(
                row.column(x),
                format!("`{}` has no meaning here; {}", symbol.escape_debug(), alphabet.describe()),
            )
        };
        alphabet.meaning(symbol).ok_or_else(unknown)
    };
    // A symbol that belongs to another kind of file explains more than a row's length does.
    for row in &rows {
        row.symbols().enumerate().try_for_each(|(x, symbol)| meaning(row, x, symbol).map(drop))?;
    }
    let mut draft =
        MazeDraft::unmarked(Grid::open(rows::width(&rows)?, rows.len(), Style::Blocks)?);
    let mut marker = Marker::default();
    for (y, row) in rows.iter().enumerate() {
        for (x, symbol) in row.symbols().enumerate() {
            match meaning(row, x, symbol)? {
                Meaning::Open => {}
                Meaning::Wall => draft.grid.set_solid(Point { x, y }, true),
                Meaning::Marked(mark) => marker.add(
                    &mut draft,
                    mark,
                    Point { x, y },
                    symbol,
                    (&row.line, row.column(x)),
                )?,
            }
        }
    }
    Ok(between_openings(draft))
}

pub fn write(grid: &Grid, marks: &[Option<char>]) -> String {
    let mut text = String::new();
    for (point, mark) in grid.points().zip(marks) {
        text.push(mark.unwrap_or(if grid.is_solid(point) { '#' } else { '.' }));
        if point.x == grid.width - 1 {
            text.push('\n');
        }
    }
    text
}
