//! A course is a row of gaps, and a bird finishes it by lasting.

use finchlab::scene::trials::{Course, Failure, Outcome, Test, Trials};
use finchlab::scene::{Compute, Contest, Fitness, Population, Random, Value};
use rand::RngExt;

use super::Flappy;
use super::settings::{MOST_PIPES, Physics};

/// In the open and then in a pipe, each too high and then too low.
const CRASHES: [Failure; 4] = [
    Failure {
        name: "the ceiling",
        phrase: "dies on the ceiling",
        remedy: Some("a weaker `world.flap` or more `world.gravity`"),
    },
    Failure {
        name: "the floor",
        phrase: "dies on the floor",
        remedy: Some("a stronger `world.flap` or less `world.gravity`"),
    },
    Failure {
        name: "an upper pipe",
        phrase: "dies on an upper pipe",
        remedy: Some("a wider `world.gap` or a lower `world.pipe_speed`"),
    },
    Failure {
        name: "a lower pipe",
        phrase: "dies on a lower pipe",
        remedy: Some("a wider `world.gap`, a lower `world.pipe_speed` or a stronger `world.flap`"),
    },
];

impl Trials for Flappy {
    fn full_ticks(&self) -> u32 {
        self.physics.ticks
    }

    fn finishes(&self, fitness: Fitness, ticks: u32) -> bool {
        fitness.ticks == ticks
    }

    fn meets_goal(&self, fitness: Fitness, _ticks: u32) -> bool {
        Some(self.track.pipes_scored(fitness.ticks)) >= self.goal_pipes
    }

    fn run(&self, population: &Population, test: &Test, compute: Compute) -> Option<Vec<Outcome>> {
        Some(self.fly(population, test, compute))
    }

    fn failures(&self) -> &'static [Failure] {
        &CRASHES
    }

    fn measure(&self, fitness: Fitness) -> (&'static str, f64) {
        ("pipes", self.track.pipes_scored(fitness.ticks).into())
    }

    fn mutate(&self, course: &Course, ticks: u32, random: &mut Random) -> Option<Course> {
        let pipes = self.track.pipes_scored(ticks);
        let mut gaps: Vec<u32> = gaps(course, 0, pipes).collect();
        for _ in 0..=pipes / 4 {
            let pipe = random.random_range(0..=pipes);
            gaps[pipe as usize] = random.random();
        }
        Some(course.opening_with(gaps))
    }

    /// The approaches to the fatal pipe.
    fn shorten(&self, course: &Course, failed_at: u32, ticks: u32) -> Vec<Course> {
        let pipes = self.track.pipes_scored(ticks);
        let fatal = self.track.stretch_at(failed_at).sensed;
        (1..=4)
            .map(|back| {
                course.opening_with(gaps(
                    course,
                    fatal.saturating_sub(pipes.saturating_sub(back)),
                    pipes,
                ))
            })
            .collect()
    }
}

impl Contest for Flappy {
    fn handicap(&self) -> Vec<(&'static str, Value)> {
        vec![(Physics::KEYS.narrowing.name(), 2.0.into())]
    }

    fn score(&self, _genes: &[f32], fitness: Fitness) -> (&'static str, f64) {
        self.measure(fitness)
    }
}

/// The draws of every gap that a bird meets while it scores `pipes`, from the `first` on.
fn gaps(course: &Course, first: u32, pipes: u32) -> impl Iterator<Item = u32> {
    (first..first + pipes + MOST_PIPES as u32).map(|pipe| course.draw(pipe))
}
