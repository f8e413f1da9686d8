//! The charts of A against B.

use bevy::ecs::system::Commands;
use egui::{Rect, Ui, UiBuilder, vec2};
use egui_plot::{FilledArea, GridInput, GridMark, Line, MarkerShape, Plot, PlotPoint, Points};

use super::ARM_COLOURS;
use super::analysis::Analysis;
use crate::app::runs::Restart;
use crate::random::mix;
use crate::study::{Measure, RunResult};
use crate::ui::palette::{Fade, INK};
use crate::ui::plots::still_plot;
use crate::ui::widgets::note;
use crate::words::{count, number, percent};

const MOST_DOTS_PER_ARM: usize = 500;

pub fn show(ui: &mut Ui, analysis: &Analysis, height: f32, boldness: f32, commands: &mut Commands) {
    let (area, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), egui::Sense::hover());
    let (upper, lower) = area.split_top_bottom_at_fraction(0.56);
    let mut within = |rect: Rect, title: &str| {
        let mut ui = ui.new_child(UiBuilder::new().id_salt(title).max_rect(rect.shrink(4.0)));
        ui.add(egui::Label::new(egui::RichText::new(title).size(12.5)).truncate());
        ui
    };
    let [has_fitness, has_unseen] =
        [Measure::Fitness, Measure::Unseen].map(|measure| analysis.measures.contains(&measure));
    let (left, right) = upper.split_left_right_at_fraction(if has_fitness { 0.5 } else { 0.0 });
    let xs: Vec<f64> =
        analysis.evaluations.iter().map(|&spent| libm::log10(spent as f64)).collect();
    let line = |ys: &[f64], colour| {
        Line::new("", xs.iter().zip(ys).map(|(&x, &y)| [x, y]).collect::<Vec<_>>())
            .color(colour)
            .width(2.0 * boldness)
    };
    let arms = || {
        analysis
            .curves
            .iter()
            .zip(ARM_COLOURS)
            .filter(|(curves, _)| !curves.share_solved.is_empty())
    };

    if has_fitness {
        by_evaluations("fitness").show(
            &mut within(left, "Best fitness by evaluations: median and quartiles"),
            |plot| {
                for (curves, colour) in arms() {
                    let [lower, median, upper] = &curves.fitness;
                    plot.add(FilledArea::new("", &xs, lower, upper).fill_color(colour.faded(0.18)));
                    plot.line(line(median, colour));
                }
            },
        );
    }
    let solved = by_evaluations("solved")
        .include_y(0.0)
        .include_y(1.0)
        .y_axis_formatter(|mark, _| percent(mark.value));
    solved.show(&mut within(right, "Share solved by evaluations"), |plot| {
        arms().for_each(|(curves, colour)| plot.line(line(&curves.share_solved, colour)))
    });

    let (left, right) = lower.split_left_right_at_fraction(if has_unseen { 0.5 } else { 1.0 });
    let cost = |run: &RunResult| libm::log10(run.evaluations as f64);
    runs(
        &mut within(left, "Each run's evaluations (× unsolved); click to watch"),
        by_evaluations("runs"),
        analysis,
        cost,
        commands,
    );
    if has_unseen {
        let plot = still_plot("unseen")
            .include_x(0.0)
            .include_x(1.0)
            .x_axis_formatter(|mark, _| percent(mark.value));
        runs(
            &mut within(right, "Unseen courses that each champion finishes"),
            plot,
            analysis,
            |run| run.unseen.unwrap_or_default(),
            commands,
        );
    }
}

/// A plot whose x is the logarithm of evaluations, marked at round numbers.
fn by_evaluations<'a>(id: &'static str) -> Plot<'a> {
    let marks = |GridInput { bounds: (low, high), base_step_size }: GridInput| {
        let factors: &[f64] = if 0.3 / base_step_size > 6.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let values = (0..12).flat_map(|power| {
            factors.iter().map(move |&factor| f64::from(power) + libm::log10(factor))
        });
        values
            .filter(|value| (low..=high).contains(value))
            .map(|value| GridMark { value, step_size: 30.0 * base_step_size })
            .collect()
    };
    still_plot(id)
        .x_grid_spacer(marks)
        .x_axis_formatter(|mark, _| number(libm::pow(10.0, mark.value).round()))
}

/// One row of dots for each arm. Clicking a dot opens that very run.
fn runs(
    ui: &mut Ui,
    plot: Plot<'_>,
    analysis: &Analysis,
    x: impl Fn(&RunResult) -> f64,
    commands: &mut Commands,
) {
    let (arms, runs) = (&analysis.results.study.arms, &analysis.results.runs);
    let place = |arm: usize, run: &RunResult| {
        [x(run), (mix(run.seed, 0) % 1000) as f64 / 1500.0 - 0.33 - arm as f64]
    };
    let dots =
        |arm: usize| runs[arm].iter().filter(|run| run.generations > 0).take(MOST_DOTS_PER_ARM);
    let plot = plot
        .include_y(0.4)
        .include_y(0.6 - arms.len() as f64)
        .show_grid([true, false])
        .y_axis_formatter(|_, _| String::new());
    let shown = plot.set_margin_fraction(vec2(0.03, 0.03)).show(ui, |plot| {
        for (arm, colour) in (0..arms.len()).zip(ARM_COLOURS) {
            for (is_solved, shape, radius) in
                [(true, MarkerShape::Circle, 2.6), (false, MarkerShape::Cross, 3.6)]
            {
                let points: Vec<[f64; 2]> = dots(arm)
                    .filter(|run| run.solved == is_solved)
                    .map(|run| place(arm, run))
                    .collect();
                plot.points(
                    Points::new("", points).color(colour.faded(0.85)).shape(shape).radius(radius),
                );
            }
        }
    });
    let Some(pointer) = shown.response.hover_pos() else { return };
    let on_screen =
        |arm, run| shown.transform.position_from_point(&PlotPoint::from(place(arm, run)));
    let all = (0..arms.len()).flat_map(|arm| dots(arm).map(move |run| (arm, run)));
    let nearest = all
        .map(|(arm, run)| (on_screen(arm, run).distance(pointer), arm, run))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, arm, run)) = nearest.filter(|(distance, ..)| *distance < 14.0) else { return };
    ui.painter().circle_stroke(on_screen(arm, run), 6.0, (1.5, INK));
    if shown.response.clicked() {
        commands
            .trigger(Restart { settings: Some(arms[arm].settings.clone()), seed: Some(run.seed) });
    }
    shown.response.on_hover_ui_at_pointer(|ui| {
        let outcome = if run.solved { "solved in" } else { "unsolved after" };
        ui.label(format!(
            "{}, seed {}: {outcome} {} generations",
            arms[arm].name,
            run.seed,
            count(run.generations)
        ));
        note(
            ui,
            format!(
                "{} evaluations, {} ticks. Click to watch.",
                count(run.evaluations),
                count(run.steps)
            ),
        );
    });
}
