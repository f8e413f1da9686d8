//! Courses that co-evolve with the agents.

use std::cmp::Reverse;

use rand::seq::IndexedRandom;

use super::{Course, Examiner, Played, Runner, Test, Trials};
use crate::random::{Purpose, stream};

/// Of an exam's failures, so many of the earliest are tried as hard courses.
const FAILURES_TRIED: usize = 16;

impl Examiner {
    /// What a generation takes: the hard courses, a mutant of one, and fresh ones.
    pub fn test(&self, trials: &dyn Trials, seed: u64, generation: u64) -> Test {
        let ticks = self.training.ticks.min(trials.full_ticks());
        let hard = &self.hard_courses[..self.training.hard.min(self.hard_courses.len())];
        let random = &mut stream(seed, generation, Purpose::HardCourses);
        let mutant = hard.choose(random).and_then(|parent| trials.mutate(parent, ticks, random));
        let mut test = Test::fresh(
            ticks,
            self.training.fresh,
            &mut stream(seed, generation, Purpose::Courses),
        );
        test.courses.splice(..0, hard.iter().cloned().chain(mutant));
        test
    }

    /// Keeps the courses that the most good agents failed: those that finished another.
    pub(super) fn keep_hardest(
        &mut self,
        trials: &dyn Trials,
        Played { test, rounds, .. }: Played<'_>,
    ) {
        if self.training.hard == 0 {
            return self.hard_courses.clear();
        }
        let mut weights = vec![0_usize; test.courses.len()];
        let mut finishes = Vec::new();
        for own in rounds.chunks_exact(weights.len()) {
            finishes.clear();
            finishes
                .extend(own.iter().map(|&round| usize::from(trials.finishes(round, test.ticks))));
            let finished: usize = finishes.iter().sum();
            for (weight, finishes) in weights.iter_mut().zip(&finishes) {
                // The better the agent, the more its failure counts.
                *weight += (1 - finishes) * finished * finished;
            }
        }
        let mut ranked: Vec<(&Course, usize)> = test.courses.iter().zip(weights).collect();
        ranked.retain(|(course, weight)| *weight > 0 || self.hard_courses.contains(course));
        ranked.sort_by_key(|&(_, weight)| Reverse(weight));
        self.hard_courses = ranked
            .iter()
            .take(self.training.hard)
            .map(|(course, _)| course.marked_hard())
            .collect();
    }

    /// Cuts the courses that failed `genes` in an exam down to `ticks`, and puts the first that
    /// still does in place of the least hard.
    pub(super) fn keep_failed(
        &mut self,
        runner: &dyn Runner,
        genes: &[f32],
        mut failed: Vec<(&Course, u32)>,
        ticks: u32,
    ) -> Option<()> {
        failed.sort_by_key(|&(_, failed_at)| failed_at);
        let shortened = failed
            .into_iter()
            .take(FAILURES_TRIED)
            .flat_map(|(course, failed_at)| runner.trials().shorten(course, failed_at, ticks));
        let test = Test { ticks, courses: shortened.collect() };
        let outcomes = self.run_counted(runner, genes, &test)?;
        if let Some((course, _)) = test.failed(&outcomes).next() {
            self.hard_courses.insert(0, course.clone());
            self.hard_courses.truncate(self.training.hard);
        }
        Some(())
    }
}
