//! What the bird under inspection senses, and where it would flap.

use bevy_ecs::prelude::*;
use egui::{Align2, Color32, Painter, Rect, RichText, Stroke, Ui, Vec2, vec2};
use finchlab::Network;
use finchlab::scene::palette::{BACKDROP, BLUE, Fade, GOLD, INK, LINE};
use finchlab::scene::ui::art::{Region, arrow};
use finchlab::scene::ui::widgets::{canvas, note, plate};
use finchlab::scene::{Brain, Wiring, switched_on};

use super::super::rules::{Column, Gap, INPUT_NAMES};
use super::super::settings::Senses;
use super::super::systems::{Bird, Sky};
use super::Camera;

/// The weights that one frame's map may evaluate, which makes a large brain's map coarser.
const MAP_BUDGET: usize = 1_500_000;

const MEANINGS: [&str; 4] = [
    "Plus when the bird is above the gap",
    "Plus when the bird is below the gap",
    "Shrinks as the pipe comes closer",
    "Plus when falling, minus when rising",
];

/// Marks every place on the way to the pipe ahead at which the bird would flap, at its velocity.
pub fn flap_map(painter: &Painter, camera: Camera, sky: &Sky, ahead: Column, agent: EntityRef<'_>) {
    let (Some(Brain(network)), Some(bird), Some(&Wiring(switches))) =
        (agent.get::<Brain<Network>>(), agent.get::<Bird>(), agent.get())
    else {
        return;
    };
    let (physics, sense) = (&*sky.physics, sky.senses(ahead));
    let thirds = ((MAP_BUDGET / network.genes().len()).isqrt() / 3).clamp(4, 14);
    let (rows, columns) = (3 * thirds, 3 * (2 * thirds / 3));
    let centre = physics.bird_left.midpoint(physics.bird_right);
    // From where a bird first senses this pipe to where it has left it behind.
    let furthest = physics.pipe_return.max(ahead.left);
    let nearest = physics.bird_left - physics.pipe_width;
    let mut values = Vec::new();
    let mut corner = |column: usize, row: usize| {
        let pipe_left = furthest + (nearest - furthest) * column as f32 / columns as f32;
        let y = physics.floor * row as f32 / rows as f32;
        let (senses, count) = switched_on(sense(y, bird.velocity, pipe_left), switches);
        (
            camera.at(centre + ahead.left - pipe_left, y),
            network.sums(&senses[..count], &mut values)[0],
        )
    };
    let field: Vec<Vec<_>> =
        (0..=columns).map(|column| (0..=rows).map(|row| corner(column, row)).collect()).collect();
    // Dark under bright marks, as gold alone is lost in the sunset.
    let Region { mesh, contour } = Region::above(0.0, &field, BACKDROP.faded(0.86));
    painter.add(mesh);
    for ends in contour {
        painter.line_segment(ends, (3.0, GOLD));
    }
    let marks = field.iter().skip(1).step_by(3).flat_map(|column| column.iter().skip(1).step_by(3));
    for &(place, _) in marks.filter(|(_, urge)| *urge > 0.0) {
        arrow(
            painter,
            Rect::from_center_size(place, Vec2::splat(18.0 * camera.scale)),
            Vec2::UP,
            GOLD,
        );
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
    let Some(&Bird { y, velocity, .. }) = agent.get::<Bird>() else { return };
    let physics = &*sky.physics;
    let y = y - velocity * lag;
    let left = ahead.left + lag * physics.pipe_speed;
    let Gap { centre, half_height } = sky.gap(ahead);
    let eye = camera.at(physics.bird_left.midpoint(physics.bird_right), y);
    let stroke = Stroke::new(1.5 * boldness, INK);
    let label =
        |place, anchor, sense: usize| plate(labels, place, anchor, INPUT_NAMES[sense], 12.0, INK);
    let has =
        agent.get().map_or_else(|| Senses::default().switches(), |&Wiring(switches)| switches);
    let edges = [(0, -1.0, Align2::LEFT_BOTTOM), (1, 1.0, Align2::LEFT_TOP)];
    for (sense, side, anchor) in edges.into_iter().filter(|&(sense, ..)| has[sense]) {
        let lip = camera.at(left, centre + side * half_height);
        painter.line_segment([eye, lip], stroke);
        painter.circle_filled(lip, 3.5 * boldness, INK);
        label(lip + vec2(6.0, 4.0 * side), anchor, sense);
    }
    let spacing = (physics.pipe_return + physics.pipe_width) / physics.pipe_starts.len() as f32;
    let next_gap = camera.at(left + spacing, physics.gap_centre(&sky.course, ahead.number + 1));
    let ends = [
        (2, camera.at(left, y)),
        (4, egui::pos2(eye.x, camera.at(0.0, physics.floor).y)),
        (5, next_gap),
    ];
    for (sense, end) in ends.into_iter().filter(|&(sense, _)| has[sense]) {
        painter.extend(egui::Shape::dashed_line(&[eye, end], stroke, 5.0, 5.0));
        if eye.distance(end) > 130.0 {
            label(eye.lerp(end, 0.62), Align2::CENTER_CENTER, sense);
        }
    }
    if has[3] {
        let tail = eye - vec2(34.0 * camera.scale, 0.0);
        painter.arrow(
            tail,
            vec2(0.0, 7.0 * velocity * camera.scale),
            Stroke::new(2.0 * boldness, INK),
        );
        label(tail - vec2(6.0, 0.0), Align2::RIGHT_CENTER, 3);
    }
}

/// The senses of a bird with no brain, each as a number and a bar.
pub fn meters(ui: &mut Ui, senses: [f32; 6]) {
    for ((name, meaning), value) in INPUT_NAMES.into_iter().zip(MEANINGS).zip(senses) {
        ui.add_space(8.0);
        ui.label(RichText::new(format!("{name}: {value:+.2}")).size(17.0));
        let (rail, _) = canvas(ui, 10.0);
        let end = rail.lerp_inside(vec2(0.5 + 0.5 * value.clamp(-1.0, 1.0), 1.0));
        ui.painter().rect_filled(rail, 3.0, LINE.faded(0.7));
        ui.painter().rect_filled(
            Rect::from_two_pos(rail.center_top(), end),
            3.0,
            if value < 0.0 { BLUE } else { GOLD },
        );
        ui.painter().vline(rail.center().x, rail.y_range().expand(2.0), (1.0, Color32::WHITE));
        note(ui, meaning);
    }
}
