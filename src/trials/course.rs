use bevy_ecs::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::random::{Random, mix};

/// An endless row of random draws, from which a scene lays out one test.
///
/// A draw can be any `u32`. A scene that spreads it over the world's own range can be sure that no
/// mutation of a course, and no edit of the world, leaves that range.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Course {
    seed: u64,
    /// Draws that replace the seed's first ones.
    opening: Vec<u32>,
}

impl Course {
    /// The draw at a place in the row.
    #[inline]
    pub fn draw(&self, place: u32) -> u32 {
        self.opening
            .get(place as usize)
            .copied()
            .unwrap_or_else(|| (mix(self.seed, place.into()) >> 32) as u32)
    }

    /// Whether it is kept because good agents failed it.
    pub fn is_hard(&self) -> bool {
        !self.opening.is_empty()
    }

    /// The hard course that opens with these draws, and goes on as this one's seed does.
    pub fn opening_with(&self, draws: impl IntoIterator<Item = u32>) -> Self {
        Self { seed: self.seed, opening: draws.into_iter().collect() }
    }

    /// The same draws, as a hard course.
    pub fn marked_hard(&self) -> Self {
        if self.is_hard() { self.clone() } else { self.opening_with([self.draw(0)]) }
    }
}

/// The courses that make up one fitness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    /// The most ticks that a course allows.
    pub ticks: u32,
    /// Any hard ones come first.
    pub courses: Vec<Course>,
}

impl Test {
    pub(crate) fn fresh(ticks: u32, count: usize, random: &mut Random) -> Self {
        Self {
            ticks,
            courses: (0..count)
                .map(|_| Course { seed: random.random(), opening: Vec::new() })
                .collect(),
        }
    }

    /// The courses that one genome failed, each with the tick at which it did.
    pub(super) fn failed<'a>(
        &'a self,
        outcomes: &'a [Outcome],
    ) -> impl Iterator<Item = (&'a Course, u32)> {
        let failed =
            self.courses.iter().zip(outcomes).filter(|(_, outcome)| outcome.failure.is_some());
        failed.map(|(course, outcome)| (course, outcome.fitness.ticks))
    }
}
