//! From one generation to the next: evaluate, judge, breed.

use std::sync::Arc;

use crate::evolution::{Birth, Population, Strategy};
use crate::sim::stage::{evaluate, mean_score};
use crate::sim::{Compute, Fitness, Judgement, Nursery, Results, Run, Summary, history};

/// One breeding, for those who want to look at it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lineage {
    /// The children's generation, counted from 1.
    pub generation: u64,
    pub parents: Arc<Population>,
    pub parent_fitness: Vec<f32>,
    /// Each parent's chance of being one pick.
    pub chances: Vec<f64>,
    pub children: Arc<Population>,
    /// One for each child, or none if an archive bred them.
    pub births: Vec<Birth>,
}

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
        let mut rounds = Vec::new();
        evaluate(&*self.scene, self.population(), &mut rounds, compute);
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
        let mut fitness: Vec<f32> =
            rounds.chunks_exact(self.scene.rounds()).map(mean_score).collect();
        let has_a_score = rank_undefined_last(&mut fitness);
        let (best, mean, deviation) = history::describe(&fitness);
        let generation = self.current_generation();
        let population = &self.evolution.generation.population;
        let progress = &mut self.progress;
        let results = Results {
            seed: self.recipe.seed,
            generation: generation - 1,
            population,
            rounds,
            fitness: &fitness,
            best,
            champion: progress.champion.as_ref(),
            was_solved: progress.solved_at.is_some(),
            compute,
            edits: self.edits_made,
        };
        let judgement =
            if has_a_score { self.scene.judge(&results) } else { Some(Judgement::default()) };
        let Some(judgement) = judgement else { return false };
        progress.evaluations += fitness.len() as u64;
        progress.steps +=
            judgement.exam_steps + rounds.iter().map(|round| u64::from(round.ticks)).sum::<u64>();
        progress.solved_at = progress.solved_at.or(judgement.is_solved.then_some(generation));
        progress.champion = judgement.champion.or(progress.champion.take());
        let diversity =
            judgement.diversity.unwrap_or_else(|| population.diversity(&self.evolution.space));

        let record = self.evolution.generation.best_fitness;
        self.evolution.retire(&fitness);
        if !has_a_score {
            self.evolution.generation.best_fitness = record;
        }
        let rates = self.evolution.rates();
        progress.history.push(Summary {
            generation,
            evaluations: progress.evaluations,
            best: judgement.best.unwrap_or(fitness[best]),
            mean,
            deviation,
            diversity,
            mutation_rate: rates.mutation as f32,
            mutation_size: rates.mutation_size,
            crossover_rate: rates.crossover as f32,
        });
        self.breed(lineage);
        self.begin_generation();
        true
    }

    fn breed(&mut self, mut lineage: Option<&mut Lineage>) {
        self.evolution.space = self.scene.genes();
        let strategy = self.evolution.breeding.strategy;
        if strategy == Strategy::MapElites {
            self.breed_from_archive();
        } else {
            self.evolution
                .breed(!self.is_solved(), lineage.as_mut().map(|lineage| &mut lineage.births));
        }
        if let Some(lineage) = lineage {
            let (parents, fitness) = self.evolution.parents();
            lineage.generation = self.current_generation();
            (lineage.parents, lineage.parent_fitness) = (parents.clone(), fitness.to_vec());
            lineage.children = self.evolution.generation.population.clone();
            if strategy == Strategy::Genetic {
                lineage.chances = self.evolution.chances();
            }
        }
    }

    pub(super) fn breed_from_archive(&mut self) {
        let (children, random) = self.evolution.nursery();
        self.scene.breed_from_archive(Nursery { children, random });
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
