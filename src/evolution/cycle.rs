use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::optimizer::{Context, Optimizer};
use super::schedule::Rates;
use super::{
    Archive, Breeding, GeneSpace, Lineage, Population, Scores, Speciation, Spread, Summary, neat,
};
use crate::error::{Result, ensure};
use crate::files::SavedState;
use crate::random::{Purpose, stream};

/// The genomes that await their fitness, and how the search has gone so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Generation {
    /// How many generations came before this one.
    pub number: u64,
    pub best_fitness: Option<f32>,
    /// Generations since `best_fitness` rose.
    pub stalled_for: u64,
    pub population: Arc<Population>,
}

/// Evolution without a scene or a window: ask for genomes, tell their fitness, repeat.
///
/// The same arguments and the same fitness give the same genomes on every machine.
///
/// ```
/// use finchlab::{Breeding, Evolution, GeneSpace};
///
/// let mut evolution = Evolution::new(GeneSpace::real(3, -5.0..=5.0), Breeding::default(), 1)?;
/// for _ in 0..50 {
///     let closeness = |genes: &[f32]| -genes.iter().map(|x| (x - 2.0).abs()).sum::<f32>();
///     let fitness: Vec<f32> = evolution.ask().map(closeness).collect();
///     evolution.tell(&fitness)?;
/// }
/// let (genes, _) = evolution.best().expect("a generation has been told");
/// assert!(genes.iter().all(|x| (x - 2.0).abs() < 0.05));
/// # Ok::<(), finchlab::Error>(())
/// ```
#[derive(Clone)]
pub struct Evolution {
    seed: u64,
    breeding: Breeding,
    space: GeneSpace,
    optimizer: Box<dyn Optimizer>,
    generation: Generation,
    /// The last generation told, whose buffer the generation after next reuses.
    parents: Arc<Population>,
    parent_fitness: Vec<f32>,
}

impl Evolution {
    /// Draws the first generation. Fails for a value out of range, or operators that do not suit the genes.
    pub fn new(mut space: GeneSpace, breeding: Breeding, seed: u64) -> Result<Self> {
        // `ask` could not say which elite a genome goes on from.
        space.cells = None;
        breeding.check()?;
        Self::descending_from(None, space, breeding, seed)
    }

    /// The genomes to be judged.
    pub fn ask(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.generation.population.genomes()
    }

    /// Takes one finite fitness for each genome, higher being better, and breeds the next ones.
    pub fn tell(&mut self, fitness: &[f32]) -> Result<()> {
        let size = self.generation.population.size();
        ensure!(
            fitness.len() == size,
            "{size} genomes need {size} fitness values, not {}",
            fitness.len()
        );
        ensure!(fitness.iter().all(|value| value.is_finite()), "a fitness is not a finite number");
        self.record(fitness, fitness.iter().copied().reduce(f32::max));
        self.breed(self.space.clone(), true, None);
        Ok(())
    }

    /// The best genes of the last generation told, and their fitness.
    pub fn best(&self) -> Option<(&[f32], f32)> {
        let id = (0..self.parent_fitness.len())
            .min_by(super::selection::by_fitness(&self.parent_fitness))?;
        Some((self.parents.genome(id), self.parent_fitness[id]))
    }

    /// Changes the strategy, the operators or the rates from the next breeding on. A change to or from
    /// NEAT begins with new genomes.
    pub fn set_breeding(&mut self, breeding: Breeding) -> Result<()> {
        breeding.check()?;
        self.adapt(self.space.clone(), breeding)
    }

    pub(crate) fn descending_from(
        ancestor: Option<&[f32]>,
        space: GeneSpace,
        breeding: Breeding,
        seed: u64,
    ) -> Result<Self> {
        ancestor.map(|genes| breeding.strategy.check_ancestor(genes, &space)).transpose()?;
        let mut evolution = Self::without_genomes(space, breeding, seed)?;
        evolution.fill_generation(ancestor, false, None);
        Ok(evolution)
    }

    /// Takes back what [`Self::generation`] and [`Self::optimizer_state`] gave, unless it is damaged.
    pub(crate) fn restore(
        generation: Generation,
        state: Option<&SavedState>,
        space: GeneSpace,
        breeding: Breeding,
        seed: u64,
    ) -> Result<Self> {
        generation.population.check()?;
        generation.population.genomes().try_for_each(|genes| space.check_genome(genes))?;
        let are_grown =
            generation.population.genomes().map(|genes| space.grown_for(genes).is_some());
        ensure!(
            are_grown.clone().min() == are_grown.max(),
            "the population mixes grown brains and layered ones"
        );
        let mut evolution = Self { generation, ..Self::without_genomes(space, breeding, seed)? };
        state.map(|state| evolution.optimizer.restore(state)).transpose()?;
        evolution.optimizer.repair(Arc::make_mut(&mut evolution.generation.population));
        Ok(evolution)
    }

    fn without_genomes(space: GeneSpace, breeding: Breeding, seed: u64) -> Result<Self> {
        breeding.check_for(&space)?;
        let optimizer = breeding.strategy.optimizer(&space);
        let (generation, parents, parent_fitness) = Default::default();
        Ok(Self { seed, breeding, space, optimizer, generation, parents, parent_fitness })
    }

    /// Follows a change of the problem or of the operators. On an error nothing has changed.
    pub(crate) fn adapt(&mut self, space: GeneSpace, breeding: Breeding) -> Result<()> {
        breeding.check_for(&space)?;
        if breeding.strategy != self.breeding.strategy {
            self.optimizer = breeding.strategy.optimizer(&space);
        } else if space != self.space {
            self.optimizer.adapt(&space);
            self.optimizer.repair(Arc::make_mut(&mut self.generation.population));
        }
        (self.space, self.breeding) = (space, breeding);
        Ok(())
    }

    /// Counts progress from here, as when fitness has come to mean something else.
    pub(crate) fn forget_progress(&mut self) {
        self.generation.best_fitness = None;
        self.generation.stalled_for = 0;
    }

    /// The first half of [`Self::tell`]. `best` is the highest fitness, if any was really earned.
    pub(crate) fn record(&mut self, fitness: &[f32], best: Option<f32>) {
        let generation = &mut self.generation;
        if self.breeding.strategy.suits(generation.population.genome(0), &self.space) {
            self.optimizer.tell(&generation.population, fitness);
        }
        if best > generation.best_fitness {
            (generation.best_fitness, generation.stalled_for) = (best, 0);
        } else {
            generation.stalled_for += 1;
        }
        generation.number += 1;
        std::mem::swap(&mut self.parents, &mut generation.population);
        fitness.clone_into(&mut self.parent_fitness);
    }

    /// The second half of [`Self::tell`], for genomes of `space`, which may have grown.
    pub(crate) fn breed(
        &mut self,
        space: GeneSpace,
        may_start_afresh: bool,
        mut lineage: Option<&mut Lineage>,
    ) {
        let has_stalled = (1..=self.generation.stalled_for).contains(&self.breeding.fresh_start);
        let starts_afresh = may_start_afresh && has_stalled
            || !self.breeding.strategy.suits(self.parents.genome(0), &space);
        if starts_afresh {
            self.forget_progress();
        }
        self.space = space;
        self.fill_generation(None, !starts_afresh, lineage.as_deref_mut());
        if let Some(lineage) = lineage {
            lineage.parents = self.parents.clone();
            lineage.parent_fitness = self.parent_fitness.clone();
            lineage.generation = self.generation.number + 1;
            lineage.children = self.generation.population.clone();
        }
    }

    fn fill_generation(
        &mut self,
        ancestor: Option<&[f32]>,
        has_parents: bool,
        lineage: Option<&mut Lineage>,
    ) {
        let parents = has_parents.then_some((&*self.parents, &*self.parent_fitness));
        let context = Context {
            breeding: &self.breeding,
            rates: self.rates(),
            generation: self.generation.number,
            space: &self.space,
            parents,
            ancestor,
        };
        let children = &mut self.generation.population;
        let random = &mut stream(self.seed, self.generation.number, Purpose::Breeding);
        // A buffer that a snapshot still shares would be copied only to be overwritten.
        if Arc::get_mut(children).is_none() {
            *children = Arc::default();
        }
        self.optimizer.ask(context, Arc::make_mut(children), random, lineage);
    }

    pub(crate) fn breeding(&self) -> &Breeding {
        &self.breeding
    }

    pub(crate) fn generation(&self) -> &Generation {
        &self.generation
    }

    pub(crate) fn optimizer_state(&self) -> Option<SavedState> {
        self.optimizer.save()
    }

    pub(crate) fn space(&self) -> &GeneSpace {
        &self.space
    }

    /// The last generation told and its fitness. Empty at first and after [`Self::restore`].
    pub(crate) fn parents(&self) -> (&Population, &[f32]) {
        (&self.parents, &self.parent_fitness)
    }

    /// The figures of the generation just [recorded](Self::record).
    pub(crate) fn summary(&self, scores: Scores, evaluations: u64) -> Summary {
        let rates = self.rates();
        let [hidden_neurons, links] = neat::mean_size(&self.parents, &self.space);
        Summary {
            generation: self.generation.number,
            evaluations,
            best: self.parent_fitness[scores.best],
            mean: scores.mean,
            deviation: scores.deviation,
            diversity: self.diversity(),
            mutation_rate: rates.mutation as f32,
            mutation_size: rates.mutation_size,
            crossover_rate: rates.crossover as f32,
            hidden_neurons,
            links,
        }
    }

    fn rates(&self) -> Rates {
        Rates::after(&self.generation, &self.breeding)
    }

    pub(crate) fn archive(&self) -> Option<&Archive> {
        self.optimizer.archive()
    }

    pub(crate) fn species(&self) -> Option<&Speciation> {
        self.optimizer.species()
    }

    pub(crate) fn spread(&self, genes: [usize; 2]) -> Option<Spread> {
        self.optimizer.spread(genes)
    }

    /// From 0 to about 1: the share of cells in the archive, or else how much the parents differ.
    pub(crate) fn diversity(&self) -> f32 {
        self.archive().map_or_else(|| self.parents.diversity(&self.space), Archive::coverage)
    }

    /// Roughly how many bytes a clone keeps alive.
    pub(crate) fn bytes(&self) -> usize {
        2 * size_of_val(self.generation.population.genes()) + self.optimizer.bytes()
    }

    #[cfg(test)]
    pub(super) fn with_optimizer(self, optimizer: impl Optimizer + 'static) -> Self {
        Self { optimizer: Box::new(optimizer), ..self }
    }
}

impl fmt::Debug for Evolution {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Evolution")
            .field("generation", &self.generation)
            .finish_non_exhaustive()
    }
}
