use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::{Applies, FromValue, Key, Kind, Role, Schema, Setting, Value, patch};
use crate::error::{Result, invalid};

/// New values by dotted key.
pub type Changes = BTreeMap<String, Value>;

/// A valid value for every setting of one scene. Cloning is cheap.
///
/// ```
/// use finchlab::{Breeding, Settings};
///
/// let settings = Settings::preset("flappy")?.with("evolution.population", 50.0)?;
/// assert_eq!(settings.get(Breeding::KEYS.population), 50);
/// assert!(settings.with("evolution.mutation_rate", 7.0).is_err());
/// # Ok::<(), finchlab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Settings {
    schema: &'static Schema,
    preset: &'static str,
    values: Arc<[Value]>,
    /// The preset's values.
    base: Arc<[Value]>,
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.schema.name == other.schema.name && self.values == other.values
    }
}

impl Settings {
    /// The preset that makes these changes to the declared defaults.
    pub(crate) fn of_preset(
        schema: &'static Schema,
        preset: &'static str,
        changes: &Changes,
    ) -> Result<Self> {
        let values = schema.settings.iter().map(|setting| setting.default.clone()).collect();
        let values = Self { schema, preset, values, base: Arc::default() }.changed(changes)?.values;
        Ok(Self { schema, preset, base: values.clone(), values })
    }

    /// The preset that these settings started from.
    pub(crate) fn base(&self) -> Self {
        Self { values: self.base.clone(), ..self.clone() }
    }

    pub(crate) fn schema(&self) -> &'static Schema {
        self.schema
    }

    pub(crate) fn preset_name(&self) -> &'static str {
        self.preset
    }

    /// The value of a setting.
    ///
    /// # Panics
    /// If the scene's schema lacks the key's group.
    pub fn get<T: FromValue>(&self, key: Key<T>) -> T {
        self.get_named(key.name()).unwrap_or_else(|error| panic!("{error}"))
    }

    /// As [`Self::get`], but the declared default while the setting is not [in use](Self::uses).
    pub fn effective<T: FromValue>(&self, key: Key<T>) -> T {
        match self.schema.setting(key.name()) {
            Ok(setting) if !(setting.is_used)(self) => setting.default_value(),
            _ => self.get(key),
        }
    }

    /// The value of a setting whose [`Key`] is not at hand.
    pub fn get_named<T: FromValue>(&self, key: &str) -> Result<T> {
        T::from_value(&self.values[self.schema.index_of(key)?])
            .ok_or_else(|| invalid!("`{key}` has another type"))
    }

    pub(crate) fn value(&self, setting: &Setting) -> &Value {
        &self.values[self.schema.index_of(setting.key).expect("the setting is of this scene")]
    }

    /// The most that a setting can be while it stays below another.
    pub(crate) fn ceiling(&self, setting: &Setting) -> Option<f64> {
        Some(self.get_named::<f64>(setting.ceiling?).ok()? - 1.0)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static Setting, &Value)> {
        self.schema.settings.iter().zip(self.values.iter())
    }

    /// The values that a user may have drawn or written, such as a maze.
    pub(crate) fn documents(&self) -> impl Iterator<Item = (&'static Setting, &Value)> {
        self.iter().filter(|(setting, _)| matches!(setting.kind, Kind::Document))
    }

    /// A copy with one value changed, or an error that says what is allowed.
    pub fn with(&self, key: impl AsRef<str>, value: impl Into<Value>) -> Result<Self> {
        self.changed(&Changes::from([(key.as_ref().to_owned(), value.into())]))
    }

    pub(crate) fn changed(&self, changes: &Changes) -> Result<Self> {
        let mut values = self.values.to_vec();
        for (key, value) in changes {
            let index = self.schema.index_of(key)?;
            let setting = &self.schema.settings[index];
            values[index] = match (&setting.kind, &values[index], value) {
                (Kind::Document, Value::Text(old), Value::List(pairs)) => patch::apply(old, pairs)?,
                _ => setting.accept(value)?,
            };
        }
        // A value that was not itself changed gives way to a lowered ceiling.
        for (index, setting) in self.schema.settings.iter().enumerate() {
            let Some(ceiling_key) = setting.ceiling else { continue };
            let ceiling = &values[self.schema.index_of(ceiling_key)?];
            if let (&Value::Number(number), &Value::Number(ceiling)) = (&values[index], ceiling)
                && number >= ceiling
                && !changes.contains_key(setting.key)
            {
                values[index] = Value::Number(ceiling - 1.0);
            }
        }
        Setting::check_all(&self.schema.settings, &values)?;
        Ok(Self { values: values.into(), ..self.clone() })
    }

    /// The values of `earlier` that had to give way to a lowered ceiling, as they are now.
    pub(crate) fn lowered_from(
        &self,
        earlier: &Self,
    ) -> impl Iterator<Item = (&'static Setting, f64)> {
        self.schema.settings.iter().filter_map(move |setting| {
            let most = self.ceiling(setting)?;
            let [before, now] =
                [earlier, self].map(|settings| f64::from_value(settings.value(setting)));
            (before > Some(most) && now == Some(most) && (setting.is_used)(self))
                .then_some((setting, most))
        })
    }

    /// [`Self::lowered_from`] in words.
    pub(crate) fn explain_lowered(&self, earlier: &Self) -> impl Iterator<Item = String> {
        self.lowered_from(earlier).map(move |(setting, now)| {
            format!(
                "`{}` is lowered from {} to {now}, to stay below `{}`.",
                setting.key,
                earlier.value(setting),
                setting.ceiling.unwrap_or_default()
            )
        })
    }

    /// Refuses settings that only champions can be tested with.
    pub(crate) fn check_for_a_run(&self) -> Result<()> {
        let mut changed = self.iter().filter(|(setting, value)| **value != setting.default);
        changed
            .find_map(|(setting, _)| setting.only_for_champions)
            .map_or(Ok(()), |reason| Err(invalid!("{reason}")))
    }

    /// The same, without what only champions can be tested with.
    pub(crate) fn for_a_run(&self) -> Self {
        let values = self.iter().map(|(setting, value)| {
            if setting.only_for_champions.is_some() { &setting.default } else { value }
        });
        Self { values: values.cloned().collect(), ..self.clone() }
    }

    /// The changes that turn `base`, of the same scene, into these settings.
    pub(crate) fn changes_from(&self, base: &Self) -> Changes {
        (self.iter().zip(base.values.iter()))
            .filter(|((_, value), base)| value != base)
            .map(|((setting, value), _)| (setting.key.to_owned(), value.clone()))
            .collect()
    }

    /// The values that have this role.
    pub(crate) fn of_role(&self, role: Role) -> Changes {
        let own = self.iter().filter(|(setting, _)| setting.role == role);
        own.map(|(setting, value)| (setting.key.to_owned(), value.clone())).collect()
    }

    /// The changes that turn the world of `other`, of the same scene, into this one.
    pub(crate) fn world_changes_from(&self, other: &Self) -> Changes {
        let mut changes = self.of_role(Role::World);
        let theirs = other.of_role(Role::World);
        changes.retain(|key, value| match (&*value, &theirs[key]) {
            (Value::Text(ours), Value::Text(theirs)) => ours.trim() != theirs.trim(),
            (ours, theirs) => ours != theirs,
        });
        changes
    }

    /// As in ` in flappy with Gap 80`, to end a report with. Empty in the preset's own world.
    pub(crate) fn place(&self) -> String {
        let is_usual = self.world_changes_from(&self.base()).is_empty();
        if is_usual { String::new() } else { format!(" in {}", self.world_name()) }
    }

    /// The preset and how the world differs from it, as in `flappy with Gap 80`. A document of one's
    /// own gets a short code, as in `custom maze 3f2a`, so that two can be told apart.
    pub(crate) fn world_name(&self) -> String {
        let mut changes = self.world_changes_from(&self.base());
        let custom =
            self.documents().find_map(|(setting, _)| match changes.remove(setting.key)? {
                Value::Text(text) => Some(format!(
                    "custom {} {:04x}",
                    setting.label.to_lowercase(),
                    xxh3_64(text.trim().as_bytes()) as u16
                )),
                _ => None,
            });
        let name = custom.unwrap_or_else(|| self.preset.to_owned());
        if changes.is_empty() { name } else { format!("{name} with {}", self.describe(&changes)) }
    }

    /// The same changes, with a document's given as a patch where that is much shorter.
    pub(crate) fn as_patches(&self, mut changes: Changes) -> Changes {
        for (setting, old) in self.documents() {
            if let (Value::Text(old), Some(Value::Text(new))) = (old, changes.get(setting.key)) {
                changes
                    .extend(patch::between(old, new).map(|patch| (setting.key.to_owned(), patch)));
            }
        }
        changes
    }

    /// The latest moment at which all of `changes` can take effect.
    pub(crate) fn when_applied(&self, changes: &Changes) -> Applies {
        (self.schema.settings.iter())
            .filter(|setting| changes.contains_key(setting.key))
            .map(Setting::applies)
            .max()
            .unwrap_or(Applies::NextBreeding)
    }

    /// Whether a fitness means the same under both: no setting of the world or the test differs.
    pub(crate) fn scores_like(&self, other: &Self) -> bool {
        let scoring = |setting: &&Setting| matches!(setting.role, Role::World | Role::Scoring);
        self.schema.settings.iter().filter(scoring).all(|setting| {
            let [ours, theirs] = [self, other].map(|settings| {
                if (setting.is_used)(settings) { settings.value(setting) } else { &setting.default }
            });
            ours == theirs
        })
    }

    /// Whether the scene has this setting, and the others leave it any effect.
    pub fn uses(&self, key: impl AsRef<str>) -> bool {
        self.schema.setting(key.as_ref()).is_ok_and(|setting| (setting.is_used)(self))
    }

    /// The preset and what differs from it, in words.
    pub(crate) fn summary(&self) -> String {
        self.summary_without(|_| false)
    }

    pub(crate) fn summary_without(&self, is_left_out: impl Fn(&str) -> bool) -> String {
        let mut changes = self.changes_from(&self.base());
        changes.retain(|key, _| !is_left_out(key));
        match self.describe(&changes) {
            changes if changes.is_empty() => self.preset.to_owned(),
            changes => format!("{} with {changes}", self.preset),
        }
    }

    /// An error about these settings, with the window's names in place of keys.
    pub(crate) fn relabel(&self, message: &str) -> String {
        let relabel = |text: String, setting: &Setting| {
            text.replace(&format!("`{}`", setting.key), setting.label)
        };
        self.schema.settings.iter().fold(message.to_owned(), relabel).replace('`', "")
    }

    /// Changes in words, such as `Gravity 0.6, Gap 100`.
    pub(crate) fn describe(&self, changes: &Changes) -> String {
        let parts: Vec<String> = (self.schema.settings.iter())
            .filter_map(|setting| match (&setting.kind, changes.get(setting.key)?) {
                (Kind::Document, _) => Some(format!("{} changed", setting.label)),
                (Kind::Formula { .. }, value) => Some(format!("{} {value}", setting.label)),
                (_, value) => {
                    Some(format!("{} {}", setting.label, value.to_string().replace('_', " ")))
                }
            })
            .collect();
        parts.join(", ")
    }
}
