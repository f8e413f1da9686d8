use super::optimizer::{Context, Optimizer};
use super::{Birth, Lineage, Population};
use crate::random::Random;

/// Draws every generation afresh, or the first as an ancestor and mutated copies of it.
#[derive(Clone)]
pub(super) struct RandomSearch;

impl Optimizer for RandomSearch {
    fn ask(
        &mut self,
        context: Context<'_>,
        children: &mut Population,
        random: &mut Random,
        lineage: Option<&mut Lineage>,
    ) {
        let Context { breeding, rates, space, ancestor, .. } = context;
        let genes = children.reshape(breeding.population, space.length());
        for genome in genes.chunks_exact_mut(space.length()) {
            space.fill(genome, ancestor.unwrap_or_default(), random);
        }
        if ancestor.is_some() {
            breeding.mutation.apply(
                &mut genes[space.length()..],
                rates.mutation,
                rates.mutation_size,
                space,
                random,
            );
        }
        if let Some(lineage) = lineage {
            lineage.births = vec![Birth::Newcomer; breeding.population];
        }
    }
}
