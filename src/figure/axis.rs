use crate::words::number;

#[derive(Clone, Debug)]
pub enum Scale {
    Linear,
    Whole,
    Percent,
    /// Coordinates are the logarithms, to base ten, of what is shown.
    Logarithmic,
    /// One at 0, one at 1 and so on.
    Names(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub title: String,
    pub scale: Scale,
    /// Coordinates that are in sight whatever the data.
    pub includes: Vec<f64>,
}

/// 1, 2 or 5 times a power of ten, and no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(least)
}

fn multiples(step: f64, [low, high]: [f64; 2]) -> Vec<f64> {
    (0..100)
        .map(|index| ((low / step).ceil() + f64::from(index)) * step + 0.0)
        .take_while(|&value| value <= high)
        .collect()
}

impl Axis {
    /// Shares are always shown from none to all.
    pub fn new(title: impl Into<String>, scale: Scale) -> Self {
        let includes = if matches!(scale, Scale::Percent) { vec![0.0, 1.0] } else { Vec::new() };
        Self { title: title.into(), scale, includes }
    }

    pub fn including(self, includes: &[f64]) -> Self {
        Self { includes: includes.to_vec(), ..self }
    }

    /// With a `margin`, as a share of the span.
    pub(super) fn ends(&self, data: impl Iterator<Item = f64>, margin: f64) -> [f64; 2] {
        if let Scale::Names(names) = &self.scale {
            return [-0.5, names.len() as f64 - 0.5];
        }
        let all = data.chain(self.includes.iter().copied()).filter(|value| value.is_finite());
        let [low, high] =
            all.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
        match high - low {
            span if span > 1e-9 * high.abs().max(1e-3) => {
                [low - margin * span, high + margin * span]
            }
            _ if low <= high => [low - 0.5, high + 0.5],
            _ => [0.0, 1.0],
        }
    }

    /// Round places between the `ends`, about `most` of them or fewer.
    pub fn ticks(&self, ends: [f64; 2], most: f64) -> Vec<f64> {
        let (span, most) = (ends[1] - ends[0], most.max(2.0));
        match self.scale {
            Scale::Linear | Scale::Percent => multiples(round_step(span / most), ends),
            Scale::Whole => multiples(round_step(span / most).max(1.0), ends),
            Scale::Names(_) => multiples((span / (1.8 * most)).ceil(), ends),
            Scale::Logarithmic if span < 1.0 => {
                let ends = ends.map(|end| libm::pow(10.0, end));
                multiples(round_step(1.4 * (ends[1] - ends[0]) / most), ends)
                    .into_iter()
                    .map(libm::log10)
                    .collect()
            }
            Scale::Logarithmic => {
                let factors: &[f64] =
                    if 3.0 * span <= 1.3 * most { &[1.0, 2.0, 5.0] } else { &[1.0] };
                let places = (0..19).flat_map(|power| {
                    factors.iter().map(move |&factor| f64::from(power) + libm::log10(factor))
                });
                places.filter(|place| (ends[0]..=ends[1]).contains(place)).collect()
            }
        }
    }

    pub fn label(&self, place: f64) -> String {
        match &self.scale {
            Scale::Linear | Scale::Whole => number(place),
            Scale::Percent => format!("{}%", number(100.0 * place)),
            Scale::Logarithmic => number(libm::pow(10.0, place).round()),
            Scale::Names(names) => names.get(place.round() as usize).cloned().unwrap_or_default(),
        }
    }
}
