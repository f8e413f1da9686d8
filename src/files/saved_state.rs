use ron::value::RawValue;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Result, invalid};

/// What a scene or a strategy has learnt in a run, in the form that a checkpoint holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedState(#[serde(deserialize_with = "trimmed")] Box<RawValue>);

impl SavedState {
    /// # Panics
    /// If `value` cannot be written as RON.
    pub fn of(value: &impl Serialize) -> Self {
        Self(RawValue::from_rust(value).expect("the state can be written as RON"))
    }

    /// The value that [`Self::of`] was given, unless the file has been damaged.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        (super::ron_options().from_str(self.0.get_ron()))
            .map_err(|error| invalid!("the run's saved state is damaged: {}", error.code))
    }
}

fn trimmed<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Box<RawValue>, D::Error> {
    Box::<RawValue>::deserialize(deserializer).map(RawValue::trim_boxed)
}
