use egui::{Align2, Color32, FontId, Pos2, Rect, Ui, vec2};

use super::network_layout::lay_out;
use super::palette::{self, BLUE, Fade, GOLD, INK, MUTED, PINK};
use super::widgets::{canvas, key, note};
use crate::neural::{Network, Size};
use crate::sim::Shot;
use crate::words::{count, counted};

/// Of a larger brain's connections only the strongest are drawn.
const MOST_LINES: usize = 400;
/// An output that is on for a single tick stays lit for this long.
const AFTERGLOW_SECONDS: f64 = 0.12;

/// Draws a network's weights, and its neurons as they answer `inputs`, which have these `names`.
/// `meaning` gives the word for each output, from its place and its value. It grows with its room.
pub fn network_diagram(
    ui: &mut Ui,
    shot: &Shot<'_>,
    network: &Network,
    (inputs, names): (&[f32], &[&str]),
    meaning: impl Fn(usize, f32) -> &'static str,
) {
    let (mut values, neurons) = (network.activations(inputs), network.neurons());
    let first_output = values.len() - network.shape().outputs;
    (first_output..values.len()).for_each(|output| linger(ui, output, &mut values[output]));

    let scale = (ui.available_width() / 270.0).clamp(0.9, 1.5);
    let least = 31.0 * scale * inputs.len().max(network.shape().outputs).max(4) as f32;
    let height = (0.76 * ui.available_width()).min(ui.available_height() - 62.0).max(least);
    let (rect, _) = canvas(ui, height + 16.0);
    let field =
        Rect::from_min_max(rect.min + vec2(96.0 * scale, 18.0), rect.max - vec2(22.0 * scale, 0.0));
    let places = lay_out(inputs.len(), &neurons, field, 9.0 * scale);
    let painter = ui.painter();
    let text = |place: Pos2, anchor, text: &str, size: f32, colour| {
        painter.text(place, anchor, text, FontId::proportional((size * scale).round()), colour);
    };

    let genes = network.genes();
    let mut lines: Vec<([Pos2; 2], usize)> = Vec::new();
    for (neuron, &(end, _)) in neurons.iter().zip(&places[inputs.len()..]) {
        lines.extend(neuron.links.iter().map(|&(source, gene)| ([places[source].0, end], gene)));
    }
    lines.sort_unstable_by(|a, b| genes[b.1].abs().total_cmp(&genes[a.1].abs()));
    let strongest = lines.first().map_or(0.0, |&(_, gene)| genes[gene].abs()).max(1.0);
    let stroke = |gene: usize| {
        let strength = genes[gene].abs() / strongest;
        let colour = if genes[gene] < 0.0 { BLUE } else { GOLD };
        (
            (0.7 + 2.3 * strength) * scale * shot.boldness.sqrt(),
            colour.faded(0.25 + 0.65 * strength),
        )
    };
    let (born, newest) = network.newest().unwrap_or_default();
    for &(ends, gene) in lines.iter().filter(|(_, gene)| newest.contains(gene)) {
        painter.line_segment(ends, (stroke(gene).0 + 6.0, PINK.faded(0.55)));
    }
    for &(ends, gene) in lines.iter().take(MOST_LINES).rev() {
        painter.line_segment(ends, stroke(gene));
    }
    if let Some(&(ends, gene)) = lines.iter().find(|&&(_, gene)| Some(gene) == shot.gene) {
        let (width, colour) = stroke(gene);
        painter.line_segment(ends, (width + 7.0, Color32::WHITE));
        painter.line_segment(ends, (width + 4.0, palette::BACKDROP));
        painter.line_segment(ends, (width, colour));
    }

    for (index, (&(place, radius), &value)) in places.iter().zip(&values).enumerate() {
        let Some(neuron) = index.checked_sub(inputs.len()).map(|own| &neurons[own]) else {
            let beside = place - vec2(radius + 5.0, -2.0);
            painter.circle(place, radius, palette::signed(value), (radius / 7.0, MUTED));
            text(beside, Align2::RIGHT_BOTTOM, names.get(index).unwrap_or(&""), 12.5, INK);
            text(beside, Align2::RIGHT_TOP, &format!("{value:.2}"), 11.0, MUTED);
            continue;
        };
        let radius = if index < first_output { radius } else { 1.35 * radius };
        let outline = if Some(neuron.bias) == shot.gene {
            (3.5, Color32::WHITE)
        } else if newest.contains(&neuron.bias) {
            (3.0, PINK)
        } else {
            (radius / 7.0, MUTED)
        };
        let Some(output) = index.checked_sub(first_output) else {
            painter.circle(place, radius, palette::signed(value), outline);
            continue;
        };
        let gap = vec2(3.0, radius + 3.0);
        let colour = if value > 0.5 { GOLD } else { INK };
        painter.circle(
            place,
            radius,
            if value > 0.5 { GOLD } else { palette::signed(0.2 * value) },
            outline,
        );
        text(
            place + gap * vec2(1.0, -1.0),
            Align2::CENTER_BOTTOM,
            meaning(output, value),
            14.0,
            colour,
        );
        text(place + gap, Align2::CENTER_TOP, &format!("{value:.3}"), 11.0, MUTED);
    }
    let titles = [
        (field.left(), Align2::RIGHT_TOP, "senses"),
        (rect.right(), Align2::RIGHT_TOP, "decision"),
    ];
    let hidden =
        (first_output > inputs.len()).then_some((field.center().x, Align2::CENTER_TOP, "neurons"));
    for (x, anchor, title) in titles.into_iter().chain(hidden) {
        text(egui::pos2(x, rect.top()), anchor, title, 11.0, MUTED);
    }
    ui.horizontal(|ui| {
        note(ui, "Lines are genes:");
        key(ui, GOLD, "plus");
        key(ui, BLUE, "minus");
    });
    if network.is_grown() {
        let Size { hidden, links } = network.size();
        let hidden = counted(hidden as u64, "hidden neuron");
        let links = counted(links as u64, "link");
        note(ui, format!("{hidden} and {links}"));
        // One line either way, so that nothing below it jumps.
        ui.horizontal(|ui| match newest.is_empty() {
            true => _ = note(ui, "Nothing has been added yet"),
            false => key(ui, PINK, &format!("added last, in generation {}", count(born + 1))),
        });
    }
}

fn linger(ui: &Ui, output: usize, value: &mut f32) {
    let (id, now) = (ui.id().with(("lit", output)), ui.input(|input| input.time));
    ui.data_mut(|data| match data.get_temp::<(f64, f32)>(id) {
        _ if *value > 0.5 => _ = data.insert_temp(id, (now, *value)),
        Some((since, lit)) if now - since < AFTERGLOW_SECONDS => *value = lit,
        _ => {}
    });
}
