//! Birds and pipes as entities, and the rules as systems.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use finchlab::Network;
use finchlab::scene::trials::Course;
use finchlab::scene::{Alive, Brain, Fitness, Step};

use super::rules::{self, Column, Gap};
use super::settings::Physics;

/// The world and the course of this round.
#[derive(Resource)]
pub struct Sky {
    pub physics: Arc<Physics>,
    pub course: Course,
    pub pipes_scored: u32,
}

#[derive(Component, Clone, Copy, Debug)]
#[require(Senses, Flap)]
pub struct Bird {
    pub y: f32,
    pub velocity: f32,
}

#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Senses(pub [f32; 4]);

/// The wish to flap on this tick, from a brain or from a player.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Flap(pub bool);

/// Marks a bird that died, as against one that flew the whole course.
#[derive(Component, Clone, Copy, Debug)]
pub struct Crashed;

#[derive(Component, Clone, Copy, Debug)]
#[require(Skipped)]
pub struct Pipe(pub Column);

/// The pipe as it was, if this tick took it right past the birds.
#[derive(Component, Clone, Copy, Debug, Default)]
struct Skipped(Option<Column>);

impl Sky {
    pub fn gap(&self, Column { number, .. }: Column) -> Gap<f32> {
        self.physics.gap_at(number, self.physics.gap_centre(&self.course, number))
    }
}

pub fn add_to(schedule: &mut Schedule) {
    schedule.add_systems((
        sense.in_set(Step::Sense),
        think.in_set(Step::Think),
        (move_birds, scroll_pipes).chain().in_set(Step::Move),
        collide.in_set(Step::Collide),
        score.in_set(Step::Score),
    ));
}

pub fn set_stage(world: &mut World, agents: &[Entity], physics: &Arc<Physics>) {
    let bird = Bird { y: physics.start_y, velocity: physics.start_velocity };
    let sky = Sky {
        physics: physics.clone(),
        course: world.resource::<Course>().clone(),
        pipes_scored: 0,
    };
    let ahead = physics.column_ahead(physics.first_columns());
    let senses = Senses(physics.sense(bird.y, bird.velocity, sky.gap(ahead), ahead.left));
    world.insert_batch(agents.iter().map(|&agent| (agent, (bird, senses))));
    world.spawn_batch(physics.first_columns().map(Pipe));
    world.insert_resource(sky);
}

fn sense(sky: Res<Sky>, pipes: Query<&Pipe>, mut birds: Query<(&Bird, &mut Senses), With<Alive>>) {
    let ahead = sky.physics.column_ahead(pipes.iter().map(|pipe| pipe.0));
    let gap = sky.gap(ahead);
    for (bird, mut senses) in &mut birds {
        senses.0 = sky.physics.sense(bird.y, bird.velocity, gap, ahead.left);
    }
}

fn think(
    mut birds: Query<(&Brain<Network>, &Senses, &mut Flap), With<Alive>>,
    mut values: Local<Vec<f32>>,
) {
    for (Brain(network), senses, mut flap) in &mut birds {
        flap.0 = rules::wants_to_flap(network.sums(&senses.0, &mut values)[0]);
    }
}

fn move_birds(sky: Res<Sky>, mut birds: Query<(&mut Bird, &mut Flap), With<Alive>>) {
    for (mut bird, mut flap) in &mut birds {
        (bird.y, bird.velocity) =
            sky.physics.fly(bird.y, bird.velocity, std::mem::take(&mut flap.0));
    }
}

fn scroll_pipes(mut sky: ResMut<Sky>, mut pipes: Query<(&mut Pipe, &mut Skipped)>) {
    for (mut pipe, mut skipped) in &mut pipes {
        skipped.0 = Some(pipe.0).filter(|&column| sky.physics.will_skip_bird(column));
        sky.pipes_scored += u32::from(sky.physics.scroll(&mut pipe.0));
    }
}

fn collide(
    mut commands: Commands,
    sky: Res<Sky>,
    pipes: Query<(&Pipe, &Skipped)>,
    birds: Query<(Entity, &Bird), With<Alive>>,
) {
    let physics = &sky.physics;
    let met = pipes.iter().flat_map(|(&Pipe(column), skipped)| {
        physics.overlaps_bird(column).then_some(column).into_iter().chain(skipped.0)
    });
    let corridor = met.fold(physics.open_sky(0.0), |corridor, column| {
        physics.through_gap(corridor, sky.gap(column))
    });
    for (entity, bird) in &birds {
        if corridor.crossed_by(bird.y).contains(&true) {
            commands.entity(entity).remove::<Alive>().insert(Crashed);
        }
    }
}

fn score(sky: Res<Sky>, mut birds: Query<&mut Fitness, With<Alive>>) {
    for mut fitness in &mut birds {
        fitness.score = rules::score(sky.pipes_scored, fitness.ticks);
    }
}
