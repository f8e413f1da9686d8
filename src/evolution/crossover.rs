use std::ops::Range;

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
    /// Fills two children from two parents of their length.
    #[inline(always)]
    pub(crate) fn apply(
        self,
        parents: [&[f32]; 2],
        children: [&mut [f32]; 2],
        random: &mut Random,
    ) {
        let length = children[0].len() as u32;
        match self {
            Self::OnePoint | Self::TwoPoint if length >= 2 => {
                let mut span = random.random_range(1..length)..length;
                if self == Self::TwoPoint && length >= 3 {
                    let other = random.random_range(1..length - 1);
                    span =
                        if other < span.start { other..span.start } else { span.start..other + 1 };
                }
                splice(parents, children, span);
            }
            Self::Uniform => {
                mix(parents, children, |a, b| if random.random() { (b, a) } else { (a, b) })
            }
            Self::Blend => mix(parents, children, |a, b| {
                let (low, high) = (a.min(b), a.max(b));
                let shift = (b - a) * random.random::<f32>();
                ((a + shift).clamp(low, high), (b - shift).clamp(low, high))
            }),
            Self::OnePoint | Self::TwoPoint | Self::None => splice(parents, children, 0..0),
        }
    }
}

#[inline(always)]
fn mix(
    [mother, father]: [&[f32]; 2],
    [first, second]: [&mut [f32]; 2],
    mut share_out: impl FnMut(f32, f32) -> (f32, f32),
) {
    for ((first, second), (&a, &b)) in first.iter_mut().zip(second).zip(mother.iter().zip(father)) {
        (*first, *second) = share_out(a, b);
    }
}

/// Swaps the genes in `span`. Choosing at every gene, in vectors, is faster than copying pieces whose
/// lengths cannot be predicted.
#[inline(always)]
fn splice(parents: [&[f32]; 2], [first, second]: [&mut [f32]; 2], span: Range<u32>) {
    const VECTOR: usize = 8;
    let choose = |gene: usize, a: f32, b: f32| {
        let is_swapped = (span.start as i32 <= gene as i32) & ((gene as i32) < span.end as i32);
        let difference = (a.to_bits() ^ b.to_bits()) & u32::from(is_swapped).wrapping_neg();
        [a, b].map(|own| f32::from_bits(own.to_bits() ^ difference))
    };
    let Some(last) = first.len().checked_sub(VECTOR) else {
        for gene in 0..first.len() {
            [first[gene], second[gene]] = choose(gene, parents[0][gene], parents[1][gene]);
        }
        return;
    };
    // With one length for all four, their bounds are checked once.
    let second = &mut second[..first.len()];
    let parents = [&parents[0][..first.len()], &parents[1][..first.len()]];
    for vector in 0..first.len().div_ceil(VECTOR) {
        // The last one overlaps the one before it.
        let start = (vector * VECTOR).min(last);
        let [mut a, mut b] = [[0.0; VECTOR]; 2];
        a.copy_from_slice(&parents[0][start..][..VECTOR]);
        b.copy_from_slice(&parents[1][start..][..VECTOR]);
        for lane in 0..VECTOR {
            [a[lane], b[lane]] = choose(start + lane, a[lane], b[lane]);
        }
        first[start..][..VECTOR].copy_from_slice(&a);
        second[start..][..VECTOR].copy_from_slice(&b);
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
                let (mut a, mut b) = (vec![9.0; length], vec![9.0; length]);
                crossover.apply([&vec![0.0; length], &vec![1.0; length]], [&mut a, &mut b], &mut random(seed));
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
