use finchlab::scene::Describe;
use serde_json::{Map, Value, json};

use super::Peaks;

/// More variables than this are left to the export.
const MOST_NAMED: usize = 3;

/// Four decimals, or more where those would show nothing.
pub fn figure(number: f32) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        0.001..1e7 => format!("{number:.4}"),
        _ => format!("{number:.2e}"),
    }
}

impl Peaks {
    /// Each variable with its value.
    pub fn named<'a>(&'a self, genes: &'a [f32]) -> impl Iterator<Item = (&'a str, f32)> {
        let name = |place: usize| {
            self.formula.as_ref().map_or("x", |formula| &*formula.variables()[place])
        };
        genes.iter().enumerate().map(move |(place, &gene)| (name(place), self.within_bounds(gene)))
    }
}

impl Describe for Peaks {
    fn agent(&self) -> &'static str {
        "kangaroo"
    }

    fn goal(&self) -> Option<String> {
        Some(match (&self.formula, self.goal_height, self.sign < 0.0) {
            (None, ..) => format!("come within {} of the highest summit", self.tolerance),
            (_, Some(height), true) => format!("get down to {height}"),
            (_, Some(height), false) => format!("get up to {height}"),
            (_, None, true) => "get as low as possible".to_owned(),
            (_, None, false) => "get as high as possible".to_owned(),
        })
    }

    fn achievement(&self, genes: &[f32], fitness: f32) -> Option<String> {
        let place: Vec<_> = self
            .named(genes)
            .take(MOST_NAMED)
            .map(|(name, value)| format!("{name} = {}", figure(value)))
            .collect();
        let more = if genes.len() > MOST_NAMED { ", …" } else { "" };
        let height = if fitness.is_finite() {
            format!("height {}", figure(self.sign * fitness))
        } else {
            "no height".to_owned()
        };
        let limit = if fitness.is_finite() && fitness > 1e38 {
            ", where numbers grow too large to hold"
        } else {
            ""
        };
        Some(format!("{height} at {}{more}{limit}", place.join(", ")))
    }

    fn export(&self, genes: &[f32]) -> Option<Value> {
        let variables = self.named(genes).map(|(name, value)| (name.to_owned(), json!(value)));
        let height = self.sign * self.fitness(genes);
        Some(match self.formula {
            Some(_) => json!({ "variables": variables.collect::<Map<_, _>>(), "height": height }),
            None => json!({ "x": self.within_bounds(genes[0]), "height": height }),
        })
    }
}
