//! A study's results, worked into what the charts draw. In the window this is done off the frame.

use super::{ArmSummary, Measure, RunResult, Standing, StudyResults, Verdict};
use crate::statistics::{Estimate, quantile, sorted};

const CURVE_POINTS: u32 = 80;

pub struct Analysis {
    pub results: StudyResults,
    pub summaries: Vec<ArmSummary>,
    pub measures: Vec<Measure>,
    pub table: Vec<Vec<String>>,
    pub verdicts: Vec<Verdict>,
    /// For each of `measures`.
    findings: Vec<Finding>,
    pub caveats: Vec<String>,
    /// Whether the budget has ended any run.
    pub was_cut_short: bool,
    /// Each arm's settings in words, unless this is a sweep.
    pub settings: Vec<String>,
    /// Where the curves are sampled, evenly on a logarithmic scale.
    pub evaluations: Vec<u64>,
    pub curves: Vec<Curves>,
}

struct Finding {
    headline: Option<String>,
    estimates: Vec<Option<Estimate>>,
    standings: Vec<Standing>,
}

/// One arm at each of [`Analysis::evaluations`].
pub struct Curves {
    /// The lower quartile, the median and the upper quartile of best fitness.
    pub fitness: [Vec<f64>; 3],
    pub share_solved: Vec<f64>,
}

impl Analysis {
    pub fn of(results: StudyResults) -> Self {
        let is_sweep = results.study.is_sweep();
        let summaries = results.runs.iter().map(|runs| ArmSummary::of(runs)).collect();
        let arms = results.study.arms.iter().filter(|_| !is_sweep);
        let settings = arms.map(|arm| arm.settings.summary()).collect();
        let mut analysis = Self {
            measures: results.measures(),
            table: results.table(),
            caveats: results.caveats(!is_sweep),
            was_cut_short: results.was_cut_short(),
            results,
            summaries,
            settings,
            verdicts: Vec::new(),
            findings: Vec::new(),
            evaluations: Vec::new(),
            curves: Vec::new(),
        };
        let runs = || analysis.results.runs.iter().flatten();
        let span = runs()
            .filter_map(|run| Some(run.curve.first()?.0))
            .min()
            .zip(runs().map(|run| run.evaluations).max());
        if let Some((first, last)) = span.filter(|_| !is_sweep) {
            let ratio = (last as f64 / first as f64).max(2.0);
            let at = |point: u32| {
                (first as f64 * libm::pow(ratio, f64::from(point) / f64::from(CURVE_POINTS)))
                    .round() as u64
            };
            analysis.evaluations = (0..=CURVE_POINTS).map(at).collect();
            analysis.curves = analysis
                .results
                .runs
                .iter()
                .map(|runs| Curves::of(runs, &analysis.evaluations))
                .collect();
        }
        if !is_sweep {
            analysis.verdicts = analysis.results.verdicts();
        }
        let results = &analysis.results;
        let finding = |&measure: &Measure| {
            let standings = if is_sweep { results.standings(measure) } else { Vec::new() };
            Finding {
                headline: if is_sweep {
                    results.best_in_words(measure, &standings)
                } else {
                    results.headline(measure)
                },
                estimates: results.runs.iter().map(|runs| measure.estimate(runs)).collect(),
                standings,
            }
        };
        analysis.findings = analysis.measures.iter().map(finding).collect();
        analysis
    }

    /// The measure, or the usual one if this study has no such figure.
    pub fn known(&self, measure: Measure) -> Measure {
        if self.measures.contains(&measure) { measure } else { Measure::default() }
    }

    fn finding(&self, measure: Measure) -> &Finding {
        &self.findings
            [self.measures.iter().position(|&own| own == self.known(measure)).unwrap_or_default()]
    }

    /// Each arm's figure, and in a sweep its standing.
    pub fn by_measure(&self, measure: Measure) -> (&[Option<Estimate>], &[Standing]) {
        (&self.finding(measure).estimates, &self.finding(measure).standings)
    }

    /// What was found about `measure`, and then any verdicts that add to it.
    pub fn findings(&self, measure: Measure) -> Vec<String> {
        let headline = self.finding(measure).headline.clone();
        let is_said = usize::from(headline.is_some() && measure == Measure::Solved);
        headline
            .into_iter()
            .chain(self.verdicts.iter().skip(is_said).map(|verdict| verdict.text.clone()))
            .collect()
    }

    pub fn is_complete(&self) -> bool {
        self.results.finished_runs() == self.results.study.total_runs()
    }
}

impl Curves {
    fn of(runs: &[RunResult], evaluations: &[u64]) -> Self {
        let mut curves = Self { fitness: Default::default(), share_solved: Vec::new() };
        for &spent in evaluations.iter().filter(|_| runs.iter().any(|run| run.generations > 0)) {
            let fitness =
                sorted(runs.iter().filter_map(|run| run.fitness_at(spent).map(f64::from)));
            for (curve, share) in curves.fitness.iter_mut().zip([0.25, 0.5, 0.75]) {
                curve.push(quantile(&fitness, share));
            }
            let solved = runs.iter().filter(|run| run.solved && run.evaluations <= spent).count();
            curves.share_solved.push(solved as f64 / runs.len() as f64);
        }
        curves
    }
}
