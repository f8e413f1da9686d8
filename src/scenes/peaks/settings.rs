use std::sync::Arc;

use finchlab::scene::{Example, Setting, Settings};

use super::landscape::Landscape;

finchlab::choice! {
    pub enum Seek {
        Highest = "highest",
        Lowest = "lowest",
    }
}

macro_rules! classic {
    ($name:literal, $reach:literal, $formula:literal) => {
        (
            $name,
            &[
                ("world.formula", $formula),
                ("world.low", concat!("-", $reach)),
                ("world.high", $reach),
                ("world.seek", "lowest"),
                ("goal.height", "[]"),
            ],
        )
    };
}

/// The lowest point of each is 0.
pub const CLASSICS: &[Example] = &[
    classic!("Himmelblau: four equal pits", "5", "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"),
    classic!("Rosenbrock: a narrow, bent valley", "2", "100*(y - x^2)^2 + (1 - x)^2"),
    classic!(
        "Rastrigin: a grid of traps",
        "5.12",
        "20 + x^2 - 10*cos(2*pi*x) + y^2 - 10*cos(2*pi*y)"
    ),
    classic!(
        "Ackley: a funnel in a rough plain",
        "8",
        "20 + e - 20*exp(-0.2*sqrt((x^2 + y^2)/2)) - exp((cos(2*pi*x) + cos(2*pi*y))/2)"
    ),
    classic!("Rastrigin in one variable", "5.12", "10 + x^2 - 10*cos(2*pi*x)"),
    classic!(
        "Rosenbrock in five variables",
        "2",
        "100*(x2 - x1^2)^2 + (1 - x1)^2 + 100*(x3 - x2^2)^2 + (1 - x2)^2 + 100*(x4 - x3^2)^2 + (1 - x3)^2 + 100*(x5 - x4^2)^2 + (1 - x4)^2"
    ),
];

finchlab::settings! {
    pub struct Ground in "world" {
        /// The mountain range, or a formula of your own; the deceptive one slopes away from its highest summit.
        landscape: Landscape = Setting::choice("Landscape", Landscape::Classic).main().replays(),
        /// The height, from variables with any names. With more or fewer of them, the run starts again.
        formula: Arc<str> = Setting::formula("Formula", CLASSICS[0].1[0].1, &[], CLASSICS).main().replays().used_when(has_formula),
        /// The least that each variable can be.
        low: f32 = Setting::number("From", -5.0, -1e9..=1e9).usually(-10.0..=10.0).main().replays().used_when(has_formula),
        /// The most that each variable can be.
        high: f32 = Setting::number("To", 5.0, -1e9..=1e9).usually(-10.0..=10.0).main().replays().used_when(has_formula),
        /// Which end of the formula is wanted. Fitness is its value, or minus that for the lowest.
        seek: Seek = Setting::choice("Seek", Seek::Lowest).main().replays().used_when(has_formula),
    }
}

finchlab::settings! {
    pub struct Goal in "goal" {
        /// How far a kangaroo may stand from the best height, where that is known, and still have reached it.
        tolerance: f32 = Setting::number("Tolerance", 0.001, 0.000_001..=1.0).logarithmic().goal()
            .used_when(|settings| !has_formula(settings) || settings.get(Goal::KEYS.height).is_empty()),
        /// The value of the formula at which the run is solved. Without one, only the examples have a goal.
        height: Vec<f32> = Setting::list("Height to reach", &[], 0..=1, -1e15..=1e15, false).main().goal().used_when(has_formula),
    }
}

fn has_formula(settings: &Settings) -> bool {
    settings.get(Ground::KEYS.landscape) == Landscape::Formula
}

impl Ground {
    /// Whether this is one of the [`CLASSICS`], with at least its bounds.
    pub fn is_classic(&self) -> bool {
        let reaches = |values: &[(&str, &str)]| {
            values[2].1.parse().is_ok_and(|reach: f32| self.low <= -reach && self.high >= reach)
        };
        let letters = |text: &str| text.replace(' ', "");
        self.seek == Seek::Lowest
            && CLASSICS.iter().any(|(_, values)| {
                letters(values[0].1) == letters(&self.formula) && reaches(values)
            })
    }
}
