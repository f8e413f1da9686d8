//! Micromouse post-and-wall text.

use super::super::grid::{Grid, Move, Point, Style};
use super::legend::Meaning;
use super::lines::{Line, characters};
use super::sheet::{Sheet, Typist, UsualEnds};
use crate::error::Result;

fn is_post(symbol: char) -> bool {
    matches!(symbol, 'o' | 'O' | '+')
}

pub fn is_post_row(text: &str) -> bool {
    text.trim_start().starts_with(is_post) && text.contains('-')
}

pub fn read(body: &[Line<'_>]) -> Result<Sheet> {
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
    let mut typist = Typist::new((length - 1) / pitch, lines.len() / 2, Style::Walls)?;
    for (row, line) in lines.iter().enumerate() {
        let blank = |symbol| if str::trim(symbol).is_empty() { " " } else { symbol };
        let mut symbols: Vec<&str> = characters(line.text.trim_end()).map(blank).collect();
        let is_post_row = row % 2 == 0;
        if symbols.len() > indent + length
            || (is_post_row && symbols.len() < indent + length)
            || symbols.iter().take(indent).any(|&symbol| symbol != " ")
        {
            return Err(line.error(
                symbols.len().min(indent + length),
                "this row does not line up with the top wall",
            ));
        }
        symbols.resize(indent + length, " ");
        for (part, column) in symbols[indent..].chunks(pitch).zip((indent..).step_by(pitch)) {
            let misfit = |offset: usize, expected: &str| {
                line.error(
                    column + offset,
                    format!("found `{}` in place of {expected}", part[offset].escape_debug()),
                )
            };
            let first = match (is_post_row, part[0]) {
                (true, "o" | "O" | "+" | " " | ".") => "+",
                (true, _) => return Err(misfit(0, "a post, `o` or `+`")),
                (false, "|" | " ") => part[0],
                (false, mark) if is_mark(mark) && (column == indent || part.len() == 1) => mark,
                (false, _) => return Err(misfit(0, "a wall, `|`, or a space")),
            };
            typist.push(first, || line.place(column))?;
            let Some(&second) = part.get(1) else { break };
            let shown = (1..pitch).find(|&offset| part[offset] != " ").unwrap_or(1);
            let is_door = is_mark(part[shown]) && (row == 0 || row == lines.len() - 1);
            let fits = |symbol: &str| match is_post_row && !is_door {
                true => symbol == second && (symbol == "-" || symbol == " "),
                false => symbol == " " || symbol == part[shown] && !"|+-".contains(symbol),
            };
            if let Some(offset) = (1..pitch).find(|&offset| !fits(part[offset])) {
                return Err(misfit(
                    offset,
                    if is_post_row {
                        "a whole wall of `-`, or none"
                    } else {
                        "a space or one mark"
                    },
                ));
            }
            typist.push(part[shown], || line.place(column + shown))?;
        }
    }
    typist.sheet.fix("+-|", Meaning::Wall);
    typist.sheet.usual_ends = UsualEnds::Contest;
    Ok(typist.sheet)
}

fn is_mark(symbol: &str) -> bool {
    symbol.starts_with(char::is_alphabetic) && !symbol.starts_with(is_post)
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
