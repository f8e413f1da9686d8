//! A scene played through its systems, in any world: the window's, or one of its own.

use std::sync::Arc;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};

use super::{Environment, Run, Scene};
use crate::compute::Compute;
use crate::ecs::stage::{self, Round};
use crate::ecs::{EvolutionPlugin, Fitness, GenerationManager, Generations, Stage};
use crate::evolution::Population;
use crate::trials::Test;

/// One tick of the scene on stage. Frame time never enters it.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct SceneTick;

/// Makes the scene's rules those of the world, in place of any other's.
pub fn install_rules(world: &mut World, scene: &dyn Scene) {
    let mut schedule = Schedule::new(SceneTick);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        auto_insert_apply_deferred: false,
        ..ScheduleBuildSettings::default()
    });
    stage::configure_ticks(&mut schedule);
    scene.add_systems(&mut schedule);
    world.add_schedule(schedule);
}

/// Starts a round for all who have entered, and have their brains.
pub fn open_round(world: &mut World, scene: &dyn Scene, test: Option<&Test>, round: usize) {
    let mut staged = world.resource_mut::<Round>();
    staged.most_ticks = Some(test.map_or_else(|| scene.rounds().most_ticks, |test| test.ticks));
    let agents = staged.agents.clone();
    if let Some(test) = test {
        world.insert_resource(test.courses[round].clone());
    }
    stage::with_props(world, |world| scene.set_stage(world, &agents, round));
}

/// Ticks for as long as an agent lives and `goes_on`.
pub fn play_while(world: &mut World, mut goes_on: impl FnMut(Stage<'_>) -> bool) {
    stage::with_props(world, |world| {
        world.schedule_scope(SceneTick, |world, schedule| {
            while Stage::of(world).alive() > 0 && goes_on(Stage::of(world)) {
                schedule.run(world);
            }
        });
    });
}

/// A run for the [`GenerationManager`] to breed through.
pub trait StagedRun: Send + Sync + 'static {
    fn run(&self) -> &Run;

    fn rounds_on_stage(&self) -> usize {
        self.run().environment().rounds()
    }

    /// See [`Generations::breed`].
    fn finish_generation(&mut self, earned: &[Option<Fitness>]) -> bool;
}

impl<R: StagedRun> Generations for R {
    fn population(&self) -> Arc<Population> {
        self.run().shared_population()
    }

    fn rounds(&self) -> usize {
        self.rounds_on_stage()
    }

    fn open_round(&self, world: &mut World, round: usize) {
        let Environment { scene, test, .. } = self.run().environment();
        stage::add_brains(world, |agent, genes| scene.add_brain(agent, genes));
        open_round(world, &**scene, test.as_ref(), round);
    }

    fn breed(&mut self, earned: &[Option<Fitness>]) -> bool {
        self.finish_generation(earned)
    }
}

/// A run on the window's plugin and systems, with no window.
pub struct EcsEngine(App);

struct UnwatchedRun {
    run: Run,
    /// Given the generations evaluated.
    is_cancelled: Arc<dyn Fn(u64) -> bool + Send + Sync>,
}

impl StagedRun for UnwatchedRun {
    fn run(&self) -> &Run {
        &self.run
    }

    fn finish_generation(&mut self, earned: &[Option<Fitness>]) -> bool {
        let (is_cancelled, generations) = (&self.is_cancelled, self.run.generations());
        self.run.finish_generation(
            earned,
            Compute::default().until(&|| is_cancelled(generations)),
            None,
        )
    }
}

impl EcsEngine {
    pub fn new(run: Run, is_cancelled: impl Fn(u64) -> bool + Send + Sync + 'static) -> Self {
        let (mut app, is_cancelled) = (App::new(), Arc::new(is_cancelled));
        install_rules(app.world_mut(), run.scene());
        app.add_plugins(EvolutionPlugin::<UnwatchedRun>::with_source(None, Update));
        app.insert_resource(GenerationManager::new(UnwatchedRun { run, is_cancelled }, Vec::new()))
            .update();
        Self(app)
    }

    fn source(&self) -> &UnwatchedRun {
        &self.0.world().resource::<GenerationManager<UnwatchedRun>>().source
    }

    pub fn run(&self) -> &Run {
        &self.source().run
    }

    /// Plays a generation and breeds. Returns `false`, with the run as it was, if cancelled.
    pub fn step(&mut self) -> bool {
        let is_cancelled = self.source().is_cancelled.clone();
        let before = self.run().generations();
        while self.run().generations() == before && !is_cancelled(before) {
            play_while(self.0.world_mut(), |_| !is_cancelled(before));
            self.0.update();
        }
        self.run().generations() > before
    }

    #[cfg(test)]
    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }
}
