//! Plots in the app's look, and a history as lines in one.

use egui::Color32;
use egui_plot::{FilledArea, GridInput, GridMark, Line, Plot, PlotUi, Points};

use super::palette::{BLUE, Fade, GOLD, RAISED};
use crate::evolution::{History, Summary};
use crate::words::number;

/// More points than pixels would only slow the plot down.
const MOST_POINTS: usize = 600;

pub type Figure = fn(&Summary) -> f32;

/// A plot that always shows all of its data.
pub fn still_plot<'a>(id: &'static str) -> Plot<'a> {
    (Plot::new(id)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false))
    .show_x(false)
    .show_y(false)
    .show_crosshair(false)
    .grid_color(RAISED)
    .grid_fade(0.0)
    .x_grid_spacer(|input| round_marks(input, 80.0))
    .y_grid_spacer(|input| round_marks(input, 30.0))
    .x_axis_formatter(|mark, _| number(mark.value))
    .y_axis_formatter(|mark, _| number(mark.value))
    .y_axis_min_width(40.0)
    .set_margin_fraction([0.01, 0.1].into())
}

/// 1, 2 or 5 times a power of ten, and no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(least)
}

/// Marks at round numbers, at least `spacing` points apart.
fn round_marks(
    GridInput { bounds: (low, high), base_step_size }: GridInput,
    spacing: f64,
) -> Vec<GridMark> {
    // The base step is what eight points on the screen are worth.
    let step = round_step(base_step_size.abs() * spacing / 8.0);
    let marks = (0..100)
        .map(|index| ((low / step).ceil() + f64::from(index)) * step)
        .take_while(|&value| value <= high);
    marks.map(|value| GridMark { value, step_size: 4.0 * step }).collect()
}

fn sampled(history: &History) -> impl Iterator<Item = &Summary> + Clone {
    let rows = history.rows();
    rows.iter().step_by(rows.len().div_ceil(MOST_POINTS).max(1)).chain(rows.last())
}

pub fn line(plot: &mut PlotUi<'_>, history: &History, figure: Figure, colour: Color32, width: f32) {
    let points: Vec<[f64; 2]> =
        sampled(history).map(|row| [row.generation as f64, figure(row).into()]).collect();
    if points.len() <= 40 {
        plot.points(Points::new("", points.clone()).color(colour).radius(1.3 * width));
    }
    plot.line(Line::new("", points).color(colour).width(width));
}

/// The best, and the mean within its spread.
pub fn fitness_lines(plot: &mut PlotUi<'_>, history: &History, boldness: f32) {
    let rows = sampled(history);
    let generations: Vec<f64> = rows.clone().map(|row| row.generation as f64).collect();
    let floor = rows.clone().map(|row| row.mean).fold(0.0, f32::min);
    let lower: Vec<f64> =
        rows.clone().map(|row| (row.mean - row.deviation).max(2.0 * floor).into()).collect();
    let upper: Vec<f64> = rows.map(|row| (row.mean + row.deviation).min(row.best).into()).collect();
    if generations.len() > 2 {
        plot.add(FilledArea::new("", &generations, &lower, &upper).fill_color(BLUE.faded(0.16)));
    }
    line(plot, history, |row| row.mean, BLUE, 1.6 * boldness);
    line(plot, history, |row| row.best, GOLD, 2.0 * boldness);
}
