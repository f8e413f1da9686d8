//! Genetic algorithms over plain numbers. This module knows no scene and no network.

mod birth;
mod breeder;
mod breeding;
mod crossover;
mod cycle;
mod mutation;
mod population;
mod schedule;
mod selection;
mod space;

pub(crate) use birth::Birth;
pub use breeding::{Breeding, Strategy, real_genes};
pub(crate) use breeding::{bit_genes, is_genetic};
pub use crossover::Crossover;
pub use cycle::Evolution;
pub(crate) use cycle::Generation;
pub use mutation::Mutation;
pub use population::Population;
pub use schedule::RateSchedule;
pub use selection::Selection;
pub use space::GeneSpace;
