//! What views and panels share: colours, widgets, art and diagrams.

mod agents;
pub mod art;
mod network_diagram;
pub mod palette;
pub(crate) mod theme;
pub mod widgets;

pub use network_diagram::network_diagram;
