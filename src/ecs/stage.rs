//! The entities of one round, in a world that may hold others too.

use std::ops::Range;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;

use super::{Agent, Alive, EvolutionSystems, Fitness, Genome, ParentCell, Step};
use crate::evolution::Population;

/// What belongs to the round in progress.
#[derive(Resource, Default)]
pub(crate) struct Round {
    /// In order of id.
    pub agents: Vec<Entity>,
    /// All else that goes when the round does.
    props: Vec<Entity>,
    tick: u32,
    /// When the round is ended for all who still live.
    pub most_ticks: Option<u32>,
}

/// Marks an agent whose round was left before its end, so that its [`Fitness`] is not final.
#[derive(Component)]
pub(crate) struct Unfinished;

/// A look at the round in progress.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    world: &'a World,
    round: &'a Round,
}

impl<'a> Stage<'a> {
    pub(crate) fn of(world: &'a World) -> Self {
        Self { world, round: world.resource() }
    }

    /// The ticks played in this round.
    pub fn ticks(self) -> u32 {
        self.round.tick
    }

    /// The world that holds the round's entities and resources.
    pub fn world(self) -> &'a World {
        self.world
    }

    /// Every [`Agent`], in order of id.
    pub fn agents(self) -> impl ExactSizeIterator<Item = EntityRef<'a>> + DoubleEndedIterator {
        self.round.agents.iter().map(move |&entity| self.world.entity(entity))
    }

    /// The agent with this id.
    pub fn agent(self, id: usize) -> Option<EntityRef<'a>> {
        Some(self.world.entity(*self.round.agents.get(id)?))
    }

    /// How many agents are [`Alive`].
    pub fn alive(self) -> usize {
        let Some(alive) = self.world.component_id::<Alive>() else { return 0 };
        let living = self.world.archetypes().iter().filter(|archetype| archetype.contains(alive));
        living.map(|archetype| archetype.len() as usize).sum()
    }
}

/// Makes a schedule one tick: its [`Step`]s in order, counted, up to the round's limit.
pub(crate) fn configure_ticks(schedule: &mut Schedule) {
    use Step::{Collide, Move, Score, Sense, Think};
    schedule.configure_sets(
        (Sense, Think, Move, Collide, Score).chain().in_set(EvolutionSystems::Play),
    );
    schedule.add_systems(
        (count_ticks.before(Sense), enforce_limit.after(Score)).in_set(EvolutionSystems::Play),
    );
}

fn count_ticks(mut round: ResMut<Round>, mut agents: Query<&mut Fitness, With<Alive>>) {
    round.tick += 1;
    for mut fitness in &mut agents {
        fitness.ticks += 1;
    }
}

fn enforce_limit(mut commands: Commands, round: Res<Round>, living: Query<Entity, With<Alive>>) {
    if round.most_ticks.is_some_and(|most| round.tick >= most) {
        for agent in &living {
            commands.entity(agent).try_remove::<Alive>();
        }
    }
}

/// Removes the last round's agents and props.
pub(crate) fn clear(world: &mut World) {
    let Round { agents, props, .. } = std::mem::take(&mut *world.get_resource_or_init::<Round>());
    for entity in agents.into_iter().chain(props) {
        world.try_despawn(entity).ok();
    }
}

/// Adds an agent that has no brain yet.
pub(crate) fn enter(world: &mut World, id: usize, bundle: impl Bundle) -> EntityWorldMut<'_> {
    let agent = world.spawn((Agent { id }, bundle)).id();
    world.resource_mut::<Round>().agents.push(agent);
    world.entity_mut(agent)
}

/// Clears the stage, and adds an agent for each of these genomes.
pub(crate) fn populate(world: &mut World, population: &Population, ids: Range<usize>) {
    clear(world);
    for id in ids {
        let genome = Genome(population.genome(id).into());
        match population.parent_cell(id) {
            Some(cell) => enter(world, id, (genome, ParentCell(cell))),
            None => enter(world, id, genome),
        };
    }
}

/// Gives every agent the brain that `add_brain` makes of its [`Genome`].
pub(crate) fn add_brains(world: &mut World, add_brain: impl Fn(&mut EntityWorldMut<'_>, &[f32])) {
    for agent in world.resource::<Round>().agents.clone() {
        let mut agent = world.entity_mut(agent);
        if let Some(Genome(genes)) = agent.get().cloned() {
            add_brain(&mut agent, &genes);
        }
    }
}

/// Makes whatever `work` spawns a prop of the round. A marker would do, but adding one reorders
/// queries, and so could change a result.
pub(crate) fn with_props(world: &mut World, work: impl FnOnce(&mut World)) {
    let mut others =
        world.query_filtered::<Entity, (Without<Genome>, Without<IsResource>, Without<ChildOf>)>();
    let before: EntityHashSet = others.iter(world).collect();
    work(world);
    let spawned: Vec<Entity> =
        others.iter(world).filter(|entity| !before.contains(entity)).collect();
    world.resource_mut::<Round>().props.extend(spawned);
}

/// Leaves the round now. Those who still live have earned nothing that counts.
pub(crate) fn cut_short(world: &mut World) {
    for agent in world.query_filtered::<Entity, With<Alive>>().iter(world).collect::<Vec<_>>() {
        world.entity_mut(agent).remove::<Alive>().insert(Unfinished);
    }
}
