//! Search strategies over plain numbers. This module knows no scene.

mod breeding;
mod cma_es;
mod crossover;
mod cycle;
mod genetic;
mod history;
mod lineage;
mod map_elites;
mod mutation;
mod neat;
mod optimizer;
mod population;
mod random_search;
mod schedule;
mod selection;
mod space;
#[cfg(test)]
mod tests;

pub use breeding::{Breeding, bit_genes, coordinate_genes, real_genes};
pub use cma_es::Spread;
pub use crossover::Crossover;
pub use cycle::Evolution;
pub(crate) use cycle::Generation;
pub(crate) use history::Scores;
pub use history::{History, Summary};
pub(crate) use lineage::{Birth, Lineage};
pub use map_elites::{Archive, Cells, CellsChange};
pub use mutation::Mutation;
pub(crate) use neat::Speciation;
pub use optimizer::Strategy;
pub use population::Population;
pub use schedule::RateSchedule;
pub use selection::Selection;
pub use space::GeneSpace;
