//! A sweep of one setting as a curve.

use egui::{Align2, FontId, Ui, pos2};
use egui_plot::{GridMark, Line, Points};

use crate::study::Measure;
use crate::ui::heat_map::Axis;
use crate::ui::palette::{GOLD, INK, MUTED};
use crate::ui::plots::still_plot;
use crate::ui::widgets::spelled_out;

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
