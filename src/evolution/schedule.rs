use super::{Breeding, Generation};

crate::choice! {
    /// How a rate changes during a run.
    pub enum RateSchedule {
        /// It stays as set.
        Fixed = "fixed",
        /// It halves every half-life, down to a hundredth: coarse first, then fine.
        Decay = "decay",
        /// It grows while the best fitness stalls, up to eightfold, and drops back on progress.
        RiseOnStall = "rise_on_stall",
    }
}

impl RateSchedule {
    pub(super) fn factor(self, breeding: &Breeding, generation: &Generation) -> f64 {
        match self {
            Self::Fixed => 1.0,
            Self::Decay => libm::exp2(-(generation.number as f64) / breeding.half_life).max(0.01),
            Self::RiseOnStall => (1.0 + generation.stalled_for as f64 / breeding.patience).min(8.0),
        }
    }
}

/// The rates in force at one breeding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rates {
    pub mutation: f64,
    pub mutation_size: f32,
    pub crossover: f64,
}

impl Rates {
    pub fn after(generation: &Generation, breeding: &Breeding) -> Self {
        let factor = |schedule: RateSchedule| schedule.factor(breeding, generation);
        Self {
            mutation: (breeding.mutation_rate * factor(breeding.mutation_schedule)).min(1.0),
            mutation_size: breeding.mutation_size * factor(breeding.size_schedule) as f32,
            crossover: (breeding.crossover_rate * factor(breeding.crossover_schedule)).min(1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_decay_and_rise_within_their_limits() {
        let breeding = Breeding {
            mutation_rate: 0.4,
            mutation_schedule: RateSchedule::Decay,
            half_life: 10.0,
            crossover_rate: 0.25,
            crossover_schedule: RateSchedule::RiseOnStall,
            patience: 5.0,
            ..Breeding::default()
        };
        let rates = |number, stalled_for| {
            let rates = Rates::after(
                &Generation { number, stalled_for, ..Generation::default() },
                &breeding,
            );
            (rates.mutation, rates.crossover)
        };
        assert_eq!(
            [rates(0, 0), rates(20, 5), rates(900, 900)],
            [(0.4, 0.25), (0.1, 0.5), (0.004, 1.0)]
        );
    }
}
