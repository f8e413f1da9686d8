use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::{Rng, RngExt};

use super::{Cells, neat};
use crate::error::{Result, ensure};
use crate::neural::{Shape, graph};
use crate::random::Random;

/// How long a genome is, and which values its genes can take.
#[derive(Clone, Debug, PartialEq)]
pub struct GeneSpace {
    length: usize,
    alleles: Alleles,
    /// The most genes that will be bred, if genomes of any length make sense.
    longest: Option<usize>,
    /// With the curiosity of their search.
    pub(crate) cells: Option<(Arc<dyn Cells>, f64)>,
    /// The network that the genes are the weights of.
    pub(crate) network: Option<Arc<Shape>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Alleles {
    /// `start` holds each gene's largest first distance from zero; without it, all of `bounds`.
    Real { bounds: RangeInclusive<f32>, start: Option<Arc<[f32]>> },
    /// Whole numbers of this many bits.
    Bits(u32),
}

impl GeneSpace {
    /// `length` real numbers that start anywhere within `bounds` and stay there.
    pub fn real(length: usize, bounds: RangeInclusive<f32>) -> Self {
        Self::new(length, Alleles::Real { bounds, start: None })
    }

    /// Weights that stay within ±`limit`, each starting within ± its own item of `start`.
    pub fn weights(start: impl IntoIterator<Item = f32>, limit: f32) -> Self {
        let start: Arc<[f32]> = start.into_iter().map(|bound| bound.min(limit)).collect();
        Self::new(start.len(), Alleles::Real { bounds: -limit..=limit, start: Some(start) })
    }

    /// The weights of a network, which stay within ±`limit`. [NEAT](super::Strategy::Neat) needs these,
    /// and grows hidden neurons of its own in place of the shape's.
    pub fn network(shape: &Shape, limit: f32) -> Self {
        Self::weights(shape.xavier_bounds(), limit).for_network(Some(shape))
    }

    pub(crate) fn for_network(self, shape: Option<&Shape>) -> Self {
        Self { network: shape.cloned().map(Arc::new).or(self.network), ..self }
    }

    /// The shape that `genes` were grown for, unless they are plain numbers.
    pub(crate) fn grown_for(&self, genes: &[f32]) -> Option<&Shape> {
        self.network.as_deref().filter(|_| graph::is_graph(genes))
    }

    /// Genomes lined up gene by gene, for showing. A graph's genes are its weights, from the oldest
    /// innovation on, with NaN for those that only others have.
    pub(crate) fn align<'a>(&self, genomes: &[&'a [f32]]) -> Vec<Cow<'a, [f32]>> {
        match genomes.first().and_then(|genes| self.grown_for(genes)) {
            Some(_) => neat::align(genomes).into_iter().map(Cow::Owned).collect(),
            None => genomes.iter().copied().map(Cow::Borrowed).collect(),
        }
    }

    /// `length` whole numbers of `bits` bits each, from 1 to 16.
    pub fn bits(length: usize, bits: u32) -> Self {
        Self::new(length, Alleles::Bits(bits.clamp(1, 16)))
    }

    fn new(length: usize, alleles: Alleles) -> Self {
        Self { length, alleles, longest: None, cells: None, network: None }
    }

    /// For genomes that make sense at any length, such as routes. Up to `longest` genes will be bred.
    pub fn of_any_length(self, longest: usize) -> Self {
        Self { longest: Some(longest), ..self }
    }

    /// For MAP-Elites: each gene is a step through `cells`. `curiosity` is the share of parents that
    /// are the newest or least tried elites; the rest are drawn at random.
    pub fn with_cells(self, cells: Arc<dyn Cells>, curiosity: f64) -> Self {
        Self { cells: Some((cells, curiosity)), ..self }
    }

    /// The number of genes in a genome.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The most genes that a genome will be bred with.
    pub fn longest(&self) -> usize {
        self.length.max(self.longest.unwrap_or_default())
    }

    /// Refuses genes from a file that cannot be a genome.
    pub(crate) fn check_genome(&self, genes: &[f32]) -> Result<()> {
        let fits =
            if self.longest.is_some() { !genes.is_empty() } else { genes.len() == self.length };
        ensure!(genes.iter().all(|gene| gene.is_finite()), "a gene is not a finite number");
        if let Some(shape) = self.grown_for(genes) {
            return graph::neurons(genes, shape).map(drop);
        }
        ensure!(
            fits,
            "a genome of these settings needs {} genes, not {}",
            self.length,
            genes.len()
        );
        Ok(())
    }

    pub(crate) fn bits_per_gene(&self) -> Option<u32> {
        match self.alleles {
            Alleles::Bits(bits) => Some(bits),
            Alleles::Real { .. } => None,
        }
    }

    pub(crate) fn bounds(&self) -> (f32, f32) {
        match &self.alleles {
            Alleles::Real { bounds, .. } => (*bounds.start(), *bounds.end()),
            Alleles::Bits(bits) => (0.0, ((1_u32 << bits) - 1) as f32),
        }
    }

    /// The nearest value that a gene can take.
    pub(crate) fn nearest(&self, value: f32) -> f32 {
        let (low, high) = self.bounds();
        if self.bits_per_gene().is_some() { value.round() } else { value }.clamp(low, high)
    }

    /// Any value that a gene can take, all equally likely.
    pub(crate) fn any_value(&self, random: &mut Random) -> f32 {
        match &self.alleles {
            Alleles::Real { bounds, .. } => {
                bounds.start() + (bounds.end() - bounds.start()) * random.random::<f32>()
            }
            Alleles::Bits(bits) => (random.next_u32() >> (32 - bits)) as f32,
        }
    }

    /// Copies as much of `parent` as fits, and draws the other genes as for a first generation.
    #[inline(always)]
    pub(crate) fn fill(&self, genome: &mut [f32], parent: &[f32], random: &mut Random) {
        let shared = genome.len().min(parent.len());
        genome[..shared].copy_from_slice(&parent[..shared]);
        if shared < genome.len() {
            self.draw_from(shared, genome, random);
        }
    }

    /// `parent` if it has the length of a genome, and otherwise `room`, [filled](Self::fill) from it.
    #[inline(always)]
    pub(super) fn resized<'a>(
        &self,
        parent: &'a [f32],
        room: &'a mut Vec<f32>,
        random: &mut Random,
    ) -> &'a [f32] {
        if parent.len() == self.length {
            return parent;
        }
        room.resize(self.length, 0.0);
        self.fill(room, parent, random);
        room
    }

    fn draw_from(&self, first: usize, genome: &mut [f32], random: &mut Random) {
        for (index, gene) in genome.iter_mut().enumerate().skip(first) {
            *gene = match &self.alleles {
                Alleles::Real { start: Some(start), .. } => {
                    start[index] * (2.0 * random.random::<f32>() - 1.0)
                }
                _ => self.any_value(random),
            };
        }
    }
}
