//! A folder of mazes, in each of which champions are tested.

use std::path::Path;
use std::sync::Arc;

use super::Skipped;
use super::entries::files_in;
use crate::error::{InFile, Result, ensure, invalid};
use crate::limits;
use crate::mazes::{Maze, Terrain, formats, with_maze};
use crate::settings::Settings;
use crate::words::count;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MazeFolder {
    pub name: String,
    /// Each file with its maze's text.
    pub mazes: Vec<(String, Arc<str>)>,
    /// The files that hold no maze, or one that cannot be solved.
    pub skipped: Vec<Skipped>,
}

impl MazeFolder {
    /// Reads all but the hidden files with `open`, in the folder's own folders too.
    pub fn read(path: &Path, open: impl Fn(&Path) -> Result<Maze>) -> Result<Self> {
        let mut folder = Self { name: path.display().to_string(), ..Self::default() };
        let mut cells = 0;
        let files: Vec<_> = files_in(path).take(limits::FOLDER_MAZES + 1).collect();
        let refusal = || {
            let [files, cells] =
                [limits::FOLDER_MAZES, limits::FOLDER_CELLS].map(|most| count(most as u64));
            Err(invalid!("a folder of mazes has at most {files} files, with {cells} cells in all"))
                .in_file(path)
        };
        if files.len() > limits::FOLDER_MAZES {
            return refusal();
        }
        for (file, listed) in files {
            let solvable = listed.and_then(|()| open(&file)).and_then(|maze| {
                let terrain = Terrain::new(maze);
                ensure!(terrain.shortest().is_some(), "its goal is walled off");
                Ok(terrain.maze)
            });
            match solvable {
                Ok(maze) if cells + maze.grid.cell_count() > limits::FOLDER_CELLS => {
                    return refusal();
                }
                Ok(maze) => {
                    cells += maze.grid.cell_count();
                    folder.mazes.push((file.display().to_string(), formats::write(&maze).into()));
                }
                Err(error) => folder.skipped.push(Skipped::new(&file, error)),
            }
        }
        match folder.skipped.first().filter(|_| folder.mazes.is_empty()) {
            Some(Skipped { file, reason }) => {
                Err(invalid!("there is no maze to solve; {file}: {reason}"))
            }
            None if folder.mazes.is_empty() => {
                Err(invalid!("this folder has no files")).in_file(path)
            }
            None => Ok(folder),
        }
    }

    /// `world` in each of the mazes.
    pub fn worlds(&self, world: &Settings) -> impl Iterator<Item = Result<Settings>> {
        self.mazes.iter().map(|(_, text)| with_maze(world, text))
    }
}
