//! Random streams that depend only on a seed, a generation and a purpose.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The one generator. Its output is the same on every platform.
pub type Random = Xoshiro256PlusPlus;

/// What a stream is for. The numbers are part of every saved result.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Breeding = 1,
    Courses = 2,
    Exam = 3,
    HardCourses = 4,
    ReportCard = 5,
    MazeLayout = 6,
    PlayOff = 7,
    League = 8,
}

pub fn stream(seed: u64, generation: u64, purpose: Purpose) -> Random {
    Random::seed_from_u64(mix(mix(mix(0, seed), generation), purpose as u64))
}

/// The `index`th output of SplitMix64 started at `key`, without drawing those before it.
#[inline]
pub fn mix(key: u64, index: u64) -> u64 {
    let z = key.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A standard normal draw by the polar method, with a logarithm that no platform can vary.
pub fn gaussian(random: &mut Random) -> f32 {
    loop {
        let [u, v] = [(); 2].map(|()| 2.0 * random.random::<f64>() - 1.0);
        let square = u * u + v * v;
        if square > 0.0 && square < 1.0 {
            return (u * (-2.0 * libm::log(square) / square).sqrt()) as f32;
        }
    }
}

/// A seed for a user who gave none, short enough to write on a blackboard.
#[expect(clippy::disallowed_methods, reason = "the one place where chance comes in")]
pub fn fresh_seed() -> u64 {
    rand::rng().random_range(1..1_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaussian_has_unit_spread_and_normal_tails() {
        let mut random = stream(1, 0, Purpose::Breeding);
        let draws: Vec<f64> = (0..100_000).map(|_| f64::from(gaussian(&mut random))).collect();
        let mean_of = |f: fn(f64) -> f64| draws.iter().map(|&x| f(x)).sum::<f64>() / 1e5;
        assert!(mean_of(|x| x).abs() < 0.01);
        assert!((mean_of(|x| x * x) - 1.0).abs() < 0.02);
        assert!((mean_of(|x| f64::from(x.abs() > 1.96)) - 0.05).abs() < 0.003);
    }
}
