use std::f64::consts::PI;
use std::ops::RangeInclusive;

pub const RANGE: RangeInclusive<f32> = -1.0..=2.0;

finchlab::choice! {
    pub enum Landscape {
        /// `x sin(10πx) + 2`: many peaks, each a little higher than the last.
        Classic = "classic",
        /// One broad hill, which anything can climb.
        Hill = "hill",
        /// A broad hill covered in small false summits.
        Rugged = "rugged",
        /// All slopes lead to a broad hill on the left; a narrow spire on the right is higher.
        Deceptive = "deceptive",
        /// One that the user has typed, and so has no height or summit here.
        Formula = "formula",
    }
}

impl Landscape {
    pub fn height(self, x: f32) -> f32 {
        let x = f64::from(x);
        let bell =
            |centre: f64, width: f64| libm::exp(-(x - centre) * (x - centre) / (width * width));
        let height = match self {
            Self::Classic => x * libm::sin(10.0 * PI * x) + 2.0,
            Self::Hill => 0.4 + 3.3 * bell(0.8, 0.75),
            Self::Rugged => 0.8 + 2.6 * bell(0.9, 0.9) + 0.35 * libm::cos(14.0 * PI * (x - 0.9)),
            Self::Formula => f64::NAN,
            Self::Deceptive => 0.3 + 2.8 * bell(-0.35, 0.95) + 3.5 * bell(1.7, 0.03),
        };
        height as f32
    }

    /// Where the highest summit is.
    pub fn summit(self) -> f32 {
        match self {
            Self::Classic => 1.850_547,
            Self::Hill => 0.8,
            Self::Rugged => 0.9,
            Self::Deceptive => 1.699_98,
            Self::Formula => f32::NAN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Choice;

    #[test]
    fn nothing_is_higher_than_the_summit() {
        for &landscape in
            Landscape::ALL.iter().filter(|&&landscape| landscape != Landscape::Formula)
        {
            let highest = (0..=300_000)
                .map(|step| landscape.height(step as f32 / 1e5 - 1.0))
                .fold(0.0, f32::max);
            assert!(highest - landscape.height(landscape.summit()) < 1e-6, "{landscape:?}");
        }
    }

    #[test]
    fn the_classic_range_has_the_known_peaks() {
        assert!((Landscape::Classic.height(1.8505) - 3.8503).abs() < 1e-4);
        assert!((Landscape::Classic.height(1.6506) - 3.6503).abs() < 1e-4);
    }
}
