//! Birds and pipes as entities, and the rules as systems.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use finchlab::Network;
use finchlab::scene::trials::Course;
use finchlab::scene::{Alive, Brain, Fitness, Formula, Step, Wiring, switched_on};

use super::Flappy;
use super::rules::{self, Column, Gap};
use super::settings::Physics;
use super::track::Track;

/// The world and the course of this round.
#[derive(Resource)]
pub struct Sky {
    pub physics: Arc<Physics>,
    pub course: Course,
    pub pipes_scored: u32,
    pub track: Arc<Track>,
    reward: Option<Arc<Formula>>,
    /// The centre of the gap that was sensed on this tick.
    aim: f32,
}

#[derive(Component, Clone, Copy, Debug)]
#[require(Senses, Flap)]
pub struct Bird {
    pub y: f32,
    pub velocity: f32,
    pub flaps: u32,
}

#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Senses(pub [f32; 6]);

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
    /// What a bird senses with the pipe `ahead`.
    pub fn senses(&self, ahead: Column) -> impl Fn(f32, f32, f32) -> [f32; 6] {
        let gap = self.gap(ahead);
        let next_centre = self.physics.gap_centre(&self.course, ahead.number + 1);
        move |y, velocity, pipe_left| self.physics.sense(y, velocity, gap, next_centre, pipe_left)
    }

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

pub fn set_stage(
    world: &mut World,
    agents: &[Entity],
    Flappy { physics, track, reward, .. }: &Flappy,
) {
    let bird = Bird { y: physics.start_y, velocity: physics.start_velocity, flaps: 0 };
    let sky = Sky {
        physics: physics.clone(),
        course: world.resource::<Course>().clone(),
        pipes_scored: 0,
        track: track.clone(),
        reward: reward.clone(),
        aim: 0.0,
    };
    let ahead = physics.column_ahead(physics.first_columns());
    let senses = Senses(sky.senses(ahead)(bird.y, bird.velocity, ahead.left));
    world.insert_batch(agents.iter().map(|&agent| (agent, (bird, senses))));
    world.spawn_batch(physics.first_columns().map(Pipe));
    world.insert_resource(sky);
}

fn sense(
    mut sky: ResMut<Sky>,
    pipes: Query<&Pipe>,
    mut birds: Query<(&Bird, &mut Senses), With<Alive>>,
) {
    let ahead = sky.physics.column_ahead(pipes.iter().map(|pipe| pipe.0));
    sky.aim = sky.gap(ahead).centre;
    let sense = sky.senses(ahead);
    for (bird, mut senses) in &mut birds {
        senses.0 = sense(bird.y, bird.velocity, ahead.left);
    }
}

fn think(
    mut birds: Query<(&Brain<Network>, &Wiring<6>, &Senses, &mut Flap), With<Alive>>,
    mut values: Local<Vec<f32>>,
) {
    for (Brain(network), wiring, senses, mut flap) in &mut birds {
        let (senses, count) = switched_on(senses.0, wiring.0);
        flap.0 = rules::wants_to_flap(network.sums(&senses[..count], &mut values)[0]);
    }
}

fn move_birds(sky: Res<Sky>, mut birds: Query<(&mut Bird, &mut Flap), With<Alive>>) {
    for (mut bird, mut flap) in &mut birds {
        bird.flaps += u32::from(flap.0);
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

fn score(sky: Res<Sky>, mut birds: Query<(&Bird, &mut Fitness), With<Alive>>) {
    for (bird, mut fitness) in &mut birds {
        fitness.score = match &sky.reward {
            Some(formula) => rules::reward(
                formula,
                sky.pipes_scored,
                fitness.ticks,
                bird.flaps as f32,
                bird.y - sky.aim,
            ),
            None => rules::score(sky.pipes_scored, fitness.ticks),
        };
    }
}
