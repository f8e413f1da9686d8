/// How one genome came to be. Recorded only when someone asks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Birth {
    /// Drawn at random, with no parents.
    Newcomer,
    /// Copied unchanged from the last generation.
    Elite { parent: usize },
    Child {
        parents: [usize; 2],
        /// For each gene, how much came from the second parent: 0 or 1, unless blended.
        share_of_second: Vec<f32>,
        /// The genes that then mutated.
        mutated: Vec<usize>,
    },
}
