//! The charts of A against B. Clicking a run's dot opens that very run.

use bevy::ecs::system::Commands;
use egui::{Ui, vec2};

use crate::app::runs::Restart;
use crate::study::{Analysis, Measure, Panel};
use crate::ui::palette::INK;
use crate::ui::plots::{Shown, show_whole};
use crate::ui::widgets::note;
use crate::words::count;

pub fn show(
    ui: &mut Ui,
    analysis: &Analysis,
    measure: Measure,
    height: f32,
    boldness: f32,
    commands: &mut Commands,
) {
    let (area, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), egui::Sense::hover());
    let panels = analysis.panels(measure);
    let rows = <[_; 2]>::from(area.split_top_bottom_at_fraction(0.5));

    for (row, panels) in rows.into_iter().zip(<[_; 2]>::from(panels.split_at(panels.len() / 2))) {
        let places = <[_; 2]>::from(row.split_left_right_at_fraction(1.0 / panels.len() as f32));
        for (place, panel) in places.into_iter().zip(panels) {
            let shown = show_whole(ui, place, &panel.chart, boldness);
            point_at_a_run(ui, shown, panel, analysis, commands);
        }
    }
}

fn point_at_a_run(
    ui: &Ui,
    shown: Shown,
    panel: &Panel<'_>,
    analysis: &Analysis,
    commands: &mut Commands,
) {
    let Some(pointer) = shown.pointer().map(|pointer| shown.on_screen(pointer)) else { return };
    let dots = panel
        .dots
        .iter()
        .map(|&(place, arm, run)| (shown.on_screen(place), &analysis.results.study.arms[arm], run));
    let near = dots.filter(|(place, ..)| place.distance(pointer) < 14.0);
    let Some((place, arm, run)) =
        near.min_by(|a, b| a.0.distance(pointer).total_cmp(&b.0.distance(pointer)))
    else {
        return;
    };
    ui.painter().circle_stroke(place, 6.0, (1.5, INK));
    if shown.response.clicked() {
        commands.trigger(Restart { settings: Some(arm.settings.clone()), seed: Some(run.seed) });
    }
    shown.response.on_hover_ui_at_pointer(|ui| {
        let outcome = if run.solved { "solved in" } else { "unsolved after" };
        ui.label(format!(
            "{}, seed {}: {outcome} {} generations",
            arm.name,
            run.seed,
            count(run.generations)
        ));
        note(
            ui,
            format!(
                "{} tried, {} ticks. Click to watch.",
                count(run.evaluations),
                count(run.steps)
            ),
        );
    });
}
