//! The parts of the window. Each draws into a `Ui` and collects actions.

mod ancestry;
mod banner;
mod breeding_show;
mod chart;
mod fitness_plot;
mod genes;
mod menus;
mod settings;
mod stage;
mod status;
mod toolbar;

pub use ancestry::Ancestry;
pub use chart::{Chart, chart};
pub use fitness_plot::still_plot;
pub use menus::offer_earlier_runs;
pub use settings::{SettingsPanel, settings};
pub use stage::stage;
pub use status::status;
pub use toolbar::toolbar;
