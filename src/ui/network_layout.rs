//! Where a network's neurons go in its diagram.

use egui::{Pos2, Rect, pos2, vec2};

use crate::neural::Neuron;

/// The heights that are tried for a neuron.
const HEIGHTS: usize = 17;

/// The place and radius of each input and then each neuron, with those of one depth in a column.
pub fn lay_out(inputs: usize, neurons: &[Neuron], field: Rect, largest: f32) -> Vec<(Pos2, f32)> {
    let depths: Vec<usize> =
        (0..inputs).map(|_| 0).chain(neurons.iter().map(|own| own.depth)).collect();
    let deepest = depths.iter().copied().max().unwrap_or_default().max(1);
    let (mut sizes, mut placed) = (vec![0.0; deepest + 1], vec![0.0; deepest + 1]);
    depths.iter().for_each(|&depth| sizes[depth] += 1.0);
    let place = |&depth: &usize| {
        placed[depth] += 1.0;
        let share = vec2(depth as f32 / deepest as f32, (placed[depth] - 0.5) / sizes[depth]);
        let widest =
            if depth % deepest == 0 { largest } else { 0.6 * field.width() / deepest as f32 };
        (
            field.lerp_inside(share),
            (0.42 * field.height() / sizes[depth]).min(widest).clamp(1.0, largest),
        )
    };
    let mut places: Vec<(Pos2, f32)> = depths.iter().map(place).collect();
    let ends = (inputs..)
        .zip(neurons)
        .flat_map(|(to, own)| own.links.iter().map(move |link| [link.0, to]));
    let links: Vec<[usize; 2]> = ends.collect();
    if links.iter().any(|&[from, to]| depths[from] + 1 < depths[to]) {
        let hidden = (inputs..depths.len()).filter(|&own| depths[own] < deepest);
        for own in hidden.clone().chain(hidden) {
            places[own].0 = clearest_place(own, &places, &links, field);
        }
    }
    places
}

/// In the neuron's column: off other neurons, off the links that pass, and else near its neighbours.
fn clearest_place(own: usize, places: &[(Pos2, f32)], links: &[[usize; 2]], field: Rect) -> Pos2 {
    let (Pos2 { x, .. }, radius) = places[own];
    let (mut neighbours, mut passing) = (Vec::new(), Vec::new());
    for &[from, to] in links {
        let [start, end] = [from, to].map(|index| places[index].0);
        if from == own || to == own {
            neighbours.push(if from == own { end.y } else { start.y });
        } else if start.x < x && x < end.x {
            passing.push(egui::remap(x, start.x..=end.x, start.y..=end.y));
        }
    }
    let middle = neighbours.iter().sum::<f32>() / neighbours.len().max(1) as f32;
    let nearness = |distance: f32, reach: f32| (1.0 - distance / reach).max(0.0);
    let cost = |place: &Pos2| {
        let others = places.iter().enumerate().filter(|&(other, _)| other != own);
        let on_neurons: f32 =
            others.map(|(_, other)| nearness(other.0.distance(*place), 3.2 * radius)).sum();
        let on_links: f32 =
            passing.iter().map(|y| nearness((y - place.y).abs(), 2.0 * radius)).sum();
        30.0 * on_neurons + on_links + 0.5 * (place.y - middle).abs() / field.height()
    };
    let heights = (0..HEIGHTS)
        .map(|step| egui::lerp(field.y_range().shrink(radius), step as f32 / (HEIGHTS - 1) as f32));
    let costs = heights.map(|y| pos2(x, y)).map(|place| (cost(&place), place));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(places[own].0, |(_, place)| place)
}
