use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{GeneSpace, neat};
use crate::error::{Result, ensure};

/// Genomes stored back to back. A genome's position is its id.
///
/// A genome is a list of numbers of any length. One with a structure, such as a graph, spells it
/// out in those numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Population {
    /// Of the longest genome.
    genome_length: usize,
    genes: Vec<f32>,
    /// Where each genome ends, unless all have one length.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ends: Vec<usize>,
    /// One for each genome, if they come from an archive.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) parent_cells: Vec<u32>,
}

/// Diversity is measured on a sample, so that it costs the same for any population.
const DIVERSITY_SAMPLE: usize = 32;

impl Default for Population {
    fn default() -> Self {
        Self { genome_length: 1, genes: Vec::new(), ends: Vec::new(), parent_cells: Vec::new() }
    }
}

impl<G: AsRef<[f32]>> FromIterator<G> for Population {
    fn from_iter<I: IntoIterator<Item = G>>(genomes: I) -> Self {
        let mut population = Self::default();
        for genome in genomes {
            population.genes.extend_from_slice(genome.as_ref());
            population.ends.push(population.genes.len());
            population.genome_length = population.genome_length.max(genome.as_ref().len());
        }
        if population.genes.len() == population.ends.len() * population.genome_length {
            population.ends.clear();
        }
        population
    }
}

impl Population {
    /// How many genomes there are.
    pub fn size(&self) -> usize {
        if self.ends.is_empty() { self.genes.len() / self.genome_length } else { self.ends.len() }
    }

    /// The genes of one genome.
    #[inline(always)]
    pub fn genome(&self, id: usize) -> &[f32] {
        self.genes_of(id..id + 1)
    }

    /// The genes of several genomes, back to back.
    #[inline(always)]
    pub fn genes_of(&self, ids: Range<usize>) -> &[f32] {
        let start = |id: usize| match self.ends.is_empty() {
            true => id * self.genome_length,
            false => id.checked_sub(1).map_or(0, |before| self.ends[before]),
        };
        &self.genes[start(ids.start)..start(ids.end)]
    }

    /// Every genome, in order of id.
    pub fn genomes(&self) -> impl ExactSizeIterator<Item = &[f32]> + DoubleEndedIterator + Clone {
        (0..self.size()).map(|id| self.genome(id))
    }

    /// The length of the longest genome.
    pub fn genome_length(&self) -> usize {
        self.genome_length
    }

    /// The cell of the elite that a genome goes on from, if it comes from an [`Archive`](super::Archive).
    #[inline]
    pub fn parent_cell(&self, id: usize) -> Option<u32> {
        self.parent_cells.get(id).copied()
    }

    pub(crate) fn genes(&self) -> &[f32] {
        &self.genes
    }

    /// Room for genomes of one length, in the old allocation. The caller overwrites every gene.
    pub(super) fn reshape(&mut self, size: usize, genome_length: usize) -> &mut [f32] {
        self.genome_length = genome_length;
        self.ends.clear();
        self.parent_cells.clear();
        self.genes.resize(size * genome_length, 0.0);
        &mut self.genes
    }

    /// Refuses numbers from a file that do not form whole genomes.
    pub(crate) fn check(&self) -> Result<()> {
        let is_whole = match self.ends.last() {
            Some(&end) => {
                end == self.genes.len()
                    && self.ends.is_sorted()
                    && self.genomes().map(<[f32]>::len).max() == Some(self.genome_length)
            }
            None => self.genes.len().is_multiple_of(self.genome_length),
        };
        ensure!(
            is_whole
                && !self.genes.is_empty()
                && [0, self.size()].contains(&self.parent_cells.len()),
            "the population's genes do not form whole genomes"
        );
        Ok(())
    }

    /// A hash of the genomes, each after its parent's cell if it has one, and then of their fitness.
    pub(crate) fn digest(&self, fitness: &[f32]) -> u64 {
        let (mut hasher, mut bytes) = (Xxh3::new(), Vec::new());
        let cells = (0..self.size()).map(|id| self.parent_cell(id).map(|cell| cell as f32));
        for (cell, numbers) in cells.zip(self.genomes()).chain([(None, fitness)]) {
            bytes.clear();
            bytes.extend(cell.iter().chain(numbers).map(|number| number.to_le_bytes()));
            hasher.update(bytes.as_flattened());
        }
        hasher.digest()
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
        if space.grown_for(self.genome(0)).is_some() {
            let pair = |first: usize| [first, first + self.size() / 2].map(|id| self.genome(id));
            let differences = (0..pairs).map(|index| neat::difference(pair(index * stride)));
            return differences.sum::<f32>()
                / ((high - low) / 3.0 * pairs as f32).max(f32::MIN_POSITIVE);
        }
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
