use crate::evolution::{Birth, GeneSpace, Lineage};

/// The animation of a real breeding, and how far it has got.
pub struct BreedingShow {
    pub lineage: Lineage,
    /// The children that show the most, each of other parents than the one before.
    examples: Vec<usize>,
    shown: usize,
    pub seconds: f32,
    /// Where it waits, when someone else leads through it.
    pub waits_at: Option<f32>,
}

impl BreedingShow {
    /// The moments at which its parts are complete.
    pub const LINED_UP: f32 = 0.8;
    pub const SELECTED: f32 = 3.0;
    pub const PAIRED: f32 = 3.3;
    pub const CROSSED: f32 = 5.6;
    pub const MUTATED: f32 = 7.5;

    /// `None` if no child has parents.
    pub fn of(lineage: Lineage, space: &GeneSpace) -> Option<Self> {
        let interest = |(id, birth): (usize, &Birth)| match birth {
            Birth::Child { parents: [a, b], share_of_second, mutated } => {
                let share = share_of_second.iter().sum::<f32>() / share_of_second.len() as f32;
                let is_mixed = a != b && (0.25..=0.75).contains(&share);
                Some((is_mixed, lineage.growth(id, space).is_some(), !mutated.is_empty()))
            }
            _ => None,
        };
        let interests: Vec<_> = lineage.births.iter().enumerate().take(200).map(interest).collect();
        let most = interests.iter().copied().max().flatten()?;
        let mut examples: Vec<usize> =
            (0..interests.len()).filter(|&id| interests[id] == Some(most)).collect();
        examples.dedup_by(|later, earlier| *later == *earlier + 1);
        Some(Self { lineage, examples, shown: 0, seconds: 0.0, waits_at: None })
    }

    pub fn child(&self) -> usize {
        self.examples[self.shown]
    }

    /// The mean fitness of the parents that have been shown, and that of their whole generation.
    pub fn mean_fitness(&self) -> [f32; 2] {
        let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
        let parents = self.examples[..=self.shown].iter().flat_map(|&child| {
            match self.lineage.births[child] {
                Birth::Child { parents, .. } => {
                    parents.map(|id| self.lineage.parent_fitness[id]).to_vec()
                }
                _ => Vec::new(),
            }
        });
        [mean(&parents.collect::<Vec<_>>()), mean(&self.lineage.parent_fitness)]
    }

    pub fn take_next_child(&mut self) {
        self.shown = (self.shown + 1) % self.examples.len();
    }

    pub fn play(&mut self, from: f32, to: f32) {
        (self.seconds, self.waits_at) = (from, Some(to));
    }
}
