use std::cell::LazyCell;
use std::path::PathBuf;

use bevy_tasks::block_on;
use clap::Args;

use super::options::{
    Adjustments, Threads, check_outputs, ensure_used, read_axes, read_size, seed_or_fresh,
};
use super::terminal::{aligned, progress_bar, remark, say};
use crate::error::{InFile, Result};
use crate::figure::{Figure, Format};
use crate::files;
use crate::interrupts::{catch_interrupts, is_interrupted};
use crate::sim::registry::Cap;
use crate::study::{Analysis, Arm, Measure, Study, StudyResults, Varied};
use crate::words::counted;
use crate::work::Slices;

/// Run several settings over many seeds, and say whether they really differ
#[derive(Args)]
#[command(after_help = "Examples:
  finchlab compare flappy mine.ron --runs 200
  finchlab compare maze-textbook --vary evolution.mutation_rate=0.001,0.01,0.05 --csv runs.csv --figure rates.png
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
    /// Save every arm as a row, with intervals
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Save the charts, on white
    #[arg(long, value_name = "FILE.svg|FILE.png")]
    figure: Option<PathBuf>,
    /// The figure's width and height in pixels [default: 1920x1080]
    #[arg(long, value_name = "WxH", requires = "figure")]
    size: Option<String>,
    /// What a sweep's best is chosen by, and what a verdict leads with
    #[arg(long, value_enum, default_value_t)]
    measure: Measure,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let (arms, seed) = self.arms()?;
        let size =
            self.size.as_deref().map_or(Ok(Figure::SLIDE), |text| read_size(text, "1920x1080"))?;
        Figure::check_size(size)?;
        let figure = self
            .figure
            .as_ref()
            .map(|path| Format::of(path).in_file(path).map(|format| (path, format)))
            .transpose()?;
        let schema = arms[0].settings.schema();
        let axes = read_axes(&self.vary)?
            .into_iter()
            .map(|(key, values)| Ok((schema.setting(&key)?, values)));
        let axes: Vec<Varied> = axes.collect::<Result<_>>()?;
        check_outputs(
            [&self.csv, &self.summary, &self.figure].into_iter().flatten(),
            self.sources.iter().chain(&self.adjustments.maze),
        )?;
        let cap = Cap::KEYS.generations.name();
        let sets_cap = self.adjustments.changes()?.contains_key(cap)
            || axes.iter().any(|(setting, _)| setting.key == cap);
        let study = Study {
            runs_to_cap: self.to_cap || sets_cap,
            axes,
            ..Study::new(arms, self.runs, seed_or_fresh(seed))?
        };
        if let Some(owner) = &study.goal_owner {
            remark(format!("All are judged by the goal of {owner}, in place of their own."));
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
        let analysis = LazyCell::new(|| Analysis::of(results.clone()));
        let measure =
            Some(self.measure).filter(|own| results.measures().contains(own)).unwrap_or_default();
        if measure != self.measure {
            remark(format!(
                "These arms have no common figure for {}.",
                self.measure.name().to_lowercase()
            ));
        }
        let saved = [
            self.csv.as_ref().map(|path| files::write(path, &results.to_csv()?)),
            self.summary.as_ref().map(|path| files::write(path, &results.summary_to_csv(measure)?)),
            figure.map(|(path, format)| {
                files::write(path, &analysis.figure(measure).to_bytes(format, size)?)
            }),
        ];
        let said = if self.json {
            say(results.to_json())
        } else {
            say(summary(&analysis, measure, &self.adjustments))
        };
        saved.into_iter().flatten().chain([said]).collect()
    }

    /// With the first seed that is given.
    fn arms(&self) -> Result<(Vec<Arm>, Option<u64>)> {
        let axes = read_axes(&self.vary)?;
        let mut arms = Vec::new();
        let mut seed = self.seed;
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

fn summary(analysis: &Analysis, measure: Measure, adjustments: &Adjustments) -> String {
    let results = &analysis.results;
    let Study { runs, first_seed, goal, .. } = &results.study;
    let mut lines = vec![format!(
        "Goal: to {goal}. {} each, from seed {first_seed}.\n",
        counted(*runs as u64, "run")
    )];
    lines.extend(aligned(&analysis.table, |column| column > 0));
    // A sweep's analysis has only its best, and no verdicts.
    let verdicts = if results.study.is_sweep() { results.verdicts() } else { Vec::new() };
    let verdicts = verdicts.into_iter().map(|verdict| verdict.text);
    lines.extend(
        analysis.findings(measure).into_iter().chain(verdicts).map(|text| format!("\n{text}")),
    );
    let mut notes = results.caveats(true);
    if results.was_cut_short() {
        notes.push("With --to-cap every run goes on to its cap.".to_owned());
    }
    // A name says where an arm's settings came from, but not what was done to them since.
    notes.extend(adjustments.describe().map(|changes| format!("All have {changes}.")));
    lines.extend((!notes.is_empty()).then(|| format!("\n{}", notes.join("\n"))));
    lines.join("\n")
}
