use std::borrow::Cow;
use std::sync::Arc;

use super::{GeneSpace, Population};
use crate::neural::graph;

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
    /// Genes are counted as [`Lineage::family`] lines them up.
    Child {
        parents: [usize; 2],
        /// For each gene, how much came from the second parent: 0 or 1, unless blended.
        share_of_second: Vec<f32>,
        /// The genes that then mutated.
        mutated: Vec<usize>,
    },
}

impl Birth {
    pub fn parents(&self) -> &[usize] {
        match self {
            Self::Newcomer => &[],
            Self::Elite { parent } => std::slice::from_ref(parent),
            Self::Child { parents, .. } => parents,
        }
    }
}

impl Lineage {
    /// A child's genes and then each of its parents', [lined up](GeneSpace::align).
    pub fn family(&self, id: usize, space: &GeneSpace) -> Vec<Cow<'_, [f32]>> {
        let parents = self.births.get(id).map_or(&[][..], Birth::parents);
        let parents = parents.iter().map(|&parent| self.parents.genome(parent));
        space.align(&[self.children.genome(id)].into_iter().chain(parents).collect::<Vec<_>>())
    }

    /// What a child's network has gained over its first parent's, in words.
    pub fn growth(&self, id: usize, space: &GeneSpace) -> Option<&'static str> {
        let child = self.children.genome(id);
        let parent = *self.births.get(id)?.parents().first()?;
        let shape = space.grown_for(child)?;
        let [now, before] = [child, self.parents.genome(parent)]
            .map(|genes| graph::size(graph::read(genes), shape));
        // A neuron brings one more link with it.
        match (now.hidden - before.hidden, now.links - before.links) {
            (_, 0) => None,
            (0, _) => Some("a new link"),
            (_, 1) => Some("a new neuron"),
            _ => Some("a new neuron and a new link"),
        }
    }

    /// The parents' ids, fittest first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut ids: Vec<usize> = (0..self.parent_fitness.len()).collect();
        ids.sort_unstable_by(super::selection::by_fitness(&self.parent_fitness));
        ids
    }
}
