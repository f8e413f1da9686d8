//! What the bird under inspection senses, and where it would flap, drawn over the world.

use bevy_ecs::prelude::*;
use egui::{Align2, Color32, FontId, Painter, Stroke, vec2};
use finchlab::Network;
use finchlab::scene::Brain;
use finchlab::scene::palette::{BACKDROP, Fade, GOLD, INK};
use finchlab::scene::ui::art::ribbon;

use super::super::rules::{Column, Gap};
use super::super::systems::{Bird, Sky, decide};
use super::Camera;

/// The weights that one frame's map may evaluate, which makes a large brain's map coarser.
const MAP_BUDGET: usize = 1_500_000;

/// Shades every place on the way to the pipe ahead at which the bird would flap, at its velocity.
pub fn flap_map(painter: &Painter, camera: Camera, sky: &Sky, ahead: Column, agent: EntityRef<'_>) {
    let (Some(Brain(network)), Some(bird)) = (agent.get::<Brain<Network>>(), agent.get::<Bird>())
    else {
        return;
    };
    let (physics, gap) = (&*sky.physics, sky.gap(ahead));
    let rows = (MAP_BUDGET / network.genes().len()).isqrt().clamp(12, 110);
    let columns = rows / 2;
    let centre = physics.bird_left.midpoint(physics.bird_right);
    // From where a bird first senses this pipe to where it has left it behind.
    let (furthest, nearest) =
        (physics.pipe_return.max(ahead.left), physics.bird_left - physics.pipe_width);
    let mut values = Vec::new();
    let mut corner = |column: usize, row: usize| {
        let pipe_left = furthest + (nearest - furthest) * column as f32 / columns as f32;
        let y = physics.floor * row as f32 / rows as f32;
        let flaps = decide(network, physics.sense(y, bird.velocity, gap, pipe_left), &mut values);
        (
            camera.at(centre + ahead.left - pipe_left, y),
            if flaps { GOLD.faded(0.5) } else { Color32::TRANSPARENT },
        )
    };
    let corners: Vec<Vec<_>> =
        (0..=columns).map(|column| (0..=rows).map(|row| corner(column, row)).collect()).collect();
    for pair in corners.windows(2) {
        painter.add(ribbon(pair[0].iter().zip(&pair[1]).map(|(&left, &right)| [left, right])));
    }
}

/// Lines go on the first painter, and their labels on the second.
pub fn sensors(
    [painter, labels]: [&Painter; 2],
    camera: Camera,
    sky: &Sky,
    ahead: Column,
    agent: EntityRef<'_>,
    lag: f32,
    boldness: f32,
) {
    let Some(&Bird { y, velocity }) = agent.get::<Bird>() else { return };
    let physics = &*sky.physics;
    let (y, left, Gap { centre, half_height }) =
        (y - velocity * lag, ahead.left + lag * physics.pipe_speed, sky.gap(ahead));
    let eye = camera.at(physics.bird_left.midpoint(physics.bird_right), y);
    let stroke = Stroke::new(1.5 * boldness, INK);
    let label = |place, anchor: Align2, text: &str| {
        let text = labels.layout_no_wrap(text.to_owned(), FontId::proportional(11.5), INK);
        let rect = anchor.anchor_size(place, text.size());
        labels.rect_filled(rect.expand2(vec2(4.0, 1.0)), 4.0, BACKDROP.faded(0.92));
        labels.galley(rect.min, text, INK);
    };
    for (edge, anchor, name) in [
        (centre - half_height, Align2::RIGHT_BOTTOM, "gap top"),
        (centre + half_height, Align2::RIGHT_TOP, "gap bottom"),
    ] {
        let lip = camera.at(left, edge);
        painter.line_segment([eye, lip], stroke);
        painter.circle_filled(lip, 3.5 * boldness, INK);
        label(lip - vec2(10.0, 0.0), anchor, name);
    }
    painter.extend(egui::Shape::dashed_line(&[eye, camera.at(left, y)], stroke, 5.0, 5.0));
    painter.arrow(
        eye - vec2(34.0 * camera.scale, 0.0),
        vec2(0.0, 7.0 * velocity * camera.scale),
        Stroke::new(2.0 * boldness, INK),
    );
}
