//! The maze as a garden: the ground, the hedges, the burrow at the start and a prize at each goal.

use std::sync::Arc;

use crate::mazes::{Grid, Move, Point, Style, Terrain};
use crate::sim::Shot;
use crate::sim::{Art, Picture, Pose};
use crate::ui::art::{scatter, tessellate};
use crate::ui::palette::{Fade, GOLD};
use crate::work::Work;
use egui::emath::GuiRounding;
use egui::{Color32, Mesh, Rect, Shape, Ui, Vec2, vec2};

use super::camera::Camera;

const GROUND: [Color32; 2] =
    [Color32::from_rgb(0x1e, 0x26, 0x33), Color32::from_rgb(0x22, 0x2b, 0x39)];
const PEBBLE: Color32 = Color32::from_rgb(0x33, 0x3f, 0x50);
const SHADOW: Color32 = Color32::from_rgb(0x14, 0x1a, 0x24);
const HEDGE_SIDE: Color32 = Color32::from_rgb(0x17, 0x4a, 0x3e);
const HEDGE: Color32 = Color32::from_rgb(0x27, 0x78, 0x5e);
const LEAVES: [Color32; 2] =
    [Color32::from_rgb(0x34, 0x91, 0x70), Color32::from_rgb(0x21, 0x69, 0x54)];
/// Thin and small hedges are lighter, to stand out from the overlays between them.
const THIN_HEDGE: Color32 = Color32::from_rgb(0x3f, 0x9e, 0x7c);
const SMALLEST_LEAFY_CELL: f32 = 15.0;
/// With more cells than this in view, the hedges are a picture instead of shapes.
const MOST_SHAPED_CELLS: usize = 14_000;

static ENDS: Art = Art { svg: include_str!("../../../assets/garden.svg"), cells: 3 };

/// What stands at a goal.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Prize {
    Flower = 1,
    Cheese = 2,
}

/// Which walls are on show.
#[derive(Clone)]
pub enum Source {
    Terrain(Arc<Terrain>),
    Draft(u64),
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Terrain(a), Self::Terrain(b)) => Arc::ptr_eq(a, b),
            (Self::Draft(a), Self::Draft(b)) => a == b,
            _ => false,
        }
    }
}

/// What meshes were made for, with the scale of their lines.
type Subject = (Source, Camera, f32);

#[derive(Default)]
pub struct Garden {
    /// The ground and the hedges.
    meshes: Option<(Subject, [Arc<Mesh>; 2])>,
    /// What the latest picture, finished or not, is of, and whether it shows single walls.
    pictured: Option<(Source, bool)>,
    picturing: Option<Work<Picture>>,
    picture: Option<Picture>,
}

impl Garden {
    /// `overlays` draws what lies on the ground, under the hedges.
    pub fn draw(
        &mut self,
        ui: &Ui,
        shot: &Shot<'_>,
        camera: Camera,
        (grid, source): (&Grid, Source),
        overlays: impl FnOnce(),
    ) {
        let [columns, rows] = camera.in_view(grid);
        let is_distant = columns.len() * rows.len() > MOST_SHAPED_CELLS;
        let subject = (source.clone(), camera, ui.pixels_per_point() * shot.boldness);
        let kept = self.meshes.take().filter(|(made_for, _)| *made_for == subject);
        let (_, [ground, hedges]) = self.meshes.insert(kept.unwrap_or_else(|| {
            let points: Vec<Point> = rows
                .filter(|_| !is_distant)
                .flat_map(|y| columns.clone().map(move |x| Point { x, y }))
                .collect();
            let shapes = [
                ground(camera, grid, &points),
                hedges(camera, grid, &points, shot.boldness, ui.pixels_per_point()),
            ];
            (subject, shapes.map(|shapes| tessellate(shapes, ui.pixels_per_point()).into()))
        }));
        shot.canvas.layer(ui).add(ground.clone());
        overlays();
        shot.canvas.layer(ui).add(hedges.clone());

        self.picture = Work::poll(&mut self.picturing).ok().flatten().or(self.picture.take());
        let wanted = (source, camera.cell * ui.pixels_per_point() >= 3.0);
        if is_distant
            && self.picturing.is_none()
            && self.pictured.replace(wanted.clone()).as_ref() != Some(&wanted)
        {
            let grid = grid.clone();
            self.picturing = Some(Work::once(move |_| Some(picture(&grid, wanted.1))));
        }
        if let Some(picture) = self.picture.as_ref().filter(|_| is_distant) {
            shot.canvas.picture(picture, camera.bounds);
        }
    }
}

fn ground(camera: Camera, grid: &Grid, points: &[Point]) -> Vec<Shape> {
    let mut shapes = vec![Shape::rect_filled(camera.bounds, 0.0, GROUND[0])];
    for &point in
        points.iter().filter(|&&point| camera.cell >= SMALLEST_LEAFY_CELL && !grid.is_solid(point))
    {
        let rect = camera.rect(point);
        let chance = |aspect| scatter(grid.index(point), aspect);
        shapes.extend(
            ((point.x + point.y) % 2 == 1).then(|| Shape::rect_filled(rect, 0.0, GROUND[1])),
        );
        for pebble in (0..2).filter(|&pebble| chance(pebble) < 0.3) {
            let place = rect
                .shrink(0.2 * camera.cell)
                .lerp_inside(vec2(chance(pebble + 2), chance(pebble + 4)));
            shapes.push(Shape::ellipse_filled(
                place,
                vec2(0.045, 0.03) * camera.cell * (0.7 + chance(pebble + 6)),
                PEBBLE,
            ));
        }
    }
    shapes
}

/// What each block or thin wall stands on.
fn footprints(
    camera: Camera,
    grid: &Grid,
    point: Point,
    boldness: f32,
) -> impl Iterator<Item = Rect> {
    let rect = camera.rect(point);
    let half = (0.09 * camera.cell * boldness.sqrt()).max(0.5);
    let walls = [
        (Move::East, rect.with_min_x(rect.right()), true),
        (Move::South, rect.with_min_y(rect.bottom()), true),
        (Move::West, rect.with_max_x(rect.left()), point.x == 0),
        (Move::North, rect.with_max_y(rect.top()), point.y == 0),
    ];
    let walls = walls.into_iter().filter(move |&(side, _, is_own)| {
        is_own && grid.style == Style::Walls && grid.has_wall(point, side)
    });
    walls.map(move |(_, line, _)| line.expand(half)).chain(grid.is_solid(point).then_some(rect))
}

fn hedges(
    camera: Camera,
    grid: &Grid,
    points: &[Point],
    boldness: f32,
    pixels_per_point: f32,
) -> Vec<Shape> {
    let footprints = points.iter().flat_map(|&point| {
        footprints(camera, grid, point, boldness).map(move |rect| (point, rect))
    });
    if camera.cell < SMALLEST_LEAFY_CELL {
        let mut mesh = Mesh::default();
        for (_, rect) in footprints {
            // An edge that two blocks share could otherwise round apart, and leave a seam.
            let rect = rect.expand(0.01).round_to_pixels(pixels_per_point);
            mesh.add_colored_rect(rect, THIN_HEDGE);
        }
        return vec![mesh.into()];
    }
    // A hedge is a core, with round tufts along its open sides and leaves on top.
    let mut cores = Vec::new();
    let mut tufts = Vec::new();
    let mut leaves = Vec::new();
    for (point, rect) in footprints {
        let radius = (0.5 * rect.size().min_elem()).min(0.16 * camera.cell);
        let thing = 2 * grid.index(point) + usize::from(rect.width() > 2.0 * rect.height());
        let is_open = |side| {
            !grid.is_solid(point)
                || grid.beside(point, side).is_none_or(|next| !grid.is_solid(next))
        };
        let [north, south, east, west] =
            Move::ALL.map(|side| if is_open(side) { radius } else { 0.0 });
        let spine = Rect::from_min_max(rect.min + vec2(west, north), rect.max - vec2(east, south));
        cores.push(
            Rect::from_min_max(
                spine.min - 0.6 * vec2(west, north),
                spine.max + 0.6 * vec2(east, south),
            )
            .expand(0.4),
        );
        let edges = [
            (north, spine.left_top(), spine.right_top()),
            (west, spine.left_top(), spine.left_bottom()),
            (south, spine.left_bottom(), spine.right_bottom()),
            (east, spine.right_top(), spine.right_bottom()),
        ];
        for (edge, (_, from, to)) in (0..)
            .zip(edges)
            .filter(|&(edge, (inset, ..))| inset > 0.0 && (edge < 2 || grid.is_solid(point)))
        {
            let steps = (from.distance(to) / (1.4 * radius)).round().max(1.0);
            tufts.extend((0..=steps as u64).map(|step| {
                (
                    from.lerp(to, step as f32 / steps),
                    radius * (0.92 + 0.3 * scatter(thing, 16 * edge + step)),
                )
            }));
        }
        for leaf in 0..if grid.is_solid(point) { 9 } else { 3 } {
            let place =
                spine.lerp_inside(vec2(scatter(thing, 100 + leaf), scatter(thing, 200 + leaf)));
            leaves.push((
                place,
                radius * (0.35 + 0.3 * scatter(thing, 300 + leaf)),
                LEAVES[usize::from(leaf % 3 == 2)],
            ));
        }
    }
    let (height, top) = if grid.style == Style::Walls {
        (0.045 * camera.cell, THIN_HEDGE)
    } else {
        (0.07 * camera.cell, HEDGE)
    };
    let mut shapes = Vec::new();
    for (lift, colour) in
        [(vec2(0.8, 1.8), SHADOW), (vec2(0.0, 0.6), HEDGE_SIDE), (vec2(0.0, -0.8), top)]
    {
        shapes.extend(
            cores.iter().map(|core| Shape::rect_filled(core.translate(lift * height), 0.0, colour)),
        );
        shapes.extend(
            tufts.iter().map(|&(centre, radius)| {
                Shape::circle_filled(centre + lift * height, radius, colour)
            }),
        );
    }
    shapes.extend(leaves.into_iter().map(|(centre, radius, colour)| {
        Shape::circle_filled(centre - vec2(0.0, height), radius, colour)
    }));
    shapes
}

/// A pixel for each cell, or two by two to show its east and south walls. Walls finer than the
/// screen's pixels would only shimmer.
fn picture(grid: &Grid, shows_walls: bool) -> Picture {
    let side = if grid.style == Style::Walls && shows_walls { 2 } else { 1 };
    let [red, green, blue, _] = HEDGE.to_array();
    let mut pixels = vec![[red, green, blue, 0]; side * side * grid.cell_count()];
    for point in grid.points() {
        let mut paint = |dx: usize, dy: usize, opacity: u8| {
            pixels[(side * point.y + dy) * side * grid.width + side * point.x + dx][3] = opacity
        };
        let [east, south] =
            [Move::East, Move::South].map(|side| u8::from(grid.has_wall(point, side)));
        match (grid.style, side) {
            (Style::Blocks, _) => paint(0, 0, 255 * u8::from(grid.is_solid(point))),
            (Style::Walls, 1) => paint(0, 0, 45 * (east + south)),
            (Style::Walls, _) => [(1, 0, east), (0, 1, south), (1, 1, east | south)]
                .into_iter()
                .for_each(|(dx, dy, wall)| paint(dx, dy, 255 * wall)),
        }
    }
    Picture::new([side * grid.width, side * grid.height], pixels)
}

pub fn ends(
    ui: &Ui,
    shot: &Shot<'_>,
    camera: Camera,
    start: Option<Point>,
    goals: &[Point],
    prize: Prize,
) {
    let size = Vec2::splat((0.86 * camera.cell).max(20.0));
    let glow = shot.canvas.layer(ui);
    let goals = goals.iter().take(1000).map(|&goal| (goal, prize as u32));
    for (point, cell) in goals.chain(start.map(|start| (start, 0))) {
        let centre = camera.centre(point);
        for (reach, opacity) in [(0.85, 0.08), (0.62, 0.16)].into_iter().filter(|_| cell > 0) {
            glow.circle_filled(centre, reach * size.x, GOLD.faded(opacity));
        }
        shot.canvas.sprite(None, &ENDS, cell, Pose::filling(Rect::from_center_size(centre, size)));
    }
}
