//! Mice that turn and scurry, and how much one likes each way.

use bevy_ecs::prelude::*;
use egui::{Color32, Painter, Pos2, Rect, Vec2, vec2};
use finchlab::scene::palette::{BACKDROP, Fade, GOLD, INK, MUTED};
use finchlab::scene::ui::art::{arrow, burst, scatter, swell};
use finchlab::scene::ui::maze::{Camera, way};
use finchlab::scene::ui::{Art, Pose};
use finchlab::scene::{Alive, Fitness, Ghost, Shot};

use super::super::rules::{CLOCKWISE, Mouse, NOT_AT_ALL, favourite};
use super::super::systems::{Explorer, Floor};

const MOST_MICE: usize = 300;
const HATCHING_TICKS: f32 = 3.0;
const FEASTING_TICKS: f32 = 8.0;

pub static MOUSE: Art = Art { svg: include_str!("../../../../assets/mouse.svg"), cells: 3 };

fn centre(camera: Camera, floor: &Floor, mouse: Mouse) -> Pos2 {
    camera.centre(floor.terrain.point(mouse.cell(&floor.plan) as u32))
}

/// Draws those whose cells are in sight, and returns where each one is.
pub fn draw(
    overlay: &Painter,
    camera: Camera,
    floor: &Floor,
    shot: &Shot<'_>,
    is_in_sight: impl Fn(usize) -> bool,
) -> Vec<(usize, Pos2)> {
    let mut places = Vec::new();
    for (id, agent) in shot.cast(MOST_MICE, |_| true) {
        let (Some(&Explorer { mouse, previous, .. }), Some(fitness)) =
            (agent.get(), agent.get::<Fitness>())
        else {
            continue;
        };
        if !is_in_sight(mouse.cell(&floor.plan)) {
            continue;
        }
        let is_star = id == shot.leader || Some(id) == shot.focus || agent.contains::<Ghost>();
        // Each keeps to its own spot within a cell, so that a crowd looks like one.
        let spread = if shot.stage.agents().len() == 1 || id == shot.leader {
            0.0
        } else {
            0.42 * camera.cell
        };
        let offset = spread * (vec2(scatter(id, 0), scatter(id, 1)) - Vec2::splat(0.5));
        let blend = if fitness.ticks == shot.stage.ticks() { shot.blend } else { 1.0 };
        let [from, to] = [previous, mouse].map(|mouse| centre(camera, floor, mouse) + offset);
        let quarters = [0.0, 1.0, 2.0, -1.0][(4 + mouse.heading - previous.heading) % 4];
        let heading = previous.heading as f32 - 1.0 + quarters * (2.5 * blend).min(1.0);
        let side =
            if is_star { (1.15 * camera.cell).max(22.0) } else { (0.8 * camera.cell).max(9.0) };
        let done_for = match agent.contains::<Alive>() {
            true => 0.0,
            false => ((shot.time() - fitness.ticks as f32) / FEASTING_TICKS).clamp(0.0, 1.0),
        };
        let place = from.lerp(to, blend);
        let mut colour = shot.colour(id, &agent);
        let mut opacity = 1.0;
        if mouse.has_arrived(&floor.plan) {
            burst(overlay, place, 1.2 * side, GOLD, done_for, id);
            // The crowd makes way, so that the cheese stays in sight.
            opacity -= if is_star { 0.0 } else { done_for };
        } else {
            colour = colour.lerp_to_gamma(MUTED, done_for);
        }
        let size = Vec2::splat(side * swell(shot.time() / HATCHING_TICKS));
        let pose = Pose {
            place,
            size,
            angle: heading * std::f32::consts::FRAC_PI_2,
            colour: colour.faded(opacity),
        };
        let stride = if from == to || done_for > 0.0 { 0 } else { (shot.time() as usize + id) % 2 };
        shot.canvas.sprite(Some(agent.id()), &MOUSE, stride as u32, pose);
        shot.canvas.sprite(
            Some(agent.id()),
            &MOUSE,
            2,
            Pose { colour: Color32::WHITE.faded(opacity), ..pose },
        );
        if Some(id) == shot.focus {
            overlay.circle_stroke(place, 0.5 * side + 2.0, (1.5 * shot.boldness, Color32::WHITE));
        }
        places.push((id, place));
    }
    shot.name_tags(overlay, &places, (0.6 * camera.cell).max(14.0));
    places
}

/// At its last junction, an arrow for each way: the larger, the more it was liked.
pub fn likings(painter: &Painter, camera: Camera, floor: &Floor, agent: EntityRef<'_>) {
    let Some((mouse, likings)) = agent.get::<Explorer>().and_then(|explorer| explorer.junction)
    else {
        return;
    };
    let open = || (0..4).filter(|&side| likings[side] > NOT_AT_ALL);
    let [least, most] = [f32::min, f32::max]
        .map(|pick| open().map(|side| likings[side]).reduce(pick).unwrap_or_default());
    let reach = camera.cell.max(20.0);
    for side in open() {
        let share = if most > least { (likings[side] - least) / (most - least) } else { 1.0 };
        let direction = way(CLOCKWISE[(mouse.heading + side) % 4]);
        let size = reach * (0.4 + 0.45 * share);
        let place = centre(camera, floor, mouse) + 0.62 * reach * direction;
        painter.circle_filled(place, 0.46 * size, BACKDROP.faded(0.85));
        arrow(
            painter,
            Rect::from_center_size(place, Vec2::splat(size)),
            direction,
            if favourite(likings) == Some(side) { GOLD } else { INK },
        );
    }
}
