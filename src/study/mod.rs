//! Many runs of several settings, and what can be concluded from them.

mod analysis;
mod budget;
mod charts;
mod costs;
mod export;
mod headline;
mod plan;
mod queue;
mod results;
mod summary;
mod sweep;
#[cfg(test)]
mod tests;
mod verdict;

pub use analysis::Analysis;
pub use charts::Panel;
pub use plan::{Arm, Study, Varied};
pub use results::{RunResult, StudyResults};
pub use summary::{ArmSummary, Measure};
pub use sweep::Standing;
pub use verdict::Verdict;
