use std::sync::Arc;

use super::Population;

/// One breeding. It is recorded only when someone asks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lineage {
    /// The children's generation, counted from 1.
    pub generation: u64,
    pub parents: Arc<Population>,
    pub parent_fitness: Vec<f32>,
    /// Each parent's chance of being one pick, if parents were picked.
    pub chances: Vec<f64>,
    pub children: Arc<Population>,
    /// One for each child, or none if they come from an archive.
    pub births: Vec<Birth>,
}

/// How one genome came to be.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Birth {
    /// Drawn at random, with no parents.
    Newcomer,
    /// Copied unchanged from the last generation.
    Elite { parent: usize },
    Child {
        parents: [usize; 2],
        /// For each gene, how much came from the second parent: 0 or 1, unless blended.
        share_of_second: Vec<f32>,
        /// The genes that then mutated.
        mutated: Vec<usize>,
    },
}

impl Lineage {
    /// The parents' ids, fittest first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut ids: Vec<usize> = (0..self.parent_fitness.len()).collect();
        ids.sort_unstable_by(super::selection::by_fitness(&self.parent_fitness));
        ids
    }
}
