//! Changing settings in mid-run, and making the same changes again after a rewind.

use crate::error::{Result, ensure};
use crate::evolution::Breeding;
use crate::settings::{Applies, Changes};
use crate::sim::{Edit, Environment, Run};

impl Run {
    /// Makes the edits that a rewound run has come up to, and sets the generation's test.
    pub(super) fn begin_generation(&mut self) {
        while let Some(edit) = self.spec.edits.get(self.edits_made)
            && edit.generation <= self.current_generation()
        {
            // An edit that a damaged file holds is passed over, as it was when first refused.
            self.apply(&edit.changes.clone()).ok();
            self.edits_made += 1;
        }
        let seed = self.spec.seed;
        let generation = self.generations();
        let environment = &mut self.environment;
        environment.scene.begin(seed, generation);
        environment.test = self.examiner.as_ref().and_then(|examiner| {
            Some(examiner.test(environment.scene.trials()?, seed, generation))
        });
    }

    /// Changes settings from this generation on, and drops any edits that lay ahead.
    /// On an error the run is as it was.
    pub(crate) fn edit(&mut self, changes: Changes) -> Result<()> {
        let patches = self.settings().as_patches(changes);
        self.apply(&patches)?;
        self.spec.edits.truncate(self.edits_made);
        self.spec.edits.push(Edit { generation: self.current_generation(), changes: patches });
        self.edits_made += 1;
        self.begin_generation();
        Ok(())
    }

    /// Whether its genomes make sense there, as they do not for a formula with more variables.
    pub(crate) fn can_go_on_in(&self, environment: &Environment) -> bool {
        environment.genes().check_genome(self.population().genome(0)).is_ok()
    }

    fn apply(&mut self, changes: &Changes) -> Result<()> {
        let applies = self.settings().when_applied(changes);
        ensure!(applies != Applies::Restart, "this change needs a restart");
        let mut environment = Environment::build(&self.settings().changed(changes)?)?;
        environment.settings.check_for_a_run()?;
        ensure!(self.can_go_on_in(&environment), "this change needs a restart");
        environment.agents_interact |= self.environment.agents_interact;
        if let Some(state) = environment.scene.state() {
            state.start(None);
            state.inherit(self.scene());
        }
        let breeding = Breeding::read(&environment.settings);
        environment.check_size(breeding.population)?;
        self.evolution.adapt(environment.genes(), breeding)?;
        if applies == Applies::Replay {
            self.progress.champion = None;
            self.progress.previous_champion = None;
            self.progress.solved_at = None;
            self.evolution.forget_progress();
        }
        self.environment = environment;
        self.read_environment(self.hard_courses().to_vec());
        Ok(())
    }

    /// Makes this run follow `edits`, which must begin with those that it has made.
    pub(in crate::sim) fn follow(&mut self, edits: &[Edit]) {
        edits.clone_into(&mut self.spec.edits);
        self.begin_generation();
    }
}
