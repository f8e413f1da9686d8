//! Mice as entities, and exploring as systems.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use finchlab::Network;
use finchlab::scene::mazes::{Move, Taps, Terrain};
use finchlab::scene::{Alive, Brain, Fitness, Player, Step, Wiring};

use super::liking;
use super::methods::Guide;
use super::rules::{CLOCKWISE, Chalk, Mouse, NOT_AT_ALL, Plan, Sight, favourite};

/// The maze of this round.
#[derive(Resource)]
pub struct Floor {
    pub terrain: Arc<Terrain>,
    pub plan: Arc<Plan>,
    /// The shortest route before any walls were moved.
    pub memorised: Vec<Move>,
}

impl Floor {
    pub fn of_own(terrain: &Arc<Terrain>, plan: &Arc<Plan>) -> Self {
        Self { terrain: terrain.clone(), plan: plan.clone(), memorised: Vec::new() }
    }
}

#[derive(Component)]
#[require(Choice)]
pub struct Explorer {
    pub mouse: Mouse,
    pub chalk: Chalk,
    /// As it was a tick ago.
    pub previous: Mouse,
    /// Where it last had more than two ways, and how it liked them.
    pub junction: Option<(Mouse, [f32; 4])>,
}

/// Its ways on this tick, clockwise from ahead.
#[derive(Component, Clone, Copy, Default)]
pub struct Choice {
    pub sights: [Sight; 4],
    pub likings: [f32; 4],
}

pub fn add_to(schedule: &mut Schedule) {
    schedule.add_systems((
        sense.in_set(Step::Sense),
        (think, follow_methods, follow_taps).chain().in_set(Step::Think),
        scurry.in_set(Step::Move),
        stop.in_set(Step::Collide),
        score.in_set(Step::Score),
    ));
}

pub fn set_stage(world: &mut World, agents: &[Entity], floor: Floor) {
    for &agent in agents {
        let mut chalk = Chalk::default();
        let mouse = Mouse::new(&floor.plan, &mut chalk);
        world.entity_mut(agent).insert(Explorer { mouse, chalk, previous: mouse, junction: None });
    }
    world.insert_resource(floor);
}

/// Moves the walls under running mice, unless it is another maze or one would be buried.
pub fn change_floor(world: &mut World, floor: Floor) -> bool {
    let mut living = world.query_filtered::<&Explorer, With<Alive>>();
    let (maze, plan) = (&floor.terrain.maze, &floor.plan);
    let is_free =
        |explorer: &Explorer| !maze.grid.is_solid(maze.grid.point(explorer.mouse.cell(plan)));
    let can_go_on = world.get_resource::<Floor>().is_some_and(|old| old.plan.resembles(plan))
        && living.iter(world).next().is_some()
        && living.iter(world).all(is_free);
    if can_go_on {
        world.insert_resource(floor);
    }
    can_go_on
}

fn sense(floor: Res<Floor>, mut mice: Query<(&Explorer, &mut Choice), With<Alive>>) {
    for (explorer, mut choice) in &mut mice {
        choice.sights = explorer.mouse.look(&floor.plan, &explorer.chalk);
    }
}

fn think(
    mut mice: Query<(&Brain<Network>, &Wiring<7>, &mut Choice), With<Alive>>,
    mut values: Local<Vec<f32>>,
) {
    for (Brain(network), &Wiring(switches), mut choice) in &mut mice {
        choice.likings = choice.sights.map(|sight| liking(network, switches, sight, &mut values));
    }
}

fn follow_methods(
    floor: Res<Floor>,
    mut mice: Query<(&mut Brain<Guide>, &Explorer, &mut Choice), With<Alive>>,
) {
    for (mut brain, &Explorer { mouse, .. }, mut choice) in &mut mice {
        choice.likings = brain.0.likings(
            mouse,
            mouse.cell(&floor.plan),
            choice.sights,
            &floor.terrain.maze,
            &floor.memorised,
        );
    }
}

fn follow_taps(mut players: Query<(Option<&mut Taps>, &Explorer, &mut Choice), With<Player>>) {
    for (taps, explorer, mut choice) in &mut players {
        let tap = taps.and_then(|mut taps| taps.0.pop_front());
        let is_wanted = |side: usize| {
            tap == Some(CLOCKWISE[(explorer.mouse.heading + side) % 4])
                && !choice.sights[side].is_wall()
        };
        choice.likings = [0, 1, 2, 3].map(|side| if is_wanted(side) { 0.0 } else { NOT_AT_ALL });
    }
}

/// A race is won in moves, so all wait while a player thinks.
fn scurry(
    floor: Res<Floor>,
    mut mice: Query<(&mut Explorer, &Choice), With<Alive>>,
    players: Query<&Choice, (With<Player>, With<Alive>)>,
) {
    let waits = players.iter().any(|choice| favourite(choice.likings).is_none());
    for (explorer, choice) in &mut mice {
        let Explorer { mouse, chalk, previous, junction } = explorer.into_inner();
        *previous = *mouse;
        if waits {
            continue;
        }
        if choice.sights.iter().filter(|sight| !sight.is_wall()).count() > 2 {
            *junction = Some((*mouse, choice.likings));
        }
        mouse.go(favourite(choice.likings), &floor.plan, chalk);
    }
}

fn stop(mut commands: Commands, floor: Res<Floor>, mice: Query<(Entity, &Explorer), With<Alive>>) {
    for (entity, _) in mice.iter().filter(|(_, explorer)| explorer.mouse.is_done(&floor.plan)) {
        commands.entity(entity).remove::<Alive>();
    }
}

fn score(floor: Res<Floor>, mut mice: Query<(&Explorer, &mut Fitness), With<Alive>>) {
    for (explorer, mut fitness) in &mut mice {
        fitness.score = explorer.mouse.score(&floor.plan);
    }
}
