//! MovingAI benchmark maps. They mark no start or goal.

use super::super::grid::Style;
use super::legend::Meaning;
use super::lines::{Line, characters};
use super::sheet::{Sheet, Typist};
use crate::error::Result;

/// `None` if the lines do not have such a map's header.
pub fn read(lines: &[Line<'_>]) -> Option<Result<Sheet>> {
    let field = |name: &str| {
        lines.iter().take(20).find_map(|line| {
            let (key, value) = line.text.trim().split_once(char::is_whitespace)?;
            key.eq_ignore_ascii_case(name).then(|| (line, value.trim()))
        })
    };
    let (height, width) = (field("height")?, field("width")?);
    let header = lines.iter().position(|line| line.text.trim().eq_ignore_ascii_case("map"))?;
    Some(read_rows(&lines[header], &lines[header + 1..], [width, height]))
}

fn read_rows(header: &Line<'_>, rows: &[Line<'_>], size: [(&Line<'_>, &str); 2]) -> Result<Sheet> {
    let [width, height] = size.map(|(line, value)| {
        value.parse::<usize>().map_err(|_| line.error(0, "the size must be a whole number"))
    });
    let (width, height) = (width?, height?);
    let mut typist = Typist::new(width, height, Style::Blocks)?;
    let rows: Vec<&Line<'_>> = rows.iter().filter(|line| !line.is_blank()).collect();
    if rows.len() != height {
        let cause = format!("the header promises {} rows, but the map has {}", height, rows.len());
        return Err(rows.last().unwrap_or(&header).error(0, cause));
    }
    for line in rows {
        let cells = line.text.trim();
        let count = characters(cells).count();
        if count != width {
            return Err(line.error(
                count.min(width),
                format!("the header promises {} cells a row, but this one has {count}", width),
            ));
        }
        characters(cells).try_for_each(|cell| typist.push(cell, || line.place_of(cell)))?;
    }
    typist.sheet.fix(".GS", Meaning::Open);
    typist.sheet.fix("@OTW", Meaning::Wall);
    Ok(typist.sheet)
}
