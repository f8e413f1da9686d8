//! Maze files. Every kind is read into a sheet of symbols or colours, and a legend says
//! what each one means. A doubtful file is never guessed at silently.

mod cell_list;
mod ends;
mod guess;
mod legend;
mod lines;
mod literal;
mod movingai;
mod picture;
mod posts;
mod reading;
mod rows;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

pub(crate) use self::legend::{Legend, Meaning, Symbol};
use self::picture::Picture;
pub(crate) use self::reading::{Choices, Reading};
use self::sheet::Sheet;
use super::grid::{Grid, Maze, MazeDraft, Style};
use crate::error::{InFile, Result, ensure, invalid};
use crate::{files, limits};

/// A maze file of any kind, before its symbols have been given a meaning.
#[derive(Clone)]
pub(crate) enum MazeFile {
    Text(Arc<Sheet>),
    Picture(Arc<Picture>),
}

impl MazeFile {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        files::check_length(bytes.len() as u64, limits::MAZE_FILE_BYTES)?;
        Ok(match Picture::decode(bytes) {
            Some(picture) => Self::Picture(picture?.into()),
            None => Self::Text(sheet_of(&files::decode(bytes), true)?.into()),
        })
    }

    /// A small copy of a picture.
    pub fn thumbnail(&self) -> Option<&image::RgbaImage> {
        match self {
            Self::Text(_) => None,
            Self::Picture(picture) => Some(&picture.thumbnail),
        }
    }

    pub fn read(&self, choices: &Choices) -> Result<Reading> {
        let sheet = match self {
            Self::Text(_) if choices.trace.is_some() => {
                return Err(invalid!("only a picture can be traced"));
            }
            Self::Text(sheet) => sheet.clone(),
            Self::Picture(picture) => picture.sheet(choices.trace)?,
        };
        Reading::of(sheet, choices)
    }
}

/// Reads a maze file, and says in words how.
pub(crate) fn open(path: &Path, choices: &Choices) -> Result<(Maze, String)> {
    let bytes = files::read(path, limits::MAZE_FILE_BYTES)?;
    let reading = MazeFile::of(&bytes).and_then(|file| file.read(choices)).in_file(path)?;
    let account = reading.account();
    Ok((reading.certain().and_then(MazeDraft::finish).in_file(path)?, account))
}

/// Reads the bytes of a maze file of any kind, unless there is more than one sensible way to.
pub fn read(bytes: &[u8]) -> Result<MazeDraft> {
    MazeFile::of(bytes)?.read(&Choices::default())?.certain()
}

/// Reads a maze that stands among settings. Nobody can be asked about it, so 1 is always the wall,
/// spaces at the sides are only layout, and thin walls have no doors.
pub(super) fn read_text(text: &str) -> Result<MazeDraft> {
    let mut sheet = sheet_of(text, false)?;
    sheet.has_doors &= sheet.style == Style::Blocks;
    sheet.can_be_inverted = false;
    Reading::of(sheet.into(), &Choices::default())?.certain()
}

fn sheet_of(text: &str, may_be_padded: bool) -> Result<Sheet> {
    ensure!(
        !text.contains('\0'),
        "this is neither text nor a PNG, JPEG, GIF or BMP, so it is not a maze that can be opened"
    );
    ensure!(
        files::FileKind::of(text).is_none(),
        "this is a RON file, not a maze; a maze is a grid of characters or numbers, or a picture"
    );
    if let Some(sheet) = literal::read(text) {
        return sheet;
    }
    ensure!(
        !text.trim_start().starts_with('{') || !text.contains(':'),
        "this is JSON with no list of rows in it, so it is not a maze that can be opened; champions are opened as RON"
    );
    let lines = lines::split(text)?;
    if let Some(sheet) = movingai::read(&lines).or_else(|| cell_list::read(&lines)) {
        return sheet;
    }
    let body = lines::Body::of(&lines)?;
    let sheet = match posts::is_post_row(body.rows[0].text) {
        true => posts::read(body.rows)?,
        false => rows::read(&body, may_be_padded)?,
    };
    body.check_size(&sheet).map(|()| sheet)
}

/// Text that [`read`] turns into the same maze.
pub fn write(maze: &Maze) -> String {
    let mut marks = vec![None; maze.grid.cell_count()];
    for &goal in &maze.goals {
        marks[maze.grid.index(goal)] = Some('G');
    }
    marks[maze.grid.index(maze.start)] = Some('S');
    match maze.grid.style {
        Style::Blocks => write_blocks(&maze.grid, &marks),
        Style::Walls => posts::write(&maze.grid, &marks),
    }
}

fn write_blocks(grid: &Grid, marks: &[Option<char>]) -> String {
    let mut text = String::new();
    for (point, mark) in grid.points().zip(marks) {
        text.push(mark.unwrap_or(if grid.is_solid(point) { '#' } else { '.' }));
        if point.x == grid.width - 1 {
            text.push('\n');
        }
    }
    text
}
