//! A few of a long run's earlier states. They go into its checkpoint, so that going back in one that
//! has just been opened does not mean replaying it from the start.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::state::{Progress, RunState};
use crate::evolution::{Generation, History};
use crate::files::{SavedState, Version};
use crate::sim::Run;
use crate::trials::Course;

const LEAST_SPACING: u64 = 128;
const MOST: usize = 32;
/// By [`Run::search_bytes`]. It comes to about as much in a file.
const BUDGET_BYTES: usize = 4 << 20;

/// A [`RunState`] without what its run holds anyway: the origin and the history.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Waypoint {
    /// How many had been made. More may have followed in the same generation.
    edits: usize,
    digest: u64,
    progress: Progress,
    hard_courses: Vec<Course>,
    scene: Option<SavedState>,
    optimizer: Option<SavedState>,
    generation: Generation,
}

impl Run {
    /// Keeps them evenly spaced, and ever further apart.
    pub(super) fn leave_waypoint_if_due(&mut self) {
        let now = self.generations();
        if !now.is_multiple_of(LEAST_SPACING) {
            return;
        }
        let most = (BUDGET_BYTES / self.search_bytes()).min(MOST) as u64;
        let spacing = (now / (most + 1) + 1).next_power_of_two();
        self.waypoints.retain(|earlier| earlier.generation.number.is_multiple_of(spacing));
        if now.is_multiple_of(spacing) {
            let RunState { digest, progress, hard_courses, scene, optimizer, generation, .. } =
                self.state();
            self.waypoints.push(Arc::new(Waypoint {
                edits: self.edits_made,
                digest,
                progress: Progress { history: History::default(), ..progress },
                hard_courses,
                scene,
                optimizer,
                generation,
            }));
        }
    }

    /// The run at its last waypoint within this range of evaluated generations. One that is damaged
    /// is passed over, as a replay gives the same.
    pub(crate) fn at_waypoint_in(&self, range: std::ops::Range<u64>) -> Option<Self> {
        let place =
            self.waypoints.iter().rposition(|own| range.contains(&own.generation.number))?;
        let waypoint = &self.waypoints[place];
        let mut origin = self.spec.clone();
        origin.edits.truncate(waypoint.edits);
        let history = self.history().up_to(waypoint.generation.number);
        let state = RunState {
            version: Version::default(),
            origin,
            digest: waypoint.digest,
            progress: Progress { history, ..waypoint.progress.clone() },
            agents_interact: self.environment.agents_interact,
            hard_courses: waypoint.hard_courses.clone(),
            scene: waypoint.scene.clone(),
            optimizer: waypoint.optimizer.clone(),
            generation: waypoint.generation.clone(),
            waypoints: self.waypoints[..=place].to_vec(),
        };
        Self::restore(state).ok()
    }
}
