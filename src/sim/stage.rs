use std::ops::Range;

use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};

use super::Scene;
use crate::compute::Compute;
use crate::ecs::{Agent, Alive, Fitness, Genome, ParentCell, Step};
use crate::evolution::Population;
use crate::trials::Test;

/// An ECS world in which one round is played, tick by tick. Frame time never enters it.
pub struct Stage {
    pub(crate) world: World,
    schedule: Schedule,
    cast: Vec<Entity>,
    tick: u32,
    most_ticks: u32,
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
        Self { world: World::new(), schedule, cast: Vec::new(), tick: 0, most_ticks: 0 }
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
    pub(crate) fn enter(&mut self, id: usize, bundle: impl Bundle) -> EntityWorldMut<'_> {
        let agent = self.world.spawn((Agent { id }, bundle));
        self.cast.push(agent.id());
        agent
    }

    /// Adds an agent whose brain `scene` makes from `genes`.
    pub(crate) fn enter_with_genes(
        &mut self,
        id: usize,
        scene: &dyn Scene,
        genes: &[f32],
    ) -> EntityWorldMut<'_> {
        let mut agent = self.enter(id, Genome(genes.into()));
        scene.add_brain(&mut agent, genes);
        agent
    }

    /// Starts a round for all who have entered.
    pub(crate) fn open(&mut self, scene: &dyn Scene, test: Option<&Test>, round: usize) {
        self.most_ticks = test.map_or_else(|| scene.rounds().most_ticks, |test| test.ticks);
        if let Some(test) = test {
            self.world.insert_resource(test.courses[round].clone());
        }
        scene.set_stage(&mut self.world, &self.cast, round);
    }

    /// Starts a round for the genomes with these ids.
    pub(crate) fn present(
        &mut self,
        scene: &dyn Scene,
        test: Option<&Test>,
        population: &Population,
        ids: Range<usize>,
        round: usize,
    ) {
        self.clear();
        for id in ids {
            let mut agent = self.enter_with_genes(id, scene, population.genome(id));
            if let Some(cell) = population.parent_cell(id) {
                agent.insert(ParentCell(cell));
            }
        }
        self.open(scene, test, round);
    }

    pub(crate) fn tick(&mut self) {
        self.tick += 1;
        self.schedule.run(&mut self.world);
        if self.tick >= self.most_ticks {
            let living: Vec<Entity> =
                self.world.query_filtered::<Entity, With<Alive>>().iter(&self.world).collect();
            for agent in living {
                self.world.entity_mut(agent).remove::<Alive>();
            }
        }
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

    /// Each agent's id and fitness.
    pub(crate) fn fitness(&self) -> impl Iterator<Item = (usize, Fitness)> {
        self.agents().filter_map(|agent| Some((agent.get::<Agent>()?.id, *agent.get()?)))
    }
}

fn count_ticks(mut agents: Query<&mut Fitness, With<Alive>>) {
    for mut fitness in &mut agents {
        fitness.ticks += 1;
    }
}
