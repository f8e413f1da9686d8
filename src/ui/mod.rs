//! What views and panels share: colours, widgets, art and diagrams.

mod agents;
pub mod art;
mod evolution_panel;
mod formula_row;
pub(crate) mod history_charts;
pub mod maze;
mod network_diagram;
mod network_layout;
pub mod palette;
pub(crate) mod plots;
pub(crate) mod setting_row;
pub(crate) mod theme;
pub mod widgets;

pub use evolution_panel::EvolutionPanelPlugin;
pub use network_diagram::network_diagram;
