use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::eval_folder::FolderResults;
use super::options::{Adjustments, check_courses, ensure_of_world, read_axes};
use super::terminal::{aligned, progress_bar, say};
use crate::compute::Compute;
use crate::error::{Result, ensure, invalid};
use crate::sim::{Assessment, Baseline, Champion};
use crate::study::Arm;
use crate::trials::Report;
use crate::words::{count, counted, percent, spelled_out};

/// Replay a champion, confirm its record, and test it on unseen courses, in its own world or others
#[derive(Args)]
#[command(after_help = "Examples:
  finchlab eval bird.ron --courses 5000
  finchlab eval bird.ron --set world.gap=80
  finchlab eval bird.ron --vary world.gap=80,100,120 --vary world.pipe_speed=3,5
  finchlab eval mouse.ron --maze contest-mazes
  finchlab eval bird.ron --json > bird.json")]
pub struct Eval {
    /// A file from `train --out` or from the window
    #[arg(value_name = "CHAMPION.ron")]
    champion: PathBuf,
    #[command(flatten)]
    adjustments: Adjustments,
    /// Test it once for each value; several of these make every combination
    #[arg(long, value_name = "KEY=A,B,C")]
    vary: Vec<String>,
    /// How many unseen courses a bird flies
    #[arg(long, value_name = "N", default_value_t = Report::COURSES)]
    courses: usize,
    /// The seed of those courses [default: that of the champion's own report card]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the result as one JSON object, with the champion for use in other programs
    #[arg(long)]
    json: bool,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        check_courses(self.courses)?;
        let champion = Champion::load(&self.champion)?;
        let axes = read_axes(&self.vary)?;
        let (world, folder) = self.adjustments.change_worlds(champion.settings())?;
        let seed = self.seed.unwrap_or(champion.spec.seed);
        if let Some(folder) = folder {
            ensure!(axes.is_empty(), "--vary cannot be used with a folder of mazes");
            let results = FolderResults::of(&champion, &world, folder)?;
            return if self.json {
                say(results.to_json(&champion))
            } else {
                say(format!("{}\n{}", introduction(&champion), results.summary()))
            };
        }
        axes.iter().try_for_each(|(key, _)| ensure_of_world(&world, key))?;
        let assess = |world| champion.assess(world, self.courses, seed, Compute::default());
        if axes.is_empty() {
            let assessment = assess(&world)?.with_baselines(self.courses, seed, Compute::default());
            return if self.json {
                say(to_json(&champion, &assessment))
            } else {
                say(summary(&champion, &assessment))
            };
        }
        let arms = Arm::new("", world.clone()).varied(&axes)?;
        for Arm { name, settings } in &arms {
            champion.environment_in(settings).map_err(|error| invalid!("with {name}: {error}"))?;
        }
        let bar = progress_bar(arms.len() as u64, "worlds");
        let cells = bar
            .wrap_iter(arms.iter())
            .map(|arm| assess(&arm.settings))
            .collect::<Result<Vec<_>>>()?;
        bar.finish_and_clear();
        if self.json {
            let cells: Value = cells.iter().map(|cell| to_json(&champion, cell)).collect();
            return say(json!({ "scene": world.schema().name, "cells": cells }));
        }
        say(introduction(&champion))?;
        let fixed = self
            .adjustments
            .describe()
            .map(|changes| format!(", with {changes}"))
            .unwrap_or_default();
        say(match &cells[0].report {
            Some(report) => {
                format!("On {}{fixed}:\n", counted(report.courses as u64, "unseen course"))
            }
            None => format!("In other worlds{fixed}:\n"),
        })?;
        say(table(&arms, &cells))
    }
}

fn introduction(champion: &Champion) -> String {
    let who = champion
        .name()
        .map_or("Champion".to_owned(), |_| format!("{}, champion", champion.label.credit()));
    format!(
        "{who} of {} (seed {}, generation {}): {}.\n{}",
        champion.settings().summary(),
        champion.spec.seed,
        count(champion.record.generation),
        champion.describe(),
        champion.confirmation(champion.replay())
    )
}

fn summary(
    champion: &Champion,
    Assessment { environment, achievement, report, baselines, .. }: &Assessment,
) -> String {
    let (world, mut lines) = (&environment.settings, vec![introduction(champion)]);
    if !world.world_changes_from(champion.settings()).is_empty() {
        lines.push(format!("In {}: {achievement}.", world.world_name()));
    }
    lines.extend(report.iter().flat_map(|report| report.lines(world, environment.course())));
    lines.extend(baselines.iter().map(Baseline::line));
    lines.join("\n")
}

fn table(arms: &[Arm], cells: &[Assessment]) -> String {
    let mean = cells[0].report.as_ref().and_then(|report| report.means.first());
    let last = mean.map_or("Result".to_owned(), |(name, _)| spelled_out(&format!("mean {name}")));
    let rows = arms.iter().zip(cells).map(|(Arm { name, .. }, cell)| match &cell.report {
        Some(report) => {
            let (low, high) = report.interval();
            let mean = report.means.first().map_or(0.0, |mean| mean.1);
            [
                name.clone(),
                percent(report.share()),
                format!("{} to {}", percent(low), percent(high)),
                format!("{mean:.1}"),
            ]
        }
        None => [name.clone(), String::new(), String::new(), cell.achievement.clone()],
    });
    let titles = ["World", "Finishes", "95% interval", &last].map(str::to_owned);
    aligned(&[titles].into_iter().chain(rows).collect::<Vec<_>>(), |column| {
        column > 0 && mean.is_some()
    })
    .join("\n")
}

fn to_json(
    champion: &Champion,
    Assessment { environment, fitness, achievement, report, baselines }: &Assessment,
) -> Value {
    let world = &environment.settings;
    let mut result = json!({
        "scene": world.schema().name,
        "name": champion.name(),
        "world": world.world_changes_from(champion.settings()),
        "world_name": world.world_name(),
        "matches_record": *fitness == champion.fitness(),
        "recorded_fitness": champion.fitness(),
        "fitness": fitness,
        "achievement": achievement,
    });
    if let Some(report) = report {
        result["seed"] = json!(report.seed);
        result["courses"] = json!(report.courses);
        result["survived"] = json!(report.finished);
        result["interval"] = json!(report.interval());
        for (name, mean) in &report.means {
            result[format!("mean_{name}")] = json!(mean);
        }
        result["deaths"] = report.failures.iter().cloned().collect();
    }
    if !baselines.is_empty() {
        result["baselines"] = json!(baselines);
    }
    result["champion"] = environment.export(champion.genes());
    result
}
