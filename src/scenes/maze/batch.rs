//! The batch engine: several walks interleaved, so that their table look-ups overlap.

use fearless_simd::{Level, dispatch};
use finchlab::scene::mazes::{Move, moves};
use finchlab::scene::{Batch, Compute, Fitness, Population};
use rayon::prelude::*;

use super::MazeScene;
use super::strides::{self, Strides};

const ABREAST: usize = 4;
/// About a tenth of a millisecond of walking: less is not worth waking a thread for.
const MOVES_PER_TASK: usize = 200_000;

impl Batch for MazeScene {
    fn evaluate(&self, population: &Population, rounds: &mut [Fitness], compute: Compute) {
        let fitness = |id: usize, cell: u32, ticks: u32| {
            // Walking again for the few that need it is quicker than counting for all.
            let moves_made = || self.moves_made(population, id);
            Fitness { score: self.score(cell, &self.learned.endings, moves_made), ticks }
        };
        let size = MOVES_PER_TASK.div_ceil(population.genome_length()).next_multiple_of(ABREAST);
        let task = |(index, rounds): (usize, &mut [Fitness])| {
            self.walk_all(population, index * size, rounds, fitness)
        };
        if rounds.len() < 2 * size || compute.threads() == 1 {
            rounds.chunks_mut(size).enumerate().for_each(task);
        } else {
            rounds.par_chunks_mut(size).enumerate().for_each(task);
        }
    }
}

impl MazeScene {
    #[inline(always)]
    pub(super) fn start_of(&self, population: &Population, id: usize) -> u32 {
        population.parent_cell(id).unwrap_or(self.terrain.start)
    }

    pub(super) fn moves_made(&self, population: &Population, id: usize) -> u32 {
        self.terrain.walk(self.start_of(population, id), moves(population.genome(id))).moves_made
    }

    /// The cell in which each genome ends.
    pub(super) fn ends(&self, population: &Population) -> Vec<u32> {
        let mut ends = vec![0; population.size()];
        self.walk_all(population, 0, &mut ends, |_, cell, _| cell);
        ends
    }

    /// Fills `results` from the id, the last cell and the ticks of each genome from `first` on.
    fn walk_all<T>(
        &self,
        population: &Population,
        first: usize,
        results: &mut [T],
        result: impl Fn(usize, u32, u32) -> T,
    ) {
        let all_moves = population.size() * population.genome_length();
        let strides = self.strides.get_or_init(|| Strides::of(&self.terrain, all_moves)).as_ref();
        // In a pass of their own, genes become moves many at a time.
        let genes = population.genes_of(first..first + results.len());
        let mut decoded = vec![Move::North; genes.len()];
        dispatch!(Level::new(), _ => for (direction, &gene) in decoded.iter_mut().zip(genes) { *direction = Move::from_gene(gene); });
        let mut decoded = &decoded[..];
        for (first, group) in (first..).step_by(ABREAST).zip(results.chunks_mut(ABREAST)) {
            let (mut plans, mut starts) = ([&decoded[..0]; ABREAST], [0; ABREAST]);
            for (place, id) in (first..first + group.len()).enumerate() {
                (plans[place], decoded) = decoded.split_at(population.genome(id).len());
                starts[place] = self.start_of(population, id);
            }
            // A short group walks its first genome more than once.
            for place in group.len()..ABREAST {
                plans[place] = plans[0];
            }
            let (ends, ticks) = self.walk_abreast(plans, starts, strides);
            for (place, own) in group.iter_mut().enumerate() {
                *own = result(first + place, ends[place], ticks[place]);
            }
        }
    }

    /// Where each plan ends, and its ticks before arriving.
    #[inline(always)]
    fn walk_abreast(
        &self,
        plans: [&[Move]; ABREAST],
        mut cells: [u32; ABREAST],
        strides: Option<&Strides>,
    ) -> ([u32; ABREAST], [u32; ABREAST]) {
        let shared = plans.iter().fold(usize::MAX, |shared, plan| shared.min(plan.len()));
        let (mut ticks, mut walked) = ([0; ABREAST], 0);
        if let Some(strides) = strides {
            for row in 0..shared / strides::MOVES {
                for place in 0..ABREAST {
                    let stride =
                        strides.from(cells[place], plans[place][..shared].as_chunks().0[row]);
                    cells[place] = stride.cell.into();
                    ticks[place] += u32::from(stride.ticks);
                }
            }
            walked = shared - shared % strides::MOVES;
        }
        let mut step = |place: usize, direction: Move| {
            ticks[place] += u32::from(!self.terrain.is_goal(cells[place]));
            cells[place] = self.terrain.next(cells[place], direction);
        };
        for tick in walked..shared {
            for (place, plan) in plans.into_iter().enumerate() {
                step(place, plan[..shared][tick]);
            }
        }
        for (place, plan) in plans.into_iter().enumerate() {
            for &direction in &plan[shared..] {
                step(place, direction);
            }
        }
        (cells, ticks)
    }
}
