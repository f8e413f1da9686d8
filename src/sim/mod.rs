//! Runs, the ECS that plays them, and what a scene has to provide.

mod baseline;
#[cfg(feature = "gui")]
mod canvas;
mod champion;
mod duties;
mod environment;
mod label;
pub(crate) mod registry;
mod run;
mod scene;
mod spec;
pub(crate) mod staging;
#[cfg(test)]
mod tests;
mod timeline;
#[cfg(feature = "gui")]
mod view;

pub(crate) use self::baseline::Baseline;
#[cfg(feature = "gui")]
pub use canvas::{Art, Canvas, Picture, Pose};
#[cfg(feature = "gui")]
pub(crate) use canvas::{Item, Source};
pub(crate) use champion::Assessment;
pub use champion::{Champion, ChampionRecord};
pub use duties::{
    Baselines, Batch, Contest, Describe, Judge, Judgement, Obstacle, Results, SceneState,
};
pub(crate) use environment::Environment;
pub(crate) use label::Label;
pub use run::Run;
pub(crate) use run::RunState;
pub use scene::{Rounds, Scene};
pub(crate) use spec::{Edit, RunSpec};
pub use timeline::Timeline;
#[cfg(feature = "gui")]
pub use view::{Deferred, Request, Shot, View};
