//! Runs, the ECS that plays them, and what a scene has to provide.

mod champion;
mod components;
mod compute;
mod history;
mod judging;
mod manager;
mod memory;
mod recipe;
mod report;
mod run;
mod scene;
mod stage;
#[cfg(test)]
mod tests;
mod timeline;

pub use champion::Champion;
pub use components::{Agent, Alive, Brain, Fitness, Genome, Ghost, Player};
pub use compute::Compute;
pub use history::{History, Summary};
pub use judging::{Contender, Judgement, Results};
pub use manager::GenerationManager;
pub use memory::Memory;
pub(crate) use recipe::{Edit, Recipe};
pub use report::{Failure, Report};
pub use run::Run;
pub(crate) use run::{Lineage, Progress};
pub use scene::{Batch, Nursery, Scene};
pub use stage::{Stage, Step};
pub use timeline::Timeline;
