use std::path::PathBuf;

use bevy_tasks::block_on;
use clap::Args;

use super::options::{Adjustments, Threads, check_courses, check_outputs, seed_or_fresh};
use super::terminal::{aligned, progress_bar, say, skipped_lines};
use crate::error::{Result, invalid};
use crate::files;
use crate::league::{Entries, League, Place, Table};
use crate::store::SettingsFile;
use crate::words::one_line;
use crate::work::Slices;

/// Rank many champions by how they do on the same courses in one world
#[derive(Args)]
#[command(after_help = "Examples:
  finchlab rank class-folder --csv results.csv
  finchlab rank a.ron b.ron --world flappy-arcade --set world.narrowing=1
  finchlab rank routes --maze map.png")]
pub struct Rank {
    /// Champions, and folders of them; a file that is not one is listed and passed over
    #[arg(value_name = "FILE|FOLDER", required = true)]
    paths: Vec<PathBuf>,
    /// The world that all are tested in [default: the scene's first preset; for birds, with a narrowing gap]
    #[arg(long, value_name = "PRESET|SETTINGS.ron")]
    world: Option<PathBuf>,
    #[command(flatten)]
    adjustments: Adjustments,
    /// How many courses each bird flies
    #[arg(long, value_name = "N", default_value_t = League::COURSES)]
    courses: usize,
    /// The seed of those courses [default: drawn and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Save the table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Rank {
    pub fn run(self) -> Result<()> {
        check_courses(self.courses)?;
        let table = self.threads.install(|| self.rank())?;
        let saved = self.csv.as_ref().map_or(Ok(()), |path| files::write(path, &table.to_csv()?));
        saved.and(if self.json { say(table.to_json()) } else { say(summary(&table)) })
    }

    fn rank(&self) -> Result<Table> {
        let mut entries = Entries::read(&self.paths)?;
        let champions: Vec<PathBuf> =
            entries.entrants.iter().map(|entrant| entrant.file.clone().into()).collect();
        check_outputs(
            &self.csv,
            champions.iter().chain(&self.world).chain(&self.adjustments.maze),
        )?;
        // The table of an earlier ranking is nobody's entry.
        let own = self.csv.as_ref().and_then(|path| path.canonicalize().ok());
        entries
            .skipped
            .retain(|skipped| own.is_none() || std::fs::canonicalize(&skipped.file).ok() != own);
        entries.scene()?;
        let world = self.world.as_deref().map_or_else(
            || League::usual_world(&entries),
            |source| Ok(SettingsFile::named(source)?.settings),
        )?;
        let (world, mazes) = self.adjustments.change_worlds(&world)?;
        let league = League {
            world,
            mazes: mazes.map(Into::into),
            courses: self.courses,
            seed: seed_or_fresh(self.seed),
        };
        let bar = progress_bar(entries.entrants.len() as u64, "champions");
        let slices = Slices::whole(|| false);
        let table = block_on(league.rank(&entries, &slices, |done| bar.set_position(done as u64)));
        bar.finish_and_clear();
        let table = table.expect("nothing cancels it")?;
        match table.skipped.last().filter(|_| table.places.is_empty()) {
            Some(last) => Err(invalid!(
                "no champion can be ranked in this world; {}: {}",
                last.file,
                last.reason
            )),
            None => Ok(table),
        }
    }
}

fn summary(table: &Table) -> String {
    let row = |Place { rank, entrant, score, .. }: &Place| {
        let label = &entrant.champion.label;
        [
            rank.to_string(),
            label.name().to_owned(),
            label.author().to_owned(),
            table.figure(score.mean.value),
            table.interval_in_words(score),
            score.remark.clone(),
            one_line(&entrant.file),
        ]
    };
    let titles = ["Rank", "Name", "Author", &table.unit(), "95% interval", "Remark", "File"]
        .map(str::to_owned);
    let rows: Vec<_> = [titles].into_iter().chain(table.places.iter().map(row)).collect();
    let mut lines = vec![table.heading(), String::new()];
    lines.extend(aligned(&rows, |column| matches!(column, 0 | 3 | 4)));
    lines.extend(table.caveats().iter().map(|caveat| format!("\n{caveat}")));
    lines.extend(skipped_lines(&table.skipped));
    lines.join("\n")
}
