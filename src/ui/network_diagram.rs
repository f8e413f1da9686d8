use egui::{Align2, FontId, Pos2, Rect, Ui, vec2};

use super::palette::{self, BLUE, Fade, GOLD, INK, MUTED};
use super::widgets::{canvas, key};
use crate::neural::Network;

/// Of a larger brain's connections only the strongest are drawn.
const MOST_LINES: usize = 400;

/// Draws a network's weights, and its neurons as they answer `inputs`, which have these `names`.
/// `meaning` gives the word for each output, from its place and its value.
pub fn network_diagram(
    ui: &mut Ui,
    network: &Network,
    inputs: &[f32],
    names: &[&str],
    meaning: impl Fn(usize, f32) -> &'static str,
    boldness: f32,
) {
    let values = network.activations(inputs);
    let (rect, _) =
        canvas(ui, (28.0 * inputs.len().max(network.shape().outputs) as f32).max(138.0));
    let (painter, field) =
        (ui.painter(), Rect::from_min_max(rect.min + vec2(78.0, 0.0), rect.max - vec2(16.0, 0.0)));
    let widths: Vec<usize> = network.shape().widths().collect();
    let place = |layer: usize, neuron: usize| {
        field.lerp_inside(vec2(
            layer as f32 / (widths.len() - 1) as f32,
            (neuron as f32 + 0.5) / widths[layer] as f32,
        ))
    };

    let mut lines: Vec<([Pos2; 2], f32)> = Vec::new();
    for (layer, neurons) in network.layers().enumerate() {
        for (neuron, genes) in neurons.enumerate() {
            lines.extend(
                (0..widths[layer])
                    .map(|input| ([place(layer, input), place(layer + 1, neuron)], genes[input])),
            );
        }
    }
    lines.sort_unstable_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let strongest = lines[0].1.abs().max(f32::EPSILON);
    for &(ends, weight) in lines.iter().take(MOST_LINES).rev() {
        let strength = weight.abs() / strongest;
        painter.line_segment(
            ends,
            (
                (0.6 + 1.8 * strength) * boldness,
                if weight < 0.0 { BLUE } else { GOLD }.faded(0.15 + 0.7 * strength),
            ),
        );
    }
    let neurons = widths
        .iter()
        .enumerate()
        .flat_map(|(layer, &width)| (0..width).map(move |neuron| (layer, neuron)));
    for ((layer, neuron), &value) in neurons.zip(&values) {
        let radius = (0.42 * field.height() / widths[layer] as f32).clamp(1.0, 7.0);
        painter.circle(place(layer, neuron), radius, palette::signed(value), (radius / 7.0, MUTED));
        let text = |offset: [f32; 2], anchor, text: String, colour| {
            painter.text(
                place(layer, neuron) + offset.into(),
                anchor,
                text,
                FontId::proportional(11.5),
                colour,
            );
        };
        if layer == 0 {
            text(
                [-11.0, 0.0],
                Align2::RIGHT_BOTTOM,
                names.get(neuron).copied().unwrap_or_default().to_owned(),
                INK,
            );
            text([-11.0, 0.0], Align2::RIGHT_TOP, format!("{value:.2}"), MUTED);
        } else if layer + 1 == widths.len() {
            text(
                [4.0, -10.0],
                Align2::CENTER_BOTTOM,
                meaning(neuron, value).to_owned(),
                if value > 0.5 { GOLD } else { INK },
            );
            text([4.0, 10.0], Align2::CENTER_TOP, format!("{value:.2}"), MUTED);
        }
    }
    ui.horizontal(|ui| {
        key(ui, GOLD, "positive");
        key(ui, BLUE, "negative");
    });
}
