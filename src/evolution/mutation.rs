use rand::RngExt;

use super::GeneSpace;
use crate::random::{Random, gaussian};

crate::choice! {
    /// How a gene changes by chance.
    pub enum Mutation {
        /// Add a normally distributed step.
        Gaussian = "gaussian",
        /// Draw the gene again from all that it can be.
        UniformReset = "uniform_reset",
        /// Flip a bit; the rate is then per bit. For whole-number genes.
        BitFlip = "bit_flip",
    }
}

impl Mutation {
    /// Mutates each of `genes`, or each of their bits, with probability `rate`.
    pub(crate) fn apply(
        self,
        genes: &mut [f32],
        rate: f64,
        size: f32,
        space: &GeneSpace,
        random: &mut Random,
    ) {
        if rate <= 0.0 {
            return;
        }
        let sites_per_gene = match self {
            Self::BitFlip => space.bits_per_gene().unwrap_or(1) as usize,
            Self::Gaussian | Self::UniformReset => 1,
        };
        // Drawing the distance to the next mutation costs nothing for the genes in between.
        let log_of_no_mutation = libm::log1p(-rate.min(1.0));
        let mut site = 0_usize;
        loop {
            let skipped = libm::log(1.0 - random.random::<f64>()) / log_of_no_mutation;
            site = site.saturating_add(skipped as usize);
            let Some(gene) = genes.get_mut(site / sites_per_gene) else { return };
            *gene = match self {
                Self::Gaussian => space.nearest(*gene + size * gaussian(random)),
                Self::UniformReset => space.any_value(random),
                Self::BitFlip => (*gene as u32 ^ (1 << (site % sites_per_gene))) as f32,
            };
            site += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random;

    fn mutated(mutation: Mutation, rate: f64, space: &GeneSpace) -> Vec<f32> {
        let mut genes = vec![0.0; 100_000];
        mutation.apply(&mut genes, rate, 0.3, space, &mut random(5));
        genes
    }

    #[test]
    fn gaussian_changes_its_share_of_genes_by_its_size() {
        let mut steps = mutated(Mutation::Gaussian, 0.05, &GeneSpace::real(1, -3.0..=3.0));
        steps.retain(|&step| step != 0.0);
        assert!((4750..5250).contains(&steps.len()));
        let spread =
            (steps.iter().map(|step| step * step).sum::<f32>() / steps.len() as f32).sqrt();
        assert!((spread - 0.3).abs() < 0.01);
    }

    #[test]
    fn genes_stay_within_bounds() {
        for mutation in [Mutation::Gaussian, Mutation::UniformReset] {
            let genes = mutated(mutation, 1.0, &GeneSpace::real(1, -0.1..=0.2));
            assert!(genes.iter().all(|gene| (-0.1..=0.2).contains(gene)));
            assert!(
                genes.iter().any(|&gene| gene > 0.19) && genes.iter().any(|&gene| gene < -0.09)
            );
        }
    }

    #[test]
    fn each_bit_flips_in_place_at_the_rate() {
        let space = GeneSpace::bits(1, 2);
        let genes = mutated(Mutation::BitFlip, 0.1, &space);
        for bit in [1, 2] {
            assert!(
                (9600..10_400)
                    .contains(&genes.iter().filter(|&&gene| gene as u32 & bit != 0).count())
            );
        }
        assert!(mutated(Mutation::BitFlip, 1.0, &space).iter().all(|&gene| gene == 3.0));
        assert!(mutated(Mutation::BitFlip, 0.0, &space).iter().all(|&gene| gene == 0.0));
    }
}
