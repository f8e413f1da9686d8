//! Beetles that scurry and leave trails, and one agent's genome as a strip of moves.

use bevy_ecs::prelude::*;
use egui::{Color32, Painter, Pos2, Rect, Ui, Vec2, vec2};
use finchlab::scene::mazes::Terrain;
use finchlab::scene::palette::{BACKDROP, BLUE, Fade, GOLD, INK, LINE, MUTED, RED};
use finchlab::scene::ui::art::{arrow, burst, scatter, swell};
use finchlab::scene::ui::widgets::{canvas, key, note};
use finchlab::scene::ui::{Art, Pose};
use finchlab::scene::words::counted;
use finchlab::scene::{Alive, Archive, Brain, Fitness, Ghost, Shot};

use super::super::MazeScene;
use super::super::systems::{Plan, Walker};
use finchlab::scene::ui::maze::{Camera, way};

const MOST_WALKERS: usize = 1000;
const TRAIL: usize = 5;
/// Trails are found by walking again, so only so many moves of them are drawn in a frame.
const TRAIL_BUDGET: usize = 60_000;
const HATCHING_TICKS: f32 = 3.0;
const FADING_TICKS: f32 = 7.0;
const MOVES_SHOWN: usize = 72;

pub static BEETLE: Art = Art { svg: include_str!("../../../../assets/beetle.svg"), cells: 2 };

/// Draws the agents, and returns where each one is.
pub fn draw(
    ui: &Ui,
    overlay: &Painter,
    camera: Camera,
    terrain: &Terrain,
    shot: &Shot<'_>,
) -> Vec<(usize, Pos2)> {
    let cast = shot.cast(MOST_WALKERS, |_| true);
    let mut places = Vec::new();
    let ground = shot.canvas.layer(ui);
    let with_trails = (TRAIL_BUDGET / (shot.stage.ticks() as usize + 1)).min(200);
    for (index, (id, agent)) in cast.iter().enumerate() {
        let (Some(walker), Some(fitness)) = (agent.get::<Walker>(), agent.get::<Fitness>()) else {
            continue;
        };
        let is_star = *id == shot.leader || Some(*id) == shot.focus || agent.contains::<Ghost>();
        // Each keeps to its own spot within a cell, so that a crowd looks like one.
        let offset = if is_star {
            Vec2::ZERO
        } else {
            0.5 * camera.cell * (vec2(scatter(*id, 0), scatter(*id, 1)) - Vec2::splat(0.5))
        };
        let on_screen = |cell: u32| camera.centre(terrain.point(cell)) + offset;
        let blend = if fitness.ticks == shot.stage.ticks() { shot.blend } else { 1.0 };
        let (from, to) = (on_screen(walker.previous), on_screen(walker.walk.cell));
        let (place, colour) = (from.lerp(to, blend), shot.colour(*id, agent));
        let side =
            if is_star { (0.78 * camera.cell).max(17.0) } else { (0.46 * camera.cell).max(7.0) };

        let moves = agent.get().map_or(&[][..], |Brain(Plan(moves))| {
            &moves[..(fitness.ticks as usize).min(moves.len())]
        });
        if index + with_trails >= cast.len() {
            let walked =
                terrain.trace(walker.start, moves[..moves.len().saturating_sub(1)].iter().copied());
            let cells: Vec<u32> =
                [walker.start].into_iter().chain(walked.map(|(_, cell)| cell)).collect();
            let (length, mut from) = (if shot.is_live { TRAIL } else { 4 * TRAIL }, place);
            for (age, &cell) in
                cells.iter().rev().take(if moves.is_empty() { 0 } else { length }).enumerate()
            {
                let strength =
                    (1.0 - age as f32 / length as f32) * if is_star { 0.6 } else { 0.16 };
                ground.line_segment(
                    [std::mem::replace(&mut from, on_screen(cell)), from],
                    (0.18 * side * shot.boldness, colour.faded(strength)),
                );
            }
        }

        let heading = match *moves {
            [.., before, now] => {
                (way(before) + (way(now) - way(before)) * (2.0 * blend).min(1.0)).angle()
            }
            [now] => way(now).angle(),
            [] if from != to => (to - from).angle(),
            [] => std::f32::consts::TAU * scatter(*id, 2),
        };
        let done_for = if agent.contains::<Alive>() {
            0.0
        } else {
            ((shot.time() - fitness.ticks as f32) / FADING_TICKS).clamp(0.0, 1.0)
        };
        let mut pose = Pose {
            place,
            size: Vec2::splat(side * swell(shot.time() / HATCHING_TICKS)),
            angle: heading,
            colour,
        };
        if terrain.is_goal(walker.walk.cell) {
            burst(overlay, place, 1.6 * side.max(0.5 * camera.cell), GOLD, done_for, *id);
        } else if !is_star {
            // Out of moves, it curls up.
            pose.size *= 1.0 - 0.3 * done_for;
            pose.colour = colour.lerp_to_gamma(MUTED, done_for).faded(1.0 - 0.25 * done_for);
        }
        let stride = if done_for > 0.0 { 0 } else { ((2.0 * shot.time()) as usize + id) % 2 };
        shot.canvas.sprite(Some(agent.id()), &BEETLE, stride as u32, pose);
        if Some(*id) == shot.focus {
            overlay.circle_stroke(place, 0.5 * side + 2.0, (1.5 * shot.boldness, Color32::WHITE));
        }
        places.push((*id, place));
    }
    shot.name_tags(overlay, &places, (0.5 * camera.cell).max(14.0));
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
        arrow(ui.painter(), tile, way(direction), ink);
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
