//! Many champions on the same courses in one world, ranked by what they do there.

mod entries;
mod maze_folder;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rayon::prelude::*;

pub use self::entries::{Entrant, Entries, Skipped};
pub use self::maze_folder::MazeFolder;
pub use self::table::{Place, Table};
use crate::compute::Compute;
use crate::error::{Result, ensure};
use crate::random::{Purpose, stream};
use crate::settings::{Kind, Role, Setting, Settings, Value};
use crate::sim::{Champion, Environment};
use crate::statistics::{Confidence, Estimate, mean};
use crate::trials::Test;
use crate::words::percent;
use crate::work::Slices;

/// What all entrants meet. Nothing in a file bears on it.
#[derive(Clone, Debug, PartialEq)]
pub struct League {
    pub world: Settings,
    /// The world is met once with each of these mazes, if there are any.
    pub mazes: Option<Arc<MazeFolder>>,
    /// For a scene with trials.
    pub courses: usize,
    pub seed: u64,
}

/// What one champion has done in a league.
#[derive(Clone, Debug)]
pub struct Score {
    /// The scene's name for it.
    pub unit: &'static str,
    /// Whether lower is better.
    pub is_cost: bool,
    pub mean: Estimate,
    pub rounds: usize,
    /// What there is to add in words, if anything.
    pub remark: String,
}

impl League {
    pub const COURSES: usize = 500;

    /// The scene's first preset, made hard enough for good agents to differ. A genome means nothing on
    /// another formula, so where most were bred on one, it is that.
    pub fn usual_world(entries: &Entries) -> Result<Settings> {
        let schema = entries.scene()?;
        let mut worlds: Vec<(Vec<&Value>, &Settings, usize)> = Vec::new();
        for own in entries
            .entrants
            .iter()
            .map(|entrant| entrant.champion.settings())
            .filter(|own| own.schema().name == schema.name)
        {
            let is_formula = |setting: &Setting| {
                setting.role == Role::World
                    && matches!(setting.kind, Kind::Formula { .. })
                    && own.uses(setting.key)
            };
            let formulas = own
                .iter()
                .filter(|(setting, _)| is_formula(setting))
                .map(|(_, value)| value)
                .collect();
            match worlds.iter_mut().find(|(known, ..)| *known == formulas) {
                Some((.., count)) => *count += 1,
                None => worlds.push((formulas, own, 1)),
            }
        }
        let most = worlds.into_iter().rev().max_by_key(|&(.., count)| count);
        if let Some((_, own, _)) = most.filter(|(formulas, ..)| !formulas.is_empty()) {
            return own.base().changed(&own.of_role(Role::World));
        }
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
        let worlds = match &self.mazes {
            Some(folder) => folder.worlds(&self.world).collect::<Result<_>>()?,
            None => vec![self.world.clone()],
        };
        let genes = champion.genes();
        let mut scores = Vec::new();
        let mut finished = 0;
        let (mut unit, mut is_cost, mut remark) = Default::default();
        for world in &worlds {
            let mut environment = champion.environment_in(world)?;
            environment.scene.begin(self.seed, 0);
            environment.test = environment.scene.trials().map(|trials| {
                Test::fresh(
                    trials.full_ticks(),
                    self.courses,
                    &mut stream(self.seed, 0, Purpose::League),
                )
            });
            let rounds = environment.rounds_of(genes, compute);
            let scene = &environment.scene;
            scores.extend(rounds.iter().map(|&round| environment.score(genes, round).1));
            finished +=
                rounds.iter().filter(|&&round| environment.succeeds(round) == Some(true)).count();
            unit = environment.score(genes, rounds[0]).0;
            is_cost = scene.contest().is_some_and(|contest| contest.is_cost());
            remark = match finished {
                _ if worlds.len() == 1 && scene.trials().is_none() => {
                    scene.describe().achievement(genes, rounds[0].score).unwrap_or_default()
                }
                0 => String::new(),
                _ => format!("finishes {}", percent(finished as f64 / scores.len() as f64)),
            };
        }
        let mean = mean(&scores, Confidence::SINGLE);
        ensure!(mean.value.is_finite(), "its score here is not a number");
        Ok(Score { unit, is_cost, mean, rounds: scores.len(), remark })
    }
}
