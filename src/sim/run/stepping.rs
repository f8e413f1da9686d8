//! From one generation to the next: evaluate, judge, breed.

use std::sync::Arc;

use crate::evolution::{Birth, Population, Strategy};
use crate::sim::stage::{evaluate, mean_score};
use crate::sim::{Best, Compute, Contender, Fitness, Nursery, Results, Run, Summary, history};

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

    /// As [`Self::step`], with a chosen part of the machine.
    pub fn step_with(&mut self, compute: Compute) {
        self.step_recording(compute, None);
    }

    pub(crate) fn step_recording(&mut self, compute: Compute, lineage: Option<&mut Lineage>) {
        let mut rounds = Vec::new();
        evaluate(&*self.scene, self.population(), &mut rounds, compute);
        self.conclude(&rounds, compute, lineage);
    }

    /// Judges the current generation by its `rounds`, from either engine, and breeds the next.
    pub(in crate::sim) fn conclude(
        &mut self,
        rounds: &[Fitness],
        compute: Compute,
        lineage: Option<&mut Lineage>,
    ) {
        let fitness: Vec<f32> = rounds.chunks_exact(self.scene.rounds()).map(mean_score).collect();
        let (best, mean, deviation) = history::describe(&fitness);
        let generation = self.current_generation();
        let population = &self.evolution.generation.population;
        let progress = &mut self.progress;
        let judgement = self.scene.judge(&Results {
            seed: self.recipe.seed,
            generation: generation - 1,
            population,
            rounds,
            fitness: &fitness,
            best,
            record: progress.champion.as_ref().map(|champion| champion.merit),
            compute,
        });
        progress.evaluations += fitness.len() as u64;
        progress.steps +=
            judgement.exam_steps + rounds.iter().map(|round| u64::from(round.ticks)).sum::<u64>();
        progress.solved_at = progress.solved_at.or(judgement.is_solved.then_some(generation));
        if let Some(Contender { genes, fitness, merit, test }) = judgement.champion {
            progress.champion =
                Some(Best { generation, edits: self.edits_made, fitness, merit, genes, test });
        }
        let diversity =
            judgement.diversity.unwrap_or_else(|| population.diversity(&self.evolution.space));

        self.evolution.retire(&fitness);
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
