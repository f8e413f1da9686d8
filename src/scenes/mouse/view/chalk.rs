//! One mouse's marks on the floor, and the dark over what a player has not explored.

use bevy_ecs::prelude::*;
use egui::{Mesh, Painter, Rect};
use finchlab::scene::Wiring;
use finchlab::scene::mazes::Point;
use finchlab::scene::palette::{BACKDROP, Fade, GOLD, INK};
use finchlab::scene::ui::maze::{Camera, way};

use super::super::rules::{CLOCKWISE, Chalk};
use super::super::systems::{Explorer, Floor};

/// With more cells than this in view, marks would be specks.
const MOST_CELLS: usize = 20_000;
const SMALLEST_TALLIED_CELL: f32 = 12.0;

/// A pale floor where it has been, a stroke for each time that it left by a way, and a dot where it first came in.
pub fn marks(
    painter: &Painter,
    camera: Camera,
    floor: &Floor,
    agent: EntityRef<'_>,
    boldness: f32,
) {
    let (grid, plan) = (&floor.terrain.maze.grid, &floor.plan);
    let [columns, rows] = camera.in_view(grid);
    let Some(Explorer { chalk, .. }) =
        agent.get().filter(|_| columns.len() * rows.len() <= MOST_CELLS)
    else {
        return;
    };
    let has_chalk =
        agent.get::<Wiring<7>>().is_none_or(|Wiring(switches)| switches[3..].contains(&true));
    let points = rows.flat_map(|y| columns.clone().map(move |x| Point { x, y }));
    let (mut trodden, mut strokes) = (Mesh::default(), Vec::new());
    for point in points.filter(|&point| chalk.has_visited(plan, grid.index(point))) {
        trodden.add_colored_rect(camera.rect(point), INK.faded(0.1));
        for (number, direction) in CLOCKWISE
            .map(way)
            .into_iter()
            .enumerate()
            .filter(|_| has_chalk && camera.cell >= SMALLEST_TALLIED_CELL)
        {
            let [.., taken, _, first_entrance] =
                chalk.read(plan, grid.index(point), number).senses();
            let along = camera.cell * direction;
            let across = camera.cell * direction.rot90();
            for stroke in 0..taken as u8 {
                let middle = camera.centre(point)
                    + 0.3 * along
                    + (0.5 / taken).min(0.13) * (f32::from(stroke) - (taken - 1.0) / 2.0) * across;
                let ends = [middle - 0.13 * along, middle + 0.13 * along];
                strokes.push(egui::Shape::line_segment(
                    ends,
                    ((0.055 * camera.cell).max(1.2) * boldness.sqrt(), INK.faded(0.9)),
                ));
            }
            if first_entrance > 0.0 && taken == 0.0 {
                strokes.push(egui::Shape::circle_filled(
                    camera.centre(point) + 0.22 * along,
                    0.06 * camera.cell,
                    GOLD.faded(0.8),
                ));
            }
        }
    }
    painter.add(trodden);
    painter.extend(strokes);
}

/// The hedges around explored cells stay in sight.
pub fn fog(painter: &Painter, camera: Camera, floor: &Floor, chalk: &Chalk) {
    let (grid, mut mesh) = (&floor.terrain.maze.grid, Mesh::default());
    let ([columns, rows], hedge) = (camera.in_view(grid), 0.16 * camera.cell);
    let is_known = |point: Point| chalk.has_visited(&floor.plan, grid.index(point));
    for y in rows {
        let mut run: Option<Rect> = None;
        for point in columns.clone().map(|x| Point { x, y }).filter(|&point| !is_known(point)) {
            let [north, east, south, west] = CLOCKWISE.map(|side| {
                grid.beside(point, side)
                    .map_or(0.0, |next| if is_known(next) { hedge } else { 0.0 })
            });
            let cell = camera.rect(point);
            let dark = Rect::from_min_max(
                cell.min + egui::vec2(west, north),
                cell.max - egui::vec2(east, south),
            );
            match &mut run {
                Some(run) if west == 0.0 && run.y_range() == dark.y_range() => {
                    run.max.x = dark.max.x
                }
                _ => {
                    if let Some(ended) = run.replace(dark) {
                        mesh.add_colored_rect(ended, BACKDROP);
                    }
                }
            }
        }
        if let Some(ended) = run {
            mesh.add_colored_rect(ended, BACKDROP);
        }
    }
    painter.add(mesh);
}
