use std::slice::{ChunksExact, ChunksExactMut};

use serde::{Deserialize, Serialize};

use super::GeneSpace;

/// Genomes of one length, stored back to back. A genome's position is its id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Population {
    genome_length: usize,
    genes: Vec<f32>,
}

/// Diversity is measured on a sample, so that it costs the same for any population.
const DIVERSITY_SAMPLE: usize = 32;

impl Default for Population {
    fn default() -> Self {
        Self { genome_length: 1, genes: Vec::new() }
    }
}

impl Population {
    pub(crate) fn of_one(genome: &[f32]) -> Self {
        Self { genome_length: genome.len(), genes: genome.to_vec() }
    }

    /// How many genomes there are.
    pub fn size(&self) -> usize {
        self.genes.len() / self.genome_length
    }

    /// The genes of one genome.
    pub fn genome(&self, id: usize) -> &[f32] {
        &self.genes[id * self.genome_length..][..self.genome_length]
    }

    /// Every genome, in order of id.
    pub fn genomes(&self) -> ChunksExact<'_, f32> {
        self.genes.chunks_exact(self.genome_length)
    }

    pub(crate) fn genomes_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.genes.chunks_exact_mut(self.genome_length)
    }

    pub(crate) fn genome_length(&self) -> usize {
        self.genome_length
    }

    pub(crate) fn genes(&self) -> &[f32] {
        &self.genes
    }

    pub(crate) fn genes_mut(&mut self) -> &mut [f32] {
        &mut self.genes
    }

    /// Makes room for new genomes, reusing the allocation. The caller overwrites every gene.
    pub(crate) fn reshape(&mut self, size: usize, genome_length: usize) {
        self.genome_length = genome_length;
        self.genes.resize(size * genome_length, 0.0);
    }

    /// Whether genes read from a file form at least one whole genome, and only whole ones.
    pub(crate) fn is_whole(&self) -> bool {
        !self.genes.is_empty() && self.genes.len().is_multiple_of(self.genome_length)
    }

    /// How much genomes differ: 0 for clones, about 1 for genes drawn from all of `space`.
    pub(crate) fn diversity(&self, space: &GeneSpace) -> f32 {
        let pairs = (self.size() / 2).min(DIVERSITY_SAMPLE / 2);
        let stride = self.size() / (2 * pairs).max(1);
        let pairs_of_genomes = (0..pairs).map(|pair| {
            let first = pair * stride;
            self.genome(first).iter().zip(self.genome(first + self.size() / 2))
        });
        let (low, high) = space.bounds();
        let (difference, of_random_genes) = match space.bits_per_gene() {
            Some(_) => {
                let unequal: u32 = pairs_of_genomes
                    .map(|genes| genes.map(|(a, b)| u32::from(a != b)).sum::<u32>())
                    .sum();
                (unequal as f32, 1.0 - 1.0 / (high + 1.0))
            }
            None => {
                (pairs_of_genomes.flatten().map(|(a, b)| (a - b).abs()).sum(), (high - low) / 3.0)
            }
        };
        difference / (of_random_genes * (pairs * self.genome_length) as f32).max(f32::MIN_POSITIVE)
    }
}
