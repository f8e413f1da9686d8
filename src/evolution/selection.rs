use rand::RngExt;
use rand::seq::SliceRandom;

use super::Breeding;
use crate::random::Random;

crate::choice! {
    /// How parents are chosen. Equal fitness always gives an equal chance.
    pub enum Selection {
        /// In proportion to fitness. Negative fitness is shifted up until the worst is zero.
        Roulette = "roulette",
        /// The same chances as roulette, with evenly spaced pointers: no one is just unlucky.
        StochasticUniversal = "stochastic_universal",
        /// The best of a few drawn at random.
        Tournament = "tournament",
        /// Falling in a straight line from the best to the worst, just as in a tournament of two.
        Rank = "rank",
        /// Only the best share, all equally.
        Truncation = "truncation",
    }
}

/// Every selection as a wheel with one slice for each genome. A pick costs O(log n).
#[derive(Clone, Debug, Default)]
pub(crate) struct Wheel {
    /// Where each slice ends.
    ends: Vec<f64>,
    order: Vec<usize>,
}

/// Best first, and the lowest id among equals.
pub(super) fn by_fitness(fitness: &[f32]) -> impl Fn(&usize, &usize) -> std::cmp::Ordering {
    move |&a, &b| (fitness[b] + 0.0).total_cmp(&(fitness[a] + 0.0)).then(a.cmp(&b))
}

/// Fills `ids` with all of them, [`by_fitness`].
pub(super) fn put_in_order(fitness: &[f32], ids: &mut Vec<usize>) {
    // For so few, counting those ahead of each is quicker than a sort, whose branches cannot be foreseen.
    const FEW: usize = 24;
    ids.clear();
    ids.extend(0..fitness.len());
    if fitness.len() > FEW {
        return ids.sort_unstable_by(by_fitness(fitness));
    }
    for (id, own) in fitness.iter().enumerate() {
        let (before, after) = fitness.split_at(id);
        let ahead = before.iter().filter(|&other| other >= own).count();
        ids[ahead + after.iter().filter(|&other| other > own).count()] = id;
    }
}

impl Wheel {
    pub fn divide(&mut self, breeding: &Breeding, fitness: &[f32]) {
        let count = fitness.len() as f64;
        match breeding.selection {
            Selection::Roulette | Selection::StochasticUniversal => self.weigh_by_fitness(fitness),
            Selection::Tournament => {
                self.weigh_by_rank(fitness, |top| {
                    1.0 - libm::pow(1.0 - top, breeding.tournament_size as f64)
                });
            }
            Selection::Rank => self.weigh_by_rank(fitness, |top| top * (2.0 - top)),
            Selection::Truncation => {
                let kept = (breeding.truncation_share * count).round().max(1.0) / count;
                self.weigh_by_rank(fitness, |top| top.min(kept));
            }
        }
        let mut total = 0.0;
        for end in &mut self.ends {
            total += *end;
            *end = total;
        }
    }

    fn weigh_by_fitness(&mut self, fitness: &[f32]) {
        let floor =
            fitness.iter().fold(0.0, |floor, &value| if value < floor { value } else { floor });
        self.ends.clear();
        self.ends.extend(fitness.iter().map(|&value| f64::from(value) - f64::from(floor)));
        if self.ends.iter().all(|&weight| weight == 0.0) {
            self.ends.fill(1.0);
        }
    }

    /// `weight_of_top` gives the weight held by the best share of the population together.
    fn weigh_by_rank(&mut self, fitness: &[f32], weight_of_top: impl Fn(f64) -> f64) {
        put_in_order(fitness, &mut self.order);
        self.ends.resize(fitness.len(), 0.0);
        let (mut ranked, mut given) = (0, 0.0);
        for equals in self.order.chunk_by(|&a, &b| fitness[a] == fitness[b]) {
            ranked += equals.len();
            let due = weight_of_top(ranked as f64 / fitness.len() as f64);
            for &id in equals {
                self.ends[id] = (due - given).max(0.0) / equals.len() as f64;
            }
            given = due;
        }
    }

    /// Each genome's chance of being one pick.
    pub fn chances(&self) -> Vec<f64> {
        let starts = [0.0].into_iter().chain(self.ends.iter().copied());
        self.ends.iter().zip(starts).map(|(end, start)| (end - start) / self.total()).collect()
    }

    fn total(&self) -> f64 {
        self.ends.last().copied().unwrap_or_default()
    }

    // Apart from its caller, the searches keep their registers.
    #[inline(never)]
    pub fn pick(&self, selection: Selection, picks: &mut [usize], random: &mut Random) {
        let total = self.total();
        if selection == Selection::StochasticUniversal {
            let (offset, spacing) = (random.random::<f64>(), total / picks.len() as f64);
            self.look_up(picks, |index| (index as f64 + offset) * spacing);
            picks.shuffle(random);
        } else {
            self.look_up(picks, |_| random.random::<f64>() * total);
        }
    }

    /// Finds the slice under each pick's pointer. Several binary searches advance together, so
    /// that none waits for its own loads.
    fn look_up(&self, picks: &mut [usize], mut pointer_of: impl FnMut(usize) -> f64) {
        const ABREAST: usize = 8;
        for (group, picks) in picks.chunks_mut(ABREAST).enumerate() {
            let (mut pointers, mut slices) = ([0.0; ABREAST], [0; ABREAST]);
            for (index, pointer) in pointers[..picks.len()].iter_mut().enumerate() {
                *pointer = pointer_of(group * ABREAST + index);
            }
            let mut candidates = self.ends.len();
            while candidates > 1 {
                let half = candidates / 2;
                for (slice, pointer) in slices.iter_mut().zip(pointers) {
                    *slice = std::hint::select_unpredictable(
                        self.ends[*slice + half - 1] <= pointer,
                        *slice + half,
                        *slice,
                    );
                }
                candidates -= half;
            }
            picks.copy_from_slice(&slices[..picks.len()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::settings::Choice;
    use crate::testing::{random, seeded};

    fn wheel(selection: Selection, fitness: &[f32]) -> Wheel {
        let breeding = Breeding {
            selection,
            tournament_size: 2,
            truncation_share: 0.5,
            ..Breeding::default()
        };
        let mut wheel = Wheel::default();
        wheel.divide(&breeding, fitness);
        wheel
    }

    #[test]
    fn chances_follow_each_rule() {
        let chances = |selection| wheel(selection, &[1.0, 4.0, 0.0, 3.0]).chances();
        assert_eq!(chances(Selection::Roulette), [0.125, 0.5, 0.0, 0.375]);
        assert_eq!(chances(Selection::Tournament), [3.0, 7.0, 1.0, 5.0].map(|n| n / 16.0));
        assert_eq!(chances(Selection::Rank), chances(Selection::Tournament));
        assert_eq!(chances(Selection::Truncation), [0.0, 0.5, 0.0, 0.5]);
        assert_eq!(wheel(Selection::Roulette, &[-3.0, -1.0, 3.0]).chances(), [0.0, 0.25, 0.75]);
    }

    #[test]
    fn equal_fitness_gives_equal_chances() {
        for &selection in Selection::ALL {
            for value in [0.0, 7.0, -2.0] {
                assert_eq!(
                    wheel(selection, &[value; 4]).chances(),
                    [0.25; 4],
                    "{selection:?} of {value}"
                );
            }
        }
    }

    #[test]
    fn picks_follow_the_chances() {
        for &selection in Selection::ALL {
            let wheel = wheel(selection, &[1.0, 4.0, 0.0, 3.0]);
            let mut picks = vec![0; 40_000];
            wheel.pick(selection, &mut picks, &mut random(1));
            let tolerance = if selection == Selection::StochasticUniversal { 1e-4 } else { 0.01 };
            for (id, chance) in wheel.chances().into_iter().enumerate() {
                let share = picks.iter().filter(|&&pick| pick == id).count() as f64 / 40_000.0;
                assert!(
                    (share - chance).abs() < tolerance,
                    "{selection:?} picks {id} with {share}"
                );
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn few_are_put_in_the_same_order_as_many(fitness in prop::collection::vec(-5_i8..5, 1..40)) {
            let fitness: Vec<f32> = fitness.into_iter().map(f32::from).collect();
            let mut ids = Vec::new();
            put_in_order(&fitness, &mut ids);
            prop_assert!(ids.is_sorted_by(|a, b| by_fitness(&fitness)(a, b).is_lt()));
        }

        #[test]
        fn the_fitter_never_has_the_smaller_chance(fitness in prop::collection::vec(-50_i8..50, 1..40)) {
            let fitness: Vec<f32> = fitness.into_iter().map(f32::from).collect();
            for &selection in Selection::ALL {
                let chances = wheel(selection, &fitness).chances();
                prop_assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-9);
                for (a, b) in (0..fitness.len()).zip(1..fitness.len()) {
                    prop_assert!(f64::from(fitness[a] - fitness[b]) * (chances[a] - chances[b]) > -1e-9);
                }
            }
        }
    }
}
