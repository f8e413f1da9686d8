use rand::RngExt;

use crate::random::Random;

crate::choice! {
    /// How two parents' genes are mixed into two children. Cuts fall between genes.
    pub enum Crossover {
        /// Swap everything after one cut.
        OnePoint = "one_point",
        /// Swap everything between two cuts.
        TwoPoint = "two_point",
        /// Swap each gene on the toss of a coin.
        Uniform = "uniform",
        /// Give each gene a random weighted mean of the parents' genes. For real genes.
        Blend = "blend",
        /// Children are copies.
        None = "none",
    }
}

impl Crossover {
    /// Turns copies of two parents into their two children.
    #[inline(always)]
    pub(crate) fn apply(self, a: &mut [f32], b: &mut [f32], random: &mut Random) {
        let length = a.len() as u32;
        match self {
            Self::OnePoint | Self::TwoPoint if length >= 2 => {
                let mut span = random.random_range(1..length)..length;
                if self == Self::TwoPoint && length >= 3 {
                    let other = random.random_range(1..length - 1);
                    span =
                        if other < span.start { other..span.start } else { span.start..other + 1 };
                }
                // Visiting every gene is faster than a loop whose length cannot be predicted.
                for ((a, b), gene) in a.iter_mut().zip(b).zip(0..length) {
                    let is_swapped = gene.wrapping_sub(span.start) < span.end - span.start;
                    let difference =
                        (a.to_bits() ^ b.to_bits()) & u32::from(is_swapped).wrapping_neg();
                    *a = f32::from_bits(a.to_bits() ^ difference);
                    *b = f32::from_bits(b.to_bits() ^ difference);
                }
            }
            Self::Uniform => {
                for (a, b) in a.iter_mut().zip(b) {
                    (*a, *b) = if random.random() { (*b, *a) } else { (*a, *b) };
                }
            }
            Self::Blend => {
                for (a, b) in a.iter_mut().zip(b) {
                    let (low, high) = (a.min(*b), a.max(*b));
                    let shift = (*b - *a) * random.random::<f32>();
                    *a = (*a + shift).clamp(low, high);
                    *b = (*b - shift).clamp(low, high);
                }
            }
            Self::OnePoint | Self::TwoPoint | Self::None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::settings::Choice;
    use crate::testing::{random, seeded};

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn children_share_out_their_parents_genes(seed: u64, length in 3_usize..40) {
            for &crossover in Crossover::ALL {
                let (mut a, mut b) = (vec![0.0; length], vec![1.0; length]);
                crossover.apply(&mut a, &mut b, &mut random(seed));
                prop_assert!(a.iter().zip(&b).all(|(a, b)| (a + b - 1.0).abs() < 1e-6 && (0.0..=1.0).contains(a)));
                let cuts = a.windows(2).filter(|pair| pair[0] != pair[1]).count();
                match crossover {
                    Crossover::None => prop_assert_eq!(cuts, 0),
                    Crossover::OnePoint => prop_assert_eq!(cuts, 1),
                    Crossover::TwoPoint => prop_assert_eq!(cuts, 2),
                    Crossover::Uniform => prop_assert!(a.iter().all(|gene| gene.fract() == 0.0)),
                    Crossover::Blend => prop_assert!(a.iter().any(|gene| gene.fract() != 0.0)),
                }
            }
        }
    }
}
