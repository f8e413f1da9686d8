use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Applies, FromValue, Kind, Schema, Setting, Value, patch};
use crate::error::{Result, ensure};

/// New values by dotted key.
pub type Changes = BTreeMap<String, Value>;

/// A valid value for every setting of one scene. Cloning is cheap.
///
/// ```
/// use finchlab::Settings;
///
/// let settings = Settings::preset("flappy")?.with("evolution.population", 50.0)?;
/// assert_eq!(settings.get::<usize>("evolution.population"), 50);
/// assert!(settings.with("evolution.mutation_rate", 7.0).is_err());
/// # Ok::<(), finchlab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Settings {
    schema: &'static Schema,
    preset: &'static str,
    values: Arc<[Value]>,
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.schema.name == other.schema.name && self.values == other.values
    }
}

impl Settings {
    pub(crate) fn defaults(schema: &'static Schema, preset: &'static str) -> Self {
        let values = schema.settings.iter().map(|setting| setting.default.clone()).collect();
        Self { schema, preset, values }
    }

    pub(crate) fn schema(&self) -> &'static Schema {
        self.schema
    }

    /// The preset that these settings started from.
    pub(crate) fn preset_name(&self) -> &'static str {
        self.preset
    }

    /// The value of a setting.
    ///
    /// # Panics
    /// If the scene declares no such setting of that type.
    pub fn get<T: FromValue>(&self, key: &str) -> T {
        T::from_value(self.value(key)).unwrap_or_else(|| panic!("`{key}` has another type"))
    }

    pub(crate) fn value(&self, key: &str) -> &Value {
        &self.values[self.schema.index_of(key).expect("only declared settings are read")]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static Setting, &Value)> {
        self.schema.settings.iter().zip(self.values.iter())
    }

    /// A copy with one value changed, or an error that says what is allowed.
    pub fn with(&self, key: &str, value: impl Into<Value>) -> Result<Self> {
        self.changed(&Changes::from([(key.to_owned(), value.into())]))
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
            {
                let key = setting.key;
                ensure!(
                    !changes.contains_key(key),
                    "`{key}` must be less than `{ceiling_key}`, which is {ceiling}, not `{number}`"
                );
                values[index] = Value::Number(ceiling - 1.0);
            }
        }
        Ok(Self { values: values.into(), ..*self })
    }

    /// The changes that turn `base`, of the same scene, into these settings.
    pub(crate) fn changes_from(&self, base: &Self) -> Changes {
        (self.iter().zip(base.values.iter()))
            .filter(|((_, value), base)| value != base)
            .map(|((setting, value), _)| (setting.key.to_owned(), value.clone()))
            .collect()
    }

    /// The same changes, with a document's given as a patch where that is much shorter.
    pub(crate) fn as_patches(&self, mut changes: Changes) -> Changes {
        for (setting, old) in
            self.iter().filter(|(setting, _)| matches!(setting.kind, Kind::Document))
        {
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
            .map(|setting| setting.applies)
            .max()
            .unwrap_or(Applies::NextBreeding)
    }

    pub(crate) fn uses(&self, key: &str) -> bool {
        self.schema.setting(key).is_ok_and(|setting| (setting.is_used)(self))
    }

    /// Refuses a key whose value would silently have no effect.
    pub(crate) fn ensure_used(&self, key: &str) -> Result<()> {
        ensure!(
            self.uses(key),
            "`{key}` has no effect with the strategy `{}` and the other settings as they are; \
             `finchlab presets {}` marks the settings that are not in use",
            self.value("evolution.strategy"),
            self.preset
        );
        Ok(())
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
                (_, value) => {
                    Some(format!("{} {}", setting.label, value.to_string().replace('_', " ")))
                }
            })
            .collect();
        parts.join(", ")
    }
}
