use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::Study;
use crate::compute::Compute;
use crate::sim::Run;
use crate::work::Slices;

const UNSEEN_COURSES: usize = 200;
const CURVE_POINTS: usize = 64;

/// One finished run of a study.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RunResult {
    pub seed: u64,
    pub solved: bool,
    pub generations: u64,
    pub evaluations: u64,
    pub steps: u64,
    pub best_fitness: Option<f32>,
    /// The share of unseen courses that its champion finishes.
    pub unseen: Option<f64>,
    pub digest: String,
    /// Whether the study's budget ended it before its generation cap.
    pub over_budget: bool,
    /// Evaluations spent, and the best fitness of the generation that spent them.
    #[serde(skip)]
    pub curve: Arc<[(u64, f32)]>,
}

impl RunResult {
    /// `None` if it was cancelled.
    pub(super) fn of(run: &Run, compute: Compute) -> Option<Self> {
        let seed = run.seed();
        let champion = run.progress().champion.as_ref();
        let report = champion.and_then(|champion| {
            run.environment().report(&champion.genes, UNSEEN_COURSES, seed, compute)
        });
        (!compute.is_cancelled()).then_some(())?;
        let rows = run.history().rows();
        let last = rows.len().saturating_sub(1);
        // Squares put most points early, where fitness changes fastest.
        let mut picks: Vec<usize> = (0..=CURVE_POINTS)
            .map(|i| (i * i * last / CURVE_POINTS.pow(2)).max(i).min(last))
            .collect();
        picks.dedup();
        Some(Self {
            seed,
            solved: run.is_solved(),
            generations: run.generations(),
            evaluations: run.evaluations(),
            steps: run.steps(),
            best_fitness: champion.map(|champion| champion.fitness),
            unseen: report.map(|report| report.share()),
            over_budget: !run.is_finished(),
            digest: format!("{:016x}", run.digest()),
            curve: picks
                .into_iter()
                .filter_map(|index| rows.get(index).map(|row| (row.evaluations, row.best)))
                .collect(),
        })
    }

    /// The best fitness after so many evaluations. A run that has ended keeps its last.
    pub fn fitness_at(&self, evaluations: u64) -> Option<f32> {
        let reached = self.curve.partition_point(|&(spent, _)| spent <= evaluations);
        Some(self.curve.get(reached.saturating_sub(1))?.1)
    }
}

/// A study and the runs that have finished so far.
#[derive(Clone, Debug)]
pub struct StudyResults {
    pub study: Study,
    /// For each arm, in order of seed.
    pub runs: Vec<Vec<RunResult>>,
}

impl StudyResults {
    pub fn new(study: Study) -> Self {
        Self { runs: vec![Vec::new(); study.arms.len()], study }
    }

    /// Runs a whole study, calling `on_run` after each run.
    pub async fn gather(study: Study, slices: &Slices, on_run: impl Fn(&Self) + Sync) -> Self {
        let results = Mutex::new(Self::new(study.clone()));
        study
            .run(slices, |arm, run| {
                let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
                let order = |run: &RunResult| run.seed.wrapping_sub(study.first_seed);
                let place = results.runs[arm].partition_point(|other| order(other) < order(&run));
                results.runs[arm].insert(place, run);
                on_run(&results);
            })
            .await;
        results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn was_cut_short(&self) -> bool {
        self.runs.iter().flatten().any(|run| run.over_budget)
    }

    pub fn finished_runs(&self) -> usize {
        self.runs.iter().map(Vec::len).sum()
    }
}
