//! Maze agents as entities, and walking as systems.

use bevy_ecs::prelude::*;
use finchlab::scene::mazes::{Move, Taps, Walk};
use finchlab::scene::{Alive, Brain, Fitness, ParentCell, Step};

use super::MazeScene;

/// A decoded genome.
#[derive(Clone, Debug)]
pub struct Plan(pub Vec<Move>);

#[derive(Component, Clone, Copy, Debug)]
#[require(Heading)]
pub struct Walker {
    pub start: u32,
    pub walk: Walk,
    /// Where it stood a tick ago.
    pub previous: u32,
}

/// The move to make on this tick, from a brain or from a player.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Heading(pub Option<Move>);

pub fn add_to(schedule: &mut Schedule) {
    schedule.add_systems((
        (think, follow_taps).chain().in_set(Step::Think),
        walk.in_set(Step::Move),
        stop.in_set(Step::Collide),
        score.in_set(Step::Score),
    ));
}

pub fn set_stage(world: &mut World, agents: &[Entity], scene: &MazeScene) {
    for &agent in agents {
        let mut agent = world.entity_mut(agent);
        let cell = agent.get().map_or(scene.terrain.start, |&ParentCell(cell)| cell);
        agent.insert(Walker { start: cell, walk: Walk { cell, moves_made: 0 }, previous: cell });
    }
    world.insert_resource(scene.clone());
}

fn think(mut agents: Query<(&Brain<Plan>, &Fitness, &mut Heading), With<Alive>>) {
    for (Brain(plan), fitness, mut heading) in &mut agents {
        heading.0 = plan.0.get(fitness.ticks as usize - 1).copied();
    }
}

fn follow_taps(mut players: Query<(&mut Taps, &mut Heading)>) {
    for (mut taps, mut heading) in &mut players {
        heading.0 = taps.0.pop_front();
    }
}

fn walk(scene: Res<MazeScene>, mut agents: Query<(&mut Walker, &mut Heading), With<Alive>>) {
    for (mut walker, mut heading) in &mut agents {
        let walk = walker.walk;
        walker.walk =
            heading.0.take().map_or(walk, |direction| scene.terrain.step(walk, direction));
        walker.previous = walk.cell;
    }
}

fn stop(
    mut commands: Commands,
    scene: Res<MazeScene>,
    agents: Query<(Entity, &Walker, &Fitness), With<Alive>>,
    plans: Query<&Brain<Plan>>,
) {
    for (entity, walker, fitness) in &agents {
        let has_no_move_left =
            plans.get(entity).is_ok_and(|Brain(plan)| fitness.ticks as usize >= plan.0.len());
        if has_no_move_left || scene.terrain.is_goal(walker.walk.cell) {
            commands.entity(entity).remove::<Alive>();
        }
    }
}

fn score(scene: Res<MazeScene>, mut agents: Query<(&Walker, &mut Fitness), With<Alive>>) {
    for (walker, mut fitness) in &mut agents {
        fitness.score =
            scene.score(walker.walk.cell, &scene.learned.endings, || walker.walk.moves_made);
    }
}
