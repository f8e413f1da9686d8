//! The batch engine: several walks interleaved, so that their table look-ups overlap.

use finchlab::scene::mazes::{Move, Walk, moves};
use finchlab::scene::{Batch, Compute, Fitness, Population};
use rayon::prelude::*;

use super::MazeScene;
use super::strides::{self, Strides};

const ABREAST: usize = 4;
/// About a tenth of a millisecond of walking: less is not worth waking a thread for.
const MOVES_PER_TASK: usize = 100_000;

impl Batch for MazeScene {
    fn evaluate(&self, population: &Population, rounds: &mut [Fitness], compute: Compute) {
        let fitness = |id: usize, Walk { cell, .. }: Walk, ticks: u32| {
            // Walking again for the few that need it is quicker than counting for all.
            let moves_made = || {
                self.terrain
                    .walk(self.start_of(population, id), moves(population.genome(id)))
                    .moves_made
            };
            Fitness { score: self.score(cell, &self.learned.endings, moves_made), ticks }
        };
        let task = MOVES_PER_TASK.div_ceil(population.genome_length()).next_multiple_of(ABREAST);
        if rounds.len() < 2 * task || compute.threads() == 1 {
            return self.walk_all(population, 0, rounds, fitness);
        }
        rounds
            .par_chunks_mut(task)
            .enumerate()
            .for_each(|(index, rounds)| self.walk_all(population, index * task, rounds, fitness));
    }
}

impl MazeScene {
    #[inline(always)]
    pub(super) fn start_of(&self, population: &Population, id: usize) -> u32 {
        population.parent_cell(id).unwrap_or(self.terrain.start)
    }

    /// Where each genome ends.
    pub(super) fn walks(&self, population: &Population) -> Vec<Walk> {
        let mut walks = vec![Walk::default(); population.size()];
        self.walk_all(population, 0, &mut walks, |_, walk, _| walk);
        walks
    }

    /// Fills `results` from the id, the walk and the ticks of each genome from `first` on.
    fn walk_all<T>(
        &self,
        population: &Population,
        first: usize,
        results: &mut [T],
        result: impl Fn(usize, Walk, u32) -> T,
    ) {
        let moves = population.size() * population.genome_length();
        let strides = self.strides.get_or_init(|| Strides::of(&self.terrain, moves));
        for (first, group) in (first..).step_by(ABREAST).zip(results.chunks_mut(ABREAST)) {
            // A short group walks its last genome more than once.
            let ids: [usize; ABREAST] =
                std::array::from_fn(|place| first + place.min(group.len() - 1));
            let (genomes, mut ticks) = (ids.map(|id| population.genome(id)), [0; ABREAST]);
            let mut walks =
                ids.map(|id| Walk { cell: self.start_of(population, id), moves_made: 0 });
            let step = |walk: &mut Walk, ticks: &mut u32, gene: f32| {
                *ticks += u32::from(!self.terrain.is_goal(walk.cell));
                *walk = self.terrain.step(*walk, Move::from_gene(gene));
            };
            let shared = genomes.iter().fold(usize::MAX, |shared, genes| shared.min(genes.len()));
            let openings = genomes.map(|genes| &genes[..shared]);
            let mut walked = 0;
            if let Some(strides) = strides {
                let count = shared / strides::MOVES;
                let rows = openings.map(|genes| &genes.as_chunks().0[..count]);
                for stride in 0..count {
                    for ((walk, ticks), rows) in walks.iter_mut().zip(&mut ticks).zip(rows) {
                        strides.take(walk, ticks, &rows[stride]);
                    }
                }
                walked = count * strides::MOVES;
            }
            for tick in walked..shared {
                for ((walk, ticks), genes) in walks.iter_mut().zip(&mut ticks).zip(openings) {
                    step(walk, ticks, genes[tick]);
                }
            }
            for (place, own) in group.iter_mut().enumerate() {
                let (mut walk, mut ticks) = (walks[place], ticks[place]);
                genomes[place][shared..].iter().for_each(|&gene| step(&mut walk, &mut ticks, gene));
                *own = result(ids[place], walk, ticks);
            }
        }
    }
}
