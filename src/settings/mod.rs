//! Settings, each declared once. Files, `--set`, validation, sliders and the reference follow.

mod declare;
mod patch;
#[cfg(test)]
mod reference;
mod schema;
mod setting;
mod value;
mod values;

pub use schema::{Preset, Schema};
pub use setting::{Applies, Setting};
pub(crate) use setting::{Kind, Numbers};
pub use value::{Choice, FromValue, Value};
pub use values::{Changes, Settings};
