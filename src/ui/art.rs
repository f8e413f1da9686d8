//! Shapes for scenery and effects.

use egui::epaint::{TessellationOptions, Tessellator};
use egui::{
    Color32, Id, Mesh, Painter, Pos2, Rect, Shape, TextureHandle, TextureOptions, Vec2, pos2, vec2,
};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::palette::Fade;
use crate::random::mix;
use crate::sim::Art;

impl Art {
    /// Paints a cell with egui, for small pictures in front of the stage.
    pub fn paint(&'static self, painter: &Painter, cell: u32, rect: Rect, colour: Color32) {
        let (context, id) = (painter.ctx(), Id::new(std::ptr::from_ref(self).addr()));
        let texture =
            context.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
                let texture =
                    context.load_texture("art", self.rasterise(96), TextureOptions::LINEAR);
                context.data_mut(|data| data.insert_temp(id, texture.clone()));
                texture
            });
        let [left, right] = [cell, cell + 1].map(|edge| edge as f32 / self.cells as f32);
        painter.image(
            texture.id(),
            rect,
            Rect::from_min_max(pos2(left, 0.0), pos2(right, 1.0)),
            colour,
        );
    }

    /// Art that is no SVG shows as a red square.
    pub(crate) fn rasterise(&self, cell_width: u32) -> egui::ColorImage {
        let draw = || {
            let tree = Tree::from_str(self.svg, &Options::default(), &Resolvers::default()).ok()?;
            let size = tree.size().to_int_size().scale_to_width(cell_width * self.cells)?;
            let mut picture = Pixmap::new(size.width(), size.height())?;
            let scale = Transform::from_scale(
                size.width() as f32 / tree.size().width(),
                size.height() as f32 / tree.size().height(),
            );
            resvg::render(&tree, scale, &mut picture.as_mut());
            let size = [size.width() as usize, size.height() as usize];
            Some(egui::ColorImage::from_rgba_premultiplied(size, picture.data()))
        };
        draw().unwrap_or_else(|| egui::ColorImage::filled([1, 1], Color32::RED))
    }
}

/// A number from 0 to 1 that looks random, and is always the same for the same arguments.
pub fn scatter(thing: usize, aspect: u64) -> f32 {
    (mix(thing as u64, aspect) % 1000) as f32 / 1000.0
}

/// The factor on the size of something that was born `progress` of a moment ago: it swells and
/// settles. It starts at its full size, which a paused stage shows.
pub fn swell(progress: f32) -> f32 {
    let progress = progress.clamp(0.0, 1.0);
    1.0 + 2.0 * progress * (1.0 - progress) * (1.0 - progress)
}

/// Specks that fly out to `reach` and fade as `progress` goes from 0 to 1. Each `thing` has its own.
pub fn burst(
    painter: &Painter,
    centre: Pos2,
    reach: f32,
    colour: Color32,
    progress: f32,
    thing: usize,
) {
    for speck in (0..7).filter(|_| progress > 0.0 && progress < 1.0) {
        let way = Vec2::angled(0.9 * (speck as f32 + scatter(thing, speck)));
        let flown = reach
            * (0.55 + 0.45 * scatter(thing, speck + 7))
            * egui::emath::easing::cubic_out(progress);
        painter.circle_filled(
            centre + way * flown,
            0.09 * reach * (1.2 - progress),
            colour.faded(1.0 - progress * progress),
        );
    }
}

/// Shapes without text or textures as one mesh with smooth edges, which is cheap to paint again.
pub fn tessellate(shapes: impl IntoIterator<Item = Shape>, pixels_per_point: f32) -> Mesh {
    let mut tessellator =
        Tessellator::new(pixels_per_point, TessellationOptions::default(), [1, 1], Vec::new());
    let mut mesh = Mesh::default();
    for shape in shapes {
        tessellator.tessellate_shape(shape, &mut mesh);
    }
    mesh
}

/// Fills `rect` with colours that blend evenly from top to bottom, or from left to right.
pub fn gradient(painter: &Painter, rect: Rect, colours: &[Color32], is_vertical: bool) {
    let stops = colours.iter().enumerate().map(|(index, &colour)| {
        let along = index as f32 / (colours.len() - 1) as f32;
        [0.0, 1.0].map(|across| {
            (
                rect.lerp_inside(if is_vertical {
                    vec2(across, along)
                } else {
                    vec2(along, across)
                }),
                colour,
            )
        })
    });
    painter.add(ribbon(stops));
}

/// The band that is swept by a line between two coloured points.
pub fn ribbon(rungs: impl IntoIterator<Item = [(Pos2, Color32); 2]>) -> Mesh {
    let mut mesh = Mesh::default();
    for (position, colour) in rungs.into_iter().flatten() {
        mesh.colored_vertex(position, colour);
    }
    for last in 2..mesh.vertices.len() as u32 {
        mesh.add_triangle(last - 2, last - 1, last);
    }
    mesh
}

/// An arrow that fills `cell` and points along `way`.
pub fn arrow(painter: &Painter, cell: Rect, way: Vec2, colour: Color32) {
    let along = 0.36 * cell.size().min_elem() * way.normalized();
    let (centre, across) = (cell.center(), 0.8 * along.rot90());
    painter.line_segment([centre - along, centre], (0.4 * along.length(), colour));
    let head = vec![centre + along, centre - 0.1 * along - across, centre - 0.1 * along + across];
    painter.add(Shape::convex_polygon(head, colour, egui::Stroke::NONE));
}

/// The part of a field of values that lies above some level.
#[derive(Default)]
pub struct Region {
    /// Its area.
    pub mesh: Mesh,
    /// The pieces of the line at which the field crosses the level.
    pub contour: Vec<[Pos2; 2]>,
}

impl Region {
    /// `field` is a grid of places with their values, between which it runs straight.
    pub fn above(level: f32, field: &[Vec<(Pos2, f32)>], colour: Color32) -> Self {
        let mut region = Self::default();
        for lines in field.windows(2) {
            for (near, far) in lines[0].windows(2).zip(lines[1].windows(2)) {
                region.add(level, [near[0], near[1], far[1], far[0]], colour);
            }
        }
        region
    }

    fn add(&mut self, level: f32, corners: [(Pos2, f32); 4], colour: Color32) {
        let (first, mut crossing) = (self.mesh.vertices.len() as u32, None);
        for side in 0..4 {
            let ((from, start), (to, end)) = (corners[side], corners[(side + 1) % 4]);
            if start > level {
                self.mesh.colored_vertex(from, colour);
            }
            if (start > level) != (end > level) {
                let place = from.lerp(to, (level - start) / (end - start));
                self.mesh.colored_vertex(place, colour);
                match crossing.take() {
                    Some(other) => self.contour.push([other, place]),
                    None => crossing = Some(place),
                }
            }
        }
        for last in first + 2..self.mesh.vertices.len() as u32 {
            self.mesh.add_triangle(first, last - 1, last);
        }
    }
}
