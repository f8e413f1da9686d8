//! The distribution has no bounds, so what it draws is folded into those of the genes.
//!
//! Clamping would leave it nothing to learn from outside. Folds are rounded, as pycma's are, so that
//! a best point on the bounds is a smooth summit.

use crate::evolution::GeneSpace;

/// The share of the width on either side of a bound over which a fold is rounded.
const MARGIN: f64 = 0.02;

#[derive(Clone, Copy)]
pub struct Bounds {
    low: f64,
    high: f64,
}

impl Bounds {
    pub fn of(space: &GeneSpace) -> Self {
        let (low, high) = space.bounds();
        Self { low: low.into(), high: high.into() }
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The gene that a value stands for.
    #[inline(always)]
    pub fn gene(self, value: f64) -> f32 {
        let margin = MARGIN * self.width();
        (if value > self.low + margin && value < self.high - margin {
            value
        } else {
            self.fold(value).0
        }) as f32
    }

    /// The value within the bounds, and -1 if it was mirrored or else 1.
    #[cold]
    pub fn fold(self, value: f64) -> (f64, f64) {
        let margin = MARGIN * self.width();
        let span = self.width() + 2.0 * margin;
        if span == 0.0 {
            return (self.low, 1.0);
        }
        let along = value - self.low + margin;
        let along = along - 2.0 * span * libm::floor(along / (2.0 * span));
        let (along, direction) =
            if along > span { (2.0 * span - along, -1.0) } else { (along, 1.0) };
        let folded = match span - along {
            _ if along < 2.0 * margin => self.low + along * along / (4.0 * margin),
            left if left < 2.0 * margin => self.high - left * left / (4.0 * margin),
            _ => self.low - margin + along,
        };
        (folded.clamp(self.low, self.high), direction)
    }
}
