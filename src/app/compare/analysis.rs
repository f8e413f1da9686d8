//! A study's findings, worked into what the charts draw. This is done on the worker.

use crate::statistics::{quantile, sorted};
use crate::study::{Findings, Measure, Tally, Trial, Verdict};

const CURVE_POINTS: u32 = 80;

pub struct Analysis {
    pub findings: Findings,
    pub tallies: Vec<Tally>,
    pub measures: Vec<Measure>,
    pub table: Vec<Vec<String>>,
    pub verdicts: Vec<Verdict>,
    pub caveats: Vec<String>,
    /// Whether the budget has ended any run.
    pub was_cut_short: bool,
    /// Each arm's settings in words, unless this is a sweep.
    pub settings: Vec<String>,
    /// Where the curves are sampled, evenly on a logarithmic scale.
    pub evaluations: Vec<u64>,
    pub curves: Vec<Curves>,
}

/// One arm at each of [`Analysis::evaluations`].
pub struct Curves {
    /// The lower quartile, the median and the upper quartile of best fitness.
    pub fitness: [Vec<f64>; 3],
    pub share_solved: Vec<f64>,
}

impl Analysis {
    pub fn of(findings: Findings, is_sweep: bool) -> Self {
        let tallies = findings.trials.iter().map(|trials| Tally::of(trials)).collect();
        let arms = findings.study.arms.iter().filter(|_| !is_sweep);
        let settings = arms.map(|arm| arm.settings.summary()).collect();
        let mut analysis = Self {
            measures: findings.measures(),
            table: findings.table(),
            caveats: findings.caveats(!is_sweep),
            was_cut_short: findings.was_cut_short(),
            findings,
            tallies,
            settings,
            verdicts: Vec::new(),
            evaluations: Vec::new(),
            curves: Vec::new(),
        };
        let trials = || analysis.findings.trials.iter().flatten();
        let span = trials()
            .filter_map(|trial| Some(trial.curve.first()?.0))
            .min()
            .zip(trials().map(|trial| trial.evaluations).max());
        if let Some((first, last)) = span.filter(|_| !is_sweep) {
            let ratio = (last as f64 / first as f64).max(2.0);
            let at = |point: u32| {
                (first as f64 * libm::pow(ratio, f64::from(point) / f64::from(CURVE_POINTS)))
                    .round() as u64
            };
            analysis.evaluations = (0..=CURVE_POINTS).map(at).collect();
            analysis.curves = analysis
                .findings
                .trials
                .iter()
                .map(|trials| Curves::of(trials, &analysis.evaluations))
                .collect();
        }
        if !is_sweep {
            analysis.verdicts = analysis.findings.verdicts();
        }
        analysis
    }

    pub fn is_complete(&self) -> bool {
        self.findings.finished_runs() == self.findings.study.total_runs()
    }
}

impl Curves {
    fn of(trials: &[Trial], evaluations: &[u64]) -> Self {
        let mut curves = Self { fitness: Default::default(), share_solved: Vec::new() };
        for &spent in
            evaluations.iter().filter(|_| trials.iter().any(|trial| trial.generations > 0))
        {
            let fitness =
                sorted(trials.iter().filter_map(|trial| trial.fitness_at(spent).map(f64::from)));
            for (curve, share) in curves.fitness.iter_mut().zip([0.25, 0.5, 0.75]) {
                curve.push(quantile(&fitness, share));
            }
            let solved =
                trials.iter().filter(|trial| trial.solved && trial.evaluations <= spent).count();
            curves.share_solved.push(solved as f64 / trials.len() as f64);
        }
        curves
    }
}
