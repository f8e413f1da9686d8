use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::Study;
use crate::settings::Settings;
use crate::sim::{Compute, Run};

const UNSEEN_COURSES: usize = 200;
const CURVE_POINTS: usize = 64;

/// One finished run of a study.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub seed: u64,
    pub solved: bool,
    pub generations: u64,
    pub evaluations: u64,
    pub steps: u64,
    pub best_fitness: f32,
    /// The share of unseen courses that its champion finishes.
    pub unseen: Option<f64>,
    pub digest: String,
    /// Evaluations spent, and the best fitness of the generation that spent them.
    #[serde(skip)]
    pub curve: Arc<[(u64, f32)]>,
}

impl Trial {
    /// `None` if it was cancelled.
    pub(super) fn run(
        settings: &Settings,
        seed: u64,
        is_cancelled: impl Fn() -> bool,
    ) -> Option<Self> {
        let compute = Compute::one_thread();
        let mut run = Run::new(settings.clone(), seed).ok()?;
        while !run.is_finished() {
            if is_cancelled() {
                return None;
            }
            run.step_with(compute);
        }
        let champion = run.progress().champion.as_ref()?;
        let rows = run.history().rows();
        // Squares put most points early, where fitness changes fastest.
        let mut picks: Vec<usize> = (0..=CURVE_POINTS)
            .map(|i| (i * i * (rows.len() - 1) / CURVE_POINTS.pow(2)).max(i).min(rows.len() - 1))
            .collect();
        picks.dedup();
        Some(Self {
            seed,
            solved: run.is_solved(),
            generations: run.generations(),
            evaluations: run.evaluations(),
            steps: run.steps(),
            best_fitness: champion.fitness,
            unseen: run
                .scene()
                .report(&champion.genes, UNSEEN_COURSES, seed, compute)
                .map(|report| report.share()),
            digest: format!("{:016x}", run.digest()),
            curve: picks
                .into_iter()
                .map(|index| (rows[index].evaluations, rows[index].best))
                .collect(),
        })
    }

    /// The best fitness after so many evaluations. A run that has ended keeps its last.
    pub fn fitness_at(&self, evaluations: u64) -> f32 {
        self.curve[self.curve.partition_point(|&(spent, _)| spent <= evaluations).saturating_sub(1)]
            .1
    }
}

/// A study and the trials that have finished so far.
#[derive(Clone, Debug)]
pub struct Findings {
    pub study: Study,
    /// For each arm, in order of seed.
    pub trials: Vec<Vec<Trial>>,
}

impl Findings {
    pub fn new(study: Study) -> Self {
        Self { trials: vec![Vec::new(); study.arms.len()], study }
    }

    /// Runs a whole study, calling `on_trial` after each run.
    pub fn gather(
        study: Study,
        is_cancelled: impl Fn() -> bool + Sync,
        on_trial: impl Fn(&Self) + Sync,
    ) -> Self {
        let findings = Mutex::new(Self::new(study.clone()));
        study.run(is_cancelled, |arm, trial| {
            let mut findings = findings.lock().unwrap_or_else(PoisonError::into_inner);
            let order = |trial: &Trial| trial.seed.wrapping_sub(study.first_seed);
            let place = findings.trials[arm].partition_point(|other| order(other) < order(&trial));
            findings.trials[arm].insert(place, trial);
            on_trial(&findings);
        });
        findings.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn finished_runs(&self) -> usize {
        self.trials.iter().map(Vec::len).sum()
    }
}
