//! Formulas that users type, worked out for many points at once and to the same bits everywhere.

mod spelling;
mod steps;
#[cfg(test)]
mod tests;

use std::ops::Range;

use exmex::{Express, FlatEx};
use fearless_simd::{Level, dispatch};

use self::steps::{Code, Operators, Step};
use crate::error::{Error, Result};

/// So many points share each step of the work.
const LANES: usize = 12;
type Lanes = [f64; LANES];

/// An expression in named variables.
#[derive(Clone, Debug)]
pub struct Formula {
    variables: Vec<String>,
    steps: Vec<Step>,
    /// The most values that are held at once.
    depth: usize,
}

/// What is wrong with a formula, and at which of its bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub place: Range<usize>,
    pub message: String,
}

impl Mistake {
    /// For where the place cannot be marked.
    pub fn in_words(&self, text: &str) -> String {
        match text.get(..self.place.start).filter(|_| !self.place.is_empty()) {
            Some(before) => {
                format!("at character {}, {}", before.chars().count() + 1, self.message)
            }
            None => self.message.clone(),
        }
    }
}

impl Formula {
    /// `names` are the variables that it may use. Without any it may use any, and they are sorted: `x2` before `x10`.
    pub fn new(text: &str, names: &[&str]) -> Result<Self> {
        Self::parse(text, names).map_err(|mistake| Error::Invalid(mistake.in_words(text)))
    }

    pub(crate) fn parse(text: &str, names: &[&str]) -> Result<Self, Mistake> {
        let (plain, used) = spelling::spell_out(text, names)?;
        let mut variables: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
        if names.is_empty() {
            variables.clone_from(&used);
            variables.sort_by_key(|name| {
                let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
                (stem.to_owned(), name.len(), name.clone())
            });
        }
        let place =
            |name: &String| variables.iter().position(|known| known == name).unwrap_or_default();
        let inputs = used.iter().map(|name| Code(vec![Step::Variable(place(name))]));
        // Evaluated on pieces of code in place of numbers, the expression gives its own steps.
        let parsed = FlatEx::<Code, Operators>::parse_wo_compile(&plain);
        let Code(steps) =
            parsed.and_then(|parsed| parsed.eval(&inputs.collect::<Vec<_>>())).map_err(|_| {
                Mistake { place: 0..0, message: "this formula cannot be read".to_owned() }
            })?;
        let heights = steps.iter().scan(0, |held: &mut usize, step| {
            *held = *held + 1 - step.operands();
            Some(*held)
        });
        Ok(Self { variables, depth: heights.max().unwrap_or(1), steps })
    }

    /// In the order in which their values are given.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// Whether the variable in this place occurs in it.
    pub fn uses(&self, variable: usize) -> bool {
        self.steps.iter().any(|step| matches!(*step, Step::Variable(own) if own == variable))
    }

    /// Roughly what one point costs, in operations.
    pub fn cost(&self) -> usize {
        self.steps
            .iter()
            .map(|step| if matches!(step, Step::Unary(_) | Step::Binary(_)) { 30 } else { 1 })
            .sum()
    }

    /// Its value at one point.
    pub fn at(&self, point: &[f64]) -> f64 {
        steps::run::<1>(&self.steps, point.as_chunks().0, &mut vec![[0.0]; self.depth], 1)[0]
    }

    /// Its value at each of the `points`, which `result` is given with the point's place among them.
    pub fn at_each(
        &self,
        mut points: impl Iterator<Item: IntoIterator<Item = f64>>,
        mut result: impl FnMut(usize, f64),
    ) {
        let mut room = vec![[0.0; LANES]; self.variables.len() + self.depth];
        let (inputs, stack) = room.split_at_mut(self.variables.len());
        for first in (0..).step_by(LANES) {
            let mut lanes = 0;
            for (lane, point) in (0..LANES).zip(&mut points) {
                inputs.iter_mut().zip(point).for_each(|(input, value)| input[lane] = value);
                lanes += 1;
            }
            if lanes == 0 {
                return;
            }
            let values = self.in_lanes(inputs, stack, lanes);
            (first..).zip(&values[..lanes]).for_each(|(point, &own)| result(point, own));
        }
    }

    fn in_lanes(&self, inputs: &[Lanes], stack: &mut [Lanes], lanes: usize) -> Lanes {
        dispatch!(Level::new(), _ => steps::run(&self.steps, inputs, stack, lanes))
    }
}
