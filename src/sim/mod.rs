//! Runs, the ECS that plays them, and what a scene has to provide.

mod champion;
mod duties;
mod environment;
mod history;
mod manager;
pub(crate) mod registry;
mod run;
mod scene;
mod spec;
mod stage;
#[cfg(test)]
mod tests;
mod timeline;
#[cfg(feature = "gui")]
mod view;

pub use champion::{Champion, ChampionRecord};
pub use duties::{Batch, Describe, Judge, Judgement, Obstacle, Results, SceneState};
pub(crate) use environment::Environment;
pub use history::{History, Summary};
pub(crate) use manager::GenerationManager;
pub use run::Run;
pub(crate) use run::RunState;
pub use scene::{Rounds, Scene};
pub(crate) use spec::{Edit, RunSpec};
pub use stage::Stage;
pub use timeline::Timeline;
#[cfg(feature = "gui")]
pub use view::{Request, Shot, View};
