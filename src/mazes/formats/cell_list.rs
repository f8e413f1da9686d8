//! Thin walls as a list of cells: pyamaze's CSV, and the `.num` files of the mms simulator.

use super::super::grid::{Grid, Move, Point, Style};
use super::legend::Meaning;
use super::lines::{Line, Place};
use super::sheet::{Sheet, Typist, UsualEnds};
use crate::error::{Result, invalid};

/// Two coordinates, and a 0 or a 1 for each side.
type Record = [usize; 6];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Row and column from 1, and 1 for a way out.
    Pyamaze,
    /// x and y from the bottom left, and 1 for a wall.
    Mms,
}

/// `None` if the lines are no such list.
pub fn read(lines: &[Line<'_>]) -> Option<Result<Sheet>> {
    let is_header = |line: &Line<'_>| {
        let letters: String = line.text.chars().filter(|symbol| symbol.is_alphanumeric()).collect();
        letters.eq_ignore_ascii_case("cellEWNS")
    };
    if let Some(header) = lines.iter().take(20).position(is_header) {
        return Some(read_list(&lines[header + 1..], Kind::Pyamaze));
    }
    let first = lines.iter().take(20).position(|line| record(line).is_some())?;
    // In a grid six wide, the first two columns would repeat.
    let opening: Vec<Record> = lines[first..]
        .iter()
        .filter(|line| !line.is_blank())
        .take(6)
        .map(record)
        .collect::<Option<_>>()?;
    let is_new =
        |index: usize| opening[..index].iter().all(|other| other[..2] != opening[index][..2]);
    (opening.len() == 6 && (0..6).all(is_new) && opening[0][..2] == [0, 0])
        .then(|| read_list(&lines[first..], Kind::Mms))
}

fn record(line: &Line<'_>) -> Option<Record> {
    let mut words =
        line.text.split([' ', '\t', ',', ';', '(', ')', '"', '\'']).filter(|word| !word.is_empty());
    let mut record = [0; 6];
    for number in &mut record {
        *number = words.next()?.parse().ok()?;
    }
    (words.next().is_none() && record[2..].iter().all(|&side| side < 2)).then_some(record)
}

fn read_list(lines: &[Line<'_>], kind: Kind) -> Result<Sheet> {
    let first = usize::from(kind == Kind::Pyamaze);
    let mut records = Vec::new();
    for line in lines.iter().filter(|line| !line.is_blank()) {
        let refusal = || {
            line.error(0, "this is not a cell's two coordinates and then a 0 or a 1 for each side")
        };
        records.push((
            line,
            record(line).filter(|own| own[0].min(own[1]) >= first).ok_or_else(refusal)?,
        ));
    }
    let [a, b] = [0, 1].map(|part| {
        records.iter().map(|(_, own)| (own[part] - first).saturating_add(1)).max().unwrap_or(0)
    });
    let (width, height) = if kind == Kind::Pyamaze { (b, a) } else { (a, b) };
    let grid = Grid::open(width, height, Style::Walls)?;
    // For each square between cells, whether it is a wall and which line says so.
    let (across, mut listed) = (2 * width + 1, vec![false; grid.cell_count()]);
    let mut walls = vec![(true, 0_u32); across * (2 * height + 1)];
    for (line, [a, b, sides @ ..]) in records {
        let (cell, order) = match kind {
            Kind::Pyamaze => {
                (Point { x: b - 1, y: a - 1 }, [Move::East, Move::West, Move::North, Move::South])
            }
            Kind::Mms => (
                Point { x: a, y: height - 1 - b },
                [Move::North, Move::East, Move::South, Move::West],
            ),
        };
        if std::mem::replace(&mut listed[grid.index(cell)], true) {
            return Err(line.error(0, "this cell has been listed before"));
        }
        let middle = (2 * cell.y + 1) * across + 2 * cell.x + 1;
        walls[middle].0 = false;
        for (side, (dx, dy)) in sides.into_iter().zip(order.map(Move::offset)) {
            let square = middle.wrapping_add_signed(dy * across as isize + dx);
            let is_wall = side != first;
            if let (said, other @ 1..) =
                std::mem::replace(&mut walls[square], (is_wall, line.number as u32))
                && said != is_wall
            {
                return Err(line.error(
                    0,
                    format!(
                        "this line and line {other} disagree about the wall between their cells"
                    ),
                ));
            }
        }
    }
    if listed.contains(&false) {
        let count = listed.iter().filter(|&&is_listed| is_listed).count();
        return Err(invalid!(
            "only {count} of the {width} x {height} cells are listed; the file may have been cut off"
        ));
    }
    let mut typist = Typist::new(width, height, Style::Walls)?;
    for (is_wall, line) in walls {
        typist
            .push(if is_wall { "|" } else { " " }, || Place { line: line as usize, column: 1 })?;
    }
    typist.sheet.fix("|", Meaning::Wall);
    let usual_ends = if kind == Kind::Pyamaze { UsualEnds::Corners } else { UsualEnds::Contest };
    typist.sheet.usual_ends = usual_ends;
    typist.sheet.has_doors = false;
    Ok(typist.sheet)
}
