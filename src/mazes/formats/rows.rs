//! Cutting a block grid's lines into cells, however they are separated, quoted or padded.

use super::super::grid::Style;
use super::lines::{Body, Line, SEPARATORS, characters};
use super::sheet::{Sheet, Typist};
use crate::error::{Result, ensure};
use crate::limits;

const QUOTES: [char; 2] = ['"', '\''];

struct Row<'a> {
    line: Line<'a>,
    /// Slices of the line, without the spaces at the end.
    cells: Vec<&'a str>,
    /// How many spaces were at the end.
    padding: usize,
}

impl Row<'_> {
    fn spaces(&self) -> usize {
        self.cells.iter().filter(|cell| is_space(cell)).count()
    }
}

fn is_space(cell: &str) -> bool {
    cell.chars().all(char::is_whitespace)
}

/// Unless it `may_be_padded`, columns of spaces at either side are never part of the maze.
pub fn read(body: &Body<'_, '_>, may_be_padded: bool) -> Result<Sheet> {
    let mut rows = cut(body)?;
    if may_be_padded && is_padded(&rows) {
        rows.iter_mut().for_each(|row| row.cells = characters(row.line.text).collect());
    }
    let width = width(&rows)?;
    let mut typist = Typist::new(width, rows.len(), Style::Blocks)?;
    for Row { line, cells, .. } in &rows {
        cells.iter().try_for_each(|cell| typist.push(cell, || line.place_of(cell)))?;
        (cells.len()..width).try_for_each(|x| typist.push(" ", || line.place(x)))?;
    }
    Ok(typist.finish())
}

/// Whether spaces fill every line out to one length, beside a maze that has no wall there.
fn is_padded(rows: &[Row<'_>]) -> bool {
    let length = characters(rows[0].line.text).count();
    let width = rows.iter().map(|row| row.cells.len()).max();
    let is_plain = |row: &Row<'_>| {
        let text = row.line.text;
        let is_packed = row.cells.is_empty() || row.cells.concat().trim() == text.trim();
        is_packed && text.ends_with(' ') && characters(text).count() == length
    };
    let reach_the_side = rows.iter().filter(|row| Some(row.cells.len()) == width).count();
    rows.iter().all(is_plain) && 4 * reach_the_side < 3 * rows.len()
}

fn cut<'a>(body: &Body<'_, 'a>) -> Result<Vec<Row<'a>>> {
    let filled = || body.rows.iter().filter(|line| !line.is_blank());
    let side = limits::MAZE_SIDE;
    ensure!(
        filled().count() <= side + 1,
        "the maze has {} rows, past the limit of {side} x {side} cells",
        filled().count()
    );
    let is_numbers = filled()
        .take(3)
        .any(|line| line.text.contains(['0', '1']) && !line.text.contains(['#', '*', '%']));
    // Spaces may be the floor between walls that are digits.
    let is_numbers = is_numbers
        && (filled().any(|line| line.text.contains(SEPARATORS))
            || !has_floor_of_spaces(filled().copied()));
    let indent = filled()
        .map(|line| line.text.chars().take_while(|c| c.is_whitespace()).count())
        .min()
        .unwrap_or_default();
    let mut rows =
        filled().map(|&line| cut_line(line, is_numbers, indent)).collect::<Result<Vec<_>>>()?;
    if rows.iter().all(|row| {
        row.cells.len() >= 5 && row.cells.iter().skip(1).step_by(2).all(|cell| is_space(cell))
    }) {
        // Characters with a space between each two.
        rows.iter_mut().for_each(|row| row.cells = row.cells.iter().copied().step_by(2).collect());
    }
    drop_labels(&mut rows);
    if let Some((row, cell)) = rows
        .iter()
        .filter(|_| is_numbers)
        .find_map(|row| Some((row, row.cells.iter().find(|cell| cell.is_empty())?)))
    {
        return Err(row
            .line
            .place_of(cell)
            .error("this cell is empty, among cells that are numbers"));
    }
    add_rows_of_spaces(body, &mut rows, indent)?;
    Ok(rows)
}

/// Whether the first line is packed and a later one, of about its length, has spaces within it.
fn has_floor_of_spaces<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> bool {
    let Some(first) = lines.next().map(|line| line.text.trim()) else { return false };
    let is_packed =
        first.len() > 4 && first.split_whitespace().count() <= 2 && !first.contains('.');
    is_packed
        && lines.any(|line| line.text.trim().contains(' ') && line.text.trim().len() == first.len())
}

/// pandas numbers its columns, and may number its rows too.
fn drop_labels(rows: &mut Vec<Row<'_>>) {
    let counts_up = |cells: &mut dyn Iterator<Item = &&str>| {
        cells.enumerate().all(|(index, cell)| cell.parse() == Ok(index))
    };
    let (header, below) = (&rows[0].cells, &rows[1..]);
    let labels = usize::from(
        header.first() == Some(&"")
            && counts_up(&mut below.iter().filter_map(|row| row.cells.first())),
    );
    if header.len() > 4 + labels && !below.is_empty() && counts_up(&mut header[labels..].iter()) {
        rows.remove(0);
        rows.iter_mut().for_each(|row| _ = row.cells.drain(..labels.min(row.cells.len())));
    }
}

fn cut_line(line: Line<'_>, is_numbers: bool, indent: usize) -> Result<Row<'_>> {
    let is_filler = |symbol: char| SEPARATORS.contains(&symbol) || symbol.is_whitespace();
    let text = line.text.trim_end_matches(is_filler).trim_end_matches(",\"\"");
    let unindented = &text[text.char_indices().nth(indent).map_or(0, |(byte, _)| byte)..];
    // A tab at the front stands after an empty cell.
    let content = unindented.trim_start_matches(|c: char| c.is_whitespace() && c != '\t');
    let fields: Vec<&str> = if content.contains(SEPARATORS) {
        content.split(SEPARATORS).collect()
    } else if is_numbers || content.starts_with(QUOTES) && content.matches(QUOTES).count() > 2 {
        content.split_whitespace().collect()
    } else {
        vec![content]
    };
    let (cells, padding): (Vec<&str>, _) = if let [whole] = *fields {
        let unquoted = whole.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
        let packed = unquoted.unwrap_or(if is_numbers { whole } else { unindented });
        (
            characters(packed).collect(),
            line.text[text.len()..].chars().take_while(|c| c.is_whitespace()).count(),
        )
    } else {
        (
            fields.into_iter().map(|field| field.trim().trim_matches(QUOTES).trim()).collect(),
            line.text[text.len()..].matches(SEPARATORS).count(),
        )
    };
    let side = limits::MAZE_SIDE;
    if cells.len() > 2 * side {
        return Err(line.error(
            0,
            format!("this row has {} cells, past the limit of {side} x {side}", cells.len()),
        ));
    }
    Ok(Row { line, cells, padding })
}

/// A blank line may be a row of open cells.
fn add_rows_of_spaces<'a>(
    body: &Body<'_, 'a>,
    rows: &mut Vec<Row<'a>>,
    indent: usize,
) -> Result<()> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or_default();
    if rows.len() > 2 && rows.windows(2).all(|pair| pair[1].line.number > pair[0].line.number + 1) {
        return Ok(());
    }
    let is_walled_at_the_right =
        rows.len() > 2 && rows.iter().filter(|row| row.cells.len() < width).count() <= 1;
    let is_all_wall =
        rows.iter().all(|row| row.cells.iter().all(|&cell| Some(&cell) == rows[0].cells.first()));
    let has_spaces = rows.iter().any(|row| row.spaces() > 0);
    let is_open_sided = has_spaces && !is_walled_at_the_right;
    let is_trimmed = rows.iter().any(|row| row.cells.len() + row.padding < width);
    let is_exact = |line: &Line<'_>| {
        line.text.len() == indent + width && line.text.bytes().all(|byte| byte == b' ')
    };
    let span = |line: &Line<'_>| line.text.len() + usize::from(line.text.contains(SEPARATORS));
    // Beyond a row that is a border, a line of spaces is not part of the maze.
    let outer = body.beside.into_iter().zip([&rows[0], &rows[rows.len() - 1]]);
    let outer = outer.filter_map(|(line, row)| {
        line.filter(|line| is_exact(line) && row.spaces() + width - row.cells.len() > 2)
    });
    let blank: Vec<Line<'a>> = outer
        .chain(body.rows.iter().copied().filter(Line::is_blank))
        .take(2 * limits::MAZE_SIDE)
        .collect();
    for line in blank {
        if is_exact(&line) || (is_open_sided || is_all_wall) && span(&line) >= indent + width {
            let position = rows.partition_point(|row| row.line.number < line.number);
            rows.insert(position, Row { line, cells: Vec::new(), padding: width });
        } else if is_open_sided && is_trimmed || is_all_wall {
            return Err(line.error(
                0,
                "this blank line could be a row of open cells; fill it with dots, or remove it",
            ));
        }
    }
    Ok(())
}

/// The grid's width. A row may be short only by spaces that an editor could have trimmed.
fn width(rows: &[Row<'_>]) -> Result<usize> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or_default();
    let short: Vec<&Row<'_>> =
        rows.iter().filter(|row| row.cells.len() + row.padding < width).collect();
    let has_spaces = rows.iter().any(|row| row.spaces() > 0 || row.cells.is_empty());
    let is_plausible = |row: &Row<'_>| {
        // An outer row that falls far short is a stray line or a file cut off, not a trimmed one.
        let is_cut_off =
            [0, rows.len() - 1].iter().any(|&end| rows[end].line.number == row.line.number)
                && row.cells.len() + row.padding + 1 < width;
        has_spaces && !is_cut_off
    };
    if 2 * short.len() > rows.len() {
        let usual = short[0].cells.len();
        if let Some(long) = rows.iter().find(|row| row.cells.len() == width) {
            return Err(long.line.place_of(long.cells[usual]).error(format!(
                "this row has {width} cells, but line {} has {usual}",
                short[0].line.number
            )));
        }
    }
    let is_short = |row: &&Row<'_>| {
        row.cells.len() < width && (!has_spaces || row.cells.len() + row.padding < width)
    };
    match rows.iter().filter(is_short).find(|row| !is_plausible(row)) {
        Some(row) => Err(row.line.error(
            row.line.text.chars().count(),
            format!("this row has {} cells, but others have {width}", row.cells.len()),
        )),
        None => Ok(width),
    }
}
