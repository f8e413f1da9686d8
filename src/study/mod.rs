//! Many runs of several settings, and what can be concluded from them.

mod budget;
mod costs;
mod export;
mod plan;
mod tally;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

pub use plan::{Arm, Study};
pub use tally::{Measure, Tally};
pub use trial::{Findings, Trial};
pub use verdict::Verdict;
