//! MovingAI benchmark maps. They mark no start or goal.

use super::super::grid::{Grid, MazeDraft, Point, Style};
use super::lines::Line;
use super::marks::between_openings;
use crate::error::Result;

/// `None` if the lines do not have such a map's header.
pub fn read(lines: &[Line<'_>]) -> Option<Result<MazeDraft>> {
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

fn read_rows(
    header: &Line<'_>,
    rows: &[Line<'_>],
    size: [(&Line<'_>, &str); 2],
) -> Result<MazeDraft> {
    let [width, height] = size.map(|(line, value)| {
        value.parse::<usize>().map_err(|_| line.error(0, "the size must be a whole number"))
    });
    let mut grid = Grid::open(width?, height?, Style::Blocks)?;
    let rows: Vec<&Line<'_>> = rows.iter().filter(|line| !line.is_blank()).collect();
    if rows.len() != grid.height {
        let cause =
            format!("the header promises {} rows, but the map has {}", grid.height, rows.len());
        return Err(rows.last().unwrap_or(&header).error(0, cause));
    }
    for (y, line) in rows.into_iter().enumerate() {
        let cells = line.text.trim();
        let count = cells.chars().count();
        if count != grid.width {
            return Err(line.error(
                count.min(grid.width),
                format!("the header promises {} cells a row, but this one has {count}", grid.width),
            ));
        }
        for (x, symbol) in cells.chars().enumerate() {
            match symbol.to_ascii_uppercase() {
                '.' | 'G' | 'S' => {}
                '@' | 'O' | 'T' | 'W' => grid.set_solid(Point { x, y }, true),
                _ => {
                    return Err(line.error(
                        x,
                        format!(
                            "`{symbol}` is not a MovingAI terrain (. G S are open; @ O T W are not)"
                        ),
                    ));
                }
            }
        }
    }
    Ok(between_openings(MazeDraft::unmarked(grid)))
}
