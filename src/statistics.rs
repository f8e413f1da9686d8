//! Intervals and tests for comparing runs.

use std::f64::consts::SQRT_2;

/// How many standard errors an interval reaches either way.
#[derive(Clone, Copy, Debug)]
pub struct Confidence(f64);

impl Confidence {
    /// For one 95% interval.
    pub const SINGLE: Self = Self(1.959_963_984_540_054);

    pub const ONE_ERROR: Self = Self(1.0);

    /// For `count` intervals that all hold together 95% of the time, by Bonferroni's rule.
    pub fn joint(count: usize) -> Self {
        Self(crossing(0.0, 10.0, |z| p_value(z) * (count as f64) < 0.05))
    }
}

/// The two-sided p-value of a normal score.
pub fn p_value(z: f64) -> f64 {
    libm::erfc(z.abs() / SQRT_2)
}

/// Where `is_past` turns true on the way from `low` to `high`.
fn crossing(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..44 {
        let middle = low.midpoint(high);
        *if is_past(middle) { &mut high } else { &mut low } = middle;
    }
    high
}

/// The quantile of sorted values, interpolated linearly as NumPy does. NaN for none.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = share * last as f64;
    let below = sorted[position.floor() as usize];
    let above = sorted[position.ceil() as usize];
    if below == above { below } else { below + (above - below) * position.fract() }
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Wilson's score interval for a share.
pub fn wilson_interval(successes: usize, trials: usize, Confidence(z): Confidence) -> (f64, f64) {
    let (hits, n) = (successes as f64, trials.max(1) as f64);
    let centre = hits + z * z / 2.0;
    let margin = z * (hits * (n - hits) / n + z * z / 4.0).sqrt();
    let high = if successes == trials { 1.0 } else { (centre + margin) / (n + z * z) };
    (((centre - margin) / (n + z * z)).max(0.0), high)
}

/// An estimate with its interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The mean of at least one value, with its normal interval.
pub fn mean(values: &[f64], Confidence(z): Confidence) -> Estimate {
    let n = values.len() as f64;
    let value = values.iter().sum::<f64>() / n;
    let squares: f64 = values.iter().map(|x| (x - value) * (x - value)).sum();
    let margin = z * (squares / (n - 1.0).max(1.0) / n).sqrt();
    Estimate { value, low: value - margin, high: value + margin }
}

/// The median of sorted values, between the two of them that hold it with this confidence.
pub fn median(sorted: &[f64], Confidence(z): Confidence) -> Option<Estimate> {
    let (last, n) = (sorted.len().checked_sub(1)?, sorted.len() as f64);
    let outside = ((n - z * n.sqrt()) / 2.0 - 0.5).max(0.0) as usize;
    Some(Estimate {
        value: quantile(sorted, 0.5),
        low: sorted[outside],
        high: sorted[last - outside],
    })
}

/// The second mean minus the first, with its normal interval.
pub fn difference_of_means(a: &[f64], b: &[f64], confidence: Confidence) -> Estimate {
    let [a, b] = [a, b].map(|values| mean(values, confidence));
    let value = b.value - a.value;
    let margin = libm::hypot(a.high - a.value, b.high - b.value);
    Estimate { value, low: value - margin, high: value + margin }
}

/// The second share minus the first, with Newcombe's interval. Each is successes and trials.
pub fn difference_of_shares(
    a: (usize, usize),
    b: (usize, usize),
    confidence: Confidence,
) -> Estimate {
    let [(a, (a_low, a_high)), (b, (b_low, b_high))] =
        [a, b].map(|(hits, n)| (hits as f64 / n as f64, wilson_interval(hits, n, confidence)));
    let value = b - a;
    Estimate {
        value,
        low: value - libm::hypot(b - b_low, a_high - a),
        high: value + libm::hypot(b_high - b, a - a_low),
    }
}

/// The Mann-Whitney test of two sorted samples as a normal score, with corrections for ties and
/// continuity. It is positive when `b` tends to be the larger.
pub fn rank_score(a: &[f64], b: &[f64]) -> f64 {
    let beaten_by =
        |x: f64| (a.partition_point(|&y| y < x) + a.partition_point(|&y| y <= x)) as f64 / 2.0;
    let (pairs, n) = ((a.len() * b.len()) as f64, (a.len() + b.len()) as f64);
    let excess = b.iter().copied().map(beaten_by).sum::<f64>() - pairs / 2.0;
    let all = sorted(a.iter().chain(b).copied());
    let ties: f64 =
        all.chunk_by(|x, y| x == y).map(|group| group.len() as f64).map(|t| t * t * t - t).sum();
    let variance = pairs / 12.0 * (n + 1.0 - ties / (n * (n - 1.0)));
    let z = (excess.abs() - 0.5) / variance.sqrt();
    if z > 0.0 && z.is_finite() { z.copysign(excess) } else { 0.0 }
}

/// The shift from sorted `a` to sorted `b`, whose values at `ceiling` are only known to be that
/// large or larger. `None` if so many are that the interval has no end.
///
/// The interval is every shift that the rank test accepts once both samples are cut off at the same
/// place again, as Gehan's test does. With nothing at the ceiling this is Hodges and Lehmann's.
pub fn shift(a: &[f64], b: &[f64], ceiling: f64, Confidence(z): Confidence) -> Option<Estimate> {
    let score = |shift: f64| {
        let cut = ceiling + shift.min(0.0);
        let moved = |values: &[f64], by: f64| -> Vec<f64> {
            values.iter().map(|x| (x + by).min(cut)).collect()
        };
        rank_score(&moved(a, shift), &moved(b, 0.0))
    };
    let reach = a.last()?.max(*b.last()?) - a[0].min(b[0]) + 1.0;
    (score(-reach) > z && score(reach) < -z).then(|| {
        let crossing =
            |is_past: &dyn Fn(f64) -> bool| crossing(-reach, reach, |shift| is_past(score(shift)));
        Estimate {
            value: crossing(&|score| score <= 0.0).midpoint(crossing(&|score| score < 0.0)),
            low: crossing(&|score| score <= z),
            high: crossing(&|score| score < -z),
        }
    })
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
        assert_close(
            [rank_score(&A, &B), rank_score(&B, &A)].map(p_value),
            [0.008_944_578_585_503; 2],
        );
        assert_close(
            wilson_interval(148, 200, Confidence::SINGLE).into(),
            [0.675_092_543_974_659, 0.795_861_699_364_253],
        );
        assert_close(
            wilson_interval(200, 200, Confidence::SINGLE).into(),
            [0.981_154_673_622_733, 1.0],
        );
        assert_close(
            [0.1, 0.25, 0.5, 0.75].map(|share| quantile(&A, share)),
            [9.2, 11.75, 15.0, 23.25],
        );
        let Estimate { value, low, high } =
            shift(&A, &B, f64::INFINITY, Confidence::SINGLE).unwrap();
        assert_close([value, low, high], [-6.5, -15.0, -1.0]);
        assert_close(
            [1, 10].map(|count| Confidence::joint(count).0),
            [Confidence::SINGLE.0, 2.807_033_768_343_811],
        );
    }

    #[test]
    fn the_medians_interval_has_the_binomial_ranks() {
        let values: Vec<f64> = (1..=100).map(f64::from).collect();
        assert_eq!(
            median(&values, Confidence::SINGLE),
            Some(Estimate { value: 50.5, low: 40.0, high: 61.0 })
        );
    }

    #[test]
    fn samples_of_one_value_do_not_differ() {
        assert_eq!(rank_score(&[3.0; 9], &[3.0; 9]), 0.0);
    }
}
