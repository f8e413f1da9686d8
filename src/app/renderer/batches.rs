//! Sends sprites through Bevy's batched pipeline, as its own text goes.
//!
//! Bevy's `Sprite` makes a material for each colour and size, and here hundreds of those change on
//! every frame.

use bevy::camera::visibility::{VisibilityClass, add_visibility_class};
use bevy::prelude::*;
use bevy::render::sync_world::TemporaryRenderEntity;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bevy::sprite_render::{
    ExtractedSlice, ExtractedSlices, ExtractedSprite, ExtractedSpriteKind, ExtractedSprites,
};

#[derive(Component)]
#[require(Transform, Visibility, VisibilityClass)]
#[component(on_add = add_visibility_class::<Sprite>)]
pub struct BatchedSprite {
    pub image: Handle<Image>,
    /// The pixels of the image to show.
    pub part: Rect,
    /// A negative side is mirrored.
    pub size: Vec2,
    pub colour: LinearRgba,
}

/// Kept apart at first, since Bevy's text empties the pipeline's lists while extracting.
#[derive(Resource, Default)]
struct Extracted {
    sprites: Vec<ExtractedSprite>,
    slices: Vec<ExtractedSlice>,
}

pub fn plugin(app: &mut App) {
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer
            .init_resource::<Extracted>()
            .add_systems(ExtractSchedule, extract)
            .add_systems(Render, hand_over.in_set(RenderSystems::PrepareAssets));
    }
}

fn extract(
    mut commands: Commands,
    sprites: Extract<Query<(Entity, &BatchedSprite, &GlobalTransform)>>,
    mut extracted: ResMut<Extracted>,
) {
    for (index, (entity, sprite, &transform)) in sprites.iter().enumerate() {
        let slice = ExtractedSlice { offset: Vec2::ZERO, rect: sprite.part, size: sprite.size };
        extracted.slices.push(slice);
        extracted.sprites.push(ExtractedSprite {
            main_entity: entity,
            render_entity: commands.spawn(TemporaryRenderEntity::default()).id(),
            transform,
            color: sprite.colour,
            image_handle_id: sprite.image.id(),
            flip_y: false,
            kind: ExtractedSpriteKind::Slices { indices: index..index + 1 },
        });
    }
}

fn hand_over(
    mut extracted: ResMut<Extracted>,
    mut sprites: ResMut<ExtractedSprites>,
    mut slices: ResMut<ExtractedSlices>,
) {
    sprites.sprites = std::mem::take(&mut extracted.sprites);
    slices.slices = std::mem::take(&mut extracted.slices);
}
