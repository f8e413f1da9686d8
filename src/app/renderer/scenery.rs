//! Layers of shapes as 2D meshes.

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, BlendState, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{Shader, ShaderRef};
use bevy::sprite_render::{
    AlphaMode2d, Material2d, Material2dKey, Material2dPipeline, Material2dPlugin,
};

use super::{Drawing, Framing};
use crate::ui::art::tessellate;

const SHADER: Handle<Shader> = uuid_handle!("6f1c0d52-3a7e-4b0c-9a51-2f8e4c7d1b90");
const MATERIAL: Handle<SceneryMaterial> = uuid_handle!("0b9d6e34-81f2-4c55-b7a3-5d2c9e60f418");

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct SceneryMaterial {}

impl Material2d for SceneryMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        _: &Material2dPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        for target in descriptor
            .fragment
            .iter_mut()
            .flat_map(|fragment| fragment.targets.iter_mut().flatten())
        {
            target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        }
        Ok(())
    }
}

pub fn material_plugin(app: &mut App) {
    let world = app.add_plugins(Material2dPlugin::<SceneryMaterial>::default()).world_mut();
    world
        .resource_mut::<Assets<Shader>>()
        .insert(&SHADER, Shader::from_wesl(include_str!("scenery.wesl"), "scenery.wesl"))
        .ok();
    world.resource_mut::<Assets<SceneryMaterial>>().insert(&MATERIAL, SceneryMaterial {}).ok();
}

/// A layer's entity, and what its mesh was made from.
pub struct Layer {
    entity: Entity,
    mesh: Handle<Mesh>,
    /// With its depth, since Bevy sorts a mesh again only when the mesh itself changes.
    made_from: Option<(Vec<egui::Shape>, Framing, f32)>,
}

pub fn draw_layers(
    mut commands: Commands,
    mut drawing: ResMut<Drawing>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut layers: Local<Vec<Layer>>,
) {
    let (framing, wanted) = (drawing.framing, std::mem::take(&mut drawing.layers));
    let kept = wanted.len().min(layers.len());
    for unused in layers.drain(kept..) {
        commands.entity(unused.entity).despawn();
    }
    for (index, (depth, shapes)) in wanted.into_iter().enumerate() {
        if index == layers.len() {
            let mesh = meshes.reserve_handle();
            let entity = commands
                .spawn((Mesh2d(mesh.clone()), MeshMaterial2d(MATERIAL), NoFrustumCulling))
                .id();
            layers.push(Layer { entity, mesh, made_from: None });
        }
        let (layer, wanted) = (&mut layers[index], (shapes, framing, depth));
        commands.entity(layer.entity).insert(Transform::from_xyz(0.0, 0.0, depth));
        if layer.made_from.as_ref() != Some(&wanted) {
            meshes.insert(&layer.mesh, to_mesh(&wanted.0, framing)).ok();
            layer.made_from = Some(wanted);
        }
    }
}

fn to_mesh(shapes: &[egui::Shape], framing: Framing) -> Mesh {
    let mut flat = tessellate(shapes.iter().cloned(), framing.pixels_per_point);
    // The renderer cannot take a mesh with nothing in it.
    flat.add_colored_rect(egui::Rect::ZERO, egui::Color32::TRANSPARENT);
    let places: Vec<Vec3> =
        flat.vertices.iter().map(|vertex| framing.in_world(vertex.pos).extend(0.0)).collect();
    let colours: Vec<[f32; 4]> =
        flat.vertices.iter().map(|vertex| vertex.color.to_normalized_gamma_f32()).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_indices(Indices::U32(flat.indices))
}
