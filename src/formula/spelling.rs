//! Finds the place of any mistake, and writes a formula in the plain form that exmex reads as people mean it.

use std::f64::consts::{E, PI};
use std::ops::Range;

use super::Mistake;
use super::steps::{OF_ONE, OF_TWO, SIGN};
use crate::limits;
use crate::words::{count, excerpt, suggestion};

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Number(f64),
    Name(&'a str),
    Symbol(char),
}

/// The token at the start of `text`, and its length.
fn token(text: &str) -> Option<(Token<'_>, usize)> {
    let span = |text: &str, is_part: fn(char) -> bool| {
        text.find(|letter| !is_part(letter)).unwrap_or(text.len())
    };
    let first = text.chars().next()?;
    let digits = span(text, |letter| letter.is_ascii_digit() || letter == '.');
    if digits > 0 {
        let power = text[digits..]
            .strip_prefix(['e', 'E'])
            .map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
        let power = power
            .map(|rest| (rest, span(rest, |letter| letter.is_ascii_digit())))
            .filter(|&(_, digits)| digits > 0);
        let length = power.map_or(digits, |(rest, digits)| text.len() - rest.len() + digits);
        return Some((Token::Number(text[..length].parse().unwrap_or(f64::NAN)), length));
    }
    if first.is_alphabetic() || first == '_' {
        let length =
            span(text, |letter| letter.is_alphabetic() || letter.is_ascii_digit() || letter == '_');
        return Some((Token::Name(&text[..length]), length));
    }
    let symbol = match first {
        '*' if text.starts_with("**") => return Some((Token::Symbol('^'), 2)),
        '×' | '·' | '⋅' => '*',
        '÷' => '/',
        '−' | '–' => '-',
        other => other,
    };
    Some((Token::Symbol(symbol), first.len_utf8()))
}

/// What a name such as `sinx`, `pix` or `xy` is meant to be.
fn run_together(name: &str) -> Option<String> {
    let start = name.strip_suffix(['x', 'y', 'z'])?;
    let last = &name[start.len()..];
    match start {
        "pi" | "x" | "y" | "z" => Some(format!("{start}*{last}")),
        _ => OF_ONE.contains(&start).then(|| format!("{start}({last})")),
    }
}

/// An open bracket, or the whole formula.
#[derive(Default)]
struct Level {
    opened_at: Range<usize>,
    /// One that takes two values or more.
    function: Option<&'static str>,
    commas: usize,
    /// Whether the last operator was a power.
    is_in_power: bool,
}

#[derive(Default)]
struct Speller<'a> {
    text: &'a str,
    names: &'a [&'a str],
    plain: String,
    /// In order of appearance, with their first places.
    variables: Vec<(&'a str, Range<usize>)>,
    level: Level,
    outer: Vec<Level>,
    /// Where the value that has just ended is, unless one is wanted.
    value: Option<Range<usize>>,
    is_negative: bool,
    function: Option<&'static str>,
}

/// The plain form, and the variables that it numbers.
pub fn spell_out(text: &str, names: &[&str]) -> Result<(String, Vec<String>), Mistake> {
    let mistake = |place, message: String| Err(Mistake { place, message });
    if text.chars().nth(limits::FORMULA_LETTERS).is_some() {
        return mistake(
            0..0,
            format!("a formula has at most {} characters", count(limits::FORMULA_LETTERS as u64)),
        );
    }
    if let Some(equals) = text.find('=') {
        return mistake(equals..equals + 1, "leave out `=` and what stands before it".to_owned());
    }
    let mut speller = Speller { text, names, ..Speller::default() };
    let mut place = 0..0;
    let rest = |from: usize| {
        text[from..]
            .trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
    };
    while let Some((token, length)) = token(rest(place.end)) {
        let start = text.len() - rest(place.end).len();
        place = start..start + length;
        if let Err(message) = speller.take(token, place.clone(), rest(place.end).starts_with('(')) {
            return mistake(place, message);
        }
    }
    let Speller { plain, variables, level, outer, value, .. } = speller;
    let is_variable = |name: &str| variables.iter().any(|(own, _)| *own == name);
    let products = variables.iter().filter_map(|(name, place)| {
        let (left, right) = name
            .char_indices()
            .map(|(at, _)| name.split_at(at))
            .find(|&(left, right)| is_variable(left) && is_variable(right))?;
        Some((place.clone(), format!("write `{left}*{right}` for a product")))
    });
    match products.into_iter().next() {
        _ if place.is_empty() => mistake(place, "the formula is empty".to_owned()),
        _ if value.is_none() => {
            mistake(place.clone(), format!("something is missing after `{}`", &text[place]))
        }
        _ if !outer.is_empty() => {
            mistake(level.opened_at, "this bracket is never closed".to_owned())
        }
        Some((place, message)) => mistake(place, message),
        None if names.is_empty() && variables.is_empty() => {
            mistake(0..0, "the formula needs a variable, such as `x`".to_owned())
        }
        None => Ok((plain, variables.into_iter().map(|(name, _)| name.to_owned()).collect())),
    }
}

impl<'a> Speller<'a> {
    fn take(
        &mut self,
        token: Token<'a>,
        place: Range<usize>,
        is_called: bool,
    ) -> Result<(), String> {
        let typed = excerpt(&self.text[place.clone()]);
        match (token, self.value.clone()) {
            (Token::Number(_) | Token::Name(_) | Token::Symbol('('), Some(before)) => {
                return Err(format!(
                    "write `{}*{typed}` for a product",
                    excerpt(&self.text[before])
                ));
            }
            (Token::Symbol(sign @ ('+' | '-')), None) => self.is_negative ^= sign == '-',
            (Token::Number(number), None) if number.is_finite() => {
                self.put(&number.to_string(), Some(place))
            }
            (Token::Number(_), None) => {
                return Err(format!("`{typed}` is not a number that can be used"));
            }
            (Token::Name(name), None) => return self.name(name, place, is_called),
            (Token::Symbol('('), None) if self.outer.len() == limits::FORMULA_NESTING => {
                return Err(format!("brackets go more than {} deep", limits::FORMULA_NESTING));
            }
            (Token::Symbol('('), None) => {
                self.put("(", None);
                let inner =
                    Level { opened_at: place, function: self.function.take(), ..Level::default() };
                self.outer.push(std::mem::replace(&mut self.level, inner));
            }
            (Token::Symbol('*' | '/' | '^' | ',' | ')' | '²' | '³'), None) => {
                return Err(format!("something is missing before `{typed}`"));
            }
            (Token::Symbol('^' | '²' | '³'), _) if self.level.is_in_power => {
                return Err("write `(a^b)^c` or `a^(b^c)`, whichever you mean".to_owned());
            }
            (Token::Symbol(power @ ('²' | '³')), _) => {
                self.plain += if power == '²' { "^2" } else { "^3" };
                self.level.is_in_power = true;
            }
            (Token::Symbol(operator @ ('+' | '-' | '*' | '/' | '^')), _) => {
                self.put(&operator.to_string(), None);
                self.level.is_in_power = operator == '^';
            }
            (Token::Symbol(','), _) => match self.level.function {
                Some(function) if self.level.commas == 0 || matches!(function, "min" | "max") => {
                    self.put(&format!(" {function} "), None);
                    self.level.commas += 1;
                    self.level.is_in_power = false;
                }
                Some(function) => return Err(format!("`{function}` takes two values")),
                None => {
                    return Err(
                        "a comma has no place here; write decimals with a point, as in `0.5`"
                            .to_owned(),
                    );
                }
            },
            (Token::Symbol(')'), _) => {
                if let Some(function) = self.level.function.filter(|_| self.level.commas == 0) {
                    return Err(format!("`{function}` needs two values, as in `{function}(x, 1)`"));
                }
                self.level = self.outer.pop().ok_or("this bracket was never opened")?;
                self.put(")", Some(place));
            }
            (Token::Symbol('%'), _) => return Err("write `mod(a, b)` for a remainder".to_owned()),
            (Token::Symbol('|'), _) => return Err("write `abs(x)` for `|x|`".to_owned()),
            (Token::Symbol('√'), _) => return Err("write `sqrt(x)` for a root".to_owned()),
            (Token::Symbol('[' | ']' | '{' | '}'), _) => {
                return Err("use round brackets, and names such as `x1`".to_owned());
            }
            (Token::Symbol(other), _) => {
                return Err(format!("`{}` has no meaning in a formula", other.escape_debug()));
            }
        }
        Ok(())
    }

    /// `value` is the place of a value that ends with this.
    fn put(&mut self, plain: &str, value: Option<Range<usize>>) {
        if std::mem::take(&mut self.is_negative) {
            self.plain += if self.level.is_in_power { "!" } else { SIGN };
        }
        self.plain += plain;
        self.value = value;
    }

    fn name(&mut self, name: &'a str, place: Range<usize>, is_called: bool) -> Result<(), String> {
        let functions = || OF_ONE.iter().chain(OF_TWO).copied();
        let typed = excerpt(name);
        let constant = if name.eq_ignore_ascii_case("pi") || name == "π" {
            Some(PI)
        } else {
            (name == "e").then_some(E)
        };
        match (functions().find(|function| function.eq_ignore_ascii_case(name)), constant) {
            (Some(function), _) if !is_called => {
                return Err(format!("`{function}` needs brackets, as in `{function}(x)`"));
            }
            (Some(function), _) if OF_TWO.contains(&function) => self.function = Some(function),
            (Some(function), _) => self.put(function, None),
            (_, Some(constant)) => self.put(&constant.to_string(), Some(place)),
            _ if is_called && name.chars().count() > 2 && !self.names.contains(&name) => {
                return Err(format!(
                    "there is no function `{typed}`; {}",
                    suggestion(&typed, functions())
                ));
            }
            _ if let Some(meant) = run_together(name) => {
                return Err(format!("write `{meant}` for `{name}`"));
            }
            _ if !self.names.is_empty() && !self.names.contains(&name) => {
                return Err(format!(
                    "`{typed}` is not known here; {}",
                    suggestion(&typed, self.names.iter().copied())
                ));
            }
            _ => {
                let number = self
                    .variables
                    .iter()
                    .position(|(known, _)| *known == name)
                    .unwrap_or(self.variables.len());
                if number == limits::FORMULA_VARIABLES {
                    return Err(format!("a formula has at most {number} variables"));
                }
                self.variables
                    .extend((number == self.variables.len()).then(|| (name, place.clone())));
                self.put(&format!("{{{number:03}}}"), Some(place));
            }
        }
        Ok(())
    }
}
