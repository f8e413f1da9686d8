//! From one generation to the next: evaluate, judge, breed.

use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::evolution::Lineage;
use crate::sim::environment::mean_score;
use crate::sim::{Run, Summary, history};

impl Run {
    /// Evaluates the current generation on all cores, and breeds the next.
    pub fn step(&mut self) {
        self.step_with(Compute::default());
    }

    /// As [`Self::step`], with a chosen part of the machine. Returns `false`, and leaves the run as
    /// it was, if the work is [cancelled](Compute::until).
    pub fn step_with(&mut self, compute: Compute) -> bool {
        self.step_recording(compute, None)
    }

    pub(crate) fn step_recording(
        &mut self,
        compute: Compute,
        lineage: Option<&mut Lineage>,
    ) -> bool {
        let rounds = self.environment.evaluate(&self.evolution.generation().population, compute);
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
        let mut fitness: Vec<f32> = rounds.chunks_exact(count).map(mean_score).collect();
        let has_a_score = rank_undefined_last(&mut fitness);
        let (best, mean, deviation) = history::describe(&fitness);
        // Trials can be cancelled, so they come before anything changes.
        let mut judgement = None;
        if has_a_score && self.examiner.is_some() {
            judgement = self.judge_by_trials(rounds, &fitness, best, compute);
            if judgement.is_none() {
                return false;
            }
        }
        self.evolution.record(&fitness, has_a_score.then_some(fitness[best]));
        let judgement =
            judgement.or_else(|| has_a_score.then(|| self.judge(best))).unwrap_or_default();
        if let Some(state) = self.environment.scene.state() {
            state.learn(self.evolution.parents().0);
        }
        self.was_cut_off = self.examiner.is_none()
            && rounds[best * count].ticks >= self.scene().rounds().most_ticks;

        let (generation, rates, progress) =
            (self.generations(), self.evolution.rates(), &mut self.progress);
        progress.evaluations += fitness.len() as u64;
        progress.steps += rounds.iter().map(|round| u64::from(round.ticks)).sum::<u64>();
        progress.solved_at = progress.solved_at.or(judgement.is_solved.then_some(generation));
        progress.champion = judgement.champion.or(progress.champion.take());
        progress.history.push(Summary {
            generation,
            evaluations: progress.evaluations,
            best: judgement.best.unwrap_or(fitness[best]),
            mean,
            deviation,
            diversity: self.evolution.diversity(),
            mutation_rate: rates.mutation as f32,
            mutation_size: rates.mutation_size,
            crossover_rate: rates.crossover as f32,
        });
        self.evolution.breed(self.scene().genes(), !self.is_solved(), lineage);
        self.begin_generation();
        true
    }
}

/// Puts each fitness that is not a finite number below all that are, and says whether any is.
fn rank_undefined_last(fitness: &mut [f32]) -> bool {
    if fitness.iter().fold(true, |all, value| all & value.is_finite()) {
        return true;
    }
    let lowest = fitness.iter().copied().filter(|value| value.is_finite()).reduce(f32::min);
    // Zero where that is low enough, which gives it no share of a roulette wheel.
    let last = lowest.map_or(0.0, |lowest| lowest.next_down().clamp(f32::MIN, 0.0));
    fitness.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = last);
    lowest.is_some()
}
