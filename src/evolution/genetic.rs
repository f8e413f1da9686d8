use fearless_simd::{Level, dispatch};
use rand::RngExt;

use super::optimizer::{Context, Optimizer};
use super::random_search::RandomSearch;
use super::selection::{Wheel, by_fitness};
use super::{Birth, Crossover, Lineage, Population};
use crate::random::Random;

/// Selects, crosses and mutates. It keeps its buffers, so that nothing is allocated per child.
#[derive(Debug, Default)]
pub(super) struct Genetic {
    wheel: Wheel,
    ids: Vec<usize>,
    unborn_twin: Vec<f32>,
    resized_parents: [Vec<f32>; 2],
}

impl Clone for Genetic {
    /// The buffers carry nothing from one breeding to the next.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Optimizer for Genetic {
    fn ask(
        &mut self,
        context: Context<'_>,
        children: &mut Population,
        random: &mut Random,
        lineage: Option<&mut Lineage>,
    ) {
        // Crossover is quicker in the widest vectors.
        dispatch!(Level::new(), _ => self.breed(context, children, random, lineage));
    }
}

impl Genetic {
    #[inline(always)]
    fn breed(
        &mut self,
        context: Context<'_>,
        children: &mut Population,
        random: &mut Random,
        lineage: Option<&mut Lineage>,
    ) {
        let Context { breeding, rates, space, parents: Some((parents, fitness)), .. } = context
        else {
            return RandomSearch.ask(context, children, random, lineage);
        };
        self.wheel.divide(breeding, fitness);
        let mut births = lineage.map(|lineage| {
            lineage.chances = self.wheel.chances();
            &mut lineage.births
        });
        let length = space.length();
        let elite_count = breeding.elites.min(fitness.len());
        let (elites, offspring) =
            children.reshape(breeding.population, length).split_at_mut(elite_count * length);

        for (elite, &parent) in elites.chunks_exact_mut(length).zip(self.best(fitness, elite_count))
        {
            space.fill(elite, parents.genome(parent), random);
            if let Some(births) = &mut births {
                births.push(Birth::Elite { parent });
            }
        }

        self.ids.resize((offspring.len() / length).next_multiple_of(2), 0);
        self.wheel.pick(breeding.selection, &mut self.ids, random);
        self.unborn_twin.resize(length, 0.0);
        for (twins, &[a, b]) in offspring.chunks_mut(2 * length).zip(self.ids.as_chunks().0) {
            let (first, second) = twins.split_at_mut(length);
            let second = if second.is_empty() { &mut self.unborn_twin[..] } else { second };
            let [room_a, room_b] = &mut self.resized_parents;
            let pair = [
                space.resized(parents.genome(a), room_a, random),
                space.resized(parents.genome(b), room_b, random),
            ];
            let crosses = random.random::<f64>() < rates.crossover;
            let crossover = if crosses { breeding.crossover } else { Crossover::None };
            if let Some(births) = &mut births {
                // The same draws, made on labels in place of genes, show where each gene goes. What
                // they leave in `second` is overwritten below.
                let [zeros, ones, mut share] = [0.0, 1.0, 0.0].map(|label| vec![label; length]);
                crossover.apply([&zeros, &ones], [&mut share, second], &mut random.clone());
                births.extend([[a, b], [b, a]].map(|parents| Birth::Child {
                    parents,
                    share_of_second: share.clone(),
                    mutated: Vec::new(),
                }));
            }
            crossover.apply(pair, [first, second], random);
        }

        let unmutated = births.is_some().then(|| offspring.to_vec());
        breeding.mutation.apply(offspring, rates.mutation, rates.mutation_size, space, random);
        if let (Some(births), Some(unmutated)) = (births, unmutated) {
            births.truncate(elite_count + offspring.len() / length);
            let before_and_after =
                unmutated.chunks_exact(length).zip(offspring.chunks_exact(length));
            for (birth, (before, after)) in births[elite_count..].iter_mut().zip(before_and_after) {
                if let Birth::Child { mutated, .. } = birth {
                    mutated.extend((0..length).filter(|&gene| before[gene] != after[gene]));
                }
            }
        }
    }

    /// The ids of the `count` fittest, best first.
    fn best(&mut self, fitness: &[f32], count: usize) -> &[usize] {
        self.ids.clear();
        if count > 0 {
            self.ids.extend(0..fitness.len());
            self.ids.select_nth_unstable_by(count - 1, by_fitness(fitness));
            self.ids.truncate(count);
            self.ids.sort_unstable_by(by_fitness(fitness));
        }
        &self.ids
    }
}
