//! Gives the entities on stage their `Transform` and sprite.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;

use super::batches::BatchedSprite;
use super::images::Images;
use super::{Drawing, Framing};
use crate::sim::Pose;
use crate::ui::palette::unfaded;

/// The entities that have sprites.
#[derive(Default)]
pub struct Dressed {
    owners: EntityHashSet,
    scenery: Vec<Entity>,
}

fn transform(pose: Pose, depth: f32, framing: Framing) -> Transform {
    Transform::from_translation(framing.in_world(pose.place).extend(depth))
        .with_rotation(Quat::from_rotation_z(-pose.angle))
}

pub fn draw_sprites(
    mut commands: Commands,
    mut drawing: ResMut<Drawing>,
    mut images: Images,
    mut sprites: Query<(&mut Transform, &mut BatchedSprite)>,
    children: Query<Option<&Children>>,
    mut dressed: Local<Dressed>,
) {
    let (framing, wanted) = (drawing.framing, std::mem::take(&mut drawing.sprites));
    let (mut undressed, mut scenery) = (std::mem::take(&mut dressed.owners), 0);
    let figures = wanted.chunk_by(|a, b| a.owner.is_some() && a.owner == b.owner);
    for parts in figures.filter(|parts| parts[0].owner.is_none_or(|owner| children.contains(owner)))
    {
        let owner = parts[0].owner.unwrap_or_else(|| {
            scenery += 1;
            if dressed.scenery.len() < scenery {
                dressed.scenery.push(commands.spawn_empty().id());
            }
            dressed.scenery[scenery - 1]
        });
        let earlier_parts =
            children.get(owner).ok().flatten().map_or(&[][..], |children| &**children);
        if parts[0].owner.is_some() {
            undressed.remove(&owner);
            dressed.owners.insert(owner);
        }
        let whole = transform(parts[0].pose, parts[0].depth, framing);
        for (index, part) in parts.iter().enumerate() {
            let [red, green, blue, alpha] = unfaded(part.pose.colour);
            let size = part.pose.size;
            let (image, pixels) = images.of(&part.source, size.x.abs() * framing.pixels_per_point);
            let sprite = BatchedSprite {
                image,
                part: pixels.as_rect(),
                size: Vec2::new(size.x, size.y) / framing.scale,
                colour: Color::srgba_u8(red, green, blue, alpha).into(),
            };
            let (entity, place) = match index.checked_sub(1) {
                None => (Some(owner), whole),
                Some(child) => (
                    earlier_parts.get(child).copied(),
                    GlobalTransform::from(transform(part.pose, part.depth, framing))
                        .reparented_to(&whole.into()),
                ),
            };
            match entity.map(|entity| sprites.get_mut(entity).map_err(|_| entity)) {
                Some(Ok((mut own_place, mut own_sprite))) => {
                    (*own_place, *own_sprite) = (place, sprite)
                }
                Some(Err(entity)) => _ = commands.entity(entity).try_insert((place, sprite)),
                None => _ = commands.spawn((ChildOf(owner), place, sprite)),
            }
        }
        for &spare in earlier_parts.iter().skip(parts.len() - 1) {
            commands.entity(spare).try_despawn();
        }
    }
    // Only so many are drawn, and the rest should cost the renderer nothing.
    for owner in undressed.into_iter().filter(|&owner| sprites.contains(owner)) {
        commands.entity(owner).despawn_children().remove_with_requires::<BatchedSprite>();
    }
    dressed.scenery.drain(scenery..).for_each(|spare| commands.entity(spare).despawn());
}
