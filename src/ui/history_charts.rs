//! A history as charts by generation.

use crate::evolution::{History, Summary};
use crate::figure::{Axis, Chart, Ink, Mark, Scale};

/// More points than pixels would only slow the plot down.
const MOST_POINTS: usize = 600;

pub type Figure = fn(&Summary) -> f32;

fn sampled(history: &History) -> impl Iterator<Item = &Summary> + Clone {
    let rows = history.rows();
    rows.iter().step_by(rows.len().div_ceil(MOST_POINTS).max(1)).chain(rows.last())
}

/// An empty chart with room for the next generation. Its y reaches at least from 0 to `top`.
pub fn by_generation(title: &str, y: &str, history: &History, top: f64) -> Chart {
    let next = history.rows().last().map_or(0, |row| row.generation) + 1;
    let x = Axis::new("Generation", Scale::Whole).including(&[1.0, next.max(10) as f64]);
    Chart::new(
        title,
        x,
        Axis::new(y, Scale::Linear).including(&[0.0, if next == 1 { 1.0 } else { top }]),
    )
}

pub fn add_line(chart: &mut Chart, name: &str, ink: Ink, history: &History, figure: Figure) {
    let points: Vec<_> =
        sampled(history).map(|row| [row.generation as f64, figure(row).into()]).collect();
    if points.len() <= 40 {
        chart.add("", ink, Mark::Dots(points.clone(), 2.6));
    }
    chart.add(name, ink, Mark::Line(points));
}

/// The best, and the mean within its spread.
pub fn fitness(history: &History) -> Chart {
    let mut chart = by_generation("Fitness by generation", "Fitness", history, 0.0);
    let rows = sampled(history);
    let floor = rows.clone().map(|row| row.mean).fold(0.0, f32::min);
    let spread = |row: &Summary| {
        [
            row.generation as f64,
            (row.mean - row.deviation).max(2.0 * floor).into(),
            (row.mean + row.deviation).min(row.best).into(),
        ]
    };
    chart.add("", Ink::Blue, Mark::Band(rows.map(spread).collect()));
    add_line(&mut chart, "mean and spread", Ink::Blue, history, |row| row.mean);
    add_line(&mut chart, "best", Ink::Gold, history, |row| row.best);
    chart
}
