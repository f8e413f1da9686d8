//! The frame of a batch engine: trials side by side in vector lanes, on all cores.

use std::sync::Arc;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::{Course, Outcome, Test};
use crate::compute::Compute;
use crate::evolution::Population;
use crate::lanes::{INTERLEAVE, Row};
use crate::neural::{Circuit, Shape};

/// Fewer trials than this are not worth a thread.
const SMALLEST_SHARE: usize = 32;
const LARGEST_SHARE: usize = 1024;
/// Where work takes turns on one thread, a share has to fit in a turn.
const SHARE_IN_A_TURN: usize = 64;
/// Keeps a pool of large genomes to a few megabytes.
const MOST_GENES_IN_A_SHARE: usize = 1 << 20;

/// The trials that one thread takes at a time. A trial is one genome on one course.
pub struct Share<'a> {
    population: &'a Population,
    courses: &'a [Course],
    first: usize,
    outcomes: &'a mut [Outcome],
}

impl<'a> Share<'a> {
    fn own_genomes(&self) -> Vec<&'a [f32]> {
        let (courses, end) = (self.courses.len(), self.first + self.outcomes.len());
        (self.first / courses..end.div_ceil(courses)).map(|id| self.population.genome(id)).collect()
    }

    /// For an engine without lanes: each genome, with its first course's place in the test and an outcome
    /// to fill in for that and each further one.
    pub fn genomes(self) -> impl Iterator<Item = (&'a [f32], usize, &'a mut [Outcome])> {
        let Self { population, courses, mut first, mut outcomes } = self;
        std::iter::from_fn(move || {
            let (id, course) = (first / courses.len(), first % courses.len());
            let count = outcomes.len().min(courses.len() - course);
            first += count;
            outcomes
                .split_off_mut(..count)
                .filter(|own| !own.is_empty())
                .map(|own| (population.genome(id), course, own))
        })
    }
}

/// Divides every genome's trials among the threads. One that `run` does not end stays as `unended`.
pub fn share_out(
    population: &Population,
    test: &Test,
    unended: Outcome,
    compute: Compute,
    run: impl Fn(Share<'_>) + Sync,
) -> Vec<Outcome> {
    let mut outcomes = vec![unended; population.size() * test.courses.len()];
    let largest = match compute.recall {
        Some(_) => SHARE_IN_A_TURN,
        None => (MOST_GENES_IN_A_SHARE / population.genome_length()).clamp(64, LARGEST_SHARE),
    };
    let shares = outcomes.len().div_ceil(largest).next_multiple_of(compute.threads()).max(1);
    let size = outcomes.len().div_ceil(shares).max(SMALLEST_SHARE);
    let run_share = |(index, outcomes): (usize, &mut [Outcome])| {
        if !compute.is_cancelled() {
            run(Share { population, courses: &test.courses, first: index * size, outcomes });
        }
    };
    if let Some(recall) = compute.recall {
        for (index, outcomes) in outcomes.chunks_mut(size).enumerate() {
            let part = recall.part(|| {
                run_share((index, outcomes));
                outcomes.to_vec()
            });
            let Some(part) = part else { break };
            outcomes.copy_from_slice(&part);
        }
    } else if compute.threads() > 1 && outcomes.len() > size {
        outcomes.par_chunks_mut(size).enumerate().for_each(run_share);
    } else {
        outcomes.chunks_mut(size).enumerate().for_each(run_share);
    }
    outcomes
}

/// A [`Share`] in lanes, kept packed: as trials end, the last ones move into their places.
///
/// Lanes come in blocks of rows. A row holds one quantity for [`INTERLEAVE`] vectors, and a block
/// holds the rows of the scene's own state and then one for each gene.
pub struct LanePool<'a, S: Simd> {
    share: Share<'a>,
    rows: Vec<Row<S>>,
    rows_per_block: usize,
    /// For each lane in use, its trial and its course.
    lanes: Vec<(usize, usize)>,
}

impl<'a, S: Simd> LanePool<'a, S> {
    const VECTOR: usize = S::f32s::LEN;
    const BLOCK: usize = Self::VECTOR * INTERLEAVE;

    /// Every lane begins with the same `state`, and holds its genome after that.
    #[inline(always)]
    pub fn new(simd: S, share: Share<'a>, state: &[f32]) -> Self {
        let genomes = share.own_genomes();
        Self::holding(simd, share, state, &genomes)
    }

    /// The same for genomes that are networks, whether layered or grown. Lanes then hold weights
    /// for the [`Circuit`].
    #[inline(always)]
    pub fn of_networks(
        simd: S,
        share: Share<'a>,
        state: &[f32],
        shape: &Arc<Shape>,
    ) -> (Self, Circuit) {
        let (circuit, weights) = Circuit::of(shape.clone(), &share.own_genomes())
            .expect("genes are checked when they are loaded");
        (Self::holding(simd, share, state, &weights), circuit)
    }

    /// `numbers` has an item for each of the share's own genomes.
    #[inline(always)]
    fn holding(simd: S, share: Share<'a>, state: &[f32], numbers: &[impl AsRef<[f32]>]) -> Self {
        let Share { courses, first, .. } = share;
        let longest = numbers.iter().map(|own| own.as_ref().len()).max().unwrap_or(0);
        let (size, rows_per_block) = (share.outcomes.len(), state.len() + longest);
        let rows = vec![
            [S::f32s::splat(simd, 0.0); INTERLEAVE];
            rows_per_block * size.div_ceil(Self::BLOCK)
        ];
        let mut pool = Self { share, rows, rows_per_block, lanes: Vec::with_capacity(size) };
        for lane in 0..size {
            pool.lanes.push((lane, (first + lane) % courses.len()));
            for (row, &value) in state.iter().enumerate() {
                *pool.cell(lane, row) = value;
            }
            for (gene, &value) in
                numbers[(first % courses.len() + lane) / courses.len()].as_ref().iter().enumerate()
            {
                *pool.cell(lane, state.len() + gene) = value;
            }
        }
        pool
    }

    /// Whether every trial has ended.
    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    /// Each block in use, with how many of its vectors are.
    #[inline(always)]
    pub fn blocks(&mut self) -> impl Iterator<Item = (&mut [Row<S>], usize)> {
        let vectors = self.lanes.len().div_ceil(Self::VECTOR);
        let in_use =
            (0..vectors).step_by(INTERLEAVE).map(move |first| (vectors - first).min(INTERLEAVE));
        self.rows.chunks_exact_mut(self.rows_per_block).zip(in_use)
    }

    /// Fills a row of the state from each lane's course.
    #[inline(always)]
    pub fn load(&mut self, row: usize, value: impl Fn(&Course) -> f32) {
        for lane in 0..self.lanes.len() {
            *self.cell(lane, row) = value(&self.share.courses[self.lanes[lane].1]);
        }
    }

    /// Ends the trials whose value in `row` is no longer infinite. `outcome` is given their values in `rows`.
    #[inline(always)]
    pub fn end_trials<const N: usize>(
        &mut self,
        row: usize,
        rows: [usize; N],
        outcome: impl Fn([f32; N]) -> Outcome,
    ) {
        // From the back, so that the lane which fills a place is known to go on.
        for vector in (0..self.lanes.len().div_ceil(Self::VECTOR)).rev() {
            let values =
                self.rows[vector / INTERLEAVE * self.rows_per_block + row][vector % INTERLEAVE];
            let in_use = (self.lanes.len() - vector * Self::VECTOR).min(Self::VECTOR);
            let mut ended = values.simd_lt(f32::INFINITY).to_bitmask() & ((1 << in_use) - 1);
            while let Some(index) = ended.checked_ilog2() {
                ended ^= 1 << index;
                let lane = vector * Self::VECTOR + index as usize;
                let outcome = outcome(rows.map(|row| *self.cell(lane, row)));
                self.share.outcomes[self.lanes.swap_remove(lane).0] = outcome;
                for row in 0..self.rows_per_block {
                    *self.cell(lane, row) = *self.cell(self.lanes.len(), row);
                }
            }
        }
    }

    #[inline(always)]
    fn cell(&mut self, lane: usize, row: usize) -> &mut f32 {
        let row = &mut self.rows[lane / Self::BLOCK * self.rows_per_block + row];
        &mut row[lane / Self::VECTOR % INTERLEAVE][lane % Self::VECTOR]
    }
}
