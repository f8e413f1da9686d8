//! The loop and the outputs that `train` and `resume` share.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use serde_json::json;

use super::options::{Threads, check_outputs};
use super::stopping::{GRACE, Limits, Stop};
use super::terminal::{progress_bar, remark, say};
use crate::compute::Compute;
use crate::error::{Error, InFile, Result, ensure, invalid};
use crate::evolution::Summary;
use crate::files::{CsvFile, Document};
use crate::interrupts::{catch_interrupts, is_interrupted, is_overdue};
use crate::limits;
use crate::sim::staging::EcsEngine;
use crate::sim::{Baseline, Champion, Label, Run};
use crate::words::{count, counted, number};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(3);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Engine {
    /// Vector lanes on all cores
    Batch,
    /// The window's entities and systems
    Ecs,
}

#[derive(Args)]
pub struct Training {
    #[command(flatten)]
    limits: Limits,
    /// What evaluates a generation; the result is the same
    #[arg(long, value_enum, default_value_t = Engine::Batch)]
    engine: Engine,
    #[command(flatten)]
    threads: Threads,
    /// Save the champion
    #[arg(long, value_name = "CHAMPION.ron")]
    out: Option<PathBuf>,
    /// The saved champion's name
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// The saved champion's author
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
    /// Save each generation's figures
    #[arg(long, value_name = "FILE.csv")]
    history: Option<PathBuf>,
    /// Save the whole run every few seconds, at the end and on Ctrl-C
    #[arg(long, value_name = "FILE.ron")]
    checkpoint: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Training {
    /// Only `--checkpoint` may replace the checkpoint that is being `resumed`.
    pub fn check<'a>(
        &'a self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        resumed: Option<&'a PathBuf>,
    ) -> Result<()> {
        self.limits.check()?;
        for (option, text) in [("--name", &self.name), ("--author", &self.author)] {
            let most = limits::NAME_CHARACTERS;
            ensure!(
                text.as_ref().is_none_or(|text| text.chars().count() <= most),
                "{option} is past the limit of {most} characters"
            );
        }
        check_outputs([&self.out, &self.history].into_iter().flatten(), resumed)?;
        check_outputs([&self.out, &self.history, &self.checkpoint].into_iter().flatten(), inputs)
    }

    pub fn run(&self, run: Run) -> Result<()> {
        catch_interrupts(|| {});
        self.threads.install(|| {
            let mut history =
                self.history.as_deref().map(|path| history_so_far(path, &run)).transpose()?;
            let started = Instant::now();
            let (run, stop) = self.evolve(run, started, history.as_mut());
            let seconds = started.elapsed().as_secs_f64();

            // One output that fails must not cost the others, or the result.
            let has_given_up = !run.is_solved() && !is_interrupted();
            let needs_report = self.out.is_some() || !self.json || has_given_up;
            let [name, author] =
                [&self.name, &self.author].map(|text| text.as_deref().unwrap_or_default());
            let champion = run
                .champion()
                .map(|champion| Champion { label: Label::new(name, author), ..champion });
            let champion = champion.map(|champion| match needs_report {
                true => champion.with_report(Compute::default().until(&|| is_overdue(GRACE))),
                false => champion,
            });
            let saved = [
                self.checkpoint.as_ref().map(|path| run.save(path)),
                self.out.as_ref().map(|path| {
                    champion.as_ref().ok_or_else(|| no_champion(&run)).in_file(path)?.write(path)
                }),
                history.map(CsvFile::finish),
            ];
            let report = champion
                .as_ref()
                .and_then(|champion| champion.report.as_ref())
                .filter(|_| has_given_up);
            let diagnosis = run.diagnose().or_else(|| run.explain_failure(report?));
            self.limits.explain(stop, &run).into_iter().chain(diagnosis).for_each(remark);
            let said = say(if self.json {
                to_json(&run, champion.as_ref(), seconds, stop)
            } else {
                summary(&run, champion.as_ref(), seconds)
            });
            saved.into_iter().flatten().chain([said]).collect()
        })
    }

    fn evolve(
        &self,
        mut run: Run,
        started: Instant,
        mut history: Option<&mut CsvFile>,
    ) -> (Run, Stop) {
        let limits = self.limits;
        let bar = progress_bar(limits.cap(&run), "generations");
        let is_cancelled = move |generations| limits.cancels(started, generations);
        let mut ecs =
            (self.engine == Engine::Ecs).then(|| EcsEngine::new(run.clone(), is_cancelled));
        let mut next_progress = Instant::now();
        let mut next_checkpoint = Instant::now() + CHECKPOINT_INTERVAL;
        let (mut best, mut improved_in) = (run.headway(), run.generations());
        let stop = loop {
            if let Some(stop) = limits.reached(&run, started, improved_in) {
                break stop;
            }
            let generations = run.generations();
            let has_stepped = match &mut ecs {
                Some(ecs) => ecs.step().then(|| run = ecs.run().clone()).is_some(),
                None => run.step_with(Compute::default().until(&|| is_cancelled(generations))),
            };
            let Some(latest) = run.history().rows().last().filter(|_| has_stepped) else {
                continue;
            };
            if std::mem::replace(&mut best, run.headway()) != best {
                improved_in = run.generations();
            }
            if let Some(history) = &mut history {
                history.add(&history_row(latest, &run));
            }
            let now = Instant::now();
            if now >= next_progress {
                bar.set_position(run.generations());
                bar.set_message(format!("best {}", number(latest.best.into())));
                next_progress = now + PROGRESS_INTERVAL;
            }
            if let Some(path) = self.checkpoint.as_ref().filter(|_| now >= next_checkpoint) {
                if let Err(error) = run.save(path) {
                    bar.suspend(|| remark(format!("warning: {error}; training goes on")));
                }
                // A run too large to save quickly is saved less often.
                next_checkpoint = Instant::now() + CHECKPOINT_INTERVAL.max(5 * now.elapsed());
            }
        };
        bar.finish_and_clear();
        (run, stop)
    }
}

fn no_champion(run: &Run) -> Error {
    let cause = match run.is_hopeless() {
        true => "nothing was searched",
        false if is_interrupted() => "no generation had finished",
        false => "no agent has a score in the run's present world",
    };
    invalid!("there is no champion to save, because {cause}")
}

/// Every row has the columns of the first, even if the strategy has changed since.
fn history_row(row: &Summary, run: &Run) -> Summary {
    let has_sizes = run.history().rows().first().is_some_and(|first| first.links.is_some());
    let column = |size: Option<f32>| has_sizes.then(|| size.unwrap_or(f32::NAN));
    Summary { hidden_neurons: column(row.hidden_neurons), links: column(row.links), ..*row }
}

/// A long run keeps only some of its summaries, so the rest are found by running it again.
fn history_so_far(path: &Path, run: &Run) -> Result<CsvFile> {
    let (mut file, rows) = (CsvFile::start(path)?, run.history().rows());
    if rows.len() as u64 == run.generations() {
        rows.iter().for_each(|row| file.add(&history_row(row, run)));
        return Ok(file);
    }
    remark(format!("Replaying {} for the history.", counted(run.generations(), "generation")));
    let mut again = Run::start(run.spec().clone())?;
    while again.generations() < run.generations() {
        ensure!(
            again.step_with(Compute::default().until(&is_interrupted)),
            "interrupted before the run went on; no file has changed"
        );
        if let Some(row) = again.history().rows().last() {
            file.add(&history_row(row, run));
        }
    }
    Ok(file)
}

fn to_json(run: &Run, champion: Option<&Champion>, seconds: f64, stop: Stop) -> String {
    let result = json!({
        "scene": run.settings().schema().name,
        "world_name": run.settings().world_name(),
    "seed": run.seed(),
        "solved": run.is_solved(),
        "interrupted": is_interrupted(),
    "stopped_by": stop,
        "generations": run.generations(),
        "evaluations": run.evaluations(),
        "steps": run.steps(),
        "name": champion.and_then(Champion::name),
    "best_fitness": champion.map(Champion::fitness),
        "seconds": seconds,
        "digest": format!("{:016x}", run.digest()),
        "champion": champion.map(Champion::export),
    });
    result.to_string()
}

fn summary(run: &Run, champion: Option<&Champion>, seconds: f64) -> String {
    let outcome = match run.progress().solved_at {
        Some(generation) => format!("Solved in generation {}", count(generation)),
        None if is_interrupted() => "Interrupted".to_owned(),
        None if !run.has_a_goal() => "Ended".to_owned(),
        None => "Not solved".to_owned(),
    };
    let place = run.settings().place();
    let mut lines = vec![
        format!("{outcome}. The goal was to {}{place}.", run.environment().goal()),
        format!(
            "{}, {} and {} in {seconds:.2} s.",
            counted(run.generations(), "generation"),
            counted(run.evaluations(), "evaluation"),
            counted(run.steps(), "tick")
        ),
    ];
    if let Some(champion) = champion {
        lines.push(format!(
            "{}: {}, from generation {}.",
            champion.name().map_or("Champion".to_owned(), |name| format!("Champion {name}")),
            champion.describe(),
            count(champion.record.generation)
        ));
        let environment = &champion.environment;
        if let Some(report) = &champion.report {
            lines.extend(report.lines(champion.settings(), environment.course()));
            lines.extend(
                environment
                    .baselines(report.courses, report.seed, Compute::default())
                    .iter()
                    .map(Baseline::line),
            );
        }
    }
    lines.push(format!("Seed {}, digest {:016x}.", run.seed(), run.digest()));
    lines.join("\n")
}
