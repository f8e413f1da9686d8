//! From one generation to the next: evaluate, judge, breed.

use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::evolution::{Lineage, Scores, Summary};
use crate::sim::Run;
use crate::sim::environment::mean_score;
use crate::work::Slice;

impl Run {
    /// Evaluates the current generation on all cores, and breeds the next.
    pub fn step(&mut self) {
        self.step_with(Compute::default());
    }

    /// As [`Self::step`], with a chosen part of the machine. Returns `false`, and leaves the run as
    /// it was, if the work is [cancelled](Compute::until).
    pub fn step_with(&mut self, compute: Compute) -> bool {
        self.finish_generation(&[], compute, None)
    }

    /// As [`Self::step`], unless the slice is over. Returns whether the step was made.
    pub(crate) fn step_in(&mut self, slice: Slice<'_>) -> bool {
        !slice.is_over() && slice.piece(|compute| self.step_with(compute)) == Some(true)
    }

    /// Steps on from what agents have `earned` on a stage, round by round. Only the rest is evaluated.
    pub(crate) fn finish_generation(
        &mut self,
        earned: &[Option<Fitness>],
        compute: Compute,
        lineage: Option<&mut Lineage>,
    ) -> bool {
        let rounds =
            self.environment.complete(&self.evolution.generation().population, earned, compute);
        self.conclude(&rounds, compute, lineage)
    }

    /// Judges the current generation by its `rounds`, from either engine, and breeds the next.
    pub(in crate::sim) fn conclude(
        &mut self,
        rounds: &[Fitness],
        compute: Compute,
        lineage: Option<&mut Lineage>,
    ) -> bool {
        if compute.is_cancelled() {
            return false;
        }
        let count = self.environment.rounds();
        let mut fitness: Vec<f32> = match count {
            1 => rounds.iter().map(|round| round.score).collect(),
            _ => rounds.chunks_exact(count).map(mean_score).collect(),
        };
        let scores = Scores::of(&mut fitness);
        let (best, has_a_score) = (scores.best, scores.highest.is_some());
        // Trials can be cancelled, so they come before anything changes.
        let mut judgement = None;
        if has_a_score && self.examiner.is_some() {
            judgement = self.judge_by_trials(rounds, &fitness, best, compute);
            if judgement.is_none() {
                return false;
            }
        }
        self.evolution.record(&fitness, scores.highest);
        let judgement =
            judgement.or_else(|| has_a_score.then(|| self.judge(best))).unwrap_or_default();
        if let Some(state) = self.environment.scene.state() {
            state.learn(self.evolution.parents().0);
        }
        self.was_cut_off = self.examiner.is_none()
            && rounds[best * count].ticks >= self.scene().rounds().most_ticks;

        let (generation, progress) = (self.generations(), &mut self.progress);
        progress.evaluations += fitness.len() as u64;
        progress.steps += rounds.iter().map(|round| u64::from(round.ticks)).sum::<u64>();
        progress.solved_at = progress.solved_at.or(judgement.is_solved.then_some(generation));
        progress.champion = judgement.champion.or(progress.champion.take());
        let summary = self.evolution.summary(scores, progress.evaluations);
        progress.history.push(Summary { best: judgement.best.unwrap_or(summary.best), ..summary });
        self.evolution.breed(self.environment.genes(), !self.is_solved(), lineage);
        self.begin_generation();
        self.leave_waypoint_if_due();
        true
    }
}
