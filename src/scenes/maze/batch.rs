//! The batch engine: several walks interleaved, so that their table look-ups overlap.

use rayon::prelude::*;

use super::MazeScene;
use super::grid::Move;
use super::terrain::moves;
use crate::evolution::Population;
use crate::sim::{Batch, Compute, Fitness};

const ABREAST: usize = 4;
/// About a tenth of a millisecond of walking: less is not worth waking a thread for.
const MOVES_PER_TASK: usize = 100_000;

impl Batch for MazeScene {
    fn evaluate(&self, population: &Population, rounds: &mut [Fitness], compute: Compute) {
        let (genes, length) = (population.genes(), population.genome_length());
        if genes.len() < 2 * MOVES_PER_TASK || compute.threads() == 1 {
            return self.walk_all(genes, length, rounds);
        }
        let task = MOVES_PER_TASK.div_ceil(length).next_multiple_of(ABREAST);
        (genes.par_chunks(task * length).zip(rounds.par_chunks_mut(task)))
            .for_each(|(genes, rounds)| self.walk_all(genes, length, rounds));
    }
}

impl MazeScene {
    fn walk_all(&self, genes: &[f32], length: usize, rounds: &mut [Fitness]) {
        let (groups, stragglers) = rounds.as_chunks_mut::<ABREAST>();
        let (grouped, rest) = genes.split_at(groups.len() * ABREAST * length);
        for (group, genes) in groups.iter_mut().zip(grouped.chunks_exact(ABREAST * length)) {
            *group =
                self.walk_abreast(std::array::from_fn(|agent| &genes[agent * length..][..length]));
        }
        for (round, genome) in stragglers.iter_mut().zip(rest.chunks_exact(length)) {
            [*round] = self.walk_abreast([genome]);
        }
    }

    #[inline(always)]
    fn walk_abreast<const N: usize>(&self, genomes: [&[f32]; N]) -> [Fitness; N] {
        let terrain = &*self.terrain;
        let plans = genomes.map(|genome| self.split(genome));
        let length = plans[0].1.len();
        let genes = plans.map(|(_, genes)| &genes[..length]);
        let (mut cells, mut ticks) = (plans.map(|(start, _)| start), [0; N]);
        for tick in 0..length {
            for ((cell, ticks), genes) in cells.iter_mut().zip(&mut ticks).zip(genes) {
                *ticks += u32::from(!terrain.is_goal(*cell));
                *cell = terrain.next(*cell, Move::from_gene(genes[tick]));
            }
        }
        std::array::from_fn(|agent| {
            let moves_made = || terrain.walk(plans[agent].0, moves(genes[agent])).moves_made;
            Fitness {
                score: self.score(cells[agent], self.search.fitness, moves_made),
                ticks: ticks[agent],
            }
        })
    }
}
