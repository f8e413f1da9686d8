use std::ops::RangeInclusive;

use super::{Choice, FromValue, Key, Settings, Value};
use crate::error::{Result, ensure, invalid};
use crate::formula::Formula;
use crate::words;

/// What a setting bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// How the search goes on, or how it is shown.
    Tuning,
    /// What genes mean.
    Genome,
    /// What agents meet. Champions of one world can race each other.
    World,
    /// How agents are tested and scored. Fitness is comparable only where this and the world agree.
    Scoring,
    /// What counts as solved. All arms of a study share it.
    Goal,
    /// When a run gives up.
    Cap,
}

/// When a change to a setting takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Applies {
    /// When the current generation has been judged.
    NextBreeding,
    /// At once: the current generation starts again, and earlier results stop counting.
    Replay,
    /// Only in a new run.
    Restart,
}

impl Applies {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::NextBreeding => "Applies at the next breeding.",
            Self::Replay => "Replays this generation at once.",
            Self::Restart => "Restarts the run.",
        }
    }
}

/// The numbers that a setting accepts.
#[derive(Clone, Debug)]
pub(crate) struct Numbers {
    pub allowed: RangeInclusive<f64>,
    /// The part of `allowed` that a slider covers.
    pub usual: RangeInclusive<f64>,
    pub whole: bool,
}

impl Numbers {
    fn new(allowed: RangeInclusive<f64>, whole: bool) -> Self {
        Self { usual: allowed.clone(), allowed, whole }
    }

    fn contains(&self, number: f64) -> bool {
        self.allowed.contains(&number) && (!self.whole || number.fract() == 0.0)
    }

    fn describe(&self, noun: &str) -> String {
        let whole = if self.whole { "whole " } else { "" };
        format!("{whole}{noun} from {} to {}", self.allowed.start(), self.allowed.end())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Number(Numbers),
    Flag,
    Choice(Vec<&'static str>),
    List {
        length: RangeInclusive<usize>,
        items: Numbers,
    },
    /// Text that the scene checks and edits itself.
    Document,
    Formula {
        /// The variables that it may use, or none for any.
        names: &'static [&'static str],
        examples: &'static [Example],
    },
}

/// An item of a formula's menu: its name, and the keys and values that it sets, as typed after `--set`.
/// The formula comes first.
pub type Example = (&'static str, &'static [(&'static str, &'static str)]);

/// One setting's name, range, default and explanation. See [`settings!`](crate::settings).
#[derive(Clone, Debug)]
pub struct Setting {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) help: &'static str,
    pub(crate) kind: Kind,
    pub(crate) default: Value,
    pub(crate) role: Role,
    pub(crate) is_main: bool,
    pub(crate) is_logarithmic: bool,
    /// Why a run keeps the default, for a setting that only champions are tested with.
    pub(crate) only_for_champions: Option<&'static str>,
    pub(crate) is_used: fn(&Settings) -> bool,
    /// The key of a whole number that this one must stay below.
    pub(crate) ceiling: Option<&'static str>,
}

impl Setting {
    fn new(label: &'static str, kind: Kind, default: Value) -> Self {
        Self {
            key: "",
            label,
            help: "",
            kind,
            default,
            role: Role::Tuning,
            is_main: false,
            is_logarithmic: false,
            only_for_champions: None,
            is_used: |_| true,
            ceiling: None,
        }
    }

    /// A real number.
    pub fn number(label: &'static str, default: f64, allowed: RangeInclusive<f64>) -> Self {
        Self::new(label, Kind::Number(Numbers::new(allowed, false)), default.into())
    }

    /// A whole number.
    pub fn whole(label: &'static str, default: usize, allowed: RangeInclusive<usize>) -> Self {
        let allowed = *allowed.start() as f64..=*allowed.end() as f64;
        Self::new(label, Kind::Number(Numbers::new(allowed, true)), (default as f64).into())
    }

    /// On or off.
    pub fn flag(label: &'static str, default: bool) -> Self {
        Self::new(label, Kind::Flag, default.into())
    }

    /// One variant of an enum.
    pub fn choice<C: Choice>(label: &'static str, default: C) -> Self {
        let names = C::ALL.iter().map(|choice| choice.name()).collect();
        Self::new(label, Kind::Choice(names), default.name().into())
    }

    /// Several numbers, which may have to be `whole`.
    pub fn list(
        label: &'static str,
        default: &[f64],
        length: RangeInclusive<usize>,
        items: RangeInclusive<f64>,
        whole: bool,
    ) -> Self {
        let kind = Kind::List { length, items: Numbers::new(items, whole) };
        Self::new(label, kind, Value::List(default.to_vec()))
    }

    /// Text that has no control in the panel, such as a maze. The scene checks it.
    pub fn document(label: &'static str, default: &str) -> Self {
        Self::new(label, Kind::Document, default.into())
    }

    /// A [`Formula`] in the variables `names`, or in any if there are none.
    pub fn formula(
        label: &'static str,
        default: &str,
        names: &'static [&'static str],
        examples: &'static [Example],
    ) -> Self {
        Self::new(label, Kind::Formula { names, examples }, default.into())
    }

    /// Narrows the slider. Any allowed number can still be typed.
    pub fn usually(mut self, usual: RangeInclusive<f64>) -> Self {
        if let Kind::Number(numbers) = &mut self.kind {
            numbers.usual = usual;
        }
        self
    }

    /// Gives small values more of the slider.
    pub fn logarithmic(self) -> Self {
        Self { is_logarithmic: true, ..self }
    }

    /// Shows the setting at first sight, not under "More".
    pub fn main(self) -> Self {
        Self { is_main: true, ..self }
    }

    /// Marks a setting of the world: a change replays the generation and resets the champion.
    pub fn replays(self) -> Self {
        self.with_role(Role::World)
    }

    /// Marks a setting of the world that champions can be tested with, but no run may change, for this `reason`.
    pub fn for_champions(self, reason: &'static str) -> Self {
        Self { only_for_champions: Some(reason), ..self.replays() }
    }

    /// Marks a setting of how agents are tested and scored. A change acts as one of the world does.
    pub fn scoring(self) -> Self {
        self.with_role(Role::Scoring)
    }

    /// Marks a setting of what counts as solved. All arms of a comparison are given the same value.
    pub fn goal(self) -> Self {
        self.with_role(Role::Goal)
    }

    /// Marks a setting that genomes depend on: a change restarts the run.
    pub fn restarts(self) -> Self {
        self.with_role(Role::Genome)
    }

    pub(crate) fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub(crate) fn applies(&self) -> Applies {
        match self.role {
            Role::Tuning | Role::Cap => Applies::NextBreeding,
            Role::World | Role::Scoring | Role::Goal => Applies::Replay,
            Role::Genome => Applies::Restart,
        }
    }

    /// Hides the setting while other settings leave it without effect.
    pub fn used_when(self, is_used: fn(&Settings) -> bool) -> Self {
        Self { is_used, ..self }
    }

    pub(crate) fn below(self, key: Key<usize>) -> Self {
        Self { ceiling: Some(key.name()), ..self }
    }

    /// Narrows the choice, if this is `key`, to those that suit a scene. The first becomes the default.
    pub(crate) fn offering<C: Choice>(self, key: Key<C>, choices: &[C]) -> Self {
        if self.key != key.name() {
            return self;
        }
        let names = choices.iter().map(|choice| choice.name()).collect();
        Self { kind: Kind::Choice(names), default: choices[0].name().into(), ..self }
    }

    #[doc(hidden)]
    pub fn named(self, key: &'static str, help: &'static str) -> Self {
        Self { key, help: help.trim(), ..self }
    }

    #[doc(hidden)]
    pub fn default_value<T: FromValue>(&self) -> T {
        T::from_value(&self.default).expect("a setting's default has the type of its field")
    }

    /// The dotted path, such as `evolution.population`.
    pub fn key(&self) -> &'static str {
        self.key
    }

    /// The key's two parts: the group and the name within it.
    pub(crate) fn path(&self) -> (&'static str, &'static str) {
        self.key.split_once('.').unwrap_or(("", self.key))
    }

    pub(crate) fn allowed(&self) -> String {
        match &self.kind {
            Kind::Number(numbers) => format!("a {}", numbers.describe("number")),
            Kind::Flag => "true or false".to_owned(),
            Kind::Choice(names) => format!("one of {}", names.join(", ")),
            Kind::List { length, items } if length.start() == length.end() => {
                format!("a list in brackets of {} {}", length.end(), items.describe("numbers"))
            }
            Kind::List { length, items } => format!(
                "a list in brackets of {} to {} {}",
                length.start(),
                length.end(),
                items.describe("numbers")
            ),
            Kind::Document => "text".to_owned(),
            Kind::Formula { names: [], .. } => "a formula".to_owned(),
            Kind::Formula { names, .. } => format!("a formula in {}", names.join(", ")),
        }
    }

    /// Refuses `values`, one for each of `settings`, unless all are allowed.
    #[doc(hidden)]
    pub fn check_all(settings: &[Self], values: &[Value]) -> Result<()> {
        let pairs = || settings.iter().zip(values);
        for (setting, value) in pairs()
            .filter(|(setting, _)| !matches!(setting.kind, Kind::Document | Kind::Formula { .. }))
        {
            setting.accept(value)?;
        }
        for (setting, value) in pairs() {
            if let Some((other, ceiling)) =
                pairs().find(|(other, _)| Some(other.key) == setting.ceiling)
            {
                ensure!(
                    f64::from_value(value) < f64::from_value(ceiling),
                    "`{}` must be less than `{}`, which is {ceiling}, not `{value}`",
                    setting.key,
                    other.key
                );
            }
        }
        Ok(())
    }

    /// The value in its usual spelling, or an error that says what is allowed.
    pub(crate) fn accept(&self, value: &Value) -> Result<Value> {
        let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
        let accepted = match (&self.kind, value) {
            (Kind::Number(numbers), Value::Number(number)) => {
                numbers.contains(*number).then(|| value.clone())
            }
            (Kind::Number(numbers), Value::Text(text)) => {
                match (text.parse::<f64>(), words::number_hint(text)) {
                    (Ok(number), Some(_)) if !numbers.whole => return self.accept(&number.into()),
                    (_, Some(hint)) => {
                        return Err(invalid!("`{}` cannot be `{text}`; {hint}", self.key));
                    }
                    (_, None) => None,
                }
            }
            (Kind::Choice(names), Value::Text(text)) => {
                names.iter().find(|name| letters(name) == letters(text)).map(|&name| name.into())
            }
            (Kind::List { length, items }, Value::List(list)) => {
                let fits = length.contains(&list.len()) && list.iter().all(|&x| items.contains(x));
                fits.then(|| value.clone())
            }
            (Kind::List { .. }, Value::Number(number)) => {
                self.accept(&Value::List(vec![*number])).ok()
            }
            (Kind::List { .. }, Value::Text(text)) => {
                text.parse().ok().and_then(|number| self.accept(&Value::List(vec![number])).ok())
            }
            (Kind::Formula { .. }, Value::Number(number)) => {
                return self.accept(&number.to_string().as_str().into());
            }
            (Kind::Formula { names, .. }, Value::Text(text)) => {
                Formula::new(text, names).map_err(|error| invalid!("`{}`: {error}", self.key))?;
                Some(words::one_line(text.trim_start_matches('\u{feff}')).as_str().into())
            }
            (Kind::Flag, Value::Flag(_)) => Some(value.clone()),
            (Kind::Document, Value::Text(text)) => Some(text.replace("\r\n", "\n").as_str().into()),
            _ => None,
        };
        accepted.ok_or_else(|| invalid!("`{}` must be {}, not `{value}`", self.key, self.allowed()))
    }
}
