//! A run taken apart for a checkpoint, and put together again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Waypoint;
use crate::error::{Result, ensure};
use crate::evolution::{Breeding, Evolution, Generation, History};
use crate::files::{SavedState, Version};
use crate::sim::{Champion, ChampionRecord, Environment, Run, RunSpec};
use crate::trials::Course;

/// What a run has spent and achieved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    pub evaluations: u64,
    pub steps: u64,
    /// The generation that first reached the goal in the present world.
    pub solved_at: Option<u64>,
    pub champion: Option<ChampionRecord>,
    /// The champion that made way for an agent which reached the goal with no exam. If the run goes
    /// on, it gets a play-off.
    #[serde(default)]
    pub previous_champion: Option<ChampionRecord>,
    pub history: History,
}

/// Everything that a run is, as a checkpoint holds it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Checkpoint", deny_unknown_fields)]
pub(crate) struct RunState {
    pub version: Version<2>,
    pub origin: RunSpec,
    pub digest: u64,
    pub progress: Progress,
    #[serde(default)]
    pub agents_interact: bool,
    #[serde(default)]
    pub hard_courses: Vec<Course>,
    #[serde(alias = "memory")]
    pub scene: Option<SavedState>,
    pub optimizer: Option<SavedState>,
    pub generation: Generation,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waypoints: Vec<Arc<Waypoint>>,
}

impl Run {
    pub(crate) fn state(&self) -> RunState {
        RunState {
            version: Version::default(),
            origin: self.spec.clone(),
            digest: self.digest(),
            progress: self.progress.clone(),
            agents_interact: self.environment.agents_interact,
            hard_courses: self.hard_courses().to_vec(),
            scene: self.environment.scene.clone().state().map(|state| state.save()),
            optimizer: self.evolution.optimizer_state(),
            generation: self.evolution.generation().clone(),
            waypoints: self.waypoints.clone(),
        }
    }

    /// Refuses parts that do not fit.
    pub(crate) fn restore(state: RunState) -> Result<Self> {
        let RunState {
            origin, digest, progress, hard_courses, scene, optimizer, generation, ..
        } = state;
        let counters =
            [generation.number, generation.stalled_for, progress.evaluations, progress.steps];
        ensure!(counters.iter().all(|&count| count < 1 << 62), "a counter is impossibly large");
        origin.settings_after(origin.edits.len())?;
        let edits_made = origin
            .edits
            .partition_point(|edit| edit.generation.saturating_sub(1) <= generation.number);
        let mut environment = Environment::build(&origin.settings_after(edits_made)?)?;
        environment.agents_interact |= state.agents_interact;
        if let Some(state) = environment.scene.state() {
            state.start(None);
            scene.map(|saved| state.restore(&saved)).transpose()?;
        }
        let breeding = Breeding::read(&environment.settings);
        environment.check_size(breeding.population)?;
        let evolution = Evolution::restore(
            generation,
            optimizer.as_ref(),
            environment.genes(),
            breeding,
            origin.seed,
        )?;
        for record in progress.champion.iter().chain(&progress.previous_champion) {
            Champion::new(record.clone(), origin.clone())?;
        }
        let run = Self {
            progress,
            saved_digest: digest,
            waypoints: state.waypoints,
            ..Self::assemble(origin, edits_made, environment, evolution, hard_courses)
        };
        ensure!(
            run.population().size() * run.environment.rounds() <= crate::limits::TOTAL_TRIALS,
            "the population is too large for its number of courses"
        );
        Ok(run)
    }

    /// Roughly how many bytes a clone keeps alive.
    pub(in crate::sim) fn bytes(&self) -> usize {
        self.search_bytes() + size_of_val(self.history().rows())
    }

    /// The same without the history.
    pub(super) fn search_bytes(&self) -> usize {
        let scene = self.environment.scene.clone().state().map_or(0, |state| state.bytes());
        self.evolution.bytes() + scene
    }
}
