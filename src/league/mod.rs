//! Many champions on the same courses in one world, ranked by what they do there.

mod entries;
mod table;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

pub use self::entries::{Entrant, Entries, Skipped};
pub use self::table::{Place, Table};
use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::error::{Result, ensure};
use crate::random::{Purpose, stream};
use crate::settings::{Schema, Settings};
use crate::sim::{Champion, Environment};
use crate::statistics::{Confidence, Estimate, mean};
use crate::trials::Test;
use crate::words::percent;
use crate::work::Slices;

/// What all entrants meet. Nothing in a file bears on it.
#[derive(Clone, Debug, PartialEq)]
pub struct League {
    pub world: Settings,
    /// For a scene with trials.
    pub courses: usize,
    pub seed: u64,
}

/// What one champion has done in a league.
#[derive(Clone, Debug)]
pub struct Score {
    /// The scene's name for it.
    pub unit: &'static str,
    pub mean: Estimate,
    pub rounds: usize,
    /// What there is to add in words, if anything.
    pub remark: String,
}

impl League {
    pub const COURSES: usize = 500;

    /// A scene's first preset, made hard enough for good agents to differ.
    pub fn usual_world(schema: &Schema) -> Result<Settings> {
        let preset = Settings::preset(schema.presets[0].name)?;
        let handicap =
            Environment::build(&preset)?.scene.contest().map(|contest| contest.handicap());
        handicap
            .into_iter()
            .flatten()
            .try_fold(preset, |world, (key, value)| world.with(key, value))
    }

    /// Fails for a world that makes no sense. `None` if it is cancelled. `on_progress` is told how many are done.
    pub async fn rank(
        self,
        entries: &Entries,
        slices: &Slices,
        on_progress: impl Fn(usize) + Sync,
    ) -> Option<Result<Table>> {
        if let Err(error) = Environment::build(&self.world) {
            return Some(Err(error));
        }
        let (mut scores, threads) = (Vec::new(), slices.threads());
        let at_once = if threads > 1 { 8 * threads } else { 1 };
        let score_more = slices.repeat(|slice| {
            for group in entries.entrants[scores.len()..].chunks(at_once) {
                let score_group = |compute: Compute| -> Vec<_> {
                    let compute =
                        if group.len() < threads { compute } else { compute.on_one_thread() };
                    group.par_iter().map(|entrant| self.score(&entrant.champion, compute)).collect()
                };
                (!slice.is_over() && !slice.compute.is_cancelled()).then_some(())?;
                scores.extend(slice.piece(score_group)?);
                on_progress(scores.len());
            }
            (!slice.compute.is_cancelled()).then_some(())
        });
        score_more.await?;
        Some(Ok(Table::new(self, entries, scores)))
    }

    fn score(&self, champion: &Champion, compute: Compute) -> Result<Score> {
        let (mut environment, genes) = (champion.environment_in(&self.world)?, champion.genes());
        environment.scene.begin(self.seed, 0);
        environment.test = environment.scene.trials().map(|trials| {
            Test::fresh(
                trials.full_ticks(),
                self.courses,
                &mut stream(self.seed, 0, Purpose::League),
            )
        });
        let (rounds, scene) = (environment.rounds_of(genes, compute), &environment.scene);
        let score = |&round: &Fitness| match (scene.contest(), scene.trials()) {
            (Some(contest), _) => contest.score(genes, round),
            (None, Some(trials)) => trials.measure(round),
            (None, None) => ("fitness", round.score.into()),
        };
        let mean = mean(
            &rounds.iter().map(|round| score(round).1).collect::<Vec<_>>(),
            Confidence::SINGLE,
        );
        ensure!(mean.value.is_finite(), "its score here is not a number");
        let remark = match scene.trials() {
            Some(trials) => {
                match rounds
                    .iter()
                    .filter(|&&round| trials.finishes(round, trials.full_ticks()))
                    .count()
                {
                    0 => String::new(),
                    finished => {
                        format!("finishes {}", percent(finished as f64 / rounds.len() as f64))
                    }
                }
            }
            None => scene.describe().achievement(genes, rounds[0].score).unwrap_or_default(),
        };
        Ok(Score { unit: score(&rounds[0]).0, mean, rounds: rounds.len(), remark })
    }
}
