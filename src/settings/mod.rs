//! Settings, each declared once. Files, `--set`, validation, sliders and the reference follow.

mod declare;
mod key;
mod patch;

mod schema;
mod setting;
mod value;
mod values;

pub use key::Key;
pub use schema::{Preset, Schema};
pub(crate) use setting::{Applies, Kind, Numbers, Role};
pub use setting::{Example, Setting};
pub use value::{Choice, FromValue, Value};
pub use values::{Changes, Settings};
