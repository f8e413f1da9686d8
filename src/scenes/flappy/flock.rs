//! The batch engine: flights side by side in vector lanes, on all cores.
//!
//! A lane is one genome on one course. All lanes share the tick, and so the pipes' positions.
//! After each stretch the last living lanes move into the places of the dead.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use super::course::Course;
use super::track::Stretch;
use super::{Flappy, rules};
use crate::lanes::{INTERLEAVE, Lanes, Row, Stored, Wide};
use crate::sim::Compute;

/// Fewer flights than this are not worth a thread.
const SMALLEST_FLOCK: usize = 16;
const LARGEST_FLOCK: usize = 1024;
/// Keeps a flock of large brains to a few megabytes.
const MOST_GENES_IN_A_FLOCK: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flight {
    pub ticks: u32,
    pub crash: Option<Crash>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crash {
    TooHigh,
    TooLow,
}

impl Flappy {
    /// Flies each genome in `genes` on each course, and returns the flights genome by genome.
    /// `None` if the work is cancelled.
    pub(super) fn fly(
        &self,
        genes: &[f32],
        courses: &[Course],
        ticks: u32,
        compute: Compute,
    ) -> Option<Vec<Flight>> {
        let length = self.space.length();
        let mut flights = vec![Flight { ticks, crash: None }; genes.len() / length * courses.len()];
        let largest = (MOST_GENES_IN_A_FLOCK / length).clamp(64, LARGEST_FLOCK);
        let flocks = flights.len().div_ceil(largest).next_multiple_of(compute.threads()).max(1);
        let size = flights.len().div_ceil(flocks).max(SMALLEST_FLOCK);
        let fly_flock = |(index, flights): (usize, &mut [Flight])| {
            if compute.is_cancelled() {
                return;
            }
            let plan =
                Plan { scene: self, genes, courses, ticks, first_flight: index * size, compute };
            dispatch!(compute.level, simd => Flock::new(simd, &plan, flights.len()).fly(&plan, flights));
        };
        if compute.threads() > 1 && flights.len() > size {
            flights.par_chunks_mut(size).enumerate().for_each(fly_flock);
        } else {
            flights.chunks_mut(size).enumerate().for_each(fly_flock);
        }
        (!compute.is_cancelled()).then_some(flights)
    }
}

struct Plan<'a> {
    scene: &'a Flappy,
    genes: &'a [f32],
    courses: &'a [Course],
    ticks: u32,
    first_flight: usize,
    compute: Compute<'a>,
}

// The rows of a block. The gaps of the pipes in play follow these, and then the genes.
const Y: usize = 0;
const VELOCITY: usize = 1;
/// Twice the ticks flown before a crash, plus one if the bird was too low. Infinite while alive.
const FATE: usize = 2;
const GAPS: usize = 3;

/// Blocks of rows, where a row holds one quantity for [`INTERLEAVE`] vectors of lanes.
struct Flock<S: Simd> {
    rows: Vec<Row<S>>,
    rows_per_block: usize,
    /// For each living lane, its flight and its course.
    lanes: Vec<(usize, usize)>,
    /// The pipe whose gaps each gap row holds. A pipe has two rows, for before and after recycling.
    pipes: Vec<Option<u32>>,
}

impl<S: Simd> Flock<S> {
    const VECTOR: usize = S::f32s::LEN;
    const BLOCK: usize = Self::VECTOR * INTERLEAVE;

    #[inline(always)]
    fn new(simd: S, plan: &Plan<'_>, size: usize) -> Self {
        let (physics, length) = (&plan.scene.physics, plan.scene.space.length());
        let pipes = vec![None; 2 * physics.pipe_starts.len()];
        let first_gene = GAPS + pipes.len();
        let rows_per_block = first_gene + length;
        let rows = vec![
            [S::f32s::splat(simd, 0.0); INTERLEAVE];
            rows_per_block * size.div_ceil(Self::BLOCK)
        ];
        let mut flock = Self { rows, rows_per_block, lanes: Vec::with_capacity(size), pipes };
        for lane in 0..size {
            let flight = plan.first_flight + lane;
            flock.lanes.push((lane, flight % plan.courses.len()));
            *flock.cell(lane, Y) = physics.start_y;
            *flock.cell(lane, VELOCITY) = physics.start_velocity;
            *flock.cell(lane, FATE) = f32::INFINITY;
            for (index, &gene) in
                plan.genes[flight / plan.courses.len() * length..][..length].iter().enumerate()
            {
                *flock.cell(lane, first_gene + index) = gene;
            }
        }
        flock
    }

    #[inline(always)]
    fn cell(&mut self, lane: usize, row: usize) -> &mut f32 {
        let row = &mut self.rows[lane / Self::BLOCK * self.rows_per_block + row];
        &mut row[lane / Self::VECTOR % INTERLEAVE][lane % Self::VECTOR]
    }

    #[inline(always)]
    fn fly(mut self, plan: &Plan<'_>, flights: &mut [Flight]) {
        let (blank, room) = (self.rows[Y], plan.scene.shape.value_count());
        let mut values_1: Vec<Wide<S, 1>> = vec![blank.load(); room];
        let mut values_2: Vec<Wide<S, 2>> = vec![blank.load(); room];
        let mut values_3: Vec<Wide<S, 3>> = vec![blank.load(); room];
        let mut values_4: Vec<Wide<S, 4>> = vec![blank.load(); room];
        for stretch in &plan.scene.track.stretches {
            if self.lanes.is_empty()
                || stretch.ticks.start >= plan.ticks
                || plan.compute.is_cancelled()
            {
                break;
            }
            self.load_gaps(plan, stretch.sensed);
            for &pipe in &stretch.overlapped {
                self.load_gaps(plan, pipe);
            }
            let vectors = self.lanes.len().div_ceil(Self::VECTOR);
            for (block, first) in self
                .rows
                .chunks_exact_mut(self.rows_per_block)
                .zip((0..vectors).step_by(INTERLEAVE))
            {
                match vectors - first {
                    1 => fly_stretch(plan, stretch, block, &mut values_1),
                    2 => fly_stretch(plan, stretch, block, &mut values_2),
                    3 => fly_stretch(plan, stretch, block, &mut values_3),
                    _ => fly_stretch(plan, stretch, block, &mut values_4),
                }
            }
            self.remove_the_dead(flights);
        }
    }

    #[inline(always)]
    fn load_gaps(&mut self, plan: &Plan<'_>, pipe: u32) {
        let slot = pipe as usize % self.pipes.len();
        if self.pipes[slot].replace(pipe) == Some(pipe) {
            return;
        }
        for lane in 0..self.lanes.len() {
            let (_, course) = self.lanes[lane];
            *self.cell(lane, GAPS + slot) =
                plan.courses[course].gap_centre(pipe, &plan.scene.physics);
        }
    }

    #[inline(always)]
    fn remove_the_dead(&mut self, flights: &mut [Flight]) {
        // From the back, so that the lane which fills a place is known to be alive.
        for vector in (0..self.lanes.len().div_ceil(Self::VECTOR)).rev() {
            let fates =
                self.rows[vector / INTERLEAVE * self.rows_per_block + FATE][vector % INTERLEAVE];
            let in_use = (self.lanes.len() - vector * Self::VECTOR).min(Self::VECTOR);
            let mut dead = fates.simd_lt(f32::INFINITY).to_bitmask() & ((1 << in_use) - 1);
            while let Some(index) = dead.checked_ilog2() {
                dead ^= 1 << index;
                let (lane, fate) =
                    (vector * Self::VECTOR + index as usize, fates[index as usize] as u32);
                let (flight, _) = self.lanes.swap_remove(lane);
                let crash = if fate % 2 == 0 { Crash::TooHigh } else { Crash::TooLow };
                flights[flight] = Flight { ticks: fate / 2 + 1, crash: Some(crash) };
                for row in 0..self.rows_per_block {
                    *self.cell(lane, row) = *self.cell(self.lanes.len(), row);
                }
            }
        }
    }
}

/// Flies the first `K` vectors of a block through one stretch.
#[inline(always)]
fn fly_stretch<S: Simd, const K: usize>(
    plan: &Plan<'_>,
    stretch: &Stretch,
    block: &mut [Row<S>],
    values: &mut [Wide<S, K>],
) {
    let (physics, shape) = (&*plan.scene.physics, &*plan.scene.shape);
    let slots = 2 * physics.pipe_starts.len();
    let (state, genes) = block.split_at_mut(GAPS + slots);
    let (mut y, mut velocity, mut fate): (Wide<S, K>, _, Wide<S, K>) =
        (state[Y].load(), state[VELOCITY].load(), state[FATE].load());
    let gap_centre = state[GAPS + stretch.sensed as usize % slots].load();
    let mut corridor = physics.open_sky(y);
    for &pipe in &stretch.overlapped {
        corridor = physics.through_gap(corridor, state[GAPS + pipe as usize % slots].load());
    }
    for tick in stretch.ticks.start..stretch.ticks.end.min(plan.ticks) {
        let inputs =
            physics.sense(y, velocity, gap_centre, plan.scene.track.sensed_left[tick as usize]);
        let output = shape.forward(genes, &inputs, values)[0];
        (y, velocity) = physics.fly(y, velocity, rules::wants_to_flap(output));
        let [too_high, too_low] = corridor.crossed_by(y);
        fate = Wide::choose(too_high, fate.at_most(y.filled((2 * tick) as f32)), fate);
        fate = Wide::choose(too_low, fate.at_most(y.filled((2 * tick + 1) as f32)), fate);
    }
    y.store(&mut state[Y]);
    velocity.store(&mut state[VELOCITY]);
    fate.store(&mut state[FATE]);
}
