//! Pictures from `assets/`, rasterised at the size at which they are shown.

use egui::emath::Rot2;
use egui::epaint::Vertex;
use egui::load::{SizeHint, TexturePoll};
use egui::{
    Color32, Context, ImageSource, Mesh, Painter, Pos2, Rect, TextureOptions, Vec2, pos2, vec2,
};

/// Sprites from one picture, which has `cells` of them side by side, drawn in one call.
pub struct Sprites {
    mesh: Option<Mesh>,
    cells: f32,
}

impl Sprites {
    /// `width` is about that of one sprite on screen.
    pub fn new(context: &Context, picture: ImageSource<'static>, cells: usize, width: f32) -> Self {
        let pixels = ((width * context.pixels_per_point()) as u32 * cells as u32)
            .clamp(32, 2048)
            .next_power_of_two();
        let mesh = match picture.load(context, TextureOptions::LINEAR, SizeHint::Width(pixels)) {
            Ok(TexturePoll::Ready { texture }) => Some(Mesh::with_texture(texture.id)),
            _ => None,
        };
        Self { mesh, cells: cells as f32 }
    }

    /// A negative width mirrors the sprite. `angle` turns it clockwise about its centre.
    pub fn add(&mut self, cell: usize, centre: Pos2, size: Vec2, angle: f32, color: Color32) {
        let Some(mesh) = &mut self.mesh else { return };
        let (first, turn) = (mesh.vertices.len() as u32, Rot2::from_angle(angle));
        for corner in [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0)] {
            let pos = centre + turn * ((corner - Vec2::splat(0.5)) * size);
            mesh.vertices.push(Vertex {
                pos,
                uv: pos2((cell as f32 + corner.x) / self.cells, corner.y),
                color,
            });
        }
        mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }

    /// Draws all that were added.
    pub fn paint(self, painter: &Painter) {
        painter.extend(self.mesh.map(egui::Shape::mesh));
    }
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
