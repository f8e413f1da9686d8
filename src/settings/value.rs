use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The value of one setting.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Any number, whole or not.
    Number(f64),
    /// On or off.
    Flag(bool),
    /// The name of a choice, or a document such as a maze.
    Text(Arc<str>),
    /// Several numbers.
    List(Vec<f64>),
}

impl Value {
    /// Reads a value as typed after `--set KEY=` or in a file. Quotes around a word are optional.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        // Only the setting can tell whether `2.000` is doubtful. Saved numbers never end in zero.
        if text.contains('.') && text.ends_with('0') && crate::words::number_hint(text).is_some() {
            return text.into();
        }
        let ron = crate::files::ron_options();
        (text.parse().ok().or_else(|| ron.from_str(text).ok()).map(Self::Number))
            .or_else(|| text.to_lowercase().parse().ok().map(Self::Flag))
            .or_else(|| ron.from_str(text).ok().map(Self::List))
            .unwrap_or_else(|| ron.from_str::<String>(text).as_deref().unwrap_or(text).into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.abs() > 1e15 => write!(formatter, "{number:e}"),
            Self::Number(number) => number.fmt(formatter),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::Text(text) => crate::words::excerpt(text).fmt(formatter),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(f64::to_string).collect();
                write!(formatter, "[{}]", items.join(", "))
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) if number.fract() == 0.0 => {
                serializer.serialize_i64(*number as i64)
            }
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::Flag(flag) => serializer.serialize_bool(*flag),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items.iter().copied().map(Self::Number)),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Raw text keeps a bare word such as `tournament`, which RON's own values drop.
        let raw = Box::<ron::value::RawValue>::deserialize(deserializer)?;
        Ok(Self::parse(raw.trim().get_ron()))
    }
}

/// A type that a setting can be read as.
pub trait FromValue: Sized {
    /// `None` if the value is of another kind.
    fn from_value(value: &Value) -> Option<Self>;

    /// The value that [`Self::from_value`] reads as `self`.
    fn to_value(&self) -> Value;
}

/// An enum that a setting can choose from. Declare one with [`choice!`](crate::choice).
pub trait Choice: Copy + 'static {
    /// Every variant, in the order of the menu.
    const ALL: &[Self];

    /// The variant's name in files and on the command line.
    fn name(self) -> &'static str;
}

impl<C: Choice> FromValue for C {
    fn from_value(value: &Value) -> Option<Self> {
        let name = Arc::<str>::from_value(value)?;
        C::ALL.iter().copied().find(|choice| choice.name() == &*name)
    }

    fn to_value(&self) -> Value {
        self.name().into()
    }
}

macro_rules! from_value {
    ($($type:ty: $pattern:pat => $result:expr, $own:ident => $value:expr;)+) => {$(
        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                if let $pattern = value { Some($result) } else { None }
            }

            fn to_value(&self) -> Value {
                let $own = self;
                $value
            }
        }
    )+};
}

from_value! {
        f64: Value::Number(number) => *number, own => Value::Number(*own);
    f32: Value::Number(number) => *number as f32, own => widened(*own).into();
    u32: Value::Number(number) => *number as u32, own => Value::Number((*own).into());
    u64: Value::Number(number) => *number as u64, own => Value::Number(*own as f64);
    usize: Value::Number(number) => *number as usize, own => Value::Number(*own as f64);
    bool: Value::Flag(flag) => *flag, own => Value::Flag(*own);
    Arc<str>: Value::Text(text) => text.clone(), own => Value::Text(own.clone());
    Vec<f32>: Value::List(items) => items.iter().map(|&item| item as f32).collect(),
        own => Value::List(own.iter().copied().map(widened).collect());
    Vec<usize>: Value::List(items) => items.iter().map(|&item| item as usize).collect(),
        own => Value::List(own.iter().map(|&item| item as f64).collect());
}

/// 0.1 as 0.1, where a cast would give 0.10000000149.
fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}
