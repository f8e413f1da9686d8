//! The batch engine. All lanes share the tick, and so the pipes' positions.

use fearless_simd::{Simd, dispatch};
use finchlab::scene::lanes::{Lanes, Row, Stored, Wide};
use finchlab::scene::trials::{LanePool, Outcome, Share, Test, share_out};
use finchlab::scene::{Compute, Fitness, Population};

use super::track::Stretch;
use super::{Flappy, rules};

// The rows of a bird's state. The gaps of the pipes in play follow these.
const Y: usize = 0;
const VELOCITY: usize = 1;
/// Twice the ticks flown before a crash, plus one if the bird was too low. Infinite while alive.
const FATE: usize = 2;
const GAPS: usize = 3;

impl Flappy {
    pub(super) fn fly(
        &self,
        population: &Population,
        test: &Test,
        compute: Compute,
    ) -> Vec<Outcome> {
        share_out(population, test, self.outcome(test.ticks, None), compute, |share| {
            dispatch!(compute.level, simd => self.fly_share(simd, share, test.ticks, compute));
        })
    }

    #[inline(always)]
    fn outcome(&self, ticks: u32, failure: Option<u8>) -> Outcome {
        Outcome {
            fitness: Fitness { score: rules::score(self.track.pipes_scored(ticks), ticks), ticks },
            failure,
        }
    }

    /// A pipe has two gap rows, for before and after it is recycled.
    fn gap_rows(&self) -> usize {
        2 * self.physics.pipe_starts.len()
    }

    #[inline(always)]
    fn fly_share<S: Simd>(&self, simd: S, share: Share<'_>, ticks: u32, compute: Compute) {
        let mut state = vec![self.physics.start_y, self.physics.start_velocity, f32::INFINITY];
        state.resize(GAPS + self.gap_rows(), 0.0);
        let (mut flock, mut loaded) =
            (LanePool::new(simd, share, &state), vec![None; self.gap_rows()]);
        let room = self.shape.value_count();
        let mut values_1 = vec![Wide::<S, 1>::zero(simd); room];
        let mut values_2 = vec![Wide::<S, 2>::zero(simd); room];
        let mut values_3 = vec![Wide::<S, 3>::zero(simd); room];
        let mut values_4 = vec![Wide::<S, 4>::zero(simd); room];
        for stretch in &self.track.stretches {
            if flock.is_empty() || stretch.ticks.start >= ticks || compute.is_cancelled() {
                break;
            }
            for &pipe in [&stretch.sensed].into_iter().chain(&stretch.overlapped) {
                let row = pipe as usize % loaded.len();
                if loaded[row].replace(pipe) != Some(pipe) {
                    flock.load(GAPS + row, |course| self.physics.gap_centre(course, pipe));
                }
            }
            for (block, vectors) in flock.blocks() {
                match vectors {
                    1 => self.fly_stretch(stretch, ticks, block, &mut values_1),
                    2 => self.fly_stretch(stretch, ticks, block, &mut values_2),
                    3 => self.fly_stretch(stretch, ticks, block, &mut values_3),
                    _ => self.fly_stretch(stretch, ticks, block, &mut values_4),
                }
            }
            let place = 2 * u8::from(!stretch.overlapped.is_empty());
            flock.end_trials(FATE, |fate| {
                self.outcome(fate as u32 / 2 + 1, Some(place + (fate as u32 % 2) as u8))
            });
        }
    }

    /// Flies the first `K` vectors of a block through one stretch.
    #[inline(always)]
    fn fly_stretch<S: Simd, const K: usize>(
        &self,
        stretch: &Stretch,
        ticks: u32,
        block: &mut [Row<S>],
        values: &mut [Wide<S, K>],
    ) {
        let (physics, shape) = (&*self.physics, &*self.shape);
        let slots = self.gap_rows();
        let (state, genes) = block.split_at_mut(GAPS + slots);
        let (mut y, mut velocity, mut fate): (Wide<S, K>, _, Wide<S, K>) =
            (state[Y].load(), state[VELOCITY].load(), state[FATE].load());
        let gap_of = |pipe: u32| physics.gap_at(pipe, state[GAPS + pipe as usize % slots].load());
        let gap = gap_of(stretch.sensed);
        let mut corridor = physics.open_sky(y);
        for &pipe in &stretch.overlapped {
            corridor = physics.through_gap(corridor, gap_of(pipe));
        }
        for tick in stretch.ticks.start..stretch.ticks.end.min(ticks) {
            let inputs = physics.sense(y, velocity, gap, self.track.sensed_left[tick as usize]);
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
}
