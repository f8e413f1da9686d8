//! The floor, the walls, the start and the goals.

use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, ColorImage, FontId, Mesh, Painter, Rect, StrokeKind, TextureHandle,
    TextureOptions, Vec2, pos2,
};
use finchlab::scene::mazes::{Grid, Move, Point, Style, Terrain};
use finchlab::scene::palette::{BACKDROP, Fade, GREEN, INK};

use super::camera::Camera;

const FLOOR: Color32 = Color32::from_rgb(0x18, 0x20, 0x30);
const BLOCK: Color32 = Color32::from_rgb(0x46, 0x58, 0x7a);
const BLOCK_SIDE: Color32 = Color32::from_rgb(0x2f, 0x3c, 0x58);
const THIN_WALL: Color32 = Color32::from_rgb(0x86, 0x9b, 0xc2);
const DISTANT_WALL: Color32 = Color32::from_rgb(0x60, 0x72, 0x98);
/// With more cells than this in view, the walls are a texture instead of shapes.
const MOST_SHAPED_CELLS: usize = 14_000;

/// Which walls a texture shows.
pub enum Source {
    Terrain(Arc<Terrain>),
    Draft(u64),
}

#[derive(Default)]
pub struct Walls {
    texture: Option<(Source, TextureHandle)>,
}

pub fn floor(painter: &Painter, camera: Camera, grid: &Grid) {
    painter.rect_filled(camera.bounds, 0.0, FLOOR);
    if camera.cell >= 14.0 {
        let line = (1.0, BLOCK_SIDE.faded(0.35));
        for x in 1..grid.width {
            painter.vline(
                camera.bounds.left() + x as f32 * camera.cell,
                camera.bounds.y_range(),
                line,
            );
        }
        for y in 1..grid.height {
            painter.hline(
                camera.bounds.x_range(),
                camera.bounds.top() + y as f32 * camera.cell,
                line,
            );
        }
    }
}

/// Stretches a texture over the whole maze.
pub fn cover(painter: &Painter, camera: Camera, texture: &TextureHandle) {
    painter.image(
        texture.id(),
        camera.bounds,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        Color32::WHITE,
    );
}

/// Sharp when enlarged and smooth when reduced.
pub const CRISP: TextureOptions =
    TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };

impl Walls {
    pub fn draw(
        &mut self,
        painter: &Painter,
        camera: Camera,
        grid: &Grid,
        source: Source,
        boldness: f32,
    ) {
        let (from, to) = (camera.in_cells(camera.area.min), camera.in_cells(camera.area.max));
        let (columns, rows) = (
            from.x as usize..(to.x as usize + 1).min(grid.width),
            from.y as usize..(to.y as usize + 1).min(grid.height),
        );
        let thickness = (0.11 * camera.cell * boldness).max(1.0);
        if columns.len() * rows.len() > MOST_SHAPED_CELLS {
            let is_current = |(shown, _): &(Source, TextureHandle)| match (shown, &source) {
                (Source::Terrain(a), Source::Terrain(b)) => Arc::ptr_eq(a, b),
                (Source::Draft(a), Source::Draft(b)) => a == b,
                _ => false,
            };
            let kept = self.texture.take().filter(is_current);
            let (_, texture) = self.texture.insert(kept.unwrap_or_else(|| {
                (source, painter.ctx().load_texture("walls", picture(grid), CRISP))
            }));
            cover(painter, camera, texture);
        } else {
            let mut mesh = Mesh::default();
            let mut add = |rect: Rect, colour| {
                mesh.add_colored_rect(rect.round_to_pixels(painter.pixels_per_point()), colour)
            };
            for point in rows.flat_map(|y| columns.clone().map(move |x| Point { x, y })) {
                let rect = camera.rect(point);
                if grid.is_solid(point) {
                    // Small blocks are lighter, to stand out from the overlays between them.
                    add(rect, if camera.cell < 20.0 { THIN_WALL } else { BLOCK });
                    if camera.cell >= 20.0
                        && grid
                            .beside(point, Move::South)
                            .is_some_and(|below| !grid.is_solid(below))
                    {
                        add(rect.with_min_y(rect.bottom() - 0.2 * camera.cell), BLOCK_SIDE);
                    }
                }
                for (side, from) in
                    [(Move::East, rect.right_top()), (Move::South, rect.left_bottom())]
                {
                    if grid.style == Style::Walls && grid.has_wall(point, side) {
                        let line = Rect::from_two_pos(from, rect.max)
                            .round_to_pixels(painter.pixels_per_point());
                        add(
                            Rect::from_min_size(
                                line.min - Vec2::splat((thickness / 2.0).floor()),
                                line.size() + Vec2::splat(thickness.round()),
                            ),
                            THIN_WALL,
                        );
                    }
                }
            }
            painter.add(mesh);
        }
        let (width, colour) =
            if grid.style == Style::Walls { (thickness.round(), THIN_WALL) } else { (1.0, BLOCK) };
        painter.rect_stroke(camera.bounds, 0.0, (width, colour), StrokeKind::Middle);
    }
}

/// A pixel for each block, or two by two for a cell with its east and south walls.
fn picture(grid: &Grid) -> ColorImage {
    let side = if grid.style == Style::Walls { 2 } else { 1 };
    let mut picture =
        ColorImage::filled([side * grid.width, side * grid.height], Color32::TRANSPARENT);
    for point in grid.points() {
        let mut paint = |dx: usize, dy: usize, is_wall: bool| {
            if is_wall {
                picture[(side * point.x + dx, side * point.y + dy)] = DISTANT_WALL;
            }
        };
        paint(0, 0, grid.is_solid(point));
        if side == 2 {
            let (east, south) =
                (grid.has_wall(point, Move::East), grid.has_wall(point, Move::South));
            paint(1, 0, east);
            paint(0, 1, south);
            paint(1, 1, east || south);
        }
    }
    picture
}

pub fn marks(painter: &Painter, camera: Camera, start: Option<Point>, goals: &[Point]) {
    let side = (0.74 * camera.cell).max(13.0);
    for (point, letter, colour) in goals
        .iter()
        .take(1000)
        .map(|&goal| (goal, "G", GREEN))
        .chain(start.map(|start| (start, "S", INK)))
    {
        let centre = camera.centre(point);
        painter.rect_filled(Rect::from_center_size(centre, Vec2::splat(side)), 0.25 * side, colour);
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            letter,
            FontId::proportional((0.7 * side).round()),
            BACKDROP,
        );
    }
}
