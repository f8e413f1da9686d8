//! Exams and report cards: flights on courses that played no part in breeding.

use rand::RngExt;

use super::course::Course;
use super::flock::{Crash, Flight};
use super::hard_courses::HardCourses;
use super::settings::MOST_PIPES;
use super::{Flappy, Test};
use crate::random::{Purpose, Random, stream};
use crate::sim::{Compute, Failure, Memory, Report, Results};

const CANDIDATES_PER_GENERATION: usize = 3;
/// An exam is flown in parts that end here, and stops after the first part with a failure.
const EXAM_PARTS: [usize; 3] = [64, 512, usize::MAX];
const FAILURES_KEPT: usize = 16;

pub const DEATHS: [&str; 4] = ["the ceiling", "the floor", "an upper pipe", "a lower pipe"];

pub fn fresh_courses(count: usize, random: &mut Random) -> Vec<Course> {
    (0..count).map(|_| Course::fresh(random.random())).collect()
}

fn failures<'a>(
    courses: &'a [Course],
    flights: &'a [Flight],
) -> impl Iterator<Item = (&'a Course, u32)> {
    courses
        .iter()
        .zip(flights)
        .filter(|(_, flight)| flight.crash.is_some())
        .map(|(course, flight)| (course, flight.ticks))
}

fn steps(flights: &[Flight]) -> u64 {
    flights.iter().map(|flight| u64::from(flight.ticks)).sum()
}

/// How a generation fares against the goal.
pub struct Outcome {
    /// The id of its most promising bird: the one with the best exam, or else the fittest.
    pub favourite: usize,
    pub reaches_goal: bool,
    pub exam_steps: u64,
}

impl Flappy {
    /// Adds courses that fail a bird to `hard`. `None` if the work is cancelled.
    pub(super) fn examine(&self, results: &Results<'_>, hard: &mut HardCourses) -> Option<Outcome> {
        let mut outcome = Outcome { favourite: results.best, reaches_goal: false, exam_steps: 0 };
        if results.was_solved {
            return Some(outcome);
        }
        if self.goal.exam_courses == 0 {
            outcome.reaches_goal =
                results.rounds.chunks_exact(self.test.courses.len()).any(|rounds| {
                    rounds
                        .iter()
                        .all(|round| self.track.pipes_scored(round.ticks) >= self.goal.pipes)
                });
            return Some(outcome);
        }
        let (mut random, mut record) =
            (stream(results.seed, results.generation, Purpose::Exam), None);
        for id in self.candidates(results) {
            let genes = results.population.genome(id);
            let finished =
                self.sit_exam(genes, &mut random, results.compute, hard, &mut outcome.exam_steps)?;
            if Some(finished) > record {
                (record, outcome.favourite) = (Some(finished), id);
            }
            if finished == self.goal.exam_courses {
                outcome.reaches_goal = true;
                break;
            }
        }
        Some(outcome)
    }

    /// The first few different birds that flew every training course to its end.
    fn candidates(&self, results: &Results<'_>) -> Vec<usize> {
        let mut candidates: Vec<usize> = Vec::new();
        for (id, rounds) in results.rounds.chunks_exact(self.test.courses.len()).enumerate() {
            let genes = results.population.genome(id);
            if rounds.iter().all(|round| round.ticks == self.test.ticks)
                && candidates.len() < CANDIDATES_PER_GENERATION
                && candidates.iter().all(|&other| results.population.genome(other) != genes)
            {
                candidates.push(id);
            }
        }
        candidates
    }

    /// Returns how many courses the bird finished. One that it failed joins the hard courses.
    fn sit_exam(
        &self,
        genes: &[f32],
        random: &mut Random,
        compute: Compute,
        hard: &mut HardCourses,
        spent: &mut u64,
    ) -> Option<usize> {
        let mut finished = 0;
        for end in EXAM_PARTS {
            let courses = fresh_courses(end.min(self.goal.exam_courses) - finished, random);
            let flights = self.fly(genes, &courses, self.physics.ticks, compute)?;
            *spent += steps(&flights);
            let mut failed: Vec<(&Course, u32)> = failures(&courses, &flights).collect();
            finished += courses.len() - failed.len();
            if !failed.is_empty() {
                failed.sort_by_key(|&(_, ticks)| ticks);
                failed.truncate(FAILURES_KEPT);
                *spent += self.learn_from(genes, &failed, compute, hard)?;
                break;
            }
        }
        Some(finished)
    }

    /// Cuts the approaches to fatal pipes down to training length, and keeps one that still kills.
    fn learn_from(
        &self,
        genes: &[f32],
        failed: &[(&Course, u32)],
        compute: Compute,
        hard: &mut HardCourses,
    ) -> Option<u64> {
        if self.training.hard == 0 {
            return Some(0);
        }
        let pipes = self.training_pipes();
        let excerpts: Vec<Course> = (failed.iter())
            .flat_map(|&(course, ticks)| {
                let fatal_pipe = self.track.stretch_at(ticks).sensed;
                (1..=4).map(move |back| {
                    course.excerpt(
                        fatal_pipe.saturating_sub(pipes.saturating_sub(back)),
                        pipes + MOST_PIPES as u32,
                    )
                })
            })
            .collect();
        let flights = self.fly(genes, &excerpts, self.test.ticks, compute)?;
        if let Some((course, _)) = failures(&excerpts, &flights).next() {
            hard.admit(course.clone(), self.training.hard);
        }
        Some(steps(&flights))
    }

    pub(super) fn report_card(
        &self,
        genes: &[f32],
        count: usize,
        seed: u64,
        compute: Compute,
    ) -> Option<Report> {
        let courses = fresh_courses(count, &mut stream(seed, 0, Purpose::ReportCard));
        let flights = self.fly(genes, &courses, self.physics.ticks, compute)?;
        let pipes: f64 =
            flights.iter().map(|flight| f64::from(self.track.pipes_scored(flight.ticks))).sum();
        let mut deaths = DEATHS.map(|cause| (cause.to_owned(), 0));
        for flight in &flights {
            if let Some(crash) = flight.crash {
                let is_in_pipe = !self.track.stretch_at(flight.ticks).overlapped.is_empty();
                deaths[2 * usize::from(is_in_pipe) + usize::from(crash == Crash::TooLow)].1 += 1;
            }
        }
        let watchable = |(course, tick): (&Course, u32)| Failure {
            test: Memory::of(&Test { ticks: self.physics.ticks, courses: vec![course.clone()] }),
            tick,
        };
        Some(Report {
            seed,
            courses: count,
            survived: count - failures(&courses, &flights).count(),
            means: vec![("pipes".to_owned(), pipes / count as f64)],
            deaths: deaths.into_iter().filter(|&(_, times)| times > 0).collect(),
            failures: failures(&courses, &flights).take(FAILURES_KEPT).map(watchable).collect(),
        })
    }
}
