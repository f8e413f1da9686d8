use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::breeder::{Breeder, Mating};
use super::schedule::Rates;
use super::{Birth, Breeding, Crossover, GeneSpace, Mutation, Population, Strategy};
use crate::error::{Result, ensure};
use crate::random::{Purpose, Random, stream};

/// The genomes that await their fitness, and all that breeding remembers.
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

impl Generation {
    pub fn forget_progress(&mut self) {
        (self.best_fitness, self.stalled_for) = (None, 0);
    }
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
#[derive(Clone, Debug)]
pub struct Evolution {
    pub(crate) breeding: Breeding,
    pub(crate) space: GeneSpace,
    pub(crate) generation: Generation,
    seed: u64,
    /// The last generation told, whose buffer the generation after next reuses.
    parents: Arc<Population>,
    parent_fitness: Vec<f32>,
    breeder: Breeder,
}

impl Evolution {
    /// Draws the first generation. Fails for a value out of range, or operators that do not suit the genes.
    pub fn new(space: GeneSpace, breeding: Breeding, seed: u64) -> Result<Self> {
        check(&space, &breeding)?;
        let mut evolution = Self::resume(space, breeding, seed, Generation::default());
        evolution.populate(None);
        Ok(evolution)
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
        self.retire(fitness);
        self.breed(true, None);
        Ok(())
    }

    /// The best genes of the last generation told, and their fitness.
    pub fn best(&self) -> Option<(&[f32], f32)> {
        let id = (0..self.parent_fitness.len())
            .min_by(super::selection::by_fitness(&self.parent_fitness))?;
        Some((self.parents.genome(id), self.parent_fitness[id]))
    }

    /// Changes the operators or rates from the next breeding on.
    pub fn set_breeding(&mut self, breeding: Breeding) -> Result<()> {
        check(&self.space, &breeding)?;
        self.breeding = breeding;
        Ok(())
    }

    pub(crate) fn resume(
        space: GeneSpace,
        breeding: Breeding,
        seed: u64,
        generation: Generation,
    ) -> Self {
        let (parents, parent_fitness, breeder) = Default::default();
        Self { breeding, space, generation, seed, parents, parent_fitness, breeder }
    }

    /// The last generation told and its fitness. Empty at first and after [`Self::resume`].
    pub(crate) fn parents(&self) -> (&Arc<Population>, &[f32]) {
        (&self.parents, &self.parent_fitness)
    }

    /// The rates that the last breeding used, or that the next will after [`Self::retire`].
    pub(crate) fn rates(&self) -> Rates {
        Rates::after(&self.generation, &self.breeding)
    }

    /// Each parent's chance of being picked at the last breeding.
    pub(crate) fn chances(&self) -> Vec<f64> {
        let mut wheel = super::selection::Wheel::default();
        wheel.divide(&self.breeding, &self.parent_fitness);
        wheel.chances()
    }

    /// Makes the current generation the parents. The caller then fills the new one.
    pub(crate) fn retire(&mut self, fitness: &[f32]) {
        let generation = &mut self.generation;
        let best = fitness.iter().copied().fold(f32::MIN, f32::max);
        if generation.best_fitness.is_none_or(|record| best > record) {
            (generation.best_fitness, generation.stalled_for) = (Some(best), 0);
        } else {
            generation.stalled_for += 1;
        }
        generation.number += 1;
        std::mem::swap(&mut self.parents, &mut generation.population);
        fitness.clone_into(&mut self.parent_fitness);
    }

    /// Room for the new generation, and the random stream that fills it.
    pub(crate) fn nursery(&mut self) -> (&mut Population, Random) {
        let population = &mut self.generation.population;
        if Arc::get_mut(population).is_none() {
            *population = Arc::default();
        }
        let children = Arc::make_mut(population);
        children.reshape(self.breeding.population, self.space.length());
        (children, stream(self.seed, self.generation.number, Purpose::Breeding))
    }

    /// Fills the generation at random, or with an ancestor and mutated copies of it.
    pub(crate) fn populate(&mut self, ancestor: Option<&[f32]>) {
        let (space, mutation, rates) = (self.space.clone(), self.breeding.mutation, self.rates());
        let (children, mut random) = self.nursery();
        for genome in children.genomes_mut() {
            space.fill(genome, ancestor.unwrap_or_default(), &mut random);
        }
        if ancestor.is_some() {
            let copies = &mut children.genes_mut()[space.length()..];
            mutation.apply(copies, rates.mutation, rates.mutation_size, &space, &mut random);
        }
    }

    /// Fills the generation from its parents.
    pub(crate) fn breed(&mut self, may_start_afresh: bool, births: Option<&mut Vec<Birth>>) {
        let gives_up = may_start_afresh
            && (1..=self.generation.stalled_for).contains(&self.breeding.fresh_start);
        if gives_up {
            self.generation.forget_progress();
        }
        if gives_up || self.breeding.strategy == Strategy::Random {
            if let Some(births) = births {
                births.resize(self.breeding.population, Birth::Newcomer);
            }
            return self.populate(None);
        }
        let (_, mut random) = self.nursery();
        let mating = Mating {
            breeding: &self.breeding,
            rates: self.rates(),
            space: &self.space,
            parents: &self.parents,
            fitness: &self.parent_fitness,
        };
        self.breeder.breed(
            &mating,
            Arc::make_mut(&mut self.generation.population),
            &mut random,
            births,
        );
    }
}

fn check(space: &GeneSpace, breeding: &Breeding) -> Result<()> {
    let (low, high) = space.bounds();
    let has_bits = space.bits_per_gene().is_some();
    ensure!(space.length() > 0, "a genome needs at least one gene");
    ensure!(low <= high && (high - low).is_finite(), "genes cannot lie between {low} and {high}");
    breeding.check()?;
    ensure!(
        breeding.strategy != Strategy::MapElites,
        "MAP-Elites needs a scene that keeps an archive"
    );
    ensure!(
        has_bits || breeding.mutation != Mutation::BitFlip,
        "bit flips need whole-number genes"
    );
    ensure!(!has_bits || breeding.crossover != Crossover::Blend, "blending needs real genes");

    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evolution(breeding: Breeding) -> Evolution {
        Evolution::new(
            GeneSpace::real(8, -1.0..=1.0),
            Breeding { population: 11, elites: 2, ..breeding },
            3,
        )
        .unwrap()
    }

    const FITNESS: [f32; 11] = [0.0, 5.0, 1.0, 9.0, 2.0, 5.0, 3.0, 1.0, 0.0, 4.0, 2.0];

    #[test]
    fn elites_pass_unchanged_and_ties_go_to_the_lowest_id() {
        let mut evolution = evolution(Breeding { mutation_rate: 1.0, ..Breeding::default() });
        let parents = evolution.generation.population.clone();
        evolution.tell(&FITNESS).unwrap();
        assert_eq!(
            evolution.ask().take(2).collect::<Vec<_>>(),
            [parents.genome(3), parents.genome(1)]
        );
    }

    #[test]
    fn parents_that_do_not_cross_are_copied() {
        let mut evolution =
            evolution(Breeding { mutation_rate: 0.0, crossover_rate: 0.0, ..Breeding::default() });
        let parents = evolution.generation.population.clone();
        evolution.tell(&FITNESS).unwrap();
        assert!(evolution.ask().all(|child| parents.genomes().any(|parent| parent == child)));
    }

    #[test]
    fn births_explain_every_gene_and_change_nothing() {
        let mut recorded =
            evolution(Breeding { crossover: Crossover::Uniform, ..Breeding::default() });
        let (mut plain, mut births) = (recorded.clone(), Vec::new());
        plain.tell(&FITNESS).unwrap();
        recorded.retire(&FITNESS);
        recorded.breed(true, Some(&mut births));
        assert!(recorded.ask().eq(plain.ask()));
        assert_eq!(births.len(), 11);
        for (birth, child) in births.iter().zip(recorded.ask()).skip(2) {
            let Birth::Child { parents, share_of_second, mutated } = birth else {
                panic!("{birth:?}")
            };
            for (gene, &value) in child.iter().enumerate() {
                let inherited =
                    recorded.parents.genome(parents[share_of_second[gene] as usize])[gene];
                assert_eq!(value != inherited, mutated.contains(&gene));
            }
        }
    }

    #[test]
    fn a_stalled_population_is_drawn_afresh() {
        let mut evolution = evolution(Breeding { fresh_start: 2, ..Breeding::default() });
        let keeps_its_elite = [(); 4].map(|()| {
            let best = evolution.generation.population.genome(3).to_vec();
            evolution.tell(&FITNESS).unwrap();
            evolution.ask().any(|genes| genes == best)
        });
        assert_eq!(keeps_its_elite, [true, true, false, true]);
    }

    #[test]
    fn values_that_a_file_may_not_hold_are_refused() {
        let usual = Breeding::default;
        for (breeding, cause) in [
            (
                Breeding { tournament_size: 0, ..usual() },
                "tournament_size` must be a whole number from 1",
            ),
            (Breeding { truncation_share: f64::NAN, ..usual() }, "truncation_share"),
            (Breeding { half_life: 0.0, ..usual() }, "half_life"),
            (Breeding { mutation_size: -0.1, ..usual() }, "not `-0.1`"),
            (Breeding { population: 5, ..usual() }, "must be less than"),
        ] {
            let refusals = [
                evolution(usual()).set_breeding(breeding.clone()),
                Evolution::new(GeneSpace::real(1, 0.0..=1.0), breeding, 1).map(drop),
            ];
            assert!(
                refusals
                    .into_iter()
                    .all(|refusal| refusal.unwrap_err().to_string().contains(cause)),
                "{cause}"
            );
        }
    }

    #[test]
    fn bad_fitness_is_refused() {
        let mut evolution = evolution(Breeding::default());
        assert!(evolution.tell(&[1.0]).is_err() && evolution.tell(&[f32::NAN; 11]).is_err());
        assert_eq!(evolution.generation.number, 0);
    }
}
