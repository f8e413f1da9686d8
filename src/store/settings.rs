//! Settings as RON: `Settings(version: 1, preset: "flappy", evolution: (population: 50))`.

use std::fmt::{self, Write};
use std::path::Path;

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Document, FileKind, Version, parse, to_ron};
use crate::error::{InFile, Result, ensure, invalid};
use crate::limits;
use crate::scenes::registry;
use crate::settings::{Changes, Kind, Setting, Settings, Value};
use crate::words;

impl Settings {
    /// A built-in preset, such as `flappy` or `maze-textbook`.
    pub fn preset(name: &str) -> Result<Self> {
        let (schema, preset) = registry::preset(name)?;
        Self::defaults(schema, preset.name).changed(&parse::<Written>(preset.text)?.changes)
    }

    /// Reads a settings file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref())
    }

    /// Writes every value, with its explanation.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref())
    }

    /// A preset by its name, or else a settings file by its path.
    pub(crate) fn named(source: &Path) -> Result<Self> {
        match Self::preset(&source.to_string_lossy()) {
            Err(error) if !source.exists() && source.extension().is_none() => {
                Err(invalid!("there is no such file, and {error}")).in_file(source)
            }
            Err(_) => Self::read(source),
            preset => preset,
        }
    }

    /// The preset and what differs from it, in words.
    pub(crate) fn summary(&self) -> String {
        self.summary_without(|_| false)
    }

    pub(crate) fn summary_without(&self, is_left_out: impl Fn(&str) -> bool) -> String {
        let mut changes = self.changes_from(&self.base());
        changes.retain(|key, _| !is_left_out(key));
        match self.describe(&changes) {
            changes if changes.is_empty() => self.preset_name().to_owned(),
            changes => format!("{} with {changes}", self.preset_name()),
        }
    }

    /// The preset that these settings started from.
    pub(crate) fn base(&self) -> Self {
        Self::preset(self.preset_name()).expect("settings start from a valid preset")
    }
}

impl Document for Settings {
    const KIND: FileKind = FileKind::Settings;

    fn from_ron(text: &str) -> Result<Self> {
        let settings = parse::<Written>(text)?.resolve()?;
        registry::build(&settings)?;
        Ok(settings)
    }

    fn to_ron(&self) -> Result<String> {
        let mut text = format!("Settings(\n    version: {},\n", to_ron(&Version)?.trim());
        writeln!(text, "    preset: {:?},", self.preset_name()).ok();
        for (group, settings) in self.schema().groups() {
            writeln!(text, "    {group}: (").ok();
            for setting in settings {
                let allowed = if matches!(setting.kind, Kind::Document) {
                    String::new()
                } else {
                    format!(" Takes {}.", setting.allowed())
                };
                let unused = if self.uses(setting.key) { "" } else { " Not in use." };
                writeln!(text, "        // {}\n        //{allowed}{unused}", setting.help).ok();
                writeln!(
                    text,
                    "        {}: {},",
                    setting.path().1,
                    to_ron(self.value(setting.key))?.trim_end()
                )
                .ok();
            }
            text += "    ),\n";
        }
        Ok(text.replace("        //\n", "") + ")\n")
    }
}

/// Settings as a file gives them, before they are checked against a scene.
#[derive(Default)]
struct Written {
    preset: Option<String>,
    changes: Changes,
}

impl Written {
    fn resolve(self) -> Result<Settings> {
        ensure!(
            self.preset.is_some(),
            "name the preset that the values differ from, as in `preset: \"flappy\"`"
        );
        Settings::preset(&self.preset.unwrap_or_default())?.changed(&self.changes)
    }
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut written = Self::default();
        Fields { group: None, written: &mut written }.deserialize(deserializer)?;
        Ok(written)
    }
}

/// Reads the top level, or one group within it.
struct Fields<'a> {
    group: Option<&'a str>,
    written: &'a mut Written,
}

impl<'de> DeserializeSeed<'de> for Fields<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("Settings", &[], self)
    }
}

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("settings in brackets")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { group, written } = self;
        while let Some(name) = map.next_key::<String>()? {
            let name = words::excerpt(&name);
            let is_repeated = match (group, name.as_str()) {
                (Some(group), _) => {
                    written.changes.insert(format!("{group}.{name}"), map.next_value()?).is_some()
                }
                (None, "version") => map.next_value().map(|Version| false)?,
                (None, "preset") => {
                    written.preset.replace(map.next_value::<Value>()?.to_string()).is_some()
                }
                (None, group) => {
                    registry::check_group(group).map_err(de::Error::custom)?;
                    map.next_value_seed(Fields { group: Some(group), written }).map(|()| false)?
                }
            };
            if written.changes.len() > limits::SETTINGS_KEYS {
                return Err(de::Error::custom("there are more settings here than any scene has"));
            }
            if is_repeated {
                return Err(de::Error::custom(format!("`{name}` is given twice")));
            }
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Written::deserialize(deserializer)?.resolve().map_err(de::Error::custom)
    }
}

/// Every value, for the files that hold settings among other things.
impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let groups = self.schema().groups();
        let mut fields = serializer.serialize_struct("Settings", groups.len() + 1)?;
        fields.serialize_field("preset", self.preset_name())?;
        for (name, members) in groups {
            fields.serialize_field(name, &Group(self, members))?;
        }
        fields.end()
    }
}

struct Group<'a>(&'a Settings, Vec<&'a Setting>);

impl Serialize for Group<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Settings", self.1.len())?;
        for setting in &self.1 {
            fields.serialize_field(setting.path().1, self.0.value(setting.key))?;
        }
        fields.end()
    }
}
