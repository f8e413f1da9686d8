//! A sweep of one setting as a curve, or of two as a heat map.

use egui::{Align2, FontId, Rect, Sense, Ui, pos2, vec2};
use egui_plot::{GridMark, Line, Points};

use crate::settings::{Setting, Value};
use crate::study::Measure;
use crate::ui::palette::{self, BACKDROP, GOLD, INK, MUTED, PANEL};
use crate::ui::plots::still_plot;
use crate::ui::widgets::spelled_out;

/// A setting and the values that it takes.
pub type Axis = (&'static Setting, Vec<Value>);

/// Returns the arm under the pointer.
pub fn curve(
    ui: &mut Ui,
    (setting, ticks): &Axis,
    values: &[Option<f64>],
    measure: Measure,
    label: impl Fn(usize) -> String,
    height: f32,
) -> Option<(usize, egui::Response)> {
    let points: Vec<[f64; 2]> = values
        .iter()
        .enumerate()
        .filter_map(|(index, value)| Some([index as f64, (*value)?]))
        .collect();
    let floor = points.iter().map(|point| point[1]).fold(0.0, f64::min);
    let marks = |_| {
        (0..ticks.len()).map(|index| GridMark { value: index as f64, step_size: 10.0 }).collect()
    };
    let plot = still_plot("sweep")
        .height(height)
        .include_x(-0.5)
        .include_x(ticks.len() as f64 - 0.5)
        .include_y(0.0)
        .x_axis_label(setting.label)
        .x_grid_spacer(marks);
    let plot = plot
        .x_axis_formatter(|mark, _| spelled_out(&ticks[mark.value as usize].to_string()))
        .y_axis_formatter(move |mark, _| {
            if mark.value < floor { String::new() } else { measure.format(mark.value) }
        });
    let shown = plot.show(ui, |plot| {
        plot.line(Line::new("", points.clone()).color(GOLD).width(2.0));
        plot.points(Points::new("", points).color(GOLD).radius(5.0));
        plot.pointer_coordinate().filter(|_| plot.response().hovered())
    });
    for (index, value) in values.iter().enumerate() {
        let y = value.map_or(shown.transform.frame().top() + 26.0, |value| {
            shown.transform.position_from_point_y(value)
        });
        let place = pos2(shown.transform.position_from_point_x(index as f64), y - 8.0);
        ui.painter().text(
            place,
            Align2::CENTER_BOTTOM,
            label(index),
            FontId::proportional(12.0),
            if value.is_some() { INK } else { MUTED },
        );
    }
    Some(((shown.inner?.x.round() as usize).min(ticks.len() - 1), shown.response))
}

/// Returns the arm under the pointer.
pub fn heat_map(
    ui: &mut Ui,
    [across, down]: [&Axis; 2],
    values: &[Option<f64>],
    measure: Measure,
    label: impl Fn(usize) -> String,
    height: f32,
) -> Option<(usize, egui::Response)> {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    let map = Rect::from_min_max(area.min + vec2(96.0, 18.0), area.max - vec2(0.0, 38.0));
    let size = map.size() / vec2(across.1.len() as f32, down.1.len() as f32);
    let text = |place, anchor, text: String, colour| {
        ui.painter().text(
            place,
            anchor,
            text,
            FontId::proportional((size.x / 4.5).min(12.5)),
            colour,
        )
    };
    // Fewer evaluations are better, and differ by factors.
    let merit = |value: f64| {
        if matches!(measure, Measure::Evaluations | Measure::Ticks) {
            -libm::log(value)
        } else {
            value
        }
    };
    let (worst, best) =
        values.iter().flatten().fold((f64::MAX, f64::MIN), |(worst, best), &value| {
            (worst.min(merit(value)), best.max(merit(value)))
        });
    let mut pointed = None;
    for (arm, value) in values.iter().enumerate() {
        let (column, row) = (arm / down.1.len(), arm % down.1.len());
        let cell = Rect::from_min_size(
            pos2(map.left() + column as f32 * size.x, map.bottom() - (row + 1) as f32 * size.y),
            size,
        )
        .shrink(1.0);
        let warmth = value.map(|value| {
            if best > worst { ((merit(value) - worst) / (best - worst)) as f32 } else { 0.5 }
        });
        ui.painter().rect_filled(cell, 3.0, warmth.map_or(PANEL, palette::heat));
        text(
            cell.center(),
            Align2::CENTER_CENTER,
            label(arm),
            if warmth > Some(0.55) { BACKDROP } else { INK },
        );
        if row == 0 {
            text(
                cell.center_bottom() + vec2(0.0, 4.0),
                Align2::CENTER_TOP,
                spelled_out(&across.1[column].to_string()),
                MUTED,
            );
        }
        if column == 0 {
            text(
                cell.left_center() - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                spelled_out(&down.1[row].to_string()),
                MUTED,
            );
        }
        if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
            ui.painter().rect_stroke(cell, 3.0, (2.0, INK), egui::StrokeKind::Inside);
            pointed = Some(arm);
        }
    }
    text(
        pos2(map.center().x, area.bottom()),
        Align2::CENTER_BOTTOM,
        across.0.label.to_owned(),
        INK,
    );
    text(area.left_top(), Align2::LEFT_TOP, down.0.label.to_owned(), INK);
    text(area.right_top(), Align2::RIGHT_TOP, "Lighter is better".to_owned(), MUTED);
    Some((pointed?, response))
}
