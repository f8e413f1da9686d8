//! Courses that co-evolve with the birds.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::Test;
use super::course::Course;
use super::settings::MOST_PIPES;
use crate::random::{Purpose, stream};
use crate::sim::Results;

/// The courses that have killed the most good birds, deadliest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct HardCourses {
    kept: Vec<Course>,
}

impl HardCourses {
    /// The kept courses and one mutant, for a generation to fly.
    pub fn line_up(&self, room: usize, pipes: u32, seed: u64, generation: u64) -> Vec<Course> {
        let mut courses = self.kept[..room.min(self.kept.len())].to_vec();
        let mut random = stream(seed, generation, Purpose::HardCourses);
        if let Some(parent) = courses.choose(&mut random) {
            let mut mutant = parent.excerpt(0, pipes + MOST_PIPES as u32);
            for _ in 0..=pipes / 4 {
                mutant.redraw(random.random_range(0..=pipes) as usize, random.random());
            }
            courses.push(mutant);
        }
        courses
    }

    /// Keeps the courses of `test` that killed the most good birds: those that finished another.
    pub fn learn(&mut self, test: &Test, results: &Results<'_>, room: usize) {
        if room == 0 {
            return self.kept.clear();
        }
        let mut kills = vec![0_usize; test.courses.len()];
        for flights in results.rounds.chunks_exact(kills.len()) {
            let finished = flights.iter().filter(|flight| flight.ticks == test.ticks).count();
            for (kills, flight) in kills.iter_mut().zip(flights) {
                // The better the bird, the more its death counts.
                *kills += usize::from(flight.ticks < test.ticks) * finished * finished;
            }
        }
        let mut ranked: Vec<(&Course, usize)> = test.courses.iter().zip(kills).collect();
        ranked.retain(|(course, kills)| *kills > 0 || self.kept.contains(course));
        ranked.sort_by_key(|&(_, kills)| Reverse(kills));
        let harden =
            |course: &Course| if course.is_hard() { course.clone() } else { course.excerpt(0, 1) };
        self.kept = ranked.into_iter().take(room).map(|(course, _)| harden(course)).collect();
    }

    /// Keeps a course that failed a candidate in its exam, in place of the least deadly.
    pub fn admit(&mut self, course: Course, room: usize) {
        self.kept.insert(0, course);
        self.kept.truncate(room);
    }
}
