use serde::{Deserialize, Serialize};

use crate::lanes::Lanes;

crate::choice! {
    /// What a neuron does to its weighted sum.
    ///
    /// Sigmoid and tanh are rational functions within 5e-5 of the exact ones, so that every
    /// machine computes the same bits. Saved results depend on their coefficients.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Activation {
        /// From 0 to 1.
        Sigmoid = "sigmoid",
        /// From -1 to 1.
        Tanh = "tanh",
        /// Zero below zero, unchanged above.
        Relu = "relu",
    }
}

// A minimax fit of tanh on [-5, 5] as x (p2 x⁴ + p1 x² + p0) / (x⁴ + q1 x² + q0).
const LIMIT: f32 = 5.0;
const P2: f32 = 0.051_817_723;
const P1: f32 = 8.048_32;
const P0: f32 = 79.105_41;
const Q1: f32 = 34.378_082;
const Q0: f32 = 79.120_43;

impl Activation {
    /// The constants of tanh, for writing it in other languages.
    pub(crate) const TANH: [(&str, f32); 6] =
        [("LIMIT", LIMIT), ("P2", P2), ("P1", P1), ("P0", P0), ("Q1", Q1), ("Q0", Q0)];

    /// A pass of its own after the sums, so that the processor works on several neurons at once.
    #[inline(always)]
    pub(super) fn apply_to_all<L: Lanes>(self, sums: &mut [L]) {
        for sum in sums {
            *sum = self.apply(*sum);
        }
    }

    #[inline(always)]
    pub(crate) fn apply<L: Lanes>(self, x: L) -> L {
        match self {
            // sigmoid(x) = 1/2 + tanh(x/2)/2, with the halves folded into the coefficients.
            Self::Sigmoid => {
                odd_rational(x, 2.0 * LIMIT, [P2 / 4.0, P1, 4.0 * P0], [4.0 * Q1, 16.0 * Q0])
                    + x.filled(0.5)
            }
            Self::Tanh => odd_rational(x, LIMIT, [P2, P1, P0], [Q1, Q0]),
            Self::Relu => x.at_least(x.filled(0.0)),
        }
    }
}

#[inline(always)]
fn odd_rational<L: Lanes>(x: L, limit: f32, [p2, p1, p0]: [f32; 3], [q1, q0]: [f32; 2]) -> L {
    let x = x.at_least(x.filled(-limit)).at_most(x.filled(limit));
    let square = x * x;
    let numerator = ((square * x.filled(p2) + x.filled(p1)) * square + x.filled(p0)) * x;
    numerator / ((square + x.filled(q1)) * square + x.filled(q0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn activations_are_close_to_the_exact_functions() {
        for x in (-20_000..=20_000).map(|step| step as f32 / 1000.0) {
            let exact = f64::from(x);
            let sigmoid = 1.0 / (1.0 + libm::exp(-exact));
            assert!(
                (f64::from(Activation::Sigmoid.apply(x)) - sigmoid).abs() < 5e-5,
                "sigmoid({x})"
            );
            assert!(
                (f64::from(Activation::Tanh.apply(x)) - libm::tanh(exact)).abs() < 5e-5,
                "tanh({x})"
            );
            assert_eq!(Activation::Relu.apply(x), x.max(0.0));
        }
    }
}
