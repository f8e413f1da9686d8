//! A bird's network, with its weights and live activations.

use bevy_ecs::prelude::*;
use egui::{Align2, FontId, Pos2, Rect, Ui, vec2};

use super::super::rules::INPUT_NAMES;
use super::super::systems::Senses;
use crate::app::palette::{self, BLUE, GOLD, INK, MUTED, Veil};
use crate::app::widgets::{canvas, key, note};
use crate::neural::Network;
use crate::sim::Brain;

/// Of a larger brain's connections only the strongest are drawn.
const MOST_LINES: usize = 400;

pub fn show(ui: &mut Ui, agent: EntityRef<'_>, boldness: f32) {
    let (Some(Brain(network)), Some(Senses(senses))) =
        (agent.get::<Brain<Network>>(), agent.get::<Senses>())
    else {
        return;
    };
    let values = network.activations(senses);
    let (rect, _) = canvas(ui, 138.0);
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
                if weight < 0.0 { BLUE } else { GOLD }.veiled(0.15 + 0.7 * strength),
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
        if layer == 0 {
            let left = place(0, neuron) - vec2(11.0, 0.0);
            painter.text(
                left,
                Align2::RIGHT_BOTTOM,
                INPUT_NAMES[neuron],
                FontId::proportional(11.0),
                INK,
            );
            painter.text(
                left,
                Align2::RIGHT_TOP,
                format!("{value:.2}"),
                FontId::proportional(11.0),
                MUTED,
            );
        }
    }
    let (output, right) = (values[values.len() - 1], place(widths.len() - 1, 0));
    let (word, colour) = if output > 0.5 { ("flap", GOLD) } else { ("glide", INK) };
    painter.text(
        right + vec2(4.0, -10.0),
        Align2::CENTER_BOTTOM,
        word,
        FontId::proportional(12.0),
        colour,
    );
    painter.text(
        right + vec2(4.0, 10.0),
        Align2::CENTER_TOP,
        format!("{output:.2}"),
        FontId::proportional(11.0),
        MUTED,
    );
    ui.horizontal(|ui| {
        key(ui, GOLD, "positive");
        key(ui, BLUE, "negative");
    });
    note(ui, "The gold in the sky is where it would flap at its present velocity.");
}
