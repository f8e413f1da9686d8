//! Intervals and tests for comparing runs. All intervals are 95%.

const Z: f64 = 1.959_963_984_540_054;

/// The quantile of sorted values, interpolated linearly as NumPy does. NaN for none.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = share * last as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    if below == above { below } else { below + (above - below) * position.fract() }
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Wilson's score interval for a share.
pub fn wilson_interval(successes: usize, trials: usize) -> (f64, f64) {
    let (hits, n) = (successes as f64, trials.max(1) as f64);
    let (centre, margin) = (hits + Z * Z / 2.0, Z * (hits * (n - hits) / n + Z * Z / 4.0).sqrt());
    let high = if successes == trials { 1.0 } else { (centre + margin) / (n + Z * Z) };
    (((centre - margin) / (n + Z * Z)).max(0.0), high)
}

/// An estimate with its interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The second share minus the first, with Newcombe's interval. Each is successes and trials.
pub fn difference_of_shares(a: (usize, usize), b: (usize, usize)) -> Estimate {
    let [(a, (a_low, a_high)), (b, (b_low, b_high))] =
        [a, b].map(|(hits, n)| (hits as f64 / n as f64, wilson_interval(hits, n)));
    let value = b - a;
    Estimate {
        value,
        low: value - libm::hypot(b - b_low, a_high - a),
        high: value + libm::hypot(b_high - b, a - a_low),
    }
}

/// The two-sided p-value of the Mann-Whitney U test of two sorted samples, by the normal
/// approximation with corrections for ties and continuity.
pub fn mann_whitney(a: &[f64], b: &[f64]) -> f64 {
    let beaten_by =
        |x: f64| (b.partition_point(|&y| y < x) + b.partition_point(|&y| y <= x)) as f64 / 2.0;
    let u: f64 = a.iter().copied().map(beaten_by).sum();
    let (pairs, n) = ((a.len() * b.len()) as f64, (a.len() + b.len()) as f64);
    let all = sorted(a.iter().chain(b).copied());
    let ties: f64 =
        all.chunk_by(|x, y| x == y).map(|group| group.len() as f64).map(|t| t * t * t - t).sum();
    let variance = pairs / 12.0 * (n + 1.0 - ties / (n * (n - 1.0)));
    let z = ((u - pairs / 2.0).abs() - 0.5) / variance.sqrt();
    if z > 0.0 && z.is_finite() { libm::erfc(z / std::f64::consts::SQRT_2) } else { 1.0 }
}

/// The Hodges-Lehmann shift from sorted `a` to sorted `b`: the median of all differences, with the
/// interval that goes with the Mann-Whitney test.
pub fn shift(a: &[f64], b: &[f64]) -> Estimate {
    let pairs = a.len() * b.len();
    // Bisection finds the kth smallest difference without listing the pairs.
    let kth = |k: usize| {
        let at_most =
            |limit: f64| a.iter().map(|x| b.partition_point(|y| y - x <= limit)).sum::<usize>();
        let (mut low, mut high) = (b[0] - a[a.len() - 1] - 1.0, b[b.len() - 1] - a[0]);
        for _ in 0..60 {
            let middle = low.midpoint(high);
            *if at_most(middle) > k { &mut high } else { &mut low } = middle;
        }
        high
    };
    let spread = Z * (pairs as f64 * (a.len() + b.len() + 1) as f64 / 12.0).sqrt();
    let outside = ((pairs as f64 / 2.0 - spread).floor() as usize).saturating_sub(1);
    Estimate {
        value: kth((pairs - 1) / 2).midpoint(kth(pairs / 2)),
        low: kth(outside),
        high: kth(pairs - 1 - outside),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // The expected figures come from SciPy's mannwhitneyu and binomtest, and from NumPy.
    const A: [f64; 12] = [8.0, 9.0, 11.0, 12.0, 15.0, 15.0, 15.0, 18.0, 22.0, 27.0, 31.0, 40.0];
    const B: [f64; 10] = [5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 13.0, 14.0, 15.0];

    fn assert_close<const N: usize>(found: [f64; N], expected: [f64; N]) {
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9),
            "{found:?} is not {expected:?}"
        );
    }

    #[test]
    fn figures_agree_with_scipy() {
        assert_close([mann_whitney(&A, &B), mann_whitney(&B, &A)], [0.008_944_578_585_503; 2]);
        assert_close(
            wilson_interval(148, 200).into(),
            [0.675_092_543_974_659, 0.795_861_699_364_253],
        );
        assert_close(wilson_interval(200, 200).into(), [0.981_154_673_622_733, 1.0]);
        assert_close(
            [0.1, 0.25, 0.5, 0.75].map(|share| quantile(&A, share)),
            [9.2, 11.75, 15.0, 23.25],
        );
        let Estimate { value, low, high } = shift(&A, &B);
        assert_close([value, low, high], [-6.5, -15.0, -1.0]);
    }

    #[test]
    fn samples_of_one_value_do_not_differ() {
        assert_eq!(mann_whitney(&[3.0; 9], &[3.0; 9]), 1.0);
    }
}
