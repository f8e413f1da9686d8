//! A study's charts, for the window and for a file alike.

use super::{Analysis, Measure, RunResult, Standing};
use crate::figure::{Axis, Cell, Chart, Figure, HeatMap, Ink, Mark, Point, Scale, relative};
use crate::random::mix;
use crate::statistics::Estimate;
use crate::words::spelled_out;

const MOST_DOTS_PER_ARM: usize = 500;

/// A chart, and for one that has a dot for each run, their places, arms and runs.
pub struct Panel<'a> {
    pub chart: Chart,
    pub dots: Vec<(Point, usize, &'a RunResult)>,
}

impl Analysis {
    /// A sweep is about `measure`, and the verdict of A against B leads with it.
    pub fn figure(&self, measure: Measure) -> Figure {
        let study = &self.results.study;
        let mut notes = self.findings(measure);
        let (title, charts) = if study.is_sweep() {
            (self.sweep_title(measure), self.sweep_charts(measure))
        } else {
            notes.push(
                study
                    .arms
                    .iter()
                    .zip(&self.settings)
                    .filter(|(arm, words)| arm.name != **words)
                    .map(|(arm, words)| format!("{}: {words}.", arm.name))
                    .collect::<Vec<_>>()
                    .join(" "),
            );
            notes.drain(..notes.len().saturating_sub(4));
            let names: Vec<_> = study.arms.iter().map(|arm| &*arm.name).collect();
            (
                names.join(" against "),
                self.panels(measure).into_iter().map(|panel| panel.chart).collect(),
            )
        };
        let unfinished = if self.is_complete() { "" } else { " Not all of them had finished." };
        notes.push(format!("{}{unfinished} {}", study.method(), self.caveats.join(" ")));
        Figure { title, notes, charts }
    }

    /// The charts of arms side by side, the one that shows `measure` first.
    pub fn panels(&self, measure: Measure) -> Vec<Panel<'_>> {
        let arms = || {
            self.results
                .study
                .arms
                .iter()
                .zip(&self.curves)
                .enumerate()
                .map(|(index, (arm, curves))| (Ink::nth(index), &*arm.name, curves))
        };
        let xs = || self.evaluations.iter().map(|&spent| libm::log10(spent as f64));
        let line = |ys: &[f64]| Mark::Line(xs().zip(ys).map(|(x, &y)| [x, y]).collect());
        let tried = &format!("{} tried (evaluations)", spelled_out(&self.results.study.agents));
        let by_cost = |title: &str, y| Chart::new(title, Axis::new(tried, Scale::Logarithmic), y);
        let mut fitness = by_cost(
            "Best fitness: the middle run, and the middle half",
            Axis::new("Fitness", Scale::Linear),
        );
        let mut solved =
            by_cost("Runs that have reached the goal", Axis::new("Solved", Scale::Percent));
        for (ink, name, curves) in arms() {
            let [lower, median, upper] = &curves.fitness;
            fitness.add(
                "",
                ink,
                Mark::Band(
                    xs().zip(lower).zip(upper).map(|((x, &low), &high)| [x, low, high]).collect(),
                ),
            );
            fitness.add(name, ink, line(median));
            solved.add(name, ink, line(&curves.share_solved));
        }
        let has = |measure| self.measures.contains(&measure);
        let [fitness, solved] = [fitness, solved].map(|chart| Panel { chart, dots: Vec::new() });
        let cost = |run: &RunResult| libm::log10(run.evaluations as f64);
        let costs =
            self.each_run("Each run (× if unsolved)", Axis::new(tried, Scale::Logarithmic), cost);
        let unseen = format!("Unseen {} finished", self.results.study.courses);
        let unseen = Axis::new(unseen, Scale::Percent);
        let unseen = has(Measure::Unseen).then(|| {
            self.each_run("Each run's champion", unseen, |run| run.unseen.unwrap_or_default())
        });
        let fitness = has(Measure::Fitness).then_some(fitness);
        let panels = match measure {
            Measure::Unseen => [unseen, fitness, Some(solved), Some(costs)],
            Measure::Fitness => [fitness, Some(solved), Some(costs), unseen],
            _ => [Some(solved), fitness, Some(costs), unseen],
        };
        panels.into_iter().flatten().collect()
    }

    /// One row of dots for each arm.
    fn each_run(&self, title: &str, axis: Axis, x: impl Fn(&RunResult) -> f64) -> Panel<'_> {
        let arms = &self.results.study.arms;
        let names = Scale::Names(arms.iter().rev().map(|arm| arm.name.clone()).collect());
        let mut chart = Chart::new(title, axis, Axis::new("", names));
        let mut dots = Vec::new();
        for (arm, runs) in self.results.runs.iter().enumerate() {
            let place = |run: &RunResult| {
                [
                    x(run),
                    (arms.len() - 1 - arm) as f64 + (mix(run.seed, 0) % 1000) as f64 / 1500.0
                        - 0.33,
                ]
            };
            let shown = || runs.iter().filter(|run| run.generations > 0).take(MOST_DOTS_PER_ARM);
            let places =
                |is_solved| shown().filter(|run| run.solved == is_solved).map(place).collect();
            chart.add("", Ink::nth(arm), Mark::Dots(places(true), 2.4));
            chart.add("", Ink::nth(arm), Mark::Crosses(places(false)));
            dots.extend(shown().map(|run| (place(run), arm, run)));
        }
        Panel { chart, dots }
    }

    pub fn sweep_title(&self, measure: Measure) -> String {
        let study = &self.results.study;
        let subject = study.arms[0]
            .settings
            .summary_without(|key| study.axes.iter().any(|(setting, _)| setting.key == key));
        format!("{}, on {subject}", measure.title(study))
    }

    fn sweep_axes(&self) -> Vec<(&'static str, Vec<String>)> {
        let names = |values: &[_]| {
            values.iter().map(|value| spelled_out(&ToString::to_string(value))).collect()
        };
        self.results
            .study
            .axes
            .iter()
            .map(|(setting, values)| (setting.label, names(values)))
            .collect()
    }

    /// The arm at a point of [`Self::sweep_charts`].
    pub fn arm_at(&self, point: Point) -> Option<usize> {
        match self.sweep_axes().try_into() {
            Ok(axes) => HeatMap { axes: &axes }.cell_at(point),
            Err(_) => Some((point[0].round() as usize).min(self.results.runs.len() - 1)),
        }
    }

    /// The measure, and beside it the share solved: as curves over one setting, or maps over two.
    pub fn sweep_charts(&self, measure: Measure) -> Vec<Chart> {
        let measures =
            [measure].into_iter().chain((measure != Measure::Solved).then_some(Measure::Solved));
        let chart = |shown: Measure| {
            let (estimates, standings) = self.by_measure(shown);
            let standings = if shown == measure { standings } else { &[] };
            match self.sweep_axes().try_into() {
                Ok(axes) => self.map(HeatMap { axes: &axes }, shown, estimates, standings),
                Err(mut axes) => curve(
                    axes.remove(0),
                    (shown, &shown.title(&self.results.study)),
                    estimates,
                    standings,
                ),
            }
        };
        measures.map(chart).collect()
    }

    fn map(
        &self,
        map: HeatMap<'_>,
        measure: Measure,
        estimates: &[Option<Estimate>],
        standings: &[Standing],
    ) -> Chart {
        // Costs differ by factors.
        let merit = |value: f64| if measure.is_cost() { -libm::log(value) } else { value };
        let merits: Vec<_> = estimates
            .iter()
            .map(|estimate| estimate.map(|estimate| merit(estimate.value)))
            .collect();
        let warmth = match measure {
            Measure::Solved | Measure::Unseen => {
                merits.iter().map(|share| share.map(|share| share as f32)).collect()
            }
            _ => relative(&merits),
        };
        let labels = self
            .summaries
            .iter()
            .zip(&self.results.runs)
            .map(|(summary, runs)| measure.label(summary, runs.len()));
        let cells = warmth.into_iter().zip(labels).map(|(warmth, label)| Cell { warmth, label });
        let mut chart =
            map.chart(format!("{}: lighter is better", measure.title(&self.results.study)), cells);
        for (standing, name, ink, width) in [
            (Standing::NotClearlyWorse, LEVEL, Ink::Pink, 1.5),
            (Standing::Best, "best", Ink::Red, 3.0),
        ] {
            let arms = (0..standings.len()).filter(|&arm| standings[arm] == standing);
            chart.add(name, ink, Mark::Outlines(arms.map(|arm| map.corners(arm)).collect(), width));
        }
        chart
    }
}

const LEVEL: &str = "cannot be told from the best";

fn curve(
    (title, names): (&str, Vec<String>),
    (measure, name): (Measure, &str),
    estimates: &[Option<Estimate>],
    standings: &[Standing],
) -> Chart {
    let (scale, place): (_, fn(f64) -> f64) = match measure {
        Measure::Evaluations | Measure::Ticks => (Scale::Logarithmic, libm::log10),
        Measure::Solved | Measure::Unseen => (Scale::Percent, std::convert::identity),
        Measure::Fitness => (Scale::Linear, std::convert::identity),
    };
    let is_ordered = names.iter().all(|name| name.parse::<f64>().is_ok());
    let axes = (Axis::new(title, Scale::Names(names)), Axis::new(name, scale));
    let mut chart = Chart::new(format!("{name}, with 95% intervals"), axes.0, axes.1);
    let known =
        || estimates.iter().enumerate().filter_map(|(arm, estimate)| Some((arm, (*estimate)?)));
    let point = |(arm, estimate): (usize, Estimate)| [arm as f64, place(estimate.value)];
    chart.add(
        "",
        Ink::Muted,
        Mark::Intervals(
            known().map(|(arm, own)| [arm as f64, place(own.low), place(own.high)]).collect(),
        ),
    );
    // No line joins mere names, or leads through an arm that has no figure.
    for stretch in known().collect::<Vec<_>>().chunk_by(|a, b| is_ordered && a.0 + 1 == b.0) {
        chart.add("", Ink::Blue, Mark::Line(stretch.iter().copied().map(point).collect()));
    }
    chart.add("", Ink::Blue, Mark::Dots(known().map(point).collect(), 3.5));
    for (standing, name, ink) in
        [(Standing::Best, "best", Ink::Green), (Standing::NotClearlyWorse, LEVEL, Ink::Gold)]
    {
        chart.add(
            name,
            ink,
            Mark::Dots(
                known()
                    .filter(|(arm, _)| standings.get(*arm) == Some(&standing))
                    .map(point)
                    .collect(),
                6.0,
            ),
        );
    }
    let top = chart.bounds()[1][1];
    for arm in (0..estimates.len()).filter(|&arm| estimates[arm].is_none() && measure.is_cost()) {
        chart.add("", Ink::Muted, Mark::Text([arm as f64, top], "unsolved".to_owned()));
    }
    chart
}
