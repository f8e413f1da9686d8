//! Changing settings in mid-run, and making the same changes again after a rewind.

use crate::error::{Result, ensure};
use crate::evolution::Breeding;
use crate::scenes::registry;
use crate::settings::{Applies, Changes};
use crate::sim::{Edit, Run};

impl Run {
    /// Sets the generation's test, and makes the edits that a rewound run has come up to.
    pub(super) fn begin_generation(&mut self) {
        self.scene.begin(self.recipe.seed, self.generations());
        while let Some(edit) = self.recipe.edits.get(self.edits_made)
            && edit.generation <= self.current_generation()
        {
            // An edit that a damaged file holds is passed over, as it was when first refused.
            self.apply(&edit.changes.clone()).ok();
            self.edits_made += 1;
        }
    }

    /// Changes settings from this generation on, and drops any edits that lay ahead.
    /// On an error the run is as it was.
    pub(crate) fn edit(&mut self, changes: Changes) -> Result<()> {
        let patches = self.settings.as_patches(changes);
        self.apply(&patches)?;
        self.recipe.edits.truncate(self.edits_made);
        self.recipe.edits.push(Edit { generation: self.current_generation(), changes: patches });
        self.edits_made += 1;
        Ok(())
    }

    fn apply(&mut self, changes: &Changes) -> Result<()> {
        let applies = self.settings.when_applied(changes);
        ensure!(applies != Applies::Restart, "this change needs a restart");
        let settings = self.settings.changed(changes)?;
        let mut scene = registry::build(&settings)?;
        scene.inherit(&*self.scene, &mut self.evolution.generation.population);
        registry::check_size(&settings, &*scene)?;
        scene.begin(self.recipe.seed, self.generations());
        if applies == Applies::Replay {
            (self.progress.champion, self.progress.solved_at) = (None, None);
            self.evolution.generation.forget_progress();
        }
        self.evolution.breeding = Breeding::read(&settings);
        self.generation_cap = settings.get(registry::GENERATION_CAP);
        (self.settings, self.scene) = (settings, scene);
        Ok(())
    }

    /// Makes this run follow `edits`, which must begin with those that it has made.
    pub(in crate::sim) fn follow(&mut self, edits: &[Edit]) {
        edits.clone_into(&mut self.recipe.edits);
        self.begin_generation();
    }
}
