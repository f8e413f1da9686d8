//! Cutting a block grid's lines into cells, however they are separated, quoted or padded.

use super::lines::Line;
use crate::error::{Result, ensure};
use crate::{limits, words};

const SEPARATORS: [char; 3] = [',', ';', '\t'];
const QUOTES: [char; 2] = ['"', '\''];

pub struct Row<'a> {
    pub line: Line<'a>,
    /// Each cell's symbol and column, without the spaces at the end.
    cells: Vec<(char, u32)>,
    /// How many spaces were at the end.
    padding: usize,
}

impl Row<'_> {
    pub fn symbols(&self) -> impl Iterator<Item = char> {
        self.cells.iter().map(|&(symbol, _)| symbol)
    }

    pub fn column(&self, x: usize) -> usize {
        self.cells[x].1 as usize
    }

    fn has_space(&self) -> bool {
        self.symbols().any(|symbol| symbol == ' ')
    }
}

pub fn cut<'a>(mut body: &[Line<'a>]) -> Result<Vec<Row<'a>>> {
    let size = stated_size(body);
    if size.is_some() {
        body = &body[1..];
    }
    let filled = || body.iter().filter(|line| !line.is_blank());
    let side = limits::MAZE_SIDE;
    ensure!(
        filled().count() <= side,
        "the maze has {} rows, past the limit of {side} x {side} cells",
        filled().count()
    );
    let is_numbers = filled()
        .take(3)
        .any(|line| line.text.contains(['0', '1']) && !line.text.contains(['#', '*', '%']));
    let indent = filled()
        .map(|line| line.text.chars().take_while(|c| c.is_whitespace()).count())
        .min()
        .unwrap_or_default();
    let mut rows =
        filled().map(|&line| cut_line(line, is_numbers, indent)).collect::<Result<Vec<_>>>()?;
    if rows.iter().all(|row| {
        row.cells.len() >= 5 && row.symbols().skip(1).step_by(2).all(|symbol| symbol == ' ')
    }) {
        // Characters with a space between each two.
        rows.iter_mut().for_each(|row| row.cells = row.cells.iter().copied().step_by(2).collect());
    }
    add_rows_of_spaces(body, &mut rows, indent)?;
    if let Some((line, [a, b])) = size
        && ![[a, b], [b, a]].contains(&[width(&rows)?, rows.len()])
    {
        return Err(line.error(
            0,
            format!(
                "this line reads as the size {a} x {b}, but the grid is {} x {}",
                width(&rows)?,
                rows.len()
            ),
        ));
    }
    Ok(rows)
}

/// A first line of two numbers that cannot be a row of the grid.
fn stated_size<'a>(body: &[Line<'a>]) -> Option<(Line<'a>, [usize; 2])> {
    let [first, second, ..] = body else { return None };
    let numbers = |line: &Line<'_>| -> Option<[usize; 2]> {
        let words = line.text.split([' ', ',', ';', '\t', 'x']).filter(|word| !word.is_empty());
        words.map(|word| word.parse().ok()).collect::<Option<Vec<usize>>>()?.try_into().ok()
    };
    let size = numbers(first)
        .filter(|size| size.iter().all(|&side| side > 1) && numbers(second).is_none())?;
    Some((*first, size))
}

fn cut_line(line: Line<'_>, is_numbers: bool, indent: usize) -> Result<Row<'_>> {
    let text = line.text.trim_end_matches(|c: char| SEPARATORS.contains(&c) || c.is_whitespace());
    let column_of =
        |part: &str| text[..part.as_ptr().addr() - text.as_ptr().addr()].chars().count();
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
    let mut cells = Vec::new();
    let mut padding = 0;
    if let [whole] = *fields {
        let (start, packed) =
            match whole.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES)) {
                Some(unquoted) => (column_of(unquoted), unquoted),
                None if is_numbers => (column_of(whole), whole),
                None => (indent, unindented),
            };
        cells.extend(
            packed.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).zip(start as u32..),
        );
        padding = line.text[text.len()..].chars().take_while(|c| c.is_whitespace()).count();
    } else {
        for field in fields {
            let byte = field.as_ptr().addr() - text.as_ptr().addr();
            let column = byte + field.len() - field.trim_start().len();
            let value = field.trim().trim_matches(QUOTES).trim();
            // NumPy writes 1 as 1.000000000000000000e+00.
            let number = value
                .parse::<f32>()
                .ok()
                .filter(|_| value.contains(['.', 'e', 'E']))
                .map(|number| number.to_string());
            let mut symbols = number.as_deref().unwrap_or(value).chars();
            match (symbols.next(), symbols.next()) {
                (Some(symbol), None) => cells.push((symbol, column as u32)),
                (None, _) if !is_numbers => cells.push((' ', column as u32)),
                (None, _) => {
                    return Err(line.error(
                        column,
                        "this cell is empty; a number grid has 0 for open and 1 for wall",
                    ));
                }
                _ => {
                    return Err(line.error(
                        column,
                        format!(
                            "`{}` is not a cell; a cell is one symbol, such as 0 or 1",
                            words::excerpt(value)
                        ),
                    ));
                }
            }
        }
    }
    let side = limits::MAZE_SIDE;
    if cells.len() > 2 * side {
        return Err(line.error(
            0,
            format!("this row has {} cells, past the limit of {side} x {side}", cells.len()),
        ));
    }
    Ok(Row { line, cells, padding })
}

/// Where open ground is drawn as spaces, a blank line within the maze may be an open row.
fn add_rows_of_spaces<'a>(body: &[Line<'a>], rows: &mut Vec<Row<'a>>, indent: usize) -> Result<()> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or_default();
    let is_double_spaced =
        rows.len() > 2 && rows.windows(2).all(|pair| pair[1].line.number > pair[0].line.number + 1);
    let is_walled_at_the_right = rows.iter().filter(|row| row.cells.len() < width).count() <= 1;
    if is_double_spaced
        || is_walled_at_the_right && rows.len() > 2
        || !rows.iter().any(Row::has_space)
    {
        return Ok(());
    }
    let is_trimmed = rows.iter().any(|row| row.cells.len() + row.padding < width);
    for &line in body.iter().filter(|line| line.is_blank()) {
        if line.text.len() >= indent + width {
            let position = rows.partition_point(|row| row.line.number < line.number);
            rows.insert(position, Row { line, cells: Vec::new(), padding: width });
        } else if is_trimmed {
            return Err(line.error(
                0,
                "this blank line could be a row of open cells; fill it with dots, or remove it",
            ));
        }
    }
    Ok(())
}

/// The grid's width. A row may be short only by spaces that an editor could have trimmed.
pub fn width(rows: &[Row<'_>]) -> Result<usize> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or_default();
    let short: Vec<&Row<'_>> =
        rows.iter().filter(|row| row.cells.len() + row.padding < width).collect();
    let has_spaces = rows.iter().any(Row::has_space);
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
            return Err(long.line.error(
                long.column(usual),
                format!(
                    "this row has {width} cells, but line {} has {usual}",
                    short[0].line.number
                ),
            ));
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
