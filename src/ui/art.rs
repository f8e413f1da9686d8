//! Shapes for scenery and effects.

use egui::epaint::{TessellationOptions, Tessellator};
use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Vec2, vec2};

use super::palette::Fade;
use crate::random::mix;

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
    let (mut tessellator, mut mesh) = (
        Tessellator::new(pixels_per_point, TessellationOptions::default(), [1, 1], Vec::new()),
        Mesh::default(),
    );
    shapes.into_iter().for_each(|shape| tessellator.tessellate_shape(shape, &mut mesh));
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
