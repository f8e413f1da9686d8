use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::terminal::say;
use crate::compute::Compute;
use crate::error::{Result, ensure};
use crate::limits;
use crate::sim::Champion;
use crate::trials::Report;
use crate::words::count;

/// Replay a champion, confirm its record, and test it on unseen courses
#[derive(Args)]
#[command(
    after_help = "Examples:\n  finchlab eval bird.ron --courses 5000\n  finchlab eval bird.ron --json > bird.json"
)]
pub struct Eval {
    /// A file from `train --out` or from the window
    #[arg(value_name = "CHAMPION.ron")]
    champion: PathBuf,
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
        let most = limits::REPORT_COURSES;
        ensure!(
            (1..=most).contains(&self.courses),
            "--courses must be from 1 to {}",
            count(most as u64)
        );
        let champion = Champion::load(&self.champion)?;
        let (replayed, seed) = (champion.replay(), self.seed.unwrap_or(champion.spec.seed));
        let report =
            champion.environment.report(champion.genes(), self.courses, seed, Compute::default());
        if !self.json {
            let origin = format!(
                "seed {}, generation {}",
                champion.spec.seed,
                count(champion.record.generation)
            );
            say(format!(
                "Champion of {} ({origin}): {}.",
                champion.environment.settings.summary(),
                champion.describe()
            ))?;
            say(champion.confirmation(replayed))?;
            return report.iter().flat_map(Report::lines).try_for_each(say);
        }
        let mut result = json!({
            "scene": champion.environment.settings.schema().name,
            "matches_record": replayed == champion.fitness(),
            "recorded_fitness": champion.fitness(),
            "fitness": replayed,
        });
        if let Some(report) = report {
            result["seed"] = json!(seed);
            result["courses"] = json!(report.courses);
            result["survived"] = json!(report.finished);
            result["interval"] = json!(report.interval());
            for (name, mean) in &report.means {
                result[format!("mean_{name}")] = json!(mean);
            }
            result["deaths"] = report.failures.into_iter().collect();
        }
        result["champion"] = champion.export();
        say(result)
    }
}
