//! CMA-ES, with active updates and with restarts that double the population.

mod bounds;
mod distribution;
mod rates;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use self::bounds::Bounds;
use self::distribution::{Distribution, Samples};
use self::rates::Rates;
use super::optimizer::{Context, Optimizer};
use super::random_search::RandomSearch;
use super::selection::put_in_order;
use super::{Birth, Breeding, GeneSpace, Lineage, Population};
use crate::error::{Result, ensure};
use crate::files::SavedState;
use crate::limits;
use crate::random::Random;

/// Doubling stops here.
const LARGEST_POPULATION: usize = 4096;

/// A normal distribution over two genes.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    /// The mean of each.
    pub centre: [f64; 2],
    /// Their covariance matrix.
    pub covariance: [[f64; 2]; 2],
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    restarts: u32,
    /// `None` until the first generation since a start has been told.
    distribution: Option<Distribution>,
    /// What the normal draws of the generation that awaits its fitness come from.
    seed: u64,
    /// The fitness that all have had for so many generations, as near as an `f32` can tell.
    level: (f32, u32),
}

#[derive(Clone)]
pub(super) struct CmaEs {
    state: State,
    length: usize,
    bounds: Bounds,
    room: Room,
}

/// What only saves work, and so is not cloned.
#[derive(Default)]
struct Room {
    rates: Rates,
    samples: Samples,
    order: Vec<usize>,
    /// By id.
    weights: Vec<f64>,
    /// One for each gene of the generation, if they are at hand.
    draws: Vec<f32>,
}

impl Clone for Room {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl CmaEs {
    pub fn new(space: &GeneSpace) -> Self {
        Self {
            state: State::default(),
            length: space.length(),
            bounds: Bounds::of(space),
            room: Room::default(),
        }
    }

    fn draw(&mut self, count: usize) {
        let mut random = Random::seed_from_u64(self.state.seed);
        let Room { draws, samples, .. } = &mut self.room;
        samples.group = None;
        draws.clear();
        // Rounding hides what a platform's own `exp` and `ln` could change in the last bit.
        draws.extend((0..count).map(|_| random.sample::<f64, _>(StandardNormal) as f32));
    }

    fn restart(&mut self) {
        self.state = State { restarts: self.state.restarts.saturating_add(1), ..State::default() };
    }

    /// Whether a better quarter of the population has stood on one level for long.
    fn is_stalled(&mut self, best: f32, good: f32, size: usize) -> bool {
        let (level, generations) = &mut self.state.level;
        let is_level = |other: f32| (best - other).abs() <= 2.0 * f32::EPSILON * best.abs() + 1e-12;
        (*level, *generations) = if is_level(good) && is_level(*level) {
            (*level, generations.saturating_add(1))
        } else {
            (best, 0)
        };
        *generations as usize > 10 + 30 * self.length / size
    }
}

impl Optimizer for CmaEs {
    fn ask(
        &mut self,
        context: Context<'_>,
        children: &mut Population,
        random: &mut Random,
        lineage: Option<&mut Lineage>,
    ) {
        if context.parents.is_none() && self.state.distribution.is_some() {
            self.restart();
        }
        let first = context.breeding.population;
        let most = LARGEST_POPULATION.min(limits::TOTAL_GENES / self.length);
        let population = (first << self.state.restarts.min(11)).min(most).max(first);
        if self.state.distribution.is_some() {
            self.state.seed = random.next_u64();
            self.draw(population * self.length);
        }
        let Some(distribution) = &self.state.distribution else {
            let breeding = &Breeding { population, ..context.breeding.clone() };
            return RandomSearch.ask(Context { breeding, ..context }, children, random, lineage);
        };
        let Room { draws, samples, .. } = &mut self.room;
        let genes = children.reshape(population, self.length);
        dispatch!(Level::new(), _ => distribution.place(draws, genes, self.bounds, samples));
        if let Some(lineage) = lineage {
            lineage.births = vec![Birth::Newcomer; population];
        }
    }

    fn tell(&mut self, population: &Population, fitness: &[f32]) {
        if self.state.distribution.is_some() && self.room.draws.len() != population.genes().len() {
            self.draw(population.genes().len());
        }
        let Room { rates, samples, order, weights, draws } = &mut self.room;
        let size = fitness.len();
        if rates.weights.len() != size {
            *rates = Rates::new(self.length, size);
        }
        put_in_order(fitness, order);
        weights.resize(size, 0.0);
        order.iter().zip(&rates.weights).for_each(|(&id, &weight)| weights[id] = weight);
        let best = fitness[order[0]];
        let good = fitness[order[size.div_ceil(4).min(size - 1)]];
        let is_sound = match &mut self.state.distribution {
            Some(distribution) => {
                let width = self.bounds.width();
                dispatch!(Level::new(), _ => distribution.learn(draws, weights, rates, samples, width))
            }
            None => {
                self.state.distribution =
                    Some(Distribution::around(population, weights, self.bounds.width()));
                true
            }
        };
        draws.clear();
        if !is_sound || self.is_stalled(best, good, size) {
            self.restart();
        }
    }

    fn adapt(&mut self, space: &GeneSpace) {
        self.bounds = Bounds::of(space);
    }

    fn save(&self) -> Option<SavedState> {
        Some(SavedState::of(&self.state))
    }

    fn restore(&mut self, state: &SavedState) -> Result<()> {
        self.state = state.read()?;
        let is_whole = self
            .state
            .distribution
            .as_mut()
            .is_none_or(|distribution| distribution.recover(self.length));
        ensure!(is_whole, "the saved distribution of CMA-ES is damaged");
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.state.distribution.as_ref().map_or(0, Distribution::bytes)
    }

    fn spread(&self, genes: [usize; 2]) -> Option<Spread> {
        self.state
            .distribution
            .as_ref()
            .filter(|_| genes.iter().all(|&gene| gene < self.length))
            .map(|own| own.spread(genes, self.bounds))
    }
}
