//! Many runs of several settings, and what can be concluded from them.

mod export;
mod plan;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

pub use plan::{Arm, Study};
pub use trial::{Findings, Trial};
pub use verdict::{Tally, Verdict};
