//! Many runs of several settings, and what can be concluded from them.

mod budget;
mod costs;
mod export;
mod headline;
mod plan;
mod queue;
mod results;
mod summary;
#[cfg(test)]
mod tests;
mod verdict;

pub use plan::{Arm, Study};
pub use results::{RunResult, StudyResults};
pub use summary::{ArmSummary, Measure};
pub use verdict::Verdict;
