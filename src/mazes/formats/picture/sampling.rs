//! From pixels to squares, once it is known where those are.

use std::ops::Range;

use super::super::super::grid::Style;
use super::super::legend::{Meaning, Symbol};
use super::super::sheet::Sheet;
use super::frame::Frame;
use super::inks::{DARK, Inks, LIGHT};
use super::lattice::Axis;
use crate::error::Result;

/// With more squares than one in this many that are neither wall nor open, the grid is not the picture's.
const FEWEST_CLEAR_FOR_EACH_UNCLEAR: usize = 25;

/// `None` if the picture does not bear the grid out.
pub fn sample(inks: &Inks, wall: u8, axes: [Axis; 2], style: Style) -> Option<Sheet> {
    let mut sheet = Sheet::new(axes[0].cells, axes[1].cells, style).ok()?;
    let (columns, rows) = (spans(axes[0], inks.width), spans(axes[1], inks.height));
    let (unclear, mut squares) = (inks.colours.len() as u8, Vec::new());
    let mut odd_rooms = 0;
    for (y, ys) in rows.iter().enumerate() {
        for (x, xs) in columns.iter().enumerate() {
            let is_wall = |x: usize, y: usize| inks.at(x, y) == wall;
            let share = match (style, x % 2, y % 2) {
                (Style::Walls, 0, 0) => 1.0,
                // A thin wall need only be somewhere within its band.
                (Style::Walls, 0, _) => share_of(ys, |y| xs.clone().any(|x| is_wall(x, y))),
                (Style::Walls, _, 0) => share_of(xs, |x| ys.clone().any(|y| is_wall(x, y))),
                _ => {
                    f64::from(tally(inks, xs, ys)[usize::from(wall)]) / (xs.len() * ys.len()) as f64
                }
            };
            let is_room = style == Style::Walls && x % 2 == 1 && y % 2 == 1;
            let is_inner_wall = style == Style::Walls
                && !is_room
                && (1..columns.len() - 1).contains(&x)
                && (1..rows.len() - 1).contains(&y);
            let mark = mark(inks, xs, ys).filter(|_| !is_inner_wall && share < 0.7);
            odd_rooms += usize::from(is_room && share > 0.7);
            squares.push(mark.unwrap_or(match share {
                ..0.3 => DARK + LIGHT - wall,
                ..0.7 => unclear,
                _ => wall,
            }));
        }
    }
    let unclear_squares = squares.iter().filter(|&&ink| ink == unclear).count();
    // Many filled rooms are the blocks of a grid that is ruled with lines.
    if unclear_squares * FEWEST_CLEAR_FOR_EACH_UNCLEAR > squares.len()
        || 8 * odd_rooms > axes[0].cells * axes[1].cells
    {
        return None;
    }
    fill(&mut sheet, inks, wall, &squares).ok()?;
    sheet.can_be_inverted = style == Style::Blocks && wall == DARK;
    Some(sheet)
}

/// A cell with any wall to speak of is a wall, so that no line is broken.
pub fn trace(inks: &Inks, frame: Frame, cells: usize) -> Result<Sheet> {
    let [[left, right], [top, bottom]] = frame.0;
    let rows = ((bottom - top).saturating_mul(cells) / (right - left)).max(1);
    let mut sheet = Sheet::new(cells, rows, Style::Blocks)?;
    let part = |index: usize, parts: usize, from: usize, to: usize| {
        let start = from + index * (to - from) / parts;
        start..(from + (index + 1) * (to - from) / parts).max(start + 1)
    };
    let [dark, light] = [DARK, LIGHT].map(|ink| frame.count(inks, ink));
    let wall = if dark > 3 * light && cells < inks.width { LIGHT } else { DARK };
    let square = |index: usize| {
        let xs = part(index % cells, cells, left, right);
        let ys = part(index / cells, rows, top, bottom);
        let is_wall =
            4 * tally(inks, &xs, &ys)[usize::from(wall)] as usize >= xs.len().max(ys.len());
        if is_wall { wall } else { mark(inks, &xs, &ys).unwrap_or(DARK + LIGHT - wall) }
    };
    fill(&mut sheet, inks, wall, &(0..cells * rows).map(square).collect::<Vec<_>>())?;
    sheet.traced = Some(cells);
    Ok(sheet)
}

/// The pixels to look at for each square: the middle of a room or a block, and all of a thin wall.
fn spans(Axis { start, pitch, wall, cells }: Axis, side: usize) -> Vec<Range<usize>> {
    let pixels = |from: f64, to: f64| {
        let first = (from.round() as usize).min(side - 1).min((from.midpoint(to)) as usize);
        first..(to.round() as usize).clamp(first + 1, side)
    };
    let room = |cell: usize| {
        let (from, gap) = (start + cell as f64 * pitch + wall, pitch - wall);
        pixels(from + 0.25 * gap, from + 0.75 * gap - 0.01)
    };
    let slack = ((pitch - wall) / 6.0).min(1.0 + pitch / 30.0);
    let line = |cell: usize| {
        pixels(start + cell as f64 * pitch - slack, start + cell as f64 * pitch + wall + slack)
    };
    match wall {
        0.0 => (0..cells).map(room).collect(),
        _ => (0..cells).flat_map(|cell| [line(cell), room(cell)]).chain([line(cells)]).collect(),
    }
}

fn share_of(span: &Range<usize>, holds: impl Fn(usize) -> bool) -> f64 {
    span.clone().filter(|&at| holds(at)).count() as f64 / span.len() as f64
}

/// How many pixels there are of each colour.
fn tally(inks: &Inks, xs: &Range<usize>, ys: &Range<usize>) -> [u32; 8] {
    let mut counts = [0; 8];
    for &ink in ys.clone().flat_map(|y| &inks.row(y)[xs.clone()]) {
        counts[usize::from(ink)] += 1;
    }
    counts
}

/// The colour of a mark that covers a fair part of the square.
fn mark(inks: &Inks, xs: &Range<usize>, ys: &Range<usize>) -> Option<u8> {
    let counts = (inks.colours.len() > 2).then(|| tally(inks, xs, ys))?;
    let (count, ink) = counts.into_iter().zip(0..).skip(2).max()?;
    (6 * count as usize > xs.len() * ys.len()).then_some(ink)
}

/// Enters the squares, where one past the colours stands for a blend of the two main ones.
fn fill(sheet: &mut Sheet, inks: &Inks, wall: u8, squares: &[u8]) -> Result<()> {
    let blend = [0, 1, 2].map(|part| inks.colours[0][part].midpoint(inks.colours[1][part]));
    let (mut entries, mut marks) = ([None; 9], Vec::new());
    for &ink in squares {
        let entry = match entries[usize::from(ink)] {
            Some(entry) => entry,
            None => {
                let colour = inks.colours.get(usize::from(ink)).copied();
                let entry = sheet.enter(Symbol::Colour(colour.unwrap_or(blend)))?;
                if ink <= LIGHT {
                    sheet.entries[usize::from(entry)].known =
                        Some(if ink == wall { Meaning::Wall } else { Meaning::Open });
                }
                marks.extend(
                    colour.filter(|_| ink > LIGHT).map(|colour| (usize::from(entry), colour)),
                );
                *entries[usize::from(ink)].insert(entry)
            }
        };
        sheet.push(entry);
    }
    // Of two spots, the greener or bluer is the start and the redder the goal.
    marks.retain(|&(entry, _)| sheet.is_one_spot(entry));
    marks.sort_by_key(|&(_, [red, green, blue])| {
        2 * i32::from(red) - 2 * i32::from(green) - i32::from(blue)
    });
    if let [(start, _), (goal, _)] = marks[..] {
        sheet.entries[start].known = Some(Meaning::Start);
        sheet.entries[goal].known = Some(Meaning::Goal);
    }
    Ok(())
}
