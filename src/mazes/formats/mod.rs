//! Maze files, told apart by their content. A doubtful file is refused, never guessed at.

mod blocks;
mod lines;
mod marks;
mod movingai;
mod picture;
mod posts;
mod rows;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::grid::{Maze, MazeDraft, Point, Style};
use crate::error::{InFile, Result, ensure};
use crate::{files, limits};

/// Reads a maze file. A `start` or `goal` that is given replaces the file's own.
pub(crate) fn open(path: &Path, start: Option<Point>, goal: Option<Point>) -> Result<Maze> {
    let mut draft = read(&files::read(path, limits::MAZE_FILE_BYTES)?).in_file(path)?;
    draft.start = start.or(draft.start);
    draft.goals = goal.map_or(draft.goals, |goal| vec![goal]);
    draft.finish().in_file(path)
}

/// Reads the bytes of a maze file of any kind.
pub fn read(bytes: &[u8]) -> Result<MazeDraft> {
    if bytes.starts_with(b"\x89PNG") {
        picture::read(bytes)
    } else {
        read_text(&files::decode(bytes))
    }
}

pub(super) fn read_text(text: &str) -> Result<MazeDraft> {
    let lines = lines::split(text)?;
    if let Some(draft) = movingai::read(&lines) {
        return draft;
    }
    ensure!(
        files::FileKind::of(text).is_none(),
        "this is a RON file, not a maze; a maze is a grid of characters or numbers, a MovingAI map or a PNG"
    );
    ensure!(
        !text.trim_start().starts_with('{'),
        "this is JSON, which Finch Lab exports but does not open; champions are saved as RON"
    );
    let body = lines::below_title(&lines)?;
    if posts::is_post_row(body[0].text) { posts::read(body) } else { blocks::read(body) }
}

/// Text that [`read`] turns into the same maze.
pub fn write(maze: &Maze) -> String {
    let mut marks = vec![None; maze.grid.cell_count()];
    for &goal in &maze.goals {
        marks[maze.grid.index(goal)] = Some('G');
    }
    marks[maze.grid.index(maze.start)] = Some('S');
    match maze.grid.style {
        Style::Blocks => blocks::write(&maze.grid, &marks),
        Style::Walls => posts::write(&maze.grid, &marks),
    }
}
