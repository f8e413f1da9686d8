//! The command line, one file for each command.

mod compare;
mod eval;
mod eval_folder;
mod export;
mod maze;
mod options;
mod presets;
mod rank;
mod resume;
mod stopping;
mod terminal;
mod train;
mod training;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Error;

const EXAMPLES: &str = "\
Examples:
  finchlab                                       open the window
  finchlab my-maze.txt                           open a file in the window
  finchlab train flappy --seed 1 --out bird.ron  evolve a bird and save it
  finchlab eval bird.ron --courses 5000          test it on unseen courses
  finchlab rank class-folder                     rank many champions in one world
  finchlab export bird.ron --language python     write its brain as code
  finchlab train maze --maze my-maze.txt         evolve the shortest route
  finchlab compare maze-textbook --vary evolution.mutation_rate=0.001,0.01,0.05";

/// Watch, tune and test genetic algorithms.
#[derive(Parser)]
#[command(name = "finchlab", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// What to open in the window: a preset, a link, a folder of champions to rank, or a file of settings, a champion, a checkpoint, a lesson or a maze
    #[arg(value_name = "PRESET|FILE|FOLDER|LINK")]
    open: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Presets(presets::Presets),
    Train(train::Train),
    Resume(resume::Resume),
    Eval(eval::Eval),
    Rank(rank::Rank),
    Export(export::Export),
    Compare(compare::Compare),
    /// Inspect or generate a maze; with no command, open the preset `maze` in the window
    Maze {
        #[command(subcommand)]
        command: Option<maze::Command>,
    },
}

/// Runs `finchlab` on the process's arguments, with every [registered](crate::scene::register) scene.
pub fn main() -> ExitCode {
    let Arguments { open, command } = Arguments::parse();
    let outcome = match command {
        None => open_window(open),
        Some(Command::Presets(presets)) => presets.run(),
        Some(Command::Train(train)) => train.run(),
        Some(Command::Resume(resume)) => resume.run(),
        Some(Command::Eval(eval)) => eval.run(),
        Some(Command::Rank(rank)) => rank.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Compare(compare)) => compare.run(),
        Some(Command::Maze { command: Some(command) }) => command.run(),
        Some(Command::Maze { command: None }) => open_window(Some("maze".into())),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(std::io::stderr(), "error: {error}").ok();
            ExitCode::FAILURE
        }
    }
}

#[cfg(feature = "gui")]
use crate::app::open_window;

#[cfg(not(feature = "gui"))]
fn open_window(_source: Option<PathBuf>) -> crate::Result<()> {
    Err(crate::error::invalid!(
        "this build has no window; try `finchlab train flappy`, or see `finchlab --help`"
    ))
}
