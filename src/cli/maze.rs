use std::path::PathBuf;

use clap::Subcommand;
use serde_json::json;

use super::options::{MazeOptions, read_size, seed_or_fresh};
use super::terminal::{remark, say};
use crate::error::Result;
use crate::files;
use crate::mazes::{Maze, Pattern, Point, Terrain, formats, generate};
use crate::words::counted;

#[derive(Subcommand)]
pub enum Command {
    /// Give a maze file's size, start, goals and shortest route
    #[command(
        after_help = "Examples:\n  finchlab maze info arena.map --start 1,7 --goal 47,46\n  finchlab maze info labirinto.txt --legend E=start --legend S=goal"
    )]
    Info {
        /// A grid of characters or numbers, an array, thin walls as text, or a picture
        file: PathBuf,
        #[command(flatten)]
        reading: MazeOptions,
        /// Print the result as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Make a maze from a seed
    #[command(
        after_help = "Example:\n  finchlab maze generate --size 32x20 --style braided --out maze.txt"
    )]
    Generate {
        /// The width and height in cells
        #[arg(long, value_name = "WxH")]
        size: String,
        /// The kind of maze
        #[arg(long, value_enum, default_value_t = Pattern::Perfect)]
        style: Pattern,
        /// The seed of the maze [default: drawn and shown]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        /// Save it instead of printing it
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Info { file, reading, json } => {
                let (maze, account) = reading.open(&file)?;
                remark(account);
                say(info(&Terrain::new(maze), json))
            }
            Self::Generate { size, style, seed, out } => {
                let [width, height] = read_size(&size, "32x20")?;
                let text = formats::write(&generate(style, width, height, seed_or_fresh(seed))?);
                out.map_or_else(
                    || say(text.trim_end()),
                    |path| files::write(&path, text.as_bytes()),
                )
            }
        }
    }
}

fn info(terrain: &Terrain, as_json: bool) -> String {
    let Maze { grid, start, goals } = &terrain.maze;
    if as_json {
        let pair = |point: &Point| [point.x, point.y];
        let goals: Vec<_> = goals.iter().map(pair).collect();
        return json!({ "width": grid.width, "height": grid.height, "start": pair(start), "goals": goals, "shortest": terrain.shortest() }).to_string();
    }
    let route = match terrain.shortest() {
        Some(length) => format!("The shortest route has {}.", counted(length.into(), "move")),
        None => "The goal is walled off: no route leads to it.".to_owned(),
    };
    let goals: Vec<String> = goals.iter().map(Point::to_string).collect();
    format!(
        "{} x {} cells, from {start} to {}.\n{route}",
        grid.width,
        grid.height,
        goals.join(" or ")
    )
}
