//! What every RON file has in common: a kind, a version, and errors that name the place.

use std::path::Path;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};

use super::disk;
use crate::error::{InFile, Result, ensure, invalid};
use crate::limits;
use crate::words::{case_hint, count, number_hint};

/// The first field of every file. `NEWEST` is what this release writes for its kind, and reading
/// stops here if a later release wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Version<const NEWEST: u32 = 1>(pub u32);

impl<const NEWEST: u32> Default for Version<NEWEST> {
    fn default() -> Self {
        Self(NEWEST)
    }
}

impl<'de, const NEWEST: u32> Deserialize<'de> for Version<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            0 => Err(D::Error::custom("there is no format version 0; versions start at 1")),
            known if known <= NEWEST => Ok(Self(known)),
            newer => Err(D::Error::custom(format!(
                "format version {newer} is from a newer Finch Lab; this one reads up to version {NEWEST}"
            ))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Settings,
    Champion,
    Checkpoint,
    Lesson,
    Network,
}

impl FileKind {
    /// The kind that the text opens with, as in `Champion(`. A bare `(` opens settings, unless
    /// values follow where a field's name would.
    pub fn of(text: &str) -> Option<Self> {
        let mut rest = text.trim_start();
        while let Some((_, end)) = [("//", "\n"), ("/*", "*/"), ("#![", "]")]
            .iter()
            .find(|(start, _)| rest.starts_with(start))
        {
            rest = rest.split_once(end)?.1.trim_start();
        }
        // Another letter case is refused later, by a message that knows what was meant.
        let (name, fields) = rest.split_once('(')?;
        let is_list = fields
            .trim_start()
            .starts_with(|next: char| next.is_ascii_digit() || "([-'\"".contains(next));
        match name.trim_end() {
            "" => (!is_list).then_some(Self::Settings),
            name => [Self::Settings, Self::Champion, Self::Checkpoint, Self::Lesson, Self::Network]
                .into_iter()
                .find(|kind| name.eq_ignore_ascii_case(&format!("{kind:?}"))),
        }
    }

    /// What to call such a file, and what to do with one.
    fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Settings => ("a settings file", "`finchlab train` runs it"),
            Self::Champion => ("a champion", "`finchlab eval` tests it"),
            Self::Checkpoint => ("a checkpoint", "`finchlab resume` continues it"),
            Self::Lesson => ("a lesson", "`finchlab FILE` opens it"),
            Self::Network => ("a bare network", "the library's `Network::load` reads it"),
        }
    }
}

/// A value that is saved as one RON file.
pub trait Document: Sized {
    const KIND: FileKind;

    /// Reads text that is known to be of this kind.
    fn from_ron(text: &str) -> Result<Self>;

    fn to_ron(&self) -> Result<String>;

    fn from_text(text: &str) -> Result<Self> {
        let (wanted, _) = Self::KIND.describe();
        ensure!(!text.trim().is_empty(), "the file is empty; {wanted} was expected");
        let kind = FileKind::of(text).ok_or_else(|| {
            invalid!("this is not {wanted}, which starts with `{:?}(`", Self::KIND)
        })?;
        let (found, usage) = kind.describe();
        ensure!(kind == Self::KIND, "this is {found}, not {wanted}; {usage}");
        let is_small_kind = matches!(kind, FileKind::Settings | FileKind::Lesson);
        let most = if is_small_kind { limits::SETTINGS_VALUES } else { limits::FILE_VALUES };
        ensure!(
            text.bytes().filter(|&byte| byte == b',').count() <= most,
            "the file is past the limit of {} values for {wanted}",
            count(most as u64)
        );
        Self::from_ron(text)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_text(&disk::decode(bytes))
    }

    fn to_bytes(&self) -> Result<Vec<u8>> {
        let (text, most) = (self.to_ron()?, limits::FILE_BYTES);
        ensure!(
            text.len() as u64 <= most,
            "it would be over {} MB, too large to open again",
            most >> 20
        );
        Ok(text.into_bytes())
    }

    fn read(path: &Path) -> Result<Self> {
        Self::from_bytes(&disk::read(path, limits::FILE_BYTES)?).in_file(path)
    }

    fn write(&self, path: &Path) -> Result<()> {
        disk::write(path, &self.to_bytes().in_file(path)?)
    }
}

pub fn ron_options() -> ron::Options {
    ron::Options::default()
        .with_recursion_limit(limits::NESTING)
        .with_default_extension(Extensions::IMPLICIT_SOME)
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    ron_options().from_str(text).map_err(|error| {
        let place = format!("line {}, column {}", error.span.end.line, error.span.end.col);
        let is_cut_off = error.span.end.line >= text.trim_end().lines().count()
            && !text.trim_end().ends_with(')');
        let line = text.lines().nth(error.span.end.line.saturating_sub(1)).unwrap_or_default();
        if let Some((typed, hint)) = mistyped_number(line) {
            return invalid!("{place}: `{typed}` is not a number here; {hint}");
        }
        if let Some((line, quote)) = curly_quote(text, error.span.end.line) {
            return invalid!("line {line}: {quote} is a curly quote, as word processors make; text needs straight ones, as in \"this\"");
        }
        if let Some(hint) = other_case(&error.code) {
            return invalid!("{place}: {hint}");
        }
        match error.code {
            ron::Error::ExceededRecursionLimit => {
                invalid!("{place}: brackets are nested too deeply")
            }
            _ if is_cut_off => {
                invalid!("{place}: the file ends too soon; it may have been cut off")
            }
            cause => invalid!("{place}: {cause}"),
        }
    })
}

/// The last line up to the faulty one on which a curly quote opens or closes a value.
fn curly_quote(text: &str, faulty_line: usize) -> Option<(usize, char)> {
    const CURLY: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];
    let find = |(index, line): (usize, &str)| {
        // Text that is not closed runs on to the next straight quote, and the fault is found there.
        let next_quote = || text.lines().skip(index + 1).position(|later| later.contains('"'));
        let is_open = || {
            line.matches('"').count() % 2 == 1
                && next_quote().is_none_or(|after| index + after + 2 == faulty_line)
        };
        let misplaced = line.match_indices(CURLY).find(|(at, quote)| {
            let (before, after) = (line[..*at].trim_end(), line[at + quote.len()..].trim());
            let opens = before.matches('"').count() % 2 == 0
                && (before.is_empty() || before.ends_with([':', '[', '{', ',']));
            opens && index + 1 == faulty_line
                || after.chars().all(|symbol| ",)]".contains(symbol)) && is_open()
        });
        Some((index + 1, misplaced?.1.chars().next()?))
    };
    text.lines()
        .enumerate()
        .take(faulty_line)
        .skip(faulty_line.saturating_sub(50))
        .filter_map(find)
        .last()
}

/// How to mend a name that is right but for its capitals.
fn other_case(error: &ron::Error) -> Option<String> {
    let (found, expected) = match error {
        ron::Error::NoSuchStructField { expected, found, .. }
        | ron::Error::NoSuchEnumVariant { expected, found, .. } => (found, *expected),
        ron::Error::ExpectedDifferentStructName { expected, found } => {
            (found, std::slice::from_ref(expected))
        }
        _ => return None,
    };
    case_hint(found, expected.iter().copied())
}

/// The first value on a line that is a number with separators, and how to write it.
fn mistyped_number(line: &str) -> Option<(&str, String)> {
    line.split("//").next()?.split(':').skip(1).find_map(|value| {
        let value = value.trim_start();
        let end = value.find(|symbol: char| !symbol.is_ascii_digit() && !"-,. '".contains(symbol));
        let typed = value[..end.unwrap_or(value.len())].trim_end_matches([',', ' ']);
        Some((typed, number_hint(typed).filter(|_| typed.parse::<f64>().is_err())?))
    })
}

/// The value's fields in brackets, for the caller to put a kind in front of.
pub fn to_ron(value: &impl Serialize) -> Result<String> {
    let style = PrettyConfig::new()
        .new_line("\n")
        .compact_arrays(true)
        .escape_strings(false)
        .depth_limit(4);
    let text = ron_options().to_string_pretty(value, style).map_err(|error| invalid!("{error}"))?;
    Ok(text + "\n")
}
