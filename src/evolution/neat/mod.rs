//! NEAT: networks that start small and grow, in species that protect what is new.

mod innovations;
mod species;
#[cfg(test)]
mod tests;
mod variation;

use rand::RngExt;

pub(super) use self::innovations::{align, difference};
use self::species::Brood;
pub use self::species::Speciation;
use self::variation::Variation;
use super::optimizer::{Context, Optimizer};
use super::{Birth, GeneSpace, Lineage, Population};
use crate::error::Result;
use crate::files::SavedState;
use crate::neural::graph::{self, Gene};
use crate::random::Random;

#[derive(Clone, Default)]
pub(super) struct Neat(Speciation);

impl Optimizer for Neat {
    fn ask(
        &mut self,
        context: Context<'_>,
        children: &mut Population,
        random: &mut Random,
        mut lineage: Option<&mut Lineage>,
    ) {
        let (variation, size) = (Variation::new(context), context.breeding.population);
        let genomes: Vec<Vec<Gene>> = match context.parents {
            None => {
                self.0.die_out();
                if let Some(own) = lineage {
                    own.births = vec![Birth::Newcomer; size];
                }
                (0..size).map(|id| variation.founder(id, random)).collect()
            }
            Some((parents, fitness)) => {
                let broods = self.0.plan(parents, fitness, context);
                if let Some(lineage) = &mut lineage {
                    lineage.chances = chances(&broods, parents.size());
                }
                let places =
                    broods.iter().flat_map(|own| (0..own.children).map(move |at| (own, at)));
                let bear = |(brood, place): (&Brood, usize)| {
                    let births = lineage.as_mut().map(|lineage| &mut lineage.births);
                    bear(brood, place, parents, &variation, random, births)
                };
                places.map(bear).collect()
            }
        };
        *children = genomes.iter().map(|genes| graph::write(genes).collect::<Vec<_>>()).collect();
        self.0.sort(children, context);
    }

    fn save(&self) -> Option<SavedState> {
        Some(SavedState::of(&self.0))
    }

    fn restore(&mut self, state: &SavedState) -> Result<()> {
        self.0 = state.read()?;
        self.0.check()
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }

    fn species(&self) -> Option<&Speciation> {
        Some(&self.0)
    }
}

/// The child at this `place` in a brood.
fn bear(
    brood: &Brood,
    place: usize,
    parents: &Population,
    variation: &Variation<'_>,
    random: &mut Random,
    births: Option<&mut Vec<Birth>>,
) -> Vec<Gene> {
    if place < brood.elites {
        if let Some(births) = births {
            births.push(Birth::Elite { parent: brood.parents[0] });
        }
        return graph::read(parents.genome(brood.parents[0])).collect();
    }
    let mut ranks = [(); 2].map(|()| random.random_range(0..brood.parents.len() as u32) as usize);
    if random.random::<f64>() < variation.crossover_rate() {
        ranks.sort_unstable();
    } else {
        ranks[1] = ranks[0];
    }
    let ids = ranks.map(|rank| brood.parents[rank]);
    let [fitter, other] = ids.map(|id| parents.genome(id));
    let mut child = innovations::cross(fitter, other, random);
    let crossed = births.is_some().then(|| child.clone());
    variation.mutate(&mut child, random);
    if let Some((births, crossed)) = births.zip(crossed) {
        births.push(innovations::birth(ids, [fitter, other], &crossed, &child));
    }
    child
}

/// Each parent's chance of being one pick.
fn chances(broods: &[Brood], parents: usize) -> Vec<f64> {
    let bred = |brood: &Brood| (brood.children - brood.elites) as f64;
    let mut chances = vec![0.0; parents];
    let all = broods.iter().map(bred).sum::<f64>().max(1.0);
    for brood in broods {
        let each = bred(brood) / all / brood.parents.len() as f64;
        brood.parents.iter().for_each(|&id| chances[id] = each);
    }
    chances
}

/// The mean numbers of hidden neurons and of links, if the genomes are graphs.
pub(super) fn mean_size(population: &Population, space: &GeneSpace) -> [Option<f32>; 2] {
    let Some(shape) = space.grown_for(population.genome(0)) else { return [None; 2] };
    let sizes = population.genomes().map(|genes| graph::size(graph::read(genes), shape));
    let totals =
        sizes.fold([0, 0], |[hidden, links], own| [hidden + own.hidden, links + own.links]);
    totals.map(|total| Some(total as f32 / population.size() as f32))
}
