use dyn_clone::DynClone;

use super::cma_es::{CmaEs, Spread};
use super::genetic::Genetic;
use super::map_elites::MapElites;
use super::neat::{Neat, Speciation};
use super::random_search::RandomSearch;
use super::schedule::Rates;
use super::{Archive, Breeding, GeneSpace, Lineage, Population};
use crate::error::{Result, ensure, invalid};
use crate::files::SavedState;
use crate::neural::graph;
use crate::random::Random;

crate::choice! {
    /// How each new generation is made.
    pub enum Strategy {
        /// Selection, crossover and mutation.
        Genetic = "genetic",
        /// Every generation is drawn afresh: the baseline that evolution has to beat.
        Random = "random",
        /// An archive of elites, for genes that have [cells](GeneSpace::with_cells).
        MapElites = "map_elites",
        /// A normal distribution whose centre, size and shape are learnt, for real genes.
        CmaEs = "cma_es",
        /// Networks that start with no hidden neurons and grow, for the [weights of one](GeneSpace::network).
        Neat = "neat",
    }
}

impl Strategy {
    pub(super) fn check_for(self, space: &GeneSpace) -> Result<()> {
        ensure!(
            self != Self::MapElites || space.cells.is_some(),
            "MAP-Elites needs a scene whose genes lead through cells"
        );
        ensure!(self != Self::CmaEs || space.bits_per_gene().is_none(), "CMA-ES needs real genes");
        ensure!(
            self != Self::Neat || space.network.is_some(),
            "NEAT needs agents that think with a network: see `Scene::brain` or `GeneSpace::network`"
        );
        Ok(())
    }

    /// The most genes that it will breed a genome with.
    pub(crate) fn longest(self, space: &GeneSpace) -> usize {
        let grown = space.network.as_deref().filter(|_| self == Self::Neat);
        grown.map_or(space.longest(), graph::longest)
    }

    /// Whether it can learn from these genes and breed from them.
    pub(super) fn suits(self, genes: &[f32], space: &GeneSpace) -> bool {
        (self == Self::Neat) == space.grown_for(genes).is_some()
    }

    /// The strategy for a run that descends from `ancestor`: this one, unless it cannot read those genes.
    pub(crate) fn for_descendants_of(self, ancestor: &[f32], space: &GeneSpace) -> Self {
        if space.grown_for(ancestor).is_some() { Self::Neat } else { self }
    }

    pub(super) fn check_ancestor(self, genes: &[f32], space: &GeneSpace) -> Result<()> {
        match (self, space.network.as_deref()) {
            (Self::Neat, Some(shape)) => {
                space.check_genome(genes)?;
                space.check_genome(&graph::write(&graph::of(shape, genes)).collect::<Vec<_>>())
            }
            _ if self.suits(genes, space) => Ok(()),
            _ => Err(invalid!("only NEAT can breed from a brain that it grew")),
        }
    }

    /// For genes that have passed [`Self::check_for`].
    pub(super) fn optimizer(self, space: &GeneSpace) -> Box<dyn Optimizer> {
        match self {
            Self::Genetic => Box::new(Genetic::default()),
            Self::Random => Box::new(RandomSearch),
            Self::CmaEs => Box::new(CmaEs::new(space)),
            Self::MapElites => Box::new(MapElites::new(space)),
            Self::Neat => Box::new(Neat::default()),
        }
    }
}

/// What a new generation is made from.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub breeding: &'a Breeding,
    pub rates: Rates,
    /// How many generations have been told.
    pub generation: u64,
    pub space: &'a GeneSpace,
    /// The generation last told and its fitness. `None` at first, and at a fresh start.
    pub parents: Option<(&'a Population, &'a [f32])>,
    /// The genome that a first generation is to descend from.
    pub ancestor: Option<&'a [f32]>,
}

/// A strategy at work. It is cloned for every snapshot, so large state belongs behind an `Arc`.
#[allow(unused_variables, reason = "defaults name their parameters for the reader")]
pub(super) trait Optimizer: DynClone + Send + Sync {
    /// Replaces `children` with the next genomes, and says in `lineage` how each came about.
    fn ask(
        &mut self,
        context: Context<'_>,
        children: &mut Population,
        random: &mut Random,
        lineage: Option<&mut Lineage>,
    );

    /// Learns from a generation's fitness.
    fn tell(&mut self, population: &Population, fitness: &[f32]) {}

    /// Follows a change of the problem. The genomes that await their fitness are repaired after it.
    fn adapt(&mut self, space: &GeneSpace) {}

    /// Makes genomes that were edited in a file, or made before [`Self::adapt`], fit to be told.
    fn repair(&self, population: &mut Population) {
        population.parent_cells.clear();
    }

    /// All that it has learnt, for a checkpoint.
    fn save(&self) -> Option<SavedState> {
        None
    }

    fn restore(&mut self, state: &SavedState) -> Result<()> {
        Ok(())
    }

    /// Roughly how many bytes a clone keeps alive.
    fn bytes(&self) -> usize {
        0
    }

    /// Where it draws two of the genes from, if that is a normal distribution.
    fn spread(&self, genes: [usize; 2]) -> Option<Spread> {
        None
    }

    /// The species, if it sorts genomes into any.
    fn species(&self) -> Option<&Speciation> {
        None
    }

    /// The elites, if it keeps its best apart from the population.
    fn archive(&self) -> Option<&Archive> {
        None
    }
}

dyn_clone::clone_trait_object!(Optimizer);
