//! A figure over two settings.

use egui::{Align2, FontId, Rect, Response, Sense, StrokeKind, Ui, pos2, vec2};

use super::palette::{self, BACKDROP, INK, MUTED, PANEL, PINK};
use crate::settings::{Setting, Value};
use crate::words::spelled_out;

/// A setting and the values that it takes.
pub type Axis = (&'static Setting, Vec<Value>);

/// Cells are counted up each column in turn.
pub struct HeatMap<'a> {
    /// Across and up.
    pub axes: [&'a Axis; 2],
    /// From 0 to 1, for each cell that has a figure.
    pub warmth: Vec<Option<f32>>,
    pub marked: Option<usize>,
    pub legend: &'a str,
}

/// From 0 for the lowest to 1 for the highest.
pub fn relative(values: &[Option<f64>]) -> Vec<Option<f32>> {
    let (low, high) = values
        .iter()
        .flatten()
        .fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    let along = |value: f64| if high > low { ((value - low) / (high - low)) as f32 } else { 0.5 };
    values.iter().map(|value| value.map(along)).collect()
}

impl HeatMap<'_> {
    /// Returns the cell under the pointer.
    pub fn show(
        &self,
        ui: &mut Ui,
        label: impl Fn(usize) -> String,
        height: f32,
    ) -> Option<(usize, Response)> {
        let [(across, columns), (up, rows)] = self.axes;
        let (area, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
        let map = Rect::from_min_max(area.min + vec2(96.0, 18.0), area.max - vec2(0.0, 36.0));
        let size = map.size() / vec2(columns.len() as f32, rows.len() as f32);
        let font = FontId::proportional((size.x / 4.5).min(size.y * 0.8).clamp(6.0, 12.5));
        let text = |place, anchor, text: &str, colour| {
            ui.painter().text(place, anchor, text, font.clone(), colour)
        };
        let mut pointed = None;
        for (index, &warmth) in self.warmth.iter().enumerate() {
            let (column, row) = (index / rows.len(), index % rows.len());
            let corner = map.left_bottom() + vec2(column as f32, -1.0 - row as f32) * size;
            let cell = Rect::from_min_size(corner, size).shrink(1.0);
            ui.painter().rect_filled(cell, 3.0, warmth.map_or(PANEL, palette::heat));
            text(
                cell.center(),
                Align2::CENTER_CENTER,
                &label(index),
                if warmth > Some(0.55) { BACKDROP } else { INK },
            );
            if row == 0 {
                let value = spelled_out(&columns[column].to_string());
                text(cell.center_bottom() + vec2(0.0, 4.0), Align2::CENTER_TOP, &value, MUTED);
            }
            if column == 0 {
                let value = spelled_out(&rows[row].to_string());
                text(cell.left_center() - vec2(6.0, 0.0), Align2::RIGHT_CENTER, &value, MUTED);
            }
            if self.marked == Some(index) {
                let width = (size.y / 9.0).clamp(1.5, 3.0);
                ui.painter().rect_stroke(
                    cell.expand(1.0),
                    3.0,
                    (width + 1.0, BACKDROP),
                    StrokeKind::Inside,
                );
                ui.painter().rect_stroke(cell.expand(1.0), 3.0, (width, PINK), StrokeKind::Inside);
            }
            // A finger that has just tapped no longer hovers.
            if response
                .interact_pointer_pos()
                .or(response.hover_pos())
                .is_some_and(|pointer| cell.contains(pointer))
            {
                ui.painter().rect_stroke(cell, 3.0, (2.0, INK), StrokeKind::Inside);
                pointed = Some(index);
            }
        }
        text(pos2(map.center().x, area.bottom()), Align2::CENTER_BOTTOM, across.label, INK);
        text(area.left_top(), Align2::LEFT_TOP, up.label, INK);
        text(area.right_top(), Align2::RIGHT_TOP, self.legend, MUTED);
        Some((pointed?, response))
    }
}
