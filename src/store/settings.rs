//! Settings as RON: `Settings(version: 2, preset: "flappy", evolution: (population: 50))`.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::path::Path;

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{InFile, Result, ensure, invalid};
use crate::files::{Document, FileKind, Version, parse, to_ron};
use crate::limits;
use crate::scenes;
use crate::settings::{Changes, Kind, Setting, Settings, Value};
use crate::sim::Environment;
use crate::words;

type Newest = Version<2>;

impl Settings {
    /// A built-in preset, such as `flappy` or `maze-textbook`.
    pub fn preset(name: &str) -> Result<Self> {
        let (schema, preset) = scenes::preset(name)?;
        Self::of_preset(schema, preset.name, &parse::<Written>(preset.text)?.changes)
    }

    /// Reads a settings file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref())
    }

    /// Writes every value, with its explanation.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref())
    }
}

/// Settings, and the seed that their file may give.
#[derive(Clone)]
pub struct SettingsFile {
    pub settings: Settings,
    pub seed: Option<u64>,
}

impl From<Settings> for SettingsFile {
    fn from(settings: Settings) -> Self {
        Self { settings, seed: None }
    }
}

impl SettingsFile {
    /// A preset by its name, or else a settings file by its path.
    pub fn named(source: &Path) -> Result<Self> {
        match Settings::preset(&source.to_string_lossy()) {
            Err(error) if !source.exists() && source.extension().is_none() => {
                Err(invalid!("there is no such file, and {error}")).in_file(source)
            }
            Err(_) => Self::read(source),
            preset => preset.map(Self::from),
        }
    }
}

impl Document for Settings {
    const KIND: FileKind = FileKind::Settings;

    fn from_ron(text: &str) -> Result<Self> {
        SettingsFile::from_ron(text).map(|file| file.settings)
    }

    fn to_ron(&self) -> Result<String> {
        SettingsFile::from(self.clone()).to_ron()
    }
}

impl Document for SettingsFile {
    const KIND: FileKind = FileKind::Settings;

    fn from_ron(text: &str) -> Result<Self> {
        let written = parse::<Written>(text)?;
        let (seed, settings) = (written.seed, written.resolve()?);
        Environment::build(&settings)?;
        Ok(Self { settings, seed })
    }

    fn to_ron(&self) -> Result<String> {
        let Self { settings: all, seed } = self;
        let mut text = format!("Settings(\n    version: {},\n", Newest::default().0);
        writeln!(text, "    preset: {:?},", all.preset_name()).ok();
        text.extend(seed.map(|seed| format!("    seed: {seed},\n")));
        for (group, settings) in all.schema().groups() {
            writeln!(text, "    {group}: (").ok();
            for setting in settings {
                let allowed = if matches!(setting.kind, Kind::Document) {
                    String::new()
                } else {
                    format!(" Takes {}.", setting.allowed())
                };
                let unused = if all.uses(setting.key) { "" } else { " Not in use." };
                writeln!(text, "        // {}\n        //{allowed}{unused}", setting.help).ok();
                writeln!(
                    text,
                    "        {}: {},",
                    setting.path().1,
                    to_ron(all.value(setting))?.trim_end()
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
    seed: Option<u64>,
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
                (None, "version") => map.next_value().map(|_: Newest| false)?,
                (None, "seed") => written.seed.replace(map.next_value()?).is_some(),
                (None, "preset") => {
                    written.preset.replace(map.next_value::<Value>()?.to_string()).is_some()
                }
                (None, group) => {
                    check_group(group).map_err(de::Error::custom)?;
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

/// Refuses a top-level name that is no scene's group.
fn check_group(name: &str) -> Result<()> {
    let paths =
        || scenes::all().into_iter().flat_map(|known| &known.schema.settings).map(Setting::path);
    if let Some((group, _)) = paths().find(|&(group, own)| own == name && group != name) {
        return Err(invalid!("`{name}` belongs in a group, as in `{group}: ({name}: ...)`"));
    }
    let known: BTreeSet<&str> =
        paths().map(|(group, _)| group).chain(["preset", "seed", "version"]).collect();
    ensure!(
        known.contains(name),
        "there is no group of settings called `{name}`; {}",
        words::suggestion(name, known)
    );
    Ok(())
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Written::deserialize(deserializer)? {
            Written { seed: Some(_), .. } => {
                Err(de::Error::custom("here `seed` goes beside `settings`, not inside them"))
            }
            written => written.resolve().map_err(de::Error::custom),
        }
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
            fields.serialize_field(setting.path().1, self.0.value(setting))?;
        }
        fields.end()
    }
}
