//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::Args;

use super::terminal::remark;
use crate::error::{Result, ensure, invalid};
use crate::evolution::Breeding;
use crate::league::MazeFolder;
use crate::mazes::formats::{Choices, Legend};
use crate::mazes::{Maze, Point, formats, with_maze};
use crate::random::fresh_seed;
use crate::settings::{Changes, Choice, Role, Settings, Value};
use crate::store::SettingsFile;
use crate::words::{count, suggestion};
use crate::{files, limits};

/// How a maze file is to be read.
#[derive(Args, Clone)]
pub struct MazeOptions {
    /// The maze's start, counted from 0,0 at the top left
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    start: Option<String>,
    /// The maze's goal
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    goal: Option<String>,
    /// What a character, a number, `space` or a colour as #rrggbb means: wall, open, start or goal
    #[arg(long, value_name = "SYMBOL=MEANING", allow_hyphen_values = true)]
    legend: Vec<String>,
    /// Trace a picture at this many cells across, in place of finding its grid
    #[arg(long, value_name = "CELLS")]
    trace: Option<usize>,
}

impl MazeOptions {
    /// The maze, and in words how it was read.
    pub fn open(&self, path: &Path) -> Result<(Maze, String)> {
        formats::open(path, &self.choices()?)
    }

    fn choices(&self) -> Result<Choices> {
        let point = |text: &Option<String>| text.as_deref().map(str::parse::<Point>).transpose();
        let legend = Legend::parse(&self.legend)?;
        Ok(Choices {
            legend,
            start: point(&self.start)?,
            goal: point(&self.goal)?,
            trace: self.trace,
        })
    }
}

/// Changes to a preset or a settings file.
#[derive(Args, Clone)]
#[command(group(clap::ArgGroup::new("marks").args(["start", "goal", "legend", "trace"]).multiple(true).requires("maze")))]
pub struct Adjustments {
    /// Change a setting, such as world.gap=100; `finchlab presets NAME` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Use this maze file; `eval` and `rank` also take a folder of them
    #[arg(long, value_name = "FILE")]
    pub maze: Option<PathBuf>,
    #[command(flatten)]
    reading: MazeOptions,
}

impl Adjustments {
    pub fn changes(&self) -> Result<Changes> {
        self.set
            .iter()
            .map(|text| split_assignment(text).map(|(key, value)| (key, Value::parse(value))))
            .collect()
    }

    /// As they were typed, if there are any.
    pub fn describe(&self) -> Option<String> {
        let maze = self.maze.iter().map(|path| format!("the maze {}", path.display()));
        Some(self.set.iter().cloned().chain(maze).collect::<Vec<_>>().join(", "))
            .filter(|text| !text.is_empty())
    }

    pub fn settings(&self, source: &Path) -> Result<SettingsFile> {
        let SettingsFile { settings: named, seed } = SettingsFile::named(source)?;
        named.explain_lowered(&named.base()).for_each(remark);
        Ok(SettingsFile { settings: self.change(&named)?, seed })
    }

    pub fn change(&self, before: &Settings) -> Result<Settings> {
        let settings = before.changed(&self.changes()?)?;
        settings.explain_lowered(before).for_each(remark);
        match &self.maze {
            Some(path) => {
                let (maze, account) = self.reading.open(path)?;
                with_maze(&settings, &formats::write(&maze)).inspect(|_| remark(account))
            }
            None => Ok(settings),
        }
    }

    /// As [`Self::change`], where only the world matters.
    pub fn change_world(&self, before: &Settings) -> Result<Settings> {
        self.changes()?.keys().try_for_each(|key| ensure_of_world(before, key))?;
        self.change(before)
    }

    /// As [`Self::change_world`], where `--maze` may be a folder.
    pub fn change_worlds(&self, before: &Settings) -> Result<(Settings, Option<MazeFolder>)> {
        let Some(path) = self.maze.as_ref().filter(|path| path.is_dir()) else {
            return Ok((self.change_world(before)?, None));
        };
        let world = Self { maze: None, ..self.clone() }.change_world(before)?;
        let choices = self.reading.choices()?;
        let folder = MazeFolder::read(path, |file| Ok(formats::open(file, &choices)?.0))?;
        folder.worlds(&world).next().transpose()?;
        Ok((world, Some(folder)))
    }
}

/// Refuses a key that makes no difference to a finished champion.
pub fn ensure_of_world(settings: &Settings, key: &str) -> Result<()> {
    let world = settings.of_role(Role::World);
    ensure!(
        settings.schema().setting(key)?.role == Role::World,
        "`{key}` does not change the world that a champion is tested in; {}",
        suggestion(key, world.keys().map(String::as_str))
    );
    Ok(())
}

pub fn check_courses(courses: usize) -> Result<()> {
    let most = limits::REPORT_COURSES;
    ensure!((1..=most).contains(&courses), "--courses must be from 1 to {}", count(most as u64));
    Ok(())
}

pub fn read_size<T: FromStr>(text: &str, example: &str) -> Result<[T; 2]> {
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| {
        Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
    });
    sides.ok_or_else(|| invalid!("--size is written WxH, such as {example}, not `{text}`"))
}

/// The keys and values of each `--vary`.
pub fn read_axes(texts: &[String]) -> Result<Vec<(String, Vec<Value>)>> {
    let mut axes: Vec<(String, Vec<Value>)> = Vec::new();
    for text in texts {
        let (key, values) = split_assignment(text)?;
        ensure!(axes.iter().all(|(other, _)| *other != key), "`{key}` is varied twice");
        axes.push((key, split_outside_brackets(values).map(Value::parse).collect()));
    }
    Ok(axes)
}

/// Splits `[4],[8,8]` or `x,min(x,y)` at the first comma only.
fn split_outside_brackets(values: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    values.split(move |symbol| {
        depth += i32::from(matches!(symbol, '[' | '(')) - i32::from(matches!(symbol, ']' | ')'));
        symbol == ',' && depth == 0
    })
}

/// Refuses a key whose value would silently have no effect.
pub fn ensure_used(settings: &Settings, key: &str) -> Result<()> {
    ensure!(
        settings.uses(key),
        "`{key}` has no effect with the strategy `{}` and the other settings as they are; \
         `finchlab presets {}` marks the settings that are not in use",
        settings.get(Breeding::KEYS.strategy).name(),
        settings.preset_name()
    );
    Ok(())
}

fn split_assignment(text: &str) -> Result<(String, &str)> {
    let (key, value) = text.split_once('=').ok_or_else(|| {
        invalid!("`{text}` must be written KEY=VALUE, as in evolution.population=200")
    })?;
    Ok((key.trim().to_owned(), value))
}

pub fn seed_or_fresh(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = fresh_seed();
        remark(format!("Using seed {seed}; give --seed {seed} to repeat this."));
        seed
    })
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Threads {
    /// Does `work` inside a pool of the chosen size.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        ensure!(
            self.threads.is_none_or(|threads| (1..=1024).contains(&threads)),
            "--threads must be from 1 to 1024"
        );
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or_default()).build();
        pool.map_err(|error| invalid!("cannot start the threads: {error}"))?.install(work)
    }
}

/// Refuses, before any work, outputs that cannot be written or that would replace an input or
/// each other.
pub fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let mut taken: Vec<PathBuf> =
        inputs.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
    for path in outputs.into_iter().filter(|path| path.is_file() || path.is_dir() || !path.exists())
    {
        files::prepare_to_write(path)?;
        let place = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        ensure!(
            !taken.contains(&place),
            "{}: this file is named twice, and writing it would lose the other use",
            path.display()
        );
        taken.push(place);
    }
    Ok(())
}
