//! The sky, the hills, the pipes and the ground.

use std::f32::consts::TAU;

use bevy_ecs::entity::Entity;
use egui::{Color32, Painter, Rect, Shape, Stroke, Ui, pos2, vec2};
use finchlab::scene::palette::Fade;
use finchlab::scene::ui::art::{gradient, ribbon};
use finchlab::scene::ui::{Art, Canvas, Pose};

use super::super::rules::{Column, Gap};
use super::super::settings::Physics;
use super::super::systems::Sky;
use super::Camera;

/// Every layer repeats after this much travel.
pub const PERIOD: f32 = 48_000.0;

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const SKY: [Color32; 5] =
    [rgb(0x1f3c70), rgb(0x33629f), rgb(0x6f97c4), rgb(0xdcb8a8), rgb(0xfbd9a5)];
static CLOUD: Art = Art { svg: include_str!("../../../../assets/cloud.svg"), cells: 1 };
static PIPE: Art = Art { svg: include_str!("../../../../assets/pipe.svg"), cells: 2 };
const OUTLINE: Color32 = rgb(0x123b38);

/// Far to near: the share of travel, the height as a share of the sky, the roughness, and the
/// colours at the ridge and at the foot.
const HILLS: [(f32, f32, f32, [Color32; 2]); 3] = [
    (0.05, 0.30, 0.085, [rgb(0x8585b4), rgb(0xd9b7ac)]),
    (0.15, 0.18, 0.05, [rgb(0x55709c), rgb(0x8e94ae)]),
    (0.35, 0.08, 0.03, [rgb(0x2c5670), rgb(0x36627a)]),
];

pub fn backdrop(ui: &Ui, canvas: &Canvas, camera: Camera, physics: &Physics, travelled: f32) {
    let (area, floor) = (camera.area, camera.at(0.0, physics.floor).y);
    let (height, painter) = (floor - area.top(), &canvas.layer(ui));
    gradient(painter, area.with_max_y(floor), &SKY, true);
    let sun = pos2(area.left() + 0.78 * area.width(), floor - 0.36 * height);
    for (radius, opacity) in [(0.15, 0.1), (0.11, 0.16), (0.08, 0.26), (0.055, 1.0)] {
        painter.circle_filled(sun, radius * height, rgb(0xfff0cd).faded(opacity));
    }
    // Scenery is measured in six-hundredths of the sky's height, whatever the world's size.
    let unit = height / 600.0;

    for (start, y, size, opacity) in [
        (90.0, 95.0, 170.0, 0.3),
        (520.0, 190.0, 120.0, 0.4),
        (860.0, 70.0, 210.0, 0.24),
        (1300.0, 230.0, 150.0, 0.46),
        (1700.0, 130.0, 110.0, 0.3),
        (2100.0, 180.0, 190.0, 0.34),
    ] {
        let x = (start - 0.1 * travelled).rem_euclid(2400.0) - 120.0;
        let cloud =
            Rect::from_center_size(area.min + vec2(x, y) * unit, vec2(size, 0.4 * size) * unit);
        canvas.sprite(
            None,
            &CLOUD,
            0,
            Pose { colour: Color32::WHITE.faded(opacity), ..Pose::filling(cloud) },
        );
    }
    let painter = canvas.layer(ui);
    for (layer, (pace, level, roughness, [ridge_colour, foot_colour])) in
        HILLS.into_iter().enumerate()
    {
        let ridge: Vec<_> = (0..=(area.width() / 5.0) as usize + 1)
            .map(|step| {
                let along = (5.0 * step as f32 / unit + pace * travelled) / 2400.0 * TAU;
                let wave = |cycles: f32, shift: f32| {
                    libm::sinf(along * cycles + shift + 2.1 * layer as f32)
                };
                let relief = 0.6 * wave(4.0, 0.0) + 0.3 * wave(9.0, 1.3) + 0.14 * wave(23.0, 0.4);
                pos2(area.left() + 5.0 * step as f32, floor - (level + roughness * relief) * height)
            })
            .collect();
        painter.add(ribbon(
            ridge.iter().map(|&point| [(point, ridge_colour), (pos2(point.x, floor), foot_colour)]),
        ));
        painter.add(Shape::line(ridge, Stroke::new(1.5, ridge_colour)));
    }
}

pub fn ground(painter: &Painter, camera: Camera, physics: &Physics, travelled: f32) {
    let ground = camera.area.with_min_y(camera.at(0.0, physics.floor).y);
    gradient(painter, ground, &[rgb(0x23414d), rgb(0x182836)], true);
    let turf = ground.with_max_y(ground.top() + 0.26 * ground.height());
    painter.rect_filled(turf, 0.0, rgb(0x3fae86));
    let stripe = (24.0 * camera.scale).max(6.0);
    let first = turf.left() - (travelled * camera.scale) % (2.0 * stripe);
    for left in (0..=(turf.width() / stripe / 2.0) as usize + 1)
        .map(|index| first + 2.0 * stripe * index as f32)
    {
        painter.rect_filled(
            Rect::from_x_y_ranges(left..=left + stripe, turf.y_range()),
            0.0,
            rgb(0x339874),
        );
    }
    painter.hline(ground.x_range(), ground.top(), (2.0, OUTLINE));
}

/// A pipe and, where the window is wider than the field, the pipes that it was and will become.
pub fn pipes(canvas: &Canvas, pipe: Entity, camera: Camera, sky: &Sky, column: Column, lag: f32) {
    let physics = &*sky.physics;
    let distance_to_recycling = |left: f32| {
        (((left + physics.pipe_width) / physics.pipe_speed).floor() + 1.0) * physics.pipe_speed
    };
    let in_play = physics.pipe_starts.len() as u32;
    let period = distance_to_recycling(physics.pipe_return);
    let earlier = column
        .number
        .checked_sub(in_play)
        .map(|number| Column { left: column.left - period, number });
    let next = physics.pipe_return + distance_to_recycling(column.left);
    let later = (0..12).map(|turn| Column {
        left: next + turn as f32 * period,
        number: column.number + (turn + 1) * in_play,
    });
    let visible = camera.world_x(camera.area.left()) - 2.0 * physics.pipe_width
        ..camera.world_x(camera.area.right()) + physics.pipe_width;
    for column in [column]
        .into_iter()
        .chain(earlier.into_iter().chain(later).filter(|column| visible.contains(&column.left)))
    {
        let left = column.left + lag * physics.pipe_speed;
        let Gap { centre, half_height } = sky.gap(column);
        for (mouth, end) in [
            (centre - half_height, camera.area.top() - 4.0),
            (centre + half_height, camera.area.bottom()),
        ] {
            let corner = camera.at(left, mouth);
            let width = physics.pipe_width * camera.scale;
            let shaft = Rect::from_two_pos(
                corner + vec2(0.0, (0.2 * width).copysign(end - corner.y)),
                pos2(corner.x + width, end),
            );
            let lip = Rect::from_two_pos(
                corner,
                corner + vec2(width, (0.38 * width).copysign(end - corner.y)),
            );
            for (cell, part) in [(0, shaft), (1, lip)] {
                // The art has a margin on either side.
                canvas.sprite(
                    Some(pipe),
                    &PIPE,
                    cell,
                    Pose::filling(part.expand2(vec2(width / 30.0, 0.0))),
                );
            }
        }
    }
}
