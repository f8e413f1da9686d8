//! Micromouse post-and-wall text.

use super::super::grid::{Grid, MazeDraft, Move, Point, Style};
use super::lines::Line;
use super::marks::{Mark, Marker};
use crate::error::Result;

fn is_post(symbol: char) -> bool {
    matches!(symbol, 'o' | 'O' | '+')
}

pub fn is_post_row(text: &str) -> bool {
    text.trim_start().starts_with(is_post) && text.contains('-')
}

pub fn read(body: &[Line<'_>]) -> Result<MazeDraft> {
    let lines: Vec<&Line<'_>> = body.iter().filter(|line| !line.is_blank()).collect();
    let top = lines[0];
    let indent = top.text.chars().take_while(|c| c.is_whitespace()).count();
    let length = top.text.trim().chars().count();
    let pitch = 1 + top.text.trim().chars().skip(1).position(is_post).unwrap_or(length);
    if pitch < 2 || !(length - 1).is_multiple_of(pitch) || length == 1 {
        return Err(
            top.error(indent + length - 1, "the posts of the top wall are not evenly spaced")
        );
    }
    if lines.len().is_multiple_of(2) || lines.len() == 1 {
        return Err(lines[lines.len() - 1].error(
            0,
            "the maze must end with a row of posts, and rows of posts and of cells must alternate",
        ));
    }
    let bottom = lines[lines.len() - 1];
    if bottom.text.trim().chars().skip(1).step_by(pitch).filter(|&symbol| symbol == ' ').count() > 2
    {
        return Err(bottom.error(
            0,
            "this last row has too many gaps to be the bottom wall; the file may have been cut off",
        ));
    }
    let mut draft =
        MazeDraft::unmarked(Grid::open((length - 1) / pitch, lines.len() / 2, Style::Walls)?);
    let mut marker = Marker::default();
    for (row, line) in lines.iter().enumerate() {
        let mut symbols: Vec<char> =
            line.text.trim_end().chars().map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
        let is_post_row = row % 2 == 0;
        if symbols.len() > indent + length
            || (is_post_row && symbols.len() < indent + length)
            || symbols.iter().take(indent).any(|&c| c != ' ')
        {
            return Err(line.error(
                symbols.len().min(indent + length),
                "this row does not line up with the top wall",
            ));
        }
        symbols.resize(indent + length, ' ');
        for (offset, &symbol) in symbols[indent..].iter().enumerate() {
            let (point, column) = (Point { x: offset / pitch, y: row / 2 }, indent + offset);
            let expected = match (is_post_row, offset % pitch, symbol) {
                (true, 0, _) if is_post(symbol) || symbol == ' ' || symbol == '.' => continue,
                (true, 0, _) => "a post, `o` or `+`",
                (true, place, '-' | ' ') if place == 1 || symbol == symbols[column - 1] => {
                    set_wall(&mut draft.grid, point, Move::North, symbol == '-');
                    continue;
                }
                (true, ..) => "a whole wall of `-`, or none",
                (false, 0, '|' | ' ') => {
                    set_wall(&mut draft.grid, point, Move::West, symbol == '|');
                    continue;
                }
                (false, 0, _) => "a wall, `|`, or a space",
                (false, _, ' ') => continue,
                (false, ..) => match Mark::of_letter(symbol) {
                    Some(mark) => {
                        marker.add(&mut draft, mark, point, symbol, (line, column))?;
                        continue;
                    }
                    None => "a space, a start S or a goal G",
                },
            };
            return Err(line.error(column, format!("found `{symbol}` in place of {expected}")));
        }
    }
    draft.goals.dedup();
    Ok(with_contest_marks(draft))
}

/// Ignores the south and east borders, which belong to no cell's north or west side.
fn set_wall(grid: &mut Grid, point: Point, side: Move, is_wall: bool) {
    if grid.contains(point) {
        grid.set_wall(point, side, is_wall);
    }
}

/// A contest runs from the bottom left to the centre.
fn with_contest_marks(mut draft: MazeDraft) -> MazeDraft {
    let Grid { width, height, .. } = draft.grid;
    let start = *draft.start.get_or_insert(Point { x: 0, y: height - 1 });
    if draft.goals.is_empty() {
        let is_central = |at: usize, side: usize| ((side - 1) / 2..=side / 2).contains(&at);
        draft.goals.extend(draft.grid.points().filter(|&point| {
            is_central(point.x, width) && is_central(point.y, height) && point != start
        }));
    }
    draft
}

pub fn write(grid: &Grid, marks: &[Option<char>]) -> String {
    let mut text = String::new();
    for y in 0..grid.height {
        let row = || (0..grid.width).map(move |x| Point { x, y });
        text.extend(
            row().map(|point| if grid.has_wall(point, Move::North) { "+---" } else { "+   " }),
        );
        text += "+\n";
        for point in row() {
            let wall = if grid.has_wall(point, Move::West) { '|' } else { ' ' };
            text.extend([wall, ' ', marks[grid.index(point)].unwrap_or(' '), ' ']);
        }
        text += "|\n";
    }
    text + &"+---".repeat(grid.width) + "+\n"
}
