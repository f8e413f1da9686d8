//! Agents that glide and leave trails, and one agent's genome as a strip of moves.

use bevy_ecs::prelude::*;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Ui, Vec2, vec2};
use finchlab::scene::mazes::Terrain;
use finchlab::scene::palette::{BACKDROP, BLUE, Fade, GOLD, INK, LINE, MUTED, RED};
use finchlab::scene::ui::widgets::{canvas, key, note};
use finchlab::scene::words::counted;
use finchlab::scene::{Archive, Brain, Fitness, Ghost, Shot, mix};

use super::super::MazeScene;
use super::super::systems::{Plan, Walker};
use super::camera::Camera;

const MOST_WALKERS: usize = 1000;
const TRAIL: usize = 5;
/// Trails are found by walking again, so only so many moves of them are drawn in a frame.
const TRAIL_BUDGET: usize = 60_000;
const MOVES_SHOWN: usize = 72;

/// Draws the agents, and returns where each one is.
pub fn draw(
    painter: &Painter,
    camera: Camera,
    terrain: &Terrain,
    shot: &Shot<'_>,
) -> Vec<(usize, Pos2)> {
    let (cast, mut places) = (shot.cast(MOST_WALKERS, |_| true), Vec::new());
    let with_trails = (TRAIL_BUDGET / (shot.stage.ticks() as usize + 1)).min(200);
    let (mut trails, mut dots) = (Vec::new(), Vec::new());
    for (index, (id, agent)) in cast.iter().enumerate() {
        let (Some(walker), Some(fitness)) = (agent.get::<Walker>(), agent.get::<Fitness>()) else {
            continue;
        };
        let is_star = *id == shot.leader || Some(*id) == shot.focus || agent.contains::<Ghost>();
        // Each keeps to its own spot within a cell, so that a crowd looks like one.
        let spot = |axis: u64| (mix(*id as u64, axis) % 1000) as f32 / 1000.0 - 0.5;
        let offset = if is_star { Vec2::ZERO } else { 0.56 * camera.cell * vec2(spot(0), spot(1)) };
        let on_screen = |cell: u32| camera.centre(terrain.point(cell)) + offset;
        let blend = if fitness.ticks == shot.stage.ticks() { shot.blend } else { 1.0 };
        let place = on_screen(walker.previous).lerp(on_screen(walker.walk.cell), blend);
        let (colour, radius) = (
            shot.colour(*id, agent),
            if is_star { (0.22 * camera.cell).max(4.5) } else { (0.1 * camera.cell).max(1.8) },
        );

        if let Some(Brain(plan)) =
            agent.get::<Brain<Plan>>().filter(|_| index + with_trails >= cast.len())
        {
            let walked = plan.0[..(fitness.ticks as usize).saturating_sub(1).min(plan.0.len())]
                .iter()
                .copied();
            let cells: Vec<u32> = [walker.start]
                .into_iter()
                .chain(terrain.trace(walker.start, walked).map(|(_, cell)| cell))
                .collect();
            let (length, mut from) = (if shot.is_live { TRAIL } else { 4 * TRAIL }, place);
            for (age, &cell) in cells.iter().rev().take(length).enumerate() {
                let strength =
                    (1.0 - age as f32 / length as f32) * if is_star { 0.7 } else { 0.22 };
                trails.push(Shape::line_segment(
                    [std::mem::replace(&mut from, on_screen(cell)), from],
                    (0.8 * radius * shot.boldness, colour.faded(strength)),
                ));
            }
        }
        dots.push(
            egui::epaint::CircleShape {
                center: place,
                radius,
                fill: colour,
                stroke: (0.2 * radius, BACKDROP).into(),
            }
            .into(),
        );
        if Some(*id) == shot.focus {
            dots.push(Shape::circle_stroke(
                place,
                radius + 4.0,
                (1.5 * shot.boldness, Color32::WHITE),
            ));
        }
        places.push((*id, place));
    }
    painter.extend(trails.into_iter().chain(dots));
    places
}

pub fn inspect(ui: &mut Ui, scene: &MazeScene, archive: Option<&Archive>, agent: EntityRef<'_>) {
    let (Some(Brain(plan)), Some(walker), Some(fitness)) =
        (agent.get::<Brain<Plan>>(), agent.get::<Walker>(), agent.get::<Fitness>())
    else {
        return;
    };
    if let Some(length) = archive.and_then(|archive| archive.length(walker.start)) {
        note(
            ui,
            format!(
                "Its parent is the elite that reaches {} in {}. It adds this tail:",
                scene.terrain.point(walker.start),
                counted(length.into(), "move")
            ),
        );
    }
    let (made, side) = (fitness.ticks as usize, 17.0);
    let per_row = ((ui.available_width() / side) as usize).max(1);
    let first = made
        .saturating_sub(MOVES_SHOWN / 2)
        .min(plan.0.len().saturating_sub(MOVES_SHOWN))
        .next_multiple_of(per_row)
        .min(made.saturating_sub(1));
    let shown = (plan.0.len() - first.min(plan.0.len())).min(MOVES_SHOWN);
    let (rect, _) = canvas(ui, shown.div_ceil(per_row) as f32 * side);
    let mut cell = walker.start;
    for (index, &direction) in plan.0.iter().enumerate().take(first + shown) {
        let before = cell;
        cell = scene.terrain.next(before, direction);
        let Some(slot) = index.checked_sub(first) else { continue };
        let tile = Rect::from_min_size(
            rect.min + vec2((slot % per_row) as f32, (slot / per_row) as f32) * side,
            Vec2::splat(side),
        )
        .shrink(1.0);
        let is_blocked = cell == before && !scene.terrain.is_goal(cell);
        let (fill, ink) = match (index + 1).cmp(&made) {
            std::cmp::Ordering::Equal => (GOLD, BACKDROP),
            std::cmp::Ordering::Less if !is_blocked => (BLUE.faded(0.45), INK),
            _ => (LINE.faded(0.6), MUTED),
        };
        ui.painter().rect_filled(tile, 3.0, fill);
        ui.painter().text(
            tile.center(),
            Align2::CENTER_CENTER,
            direction.letter(),
            FontId::proportional(11.0),
            ink,
        );
        if is_blocked {
            ui.painter().line_segment([tile.left_bottom(), tile.right_top()], (1.3, RED));
        }
    }
    ui.horizontal(|ui| {
        key(ui, BLUE, "made");
        key(ui, GOLD, "now");
        key(ui, RED, "blocked");
    });
    if shown < plan.0.len() {
        note(ui, format!("Moves {} to {} of {}", first + 1, first + shown, plan.0.len()));
    }
}
