use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};

use super::{Agent, Alive, Compute, Fitness, Genome, Scene};
use crate::evolution::Population;

/// The parts of one tick, in order.
///
/// Commands take effect after `Score`, so an agent that dies in `Collide` is still scored.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Agents read the world.
    Sense,
    /// Brains decide.
    Think,
    /// Agents and the world move.
    Move,
    /// Agents die or arrive.
    Collide,
    /// [`Fitness`] is brought up to date.
    Score,
}

/// An ECS world in which one round is played, tick by tick. Frame time never enters it.
pub struct Stage {
    pub(crate) world: World,
    schedule: Schedule,
    cast: Vec<Entity>,
    tick: u32,
}

impl Stage {
    pub(crate) fn new(scene: &dyn Scene) -> Self {
        use Step::{Collide, Move, Score, Sense, Think};
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            auto_insert_apply_deferred: false,
            ..ScheduleBuildSettings::default()
        });
        schedule.configure_sets((Sense, Think, Move, Collide, Score).chain());
        schedule.add_systems(count_ticks.before(Sense));
        scene.add_systems(&mut schedule);
        Self { world: World::new(), schedule, cast: Vec::new(), tick: 0 }
    }

    /// Removes the last round's agents and props.
    pub(crate) fn clear(&mut self) {
        let mut on_stage = self.world.query_filtered::<Entity, Without<IsResource>>();
        for entity in on_stage.iter(&self.world).collect::<Vec<_>>() {
            self.world.despawn(entity);
        }
        self.cast.clear();
        self.tick = 0;
    }

    /// Adds an agent that has no brain yet.
    pub(crate) fn enter(&mut self, bundle: impl Bundle) -> EntityWorldMut<'_> {
        let agent = self.world.spawn((Agent { id: self.cast.len() }, bundle));
        self.cast.push(agent.id());
        agent
    }

    /// Adds an agent whose brain `scene` makes from `genes`.
    pub(crate) fn enter_with_genes(
        &mut self,
        scene: &dyn Scene,
        genes: &[f32],
    ) -> EntityWorldMut<'_> {
        let mut agent = self.enter(Genome(genes.into()));
        scene.add_brain(&mut agent, genes);
        agent
    }

    /// Starts a round for all who have entered.
    pub(crate) fn open(&mut self, scene: &dyn Scene, round: usize) {
        scene.set_stage(&mut self.world, &self.cast, round);
    }

    /// Starts a round for a whole population.
    pub(crate) fn present(&mut self, scene: &dyn Scene, population: &Population, round: usize) {
        self.clear();
        for genes in population.genomes() {
            self.enter_with_genes(scene, genes);
        }
        self.open(scene, round);
    }

    pub(crate) fn tick(&mut self) {
        self.tick += 1;
        self.schedule.run(&mut self.world);
        // Without an App, nothing else forgets removed components.
        self.world.clear_trackers();
    }

    /// Ticks until no agent is alive, or the work is cancelled.
    pub(crate) fn play_round(&mut self, compute: Compute) {
        while self.alive() > 0 && !compute.is_cancelled() {
            self.tick();
        }
    }

    /// The ticks played in this round.
    pub fn ticks(&self) -> u32 {
        self.tick
    }

    /// The entities and resources of this round.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Every [`Agent`], in order of id.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = EntityRef<'_>> + DoubleEndedIterator {
        self.cast.iter().map(|&entity| self.world.entity(entity))
    }

    /// The agent with this id.
    pub fn agent(&self, id: usize) -> Option<EntityRef<'_>> {
        Some(self.world.entity(*self.cast.get(id)?))
    }

    /// How many agents are [`Alive`].
    pub fn alive(&self) -> usize {
        let Some(alive) = self.world.component_id::<Alive>() else { return 0 };
        let living = self.world.archetypes().iter().filter(|archetype| archetype.contains(alive));
        living.map(|archetype| archetype.len() as usize).sum()
    }

    /// Writes each agent's [`Fitness`] into its place for `round`.
    pub(crate) fn collect(&self, rounds: &mut [Fitness], round: usize) {
        let per_agent = rounds.len() / self.cast.len();
        for (agent, own) in self.agents().zip(rounds.chunks_exact_mut(per_agent)) {
            own[round] = agent.get::<Fitness>().copied().unwrap_or_default();
        }
    }
}

fn count_ticks(mut agents: Query<&mut Fitness, With<Alive>>) {
    for mut fitness in &mut agents {
        fitness.ticks += 1;
    }
}

/// Plays every round of every genome, on the scene's batch engine if it has one.
pub(super) fn evaluate(
    scene: &dyn Scene,
    population: &Population,
    rounds: &mut Vec<Fitness>,
    compute: Compute,
) {
    rounds.resize(population.size() * scene.rounds(), Fitness::default());
    if let Some(batch) = scene.batch() {
        return batch.evaluate(population, rounds, compute);
    }
    let mut stage = Stage::new(scene);
    for round in 0..scene.rounds() {
        stage.present(scene, population, round);
        stage.play_round(compute);
        stage.collect(rounds, round);
    }
}

/// A genome's fitness over its rounds.
#[inline]
pub(super) fn mean_score(rounds: &[Fitness]) -> f32 {
    rounds.iter().map(|round| round.score).sum::<f32>() / rounds.len() as f32
}
