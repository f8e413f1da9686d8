//! The generation cycle: gather fitness, breed, spawn.

use std::sync::{Arc, Mutex, PoisonError};

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use super::stage::{self, Round, Unfinished};
use super::{Agent, Alive, Fitness, Networks};
use crate::evolution::Population;

/// What a [`GenerationManager`] breeds through: a game's [`Networks`], or one of the app's runs.
pub trait Generations: Send + Sync + 'static {
    fn population(&self) -> Arc<Population>;

    /// How many rounds a generation plays on stage.
    fn rounds(&self) -> usize;

    /// Gives the agents their brains, and adds all else that the round needs.
    fn open_round(&self, world: &mut World, round: usize);

    /// Makes the next population from what was `earned`, round by round. Returns `false` if it has
    /// not finished, and is then called again.
    fn breed(&mut self, earned: &[Option<Fitness>]) -> bool;
}

/// The resource that takes a generation's [`Fitness`] once all agents are dead, and then selects,
/// crosses and mutates.
#[derive(Resource)]
pub struct GenerationManager<G: Generations = Networks> {
    pub(crate) source: G,
    /// For each round that has been played, what each agent earned if it played to the end.
    pub(crate) earned: Vec<Option<Fitness>>,
    /// What the agents that were despawned in this round had earned, by id.
    departed: Vec<(usize, Fitness)>,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Spawning,
    Playing,
    Breeding,
}

impl<G: Generations> GenerationManager<G> {
    /// Goes on after the rounds that have `earned` something.
    pub(crate) fn new(source: G, earned: Vec<Option<Fitness>>) -> Self {
        Self { source, earned, departed: Vec::new(), phase: Phase::Spawning }
    }

    /// The round on stage, from zero.
    pub(crate) fn round(&self) -> usize {
        self.earned.len() / self.source.population().size() - usize::from(self.is_breeding())
    }

    pub(crate) fn is_breeding(&self) -> bool {
        self.phase == Phase::Breeding
    }
}

/// The parts of the cycle, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EvolutionSystems {
    /// One tick: it is counted, and then every [`Step`](super::Step) runs. Stop this set to pause.
    Play,
    /// Once all agents are dead, the [`GenerationManager`] takes their [`Fitness`].
    Gather,
    /// It selects, crosses and mutates.
    Breed,
    /// The dead are despawned, and the next generation takes their place.
    Spawn,
}

/// Triggered when new agents have been spawned, each with its [`Genome`](super::Genome) and
/// [`Brain`](super::Brain). Give them bodies, and reset the world.
#[derive(Event, Clone, Copy, Debug)]
pub struct RoundStarted;

/// Evolves the agents of a Bevy app.
///
/// It spawns each generation as entities with [`Agent`], [`Alive`], [`Fitness`], a
/// [`Genome`](super::Genome) and a [`Brain`](super::Brain). The game keeps `Fitness::score` up to date,
/// and removes `Alive` from an agent that is done, or despawns it. When none is left, the
/// [`GenerationManager`] breeds the next generation.
pub struct EvolutionPlugin<G = Networks> {
    /// Taken when the plugin is built.
    source: Mutex<Option<G>>,
    schedule: InternedScheduleLabel,
}

impl<G> EvolutionPlugin<G> {
    /// Without a `source`, the app inserts the manager and ticks its rules in a schedule of their own.
    pub(crate) fn with_source(source: Option<G>, schedule: impl ScheduleLabel) -> Self {
        Self { source: Mutex::new(source), schedule: schedule.intern() }
    }

    /// Runs in this schedule, in place of `FixedUpdate`. One run of it is one tick.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }
}

impl<G: Generations> Plugin for EvolutionPlugin<G> {
    fn build(&self, app: &mut App) {
        use EvolutionSystems::{Breed, Gather, Play, Spawn};
        let is_in = |phase| {
            move |manager: Option<Res<GenerationManager<G>>>| {
                manager.is_some_and(|manager| manager.phase == phase)
            }
        };
        app.init_resource::<Round>()
            .configure_sets(self.schedule, (Play, Gather, Breed, Spawn).chain())
            .add_systems(
                self.schedule,
                (
                    gather_fitness::<G>
                        .in_set(Gather)
                        .run_if(is_in(Phase::Playing))
                        .run_if(all_agents_are_dead),
                    breed::<G>
                        .in_set(Breed)
                        .run_if(is_in(Phase::Breeding))
                        .run_if(all_agents_are_dead),
                    spawn_generation::<G>.in_set(Spawn).run_if(is_in(Phase::Spawning)),
                ),
            );
        if let Some(source) = self.source.lock().unwrap_or_else(PoisonError::into_inner).take() {
            app.insert_resource(GenerationManager::new(source, Vec::new()))
                .add_observer(note_departure::<G>)
                .edit_schedule(self.schedule, stage::configure_ticks);
        }
    }
}

fn all_agents_are_dead(living: Query<(), With<Alive>>) -> bool {
    living.is_empty()
}

fn note_departure<G: Generations>(
    departure: On<Despawn<Agent>>,
    agents: Query<(&Agent, &Fitness)>,
    manager: Option<ResMut<GenerationManager<G>>>,
) {
    if let (Ok((agent, &fitness)), Some(mut manager)) = (agents.get(departure.entity), manager) {
        manager.departed.push((agent.id, fitness));
    }
}

fn gather_fitness<G: Generations>(
    mut manager: ResMut<GenerationManager<G>>,
    round: Res<Round>,
    agents: Query<&Fitness, Without<Unfinished>>,
) {
    let GenerationManager { source, earned, departed, phase } = &mut *manager;
    let first = earned.len();
    earned.extend(round.agents.iter().map(|&agent| agents.get(agent).ok().copied()));
    for (id, fitness) in departed.drain(..) {
        if let Some(place @ None) = earned.get_mut(first + id) {
            *place = Some(fitness);
        }
    }
    *phase = if earned.len() < source.rounds() * round.agents.len() {
        Phase::Spawning
    } else {
        Phase::Breeding
    };
}

fn breed<G: Generations>(mut manager: ResMut<GenerationManager<G>>) {
    let GenerationManager { source, earned, phase, .. } = &mut *manager;
    if source.breed(earned) {
        earned.clear();
        *phase = Phase::Spawning;
    }
}

fn spawn_generation<G: Generations>(world: &mut World) {
    let population = world.resource::<GenerationManager<G>>().source.population();
    stage::populate(world, &population, 0..population.size());
    world.resource_scope(|world, mut manager: Mut<GenerationManager<G>>| {
        manager.source.open_round(world, manager.round());
        manager.departed.clear();
        manager.phase = Phase::Playing;
    });
    world.trigger(RoundStarted);
}
