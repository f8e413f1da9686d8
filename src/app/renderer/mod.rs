//! Hands what a view has put on its [`Canvas`] to Bevy's 2D renderer.

mod batches;
mod images;
mod scenery;
mod sprites;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;

#[cfg(test)]
pub use self::batches::BatchedSprite;
use crate::sim::{Canvas, Item, Pose, Source};

/// Leaves room for many thousands of things within the camera's depth.
const DEPTH_STEP: f32 = 0.05;

/// Where the scene's own units lie in the window.
#[derive(Clone, Copy, PartialEq)]
struct Framing {
    origin: egui::Pos2,
    /// Points to a unit.
    scale: f32,
    pixels_per_point: f32,
}

impl Default for Framing {
    fn default() -> Self {
        Self { origin: egui::Pos2::ZERO, scale: 1.0, pixels_per_point: 1.0 }
    }
}

impl Framing {
    fn in_world(self, place: egui::Pos2) -> Vec2 {
        Vec2::new(place.x - self.origin.x, self.origin.y - place.y) / self.scale
    }
}

struct WantedSprite {
    owner: Option<Entity>,
    source: Source,
    pose: Pose,
    depth: f32,
}

/// What is to be drawn on this frame.
#[derive(Resource, Default)]
pub struct Drawing {
    framing: Framing,
    window_centre: egui::Pos2,
    sprites: Vec<WantedSprite>,
    layers: Vec<(f32, Vec<egui::Shape>)>,
}

impl Drawing {
    /// Takes the canvas's layers out of egui's hands.
    pub fn of(canvas: Canvas, context: &egui::Context, agents_interact: bool) -> Self {
        let (origin, scale) = canvas
            .camera
            .get()
            .filter(|&(_, scale)| scale > 0.0)
            .unwrap_or((egui::Pos2::ZERO, 1.0));
        let framing = Framing { origin, scale, pixels_per_point: context.pixels_per_point() };
        let mut drawing =
            Self { framing, window_centre: context.viewport_rect().center(), ..default() };
        for (index, item) in canvas.items.into_inner().into_iter().enumerate() {
            let depth = DEPTH_STEP * index as f32;
            match item {
                Item::Sprite { owner, source, pose } => drawing.sprites.push(WantedSprite {
                    owner: owner.filter(|_| !agents_interact),
                    source,
                    pose,
                    depth,
                }),
                Item::Shapes(layer) => {
                    let painted =
                        context.graphics_mut(|layers| std::mem::take(layers.entry(layer)));
                    drawing.layers.push((
                        depth,
                        painted.all_entries().map(|painted| painted.shape.clone()).collect(),
                    ));
                }
            }
        }
        drawing
    }
}

pub fn plugin(app: &mut App) {
    let draw =
        (fit_camera, scenery::draw_layers, sprites::draw_sprites).after(EguiPostUpdateSet::EndPass);
    app.init_resource::<Drawing>().add_systems(
        PostUpdate,
        draw.before(TransformSystems::Propagate)
            .before(CameraUpdateSystems)
            .before(VisibilitySystems::CalculateBounds)
            .before(VisibilitySystems::VisibilityPropagate)
            .before(AssetEventSystems),
    );
}

/// What only a real renderer can take.
pub fn gpu_plugin(app: &mut App) {
    app.add_plugins((batches::plugin, scenery::material_plugin));
}

/// The one camera covers the window, so that it also carries egui, and the panels hide what lies
/// beyond the stage.
fn fit_camera(
    drawing: Res<Drawing>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera2d>>,
    window: Single<&Window>,
) {
    let (mut transform, mut projection) = camera.into_inner();
    let framing = drawing.framing;
    transform.translation = framing.in_world(drawing.window_centre).extend(0.0);
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale = window.scale_factor() / framing.pixels_per_point / framing.scale;
    }
}
