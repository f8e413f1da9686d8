//! The batch engine. All lanes share the tick, and so the pipes' positions.

use fearless_simd::{Simd, dispatch};
use finchlab::scene::lanes::{Circuit, Lanes, Row, Stored, Wide};
use finchlab::scene::trials::{LanePool, Outcome, Share, Test, share_out};
use finchlab::scene::{Compute, Fitness, Population, switched_on};

use super::track::Stretch;
use super::{Flappy, rules};

// The rows of a bird's state. The gaps of the pipes in play follow these.
const Y: usize = 0;
const VELOCITY: usize = 1;
/// Twice the ticks flown before a crash, plus one if the bird was too low. Infinite while alive.
const FATE: usize = 2;
const GAPS: usize = 3;
// Birds with senses or a reward of the user's own have these rows after the gaps.
const NEXT_GAP: usize = 0;
const FLAPS: usize = 1;
const OFF_CENTRE: usize = 2;
const EXTRAS: usize = 3;

impl Flappy {
    pub(super) fn fly(
        &self,
        population: &Population,
        test: &Test,
        compute: Compute,
    ) -> Vec<Outcome> {
        share_out(population, test, self.outcome(test.ticks, None), compute, |share| {
            if self.reward.is_none() && self.has_usual_senses {
                dispatch!(compute.level, simd => self.fly_share::<_, false>(simd, share, test.ticks, compute));
            } else {
                dispatch!(compute.level, simd => self.fly_share::<_, true>(simd, share, test.ticks, compute));
            }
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

    /// The usual birds have code of their own, which pays nothing for what is `CUSTOM`.
    #[inline(always)]
    fn fly_share<S: Simd, const CUSTOM: bool>(
        &self,
        simd: S,
        share: Share<'_>,
        ticks: u32,
        compute: Compute,
    ) {
        let mut state = vec![self.physics.start_y, self.physics.start_velocity, f32::INFINITY];
        let extras = GAPS + self.gap_rows();
        state.resize(extras + if CUSTOM { EXTRAS } else { 0 }, 0.0);
        let ending = if CUSTOM { [FATE, extras + FLAPS, extras + OFF_CENTRE] } else { [FATE; 3] };
        let rewarded = |mut outcome: Outcome, [_, flaps, off_centre]: [f32; 3]| {
            if let Some(formula) = self.reward.as_ref().filter(|_| CUSTOM) {
                let ticks = outcome.fitness.ticks;
                outcome.fitness.score = rules::reward(
                    formula,
                    self.track.pipes_scored(ticks),
                    ticks,
                    flaps,
                    off_centre,
                );
            }
            outcome
        };
        let (mut flock, circuit) = LanePool::of_networks(simd, share, &state, &self.shape);
        let (mut loaded, room) = (vec![None; self.gap_rows()], circuit.value_count());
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
            if CUSTOM {
                flock.load(extras + NEXT_GAP, |course| {
                    self.physics.gap_centre(course, stretch.sensed + 1)
                });
            }
            for (block, vectors) in flock.blocks() {
                macro_rules! fly {
                    ($values:ident) => {
                        self.fly_stretch::<S, _, CUSTOM>(
                            stretch,
                            ticks,
                            &circuit,
                            block,
                            &mut $values,
                        )
                    };
                }
                match vectors {
                    1 => fly!(values_1),
                    2 => fly!(values_2),
                    3 => fly!(values_3),
                    _ => fly!(values_4),
                }
            }
            let place = 2 * u8::from(!stretch.overlapped.is_empty());
            flock.end_trials(FATE, ending, |values @ [fate, ..]| {
                rewarded(
                    self.outcome(fate as u32 / 2 + 1, Some(place + (fate as u32 % 2) as u8)),
                    values,
                )
            });
        }
        if CUSTOM {
            flock.load(FATE, |_| 0.0);
            flock.end_trials(FATE, ending, |values| rewarded(self.outcome(ticks, None), values));
        }
    }

    /// Flies the first `K` vectors of a block through one stretch.
    #[inline(always)]
    fn fly_stretch<S: Simd, const K: usize, const CUSTOM: bool>(
        &self,
        stretch: &Stretch,
        ticks: u32,
        circuit: &Circuit,
        block: &mut [Row<S>],
        values: &mut [Wide<S, K>],
    ) {
        let (physics, slots) = (&*self.physics, self.gap_rows());
        let (state, genes) = block.split_at_mut(GAPS + slots + if CUSTOM { EXTRAS } else { 0 });
        let mut y: Wide<S, K> = state[Y].load();
        let mut velocity = state[VELOCITY].load();
        let mut fate: Wide<S, K> = state[FATE].load();
        let gap_of = |pipe: u32| physics.gap_at(pipe, state[GAPS + pipe as usize % slots].load());
        let gap = gap_of(stretch.sensed);
        let mut corridor = physics.open_sky(y);
        for &pipe in &stretch.overlapped {
            corridor = physics.through_gap(corridor, gap_of(pipe));
        }
        let extra = |row: usize| if CUSTOM { GAPS + slots + row } else { Y };
        let next_centre: Wide<S, K> = state[extra(NEXT_GAP)].load();
        let mut flaps: Wide<S, K> = state[extra(FLAPS)].load();
        let mut off_centre: Wide<S, K> = state[extra(OFF_CENTRE)].load();
        for tick in stretch.ticks.start..stretch.ticks.end.min(ticks) {
            let senses =
                physics.sense(y, velocity, gap, next_centre, self.track.sensed_left[tick as usize]);
            // With a number of inputs that the compiler knows, it unrolls the first layer.
            let output = if !CUSTOM || self.has_usual_senses {
                circuit.forward(genes, &senses[..rules::USUAL_SENSES], values)[0]
            } else {
                let (inputs, count) = switched_on(senses, self.switches);
                circuit.forward(genes, &inputs[..count], values)[0]
            };
            let wants = rules::wants_to_flap(output);
            (y, velocity) = physics.fly(y, velocity, wants);
            if CUSTOM {
                let was_alive = y.filled(f32::MAX).below(fate);
                flaps = Wide::choose(
                    was_alive,
                    Wide::choose(wants, flaps + y.filled(1.0), flaps),
                    flaps,
                );
                off_centre = Wide::choose(was_alive, y - gap.centre, off_centre);
            }

            let [too_high, too_low] = corridor.crossed_by(y);
            fate = Wide::choose(too_high, fate.at_most(y.filled((2 * tick) as f32)), fate);
            fate = Wide::choose(too_low, fate.at_most(y.filled((2 * tick + 1) as f32)), fate);
        }
        if CUSTOM {
            flaps.store(&mut state[extra(FLAPS)]);
            off_centre.store(&mut state[extra(OFF_CENTRE)]);
        }
        y.store(&mut state[Y]);
        velocity.store(&mut state[VELOCITY]);
        fate.store(&mut state[FATE]);
    }
}
