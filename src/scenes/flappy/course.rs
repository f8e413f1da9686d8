use serde::{Deserialize, Serialize};

use super::settings::Physics;
use crate::random::mix;

/// An endless row of gaps.
///
/// A gap is a draw from all of `u32`, spread over the world's own range when it is flown. So no
/// mutation of a course, and no edit of the world, can put a gap outside that range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Course {
    seed: u64,
    /// Draws that replace the seed's first ones.
    opening: Vec<u32>,
}

impl Course {
    pub fn fresh(seed: u64) -> Self {
        Self { seed, opening: Vec::new() }
    }

    /// Whether co-evolution shaped it.
    pub fn is_hard(&self) -> bool {
        !self.opening.is_empty()
    }

    /// The course that opens with `pipes` of this one's gaps, from `first` on.
    pub fn excerpt(&self, first: u32, pipes: u32) -> Self {
        Self {
            seed: self.seed,
            opening: (first..first + pipes).map(|pipe| self.draw(pipe)).collect(),
        }
    }

    /// Replaces one gap of an excerpt.
    pub fn redraw(&mut self, pipe: usize, draw: u32) {
        self.opening[pipe] = draw;
    }

    #[inline]
    fn draw(&self, pipe: u32) -> u32 {
        self.opening
            .get(pipe as usize)
            .copied()
            .unwrap_or_else(|| (mix(self.seed, pipe.into()) >> 32) as u32)
    }

    #[inline]
    pub fn gap_centre(&self, pipe: u32, physics: &Physics) -> f32 {
        let depths = ((physics.gap_max - physics.gap_min) / physics.gap_step) as u32 + 1;
        let index = (u64::from(self.draw(pipe)) * u64::from(depths)) >> 32;
        physics.gap_min + index as u32 as f32 * physics.gap_step
    }
}
