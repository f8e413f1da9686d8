use std::path::PathBuf;

use bevy_tasks::block_on;
use clap::Args;

use super::options::{Adjustments, Threads, check_outputs, ensure_used, read_axes, seed_or_fresh};
use super::terminal::{aligned, progress_bar, remark, say};
use crate::error::Result;
use crate::files;
use crate::interrupts::{catch_interrupts, is_interrupted};
use crate::sim::registry::Cap;
use crate::study::{Arm, Study, StudyResults};
use crate::words::counted;
use crate::work::Slices;

/// Run several settings over many seeds, and say whether they really differ
#[derive(Args)]
#[command(after_help = "Examples:
  finchlab compare flappy mine.ron --runs 200
  finchlab compare maze-textbook --vary evolution.mutation_rate=0.001,0.01,0.05 --csv runs.csv
  finchlab compare peaks --vary evolution.strategy=genetic,random")]
pub struct Compare {
    /// Presets or settings files of one scene; the others are compared with the first, all by one goal
    #[arg(value_name = "PRESET|SETTINGS.ron", required = true)]
    sources: Vec<PathBuf>,
    /// Make one arm for each value; several of these make every combination
    #[arg(long, value_name = "KEY=A,B,C")]
    vary: Vec<String>,
    /// How many runs each arm gets
    #[arg(long, value_name = "N", default_value_t = 100)]
    runs: usize,
    /// Every arm gets the seeds N, N+1 and so on [default: a settings file's, or else drawn and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Let every run go on to its generation cap, however slow; setting that cap does so too
    #[arg(long)]
    to_cap: bool,
    #[command(flatten)]
    adjustments: Adjustments,
    #[command(flatten)]
    threads: Threads,
    /// Save every run as a row
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let (arms, seed) = self.arms()?;
        check_outputs(&self.csv, self.sources.iter().chain(&self.adjustments.maze))?;
        let cap = Cap::KEYS.generations.name();
        let sets_cap = self.adjustments.changes()?.contains_key(cap)
            || read_axes(&self.vary)?.iter().any(|(key, _)| key == cap);
        let study = Study {
            runs_to_cap: self.to_cap || sets_cap,
            ..Study::new(arms, self.runs, seed_or_fresh(seed))?
        };
        if let Some(owner) = &study.goal_owner {
            remark(format!("Every arm is judged by the goal of {owner}, in place of its own."));
        }
        catch_interrupts(|| {});
        let bar = progress_bar(study.total_runs() as u64, "runs");
        let results = self.threads.install(|| {
            Ok(block_on(StudyResults::gather(study, &Slices::whole(is_interrupted), |_| {
                bar.inc(1)
            })))
        })?;
        bar.finish_and_clear();
        if is_interrupted() {
            remark("Interrupted: these are the runs that had finished, which favours quick ones.");
        }
        let saved = self.csv.as_ref().map_or(Ok(()), |path| files::write(path, &results.to_csv()?));
        saved.and(if self.json {
            say(results.to_json())
        } else {
            say(summary(&results, &self.adjustments))
        })
    }

    /// With the first seed that is given.
    fn arms(&self) -> Result<(Vec<Arm>, Option<u64>)> {
        let (axes, mut arms, mut seed) = (read_axes(&self.vary)?, Vec::new(), self.seed);
        for source in &self.sources {
            let file = self.adjustments.settings(source)?;
            seed = seed.or(file.seed);
            let name = if self.sources.len() == 1 && !axes.is_empty() {
                "".into()
            } else {
                source.to_string_lossy()
            };
            arms.extend(Arm::new(&name, file.settings).varied(&axes)?);
        }
        for key in self.adjustments.changes()?.keys().chain(axes.iter().map(|(key, _)| key)) {
            ensure_used(
                &arms.iter().find(|arm| arm.settings.uses(key)).unwrap_or(&arms[0]).settings,
                key,
            )?;
        }
        Ok((arms, seed))
    }
}

fn summary(results: &StudyResults, adjustments: &Adjustments) -> String {
    let Study { runs, first_seed, goal, .. } = &results.study;
    let mut lines = vec![format!(
        "Goal: to {goal}. {} an arm, from seed {first_seed}.\n",
        counted(*runs as u64, "run")
    )];
    lines.extend(aligned(&results.table(), |column| column > 0));
    lines.extend(results.verdicts().into_iter().map(|verdict| format!("\n{}", verdict.text)));
    let mut notes = results.caveats(true);
    if results.was_cut_short() {
        notes.push("With --to-cap every run goes on to its cap.".to_owned());
    }
    // A name says where an arm's settings came from, but not what was done to them since.
    notes.extend(adjustments.describe().map(|changes| format!("Every arm has {changes}.")));
    lines.extend((!notes.is_empty()).then(|| format!("\n{}", notes.join("\n"))));
    lines.join("\n")
}
