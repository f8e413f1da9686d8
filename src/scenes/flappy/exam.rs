//! Exams and report cards: flights on courses that played no part in breeding.

use rand::RngExt;

use super::course::Course;
use super::flock::{Crash, Flight};
use super::settings::MOST_PIPES;
use super::{Flappy, Test};
use crate::random::{Purpose, Random, stream};
use crate::sim::{Compute, Contender, Failure, Judgement, Memory, Report, Results};

const CANDIDATES_PER_GENERATION: usize = 3;
/// An exam is flown in parts that end here, and stops after the first part with a failure.
const EXAM_PARTS: [usize; 3] = [64, 512, usize::MAX];
const FAILURES_KEPT: usize = 16;

fn fresh_courses(count: usize, random: &mut Random) -> Vec<Course> {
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

impl Flappy {
    /// Crowns the bird with the best exam, or the generation's best until one has sat an exam.
    /// A champion's merit is the number of exam courses that it finished, or -1 without an exam.
    pub(super) fn examine(&mut self, results: &Results<'_>) -> Judgement {
        let mut judgement = Judgement::default();
        let mut record = results.record.unwrap_or(-1.0);
        if record < 0.0 {
            judgement.champion = Some(Contender { merit: -1.0, ..results.contender(results.best) });
        }
        if self.goal.exam_courses == 0 {
            judgement.is_solved =
                results.rounds.chunks_exact(self.test.courses.len()).any(|rounds| {
                    rounds
                        .iter()
                        .all(|round| self.track.pipes_scored(round.ticks) >= self.goal.pipes)
                });
            return judgement;
        }
        let mut random = stream(results.seed, results.generation, Purpose::Exam);
        let full_marks = self.goal.exam_courses as f64;
        for id in self.candidates(results) {
            if record >= full_marks {
                break;
            }
            let genes = results.population.genome(id);
            let merit =
                self.sit_exam(genes, &mut random, results.compute, &mut judgement.exam_steps)
                    as f64;
            if merit > record {
                record = merit;
                judgement.champion = Some(Contender { merit, ..results.contender(id) });
            }
        }
        judgement.is_solved = record >= full_marks;
        judgement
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
        &mut self,
        genes: &[f32],
        random: &mut Random,
        compute: Compute,
        spent: &mut u64,
    ) -> usize {
        let mut finished = 0;
        for end in EXAM_PARTS {
            let courses = fresh_courses(end.min(self.goal.exam_courses) - finished, random);
            let flights = self.fly(genes, &courses, self.physics.ticks, compute);
            *spent += steps(&flights);
            let mut failed: Vec<(&Course, u32)> = failures(&courses, &flights).collect();
            finished += courses.len() - failed.len();
            if !failed.is_empty() {
                failed.sort_by_key(|&(_, ticks)| ticks);
                failed.truncate(FAILURES_KEPT);
                *spent += self.learn_from(genes, &failed, compute);
                break;
            }
        }
        finished
    }

    /// Cuts the approaches to fatal pipes down to training length, and keeps one that still kills.
    fn learn_from(&mut self, genes: &[f32], failed: &[(&Course, u32)], compute: Compute) -> u64 {
        if self.training.hard == 0 {
            return 0;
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
        let flights = self.fly(genes, &excerpts, self.test.ticks, compute);
        if let Some((course, _)) = failures(&excerpts, &flights).next() {
            self.hard.admit(course.clone(), self.training.hard);
        }
        steps(&flights)
    }

    pub(super) fn report_card(
        &self,
        genes: &[f32],
        count: usize,
        seed: u64,
        compute: Compute,
    ) -> Report {
        let courses = fresh_courses(count, &mut stream(seed, 0, Purpose::ReportCard));
        let flights = self.fly(genes, &courses, self.physics.ticks, compute);
        let pipes: f64 =
            flights.iter().map(|flight| f64::from(self.track.pipes_scored(flight.ticks))).sum();
        let mut deaths = ["the ceiling", "the floor", "an upper pipe", "a lower pipe"]
            .map(|cause| (cause.to_owned(), 0));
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
        Report {
            seed,
            courses: count,
            survived: count - failures(&courses, &flights).count(),
            means: vec![("pipes".to_owned(), pipes / count as f64)],
            deaths: deaths.into_iter().filter(|&(_, times)| times > 0).collect(),
            failures: failures(&courses, &flights).take(FAILURES_KEPT).map(watchable).collect(),
        }
    }
}
