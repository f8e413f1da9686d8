//! The batch engine: several walks interleaved, so that their table look-ups overlap.

use finchlab::scene::mazes::{Move, Walk, moves};
use finchlab::scene::{Batch, Compute, Fitness, Population};
use rayon::prelude::*;

use super::MazeScene;
use super::strides::{self, Strides};

const ABREAST: usize = 4;
/// About a tenth of a millisecond of walking: less is not worth waking a thread for.
const MOVES_PER_TASK: usize = 100_000;

#[derive(Clone, Copy, Default)]
struct Walker<'a> {
    genes: &'a [f32],
    walk: Walk,
    /// Those before it arrived.
    ticks: u32,
}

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
            let mut walkers = [Walker::default(); ABREAST];
            for (place, walker) in walkers.iter_mut().enumerate() {
                // A short group walks its last genome more than once.
                let id = first + place.min(group.len() - 1);
                walker.genes = population.genome(id);
                walker.walk.cell = self.start_of(population, id);
            }
            self.walk_abreast(&mut walkers, strides.as_ref());
            for (place, Walker { walk, ticks, .. }) in walkers.into_iter().enumerate() {
                if let Some(own) = group.get_mut(place) {
                    *own = result(first + place, walk, ticks);
                }
            }
        }
    }

    #[inline(always)]
    fn walk_abreast(&self, walkers: &mut [Walker<'_>; ABREAST], strides: Option<&Strides>) {
        let step = |walker: &mut Walker<'_>, gene: f32| {
            walker.ticks += u32::from(!self.terrain.is_goal(walker.walk.cell));
            walker.walk = self.terrain.step(walker.walk, Move::from_gene(gene));
        };
        let shared = walkers.iter().fold(usize::MAX, |shared, own| shared.min(own.genes.len()));
        let mut walked = 0;
        if let Some(strides) = strides {
            for stride in 0..shared / strides::MOVES {
                for Walker { genes, walk, ticks } in walkers.iter_mut() {
                    strides.take(walk, ticks, &genes[..shared].as_chunks().0[stride]);
                }
            }
            walked = shared - shared % strides::MOVES;
        }
        for tick in walked..shared {
            for walker in walkers.iter_mut() {
                step(walker, walker.genes[..shared][tick]);
            }
        }
        for walker in walkers {
            for &gene in &walker.genes[shared..] {
                step(walker, gene);
            }
        }
    }
}
