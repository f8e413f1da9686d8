//! Symbols, and what a user says that they mean.

use std::fmt;

use crate::error::{Result, ensure, invalid};
use crate::settings::Choice;
use crate::words::excerpt;

/// A picture's colour answers to one that is typed if no channel differs by more.
const COLOUR_TOLERANCE: u8 = 48;
/// In characters.
const LONGEST_SYMBOL: usize = 12;

crate::choice! {
    pub enum Meaning {
        Wall = "wall",
        Open = "open",
        Start = "start",
        Goal = "goal",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    /// A character, a number or a short word.
    Text(String),
    Colour([u8; 3]),
}

/// Later entries replace earlier ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend(pub Vec<(Symbol, Meaning)>);

impl Symbol {
    /// A cell's text in its plainest spelling.
    pub(super) fn of(text: &str) -> Result<Self> {
        // NumPy writes 1 as 1.000000000000000000e+00.
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
        let plain = match number {
            Some(number) => (number + 0.0).to_string(),
            None if text.trim().is_empty() => " ".to_owned(),
            None => text.to_owned(),
        };
        ensure!(
            plain.chars().count() <= LONGEST_SYMBOL && !plain.contains(char::is_control),
            "`{}` is not a cell; a cell is one symbol, such as 0 or 1",
            excerpt(text).escape_debug()
        );
        Ok(Self::Text(plain))
    }

    pub(super) fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Colour(_) => "",
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        self.text().parse().ok()
    }

    /// As it stands in a sentence.
    pub(super) fn quoted(&self) -> String {
        if self.text() == " " { "a space".to_owned() } else { format!("`{self}`") }
    }

    /// The option that gives it a meaning, as a shell takes it.
    pub(super) fn option(&self, meaning: Meaning) -> String {
        let entry = format!("{self}={}", meaning.name());
        match entry.replace('=', "") {
            plain
                if plain
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || ".-_".contains(letter)) =>
            {
                format!("--legend {entry}")
            }
            awkward if awkward.contains(['"', '$', '`', '\\', '!']) => {
                format!("--legend '{}'", entry.replace('\'', r"'\''"))
            }
            _ => format!("--legend \"{entry}\""),
        }
    }

    /// How far it is from one that was typed, if that can stand for it.
    fn distance(&self, typed: &Self) -> Option<u8> {
        match (self, typed) {
            (Self::Text(own), Self::Text(typed)) => {
                own.eq_ignore_ascii_case(typed).then_some(u8::from(own != typed))
            }
            (Self::Colour(own), Self::Colour(typed)) => own
                .iter()
                .zip(typed)
                .map(|(a, b)| a.abs_diff(*b))
                .max()
                .filter(|&most| most <= COLOUR_TOLERANCE),
            _ => None,
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(if text == " " { "space" } else { text }),
            Self::Colour([red, green, blue]) => {
                write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
            }
        }
    }
}

impl Legend {
    /// From entries such as `X=wall`, `space=open` and `#ff0000=goal`.
    pub fn parse(entries: &[String]) -> Result<Self> {
        entries.iter().map(|entry| parse_entry(entry)).collect::<Result<_>>().map(Self)
    }

    pub fn set(&mut self, symbol: &Symbol, meaning: Meaning) {
        self.0.retain(|(other, _)| other != symbol);
        self.0.push((symbol.clone(), meaning));
    }

    /// One for each of a file's `symbols`. An entry speaks of the one that it is nearest to.
    pub(super) fn meanings<'a>(
        &self,
        symbols: impl ExactSizeIterator<Item = &'a Symbol> + Clone,
    ) -> Vec<Option<Meaning>> {
        let mut meanings = vec![None; symbols.len()];
        for (typed, meaning) in &self.0 {
            let distances = symbols
                .clone()
                .enumerate()
                .filter_map(|(index, own)| Some((own.distance(typed)?, index)));
            if let Some((_, index)) = distances.min() {
                meanings[index] = Some(*meaning);
            }
        }
        meanings
    }
}

fn parse_entry(entry: &str) -> Result<(Symbol, Meaning)> {
    let refusal = || {
        invalid!("--legend is written SYMBOL=wall, open, start or goal, not `{}`", excerpt(entry))
    };
    let (symbol, meaning) =
        entry.rsplit_once('=').filter(|(symbol, _)| !symbol.is_empty()).ok_or_else(refusal)?;
    let meaning = Meaning::ALL
        .iter()
        .find(|known| known.name().eq_ignore_ascii_case(meaning.trim()))
        .ok_or_else(refusal)?;
    let colour = symbol
        .strip_prefix('#')
        .filter(|digits| digits.len() == 6)
        .and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let symbol = match colour.map(u32::to_be_bytes) {
        Some([_, colour @ ..]) => Symbol::Colour(colour),
        None => Symbol::of(if symbol.eq_ignore_ascii_case("space") { " " } else { symbol.trim() })?,
    };
    Ok((symbol, *meaning))
}
