//! The weights and learning rates of Hansen's tutorial (2016).

/// Longer genomes learn only each gene's own variance, as a full matrix would cost too much.
pub const LONGEST_FULL: usize = 100;

#[derive(Default)]
pub struct Rates {
    /// From the best down. Those of the worse half are negative.
    pub weights: Vec<f64>,
    pub weight_sum: f64,
    /// How many the positive weights amount to.
    pub parents: f64,
    pub size_path: f64,
    pub size_damping: f64,
    pub shape_path: f64,
    pub rank_one: f64,
    pub rank_many: f64,
    /// Of a standard normal vector.
    pub expected_length: f64,
}

impl Rates {
    pub fn new(length: usize, size: usize) -> Self {
        let (n, middle) = (length as f64, libm::log((size as f64 + 1.0) / 2.0));
        let mut weights: Vec<f64> =
            (1..=size).map(|rank| middle - libm::log(rank as f64)).collect();
        let (better, worse) = weights.split_at_mut(size / 2);
        let sum = |weights: &[f64]| weights.iter().sum::<f64>();
        let amount = |weights: &[f64]| {
            sum(weights) * sum(weights) / weights.iter().map(|weight| weight * weight).sum::<f64>()
        };
        let parents = amount(better);
        // Ros and Hansen (2008): a diagonal can be learnt that much faster.
        let haste = if length > LONGEST_FULL { (n + 2.0) / 3.0 } else { 1.0 };
        let rank_one = haste * 2.0 / ((n + 1.3) * (n + 1.3) + parents);
        let rank_many = (haste * 2.0 * (parents - 1.75 + 1.0 / parents)
            / ((n + 2.0) * (n + 2.0) + parents))
            .min(1.0 - rank_one);
        let blame = (1.0 + rank_one / rank_many)
            .min(1.0 + 2.0 * amount(worse) / (parents + 2.0))
            .min((1.0 - rank_one - rank_many) / (n * rank_many));
        let factors = [1.0 / sum(better), -blame / sum(worse)];
        for (half, factor) in [better, worse].into_iter().zip(factors) {
            half.iter_mut().for_each(|weight| *weight *= factor);
        }
        let size_path = (parents + 2.0) / (n + parents + 3.0);
        Self {
            weight_sum: sum(&weights),
            weights,
            parents,
            size_path,
            size_damping: 1.0
                + 2.0 * (((parents - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0)
                + size_path,
            shape_path: (4.0 + parents / n) / (n + 4.0 + 2.0 * parents / n),
            rank_one,
            rank_many,
            expected_length: n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)),
        }
    }
}
