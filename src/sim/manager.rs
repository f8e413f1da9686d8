use bevy_ecs::prelude::*;

use super::{Environment, Run, Stage};
use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::evolution::Lineage;

/// The resource that gathers a generation's [`Fitness`] and breeds once all agents are dead.
#[derive(Resource, Clone)]
pub struct GenerationManager {
    run: Run,
    rounds: Vec<Fitness>,
    rounds_played: usize,
    /// Whether a round was left while agents still lived, so that its fitness is not final.
    was_cut_short: bool,
}

impl GenerationManager {
    fn new(run: Run) -> Self {
        let rounds = vec![Fitness::default(); run.population().size() * run.environment().rounds()];
        Self { run, rounds, rounds_played: 0, was_cut_short: false }
    }

    /// The run that is being played.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The round on stage, from zero.
    pub(crate) fn round(&self) -> usize {
        self.rounds_played.min(self.run.environment().rounds() - 1)
    }

    pub(crate) fn has_seen_every_round(&self) -> bool {
        self.rounds_played == self.run.environment().rounds()
    }

    /// Selects, crosses and mutates. A generation that was not played out goes to the batch
    /// engine first, which gives the same fitness. `None` if the work was cancelled.
    pub(crate) fn breed(mut self, compute: Compute, lineage: Option<&mut Lineage>) -> Option<Run> {
        let has_bred = if self.has_seen_every_round() && !self.was_cut_short {
            self.run.conclude(&self.rounds, compute, lineage)
        } else {
            self.run.step_recording(compute, lineage)
        };
        has_bred.then_some(self.run)
    }
}

/// A stage that plays a run: its world holds a [`GenerationManager`].
impl Stage {
    /// Puts the run's current generation on a new stage.
    pub(crate) fn for_run(run: Run) -> Self {
        let mut stage = Self::new(run.scene());
        stage.take_over(run);
        stage
    }

    /// Replaces whatever is on stage with the current generation of a run of the same scene.
    pub(crate) fn take_over(&mut self, run: Run) {
        self.present_run(&run, 0);
        self.world.insert_resource(GenerationManager::new(run));
    }

    /// Swaps in a run that differs only in how it will breed, and lets the round go on.
    pub(crate) fn amend(&mut self, run: Run) {
        self.world.resource_mut::<GenerationManager>().run = run;
    }

    /// # Panics
    /// If the stage was not made by [`Self::for_run`].
    pub(crate) fn manager(&self) -> &GenerationManager {
        self.world.resource()
    }

    /// Hands the round to the manager, and starts the next if there is one.
    pub(crate) fn close_round(&mut self) {
        let mut manager = self.take_manager();
        let round = manager.round();
        let count = manager.run.environment().rounds();
        self.fitness().for_each(|(id, fitness)| manager.rounds[id * count + round] = fitness);
        manager.rounds_played = round + 1;
        manager.was_cut_short |= self.alive() > 0;
        if !manager.has_seen_every_round() {
            self.present_run(&manager.run, manager.round());
        }
        self.world.insert_resource(manager);
    }

    /// Plays the generation to its end, lets the manager breed, and puts the children on stage.
    /// Returns `false`, with the run as it was, if the work is cancelled.
    pub(crate) fn play_generation(&mut self, compute: Compute) -> bool {
        while !self.manager().has_seen_every_round() {
            self.play_round(compute);
            self.close_round();
        }
        self.manager().clone().breed(compute, None).map(|run| self.take_over(run)).is_some()
    }

    fn present_run(&mut self, run: &Run, round: usize) {
        let (Environment { scene, test, .. }, population) = (run.environment(), run.population());
        self.present(&**scene, test.as_ref(), population, 0..population.size(), round);
    }

    fn take_manager(&mut self) -> GenerationManager {
        self.world.remove_resource().expect("the stage plays a run")
    }
}
