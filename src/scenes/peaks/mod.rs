//! Kangaroos look for the highest summit while the sea rises, in a mountain range or on any formula.

mod landscape;
mod settings;
#[cfg(test)]
mod tests;
#[cfg(feature = "gui")]
mod view;
mod words;

use std::borrow::Borrow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use finchlab::scene::{
    Alive, Batch, Brain, Compute, Contest, Describe, Fitness, Formula, Population, Preset, Rounds,
    Scene, Schema, Settings, Step, coordinate_genes,
};
use finchlab::{Breeding, GeneSpace, Result, ensure};

use rayon::prelude::*;

use self::landscape::{Landscape, RANGE};
use self::settings::{Goal, Ground, Seek};

/// Less than this is not worth a thread.
const OPERATIONS_IN_A_SHARE: usize = 200_000;
const LANDSCAPE_COST: usize = 60;

#[derive(Clone, Resource)]
pub struct Peaks {
    landscape: Landscape,
    /// For [`Landscape::Formula`].
    formula: Option<Arc<Formula>>,
    bounds: RangeInclusive<f32>,
    /// What turns a height into a fitness, and back.
    sign: f32,
    tolerance: f32,
    goal_height: Option<f32>,
}

/// Where a kangaroo means to land.
#[derive(Clone)]
struct Spot(Vec<f32>);

impl Scene for Peaks {
    fn schema() -> Schema {
        let strategy = Breeding::KEYS.strategy.name();
        let breeding = coordinate_genes()
            .into_iter()
            .map(|setting| if setting.key() == strategy { setting.main() } else { setting });
        Schema {
            name: "peaks",
            title: "Peaks",
            settings: [breeding.collect(), Ground::declared(), Goal::declared()].concat(),
            presets: vec![
                Preset { name: "peaks", text: include_str!("../../../configs/peaks.ron") },
                Preset { name: "formula", text: include_str!("../../../configs/formula.ron") },
            ],
        }
    }

    fn build(settings: &Settings) -> Result<Self> {
        let ground = Ground::read(settings);
        let Goal { tolerance, height } = Goal::read(settings);
        let Ground { landscape, low, high, .. } = ground;
        if landscape != Landscape::Formula {
            let goal_height = Some(landscape.height(landscape.summit()) - tolerance);
            return Ok(Self {
                landscape,
                formula: None,
                bounds: RANGE,
                sign: 1.0,
                tolerance,
                goal_height,
            });
        }
        ensure!(low < high, "`world.low` ({low}) must be less than `world.high` ({high})");
        Ok(Self {
            landscape,
            formula: Some(Formula::new(&ground.formula, &[])?.into()),
            bounds: low..=high,
            sign: if ground.seek == Seek::Lowest { -1.0 } else { 1.0 },
            tolerance,
            goal_height: height.first().copied().or(ground.is_classic().then_some(tolerance)),
        })
    }

    #[cfg(feature = "gui")]
    fn view() -> Box<dyn finchlab::scene::View> {
        Box::<view::PeaksView>::default()
    }

    fn genes(&self) -> GeneSpace {
        GeneSpace::real(
            self.formula.as_ref().map_or(1, |formula| formula.variables().len()),
            self.bounds.clone(),
        )
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        schedule.add_systems(land.in_set(Step::Score));
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        agent.insert(Brain(Spot(genes.to_vec())));
    }

    fn set_stage(&self, world: &mut World, _agents: &[Entity], _round: usize) {
        world.insert_resource(self.clone());
    }

    fn goal_fitness(&self) -> Option<f32> {
        self.goal_height.map(|height| self.sign * height)
    }

    /// A kangaroo's whole life is one hop.
    fn rounds(&self) -> Rounds {
        Rounds { ticks_per_second: 1.5, ..Rounds::default() }
    }

    fn batch(&self) -> Option<&dyn Batch> {
        Some(self)
    }

    fn contest(&self) -> Option<&dyn Contest> {
        Some(self)
    }

    fn describe(&self) -> &dyn Describe {
        self
    }
}

impl Peaks {
    /// Genes that were bred within other bounds stand at the edge of these.
    fn within_bounds(&self, gene: f32) -> f32 {
        gene.clamp(*self.bounds.start(), *self.bounds.end())
    }

    /// The fitness of each of the `points`, which `result` is given with the point's place among them.
    fn survey(
        &self,
        points: impl Iterator<Item: IntoIterator<Item: Borrow<f32>>>,
        mut result: impl FnMut(usize, f32),
    ) {
        let points =
            points.map(|genes| genes.into_iter().map(|gene| self.within_bounds(*gene.borrow())));
        match &self.formula {
            Some(formula) => formula
                .at_each(points.map(|genes| genes.map(f64::from)), |point, height| {
                    result(point, self.sign * height as f32)
                }),
            None => points
                .flat_map(|genes| genes.take(1))
                .enumerate()
                .for_each(|(point, x)| result(point, self.landscape.height(x))),
        }
    }

    fn fitness(&self, genes: &[f32]) -> f32 {
        let mut fitness = f32::NAN;
        self.survey([genes].into_iter(), |_, own| fitness = own);
        fitness
    }
}

fn land(
    mut commands: Commands,
    peaks: Res<Peaks>,
    mut kangaroos: Query<(Entity, &Brain<Spot>, &mut Fitness), With<Alive>>,
) {
    for (entity, Brain(Spot(genes)), mut fitness) in &mut kangaroos {
        fitness.score = peaks.fitness(genes);
        commands.entity(entity).remove::<Alive>();
    }
}

impl Contest for Peaks {
    fn score(&self, _genes: &[f32], fitness: Fitness) -> (&'static str, f64) {
        ("height", (self.sign * fitness.score).into())
    }

    fn is_cost(&self) -> bool {
        self.sign < 0.0
    }
}

impl Batch for Peaks {
    fn evaluate(&self, population: &Population, rounds: &mut [Fitness], compute: Compute) {
        let cost = self.formula.as_ref().map_or(LANDSCAPE_COST, |formula| formula.cost());
        let share = (OPERATIONS_IN_A_SHARE / cost).max(1);
        let land = |(index, rounds): (usize, &mut [Fitness])| {
            let genomes = (index * share..).take(rounds.len()).map(|id| population.genome(id));
            self.survey(genomes, |id, score| rounds[id] = Fitness { score, ticks: 1 })
        };
        if rounds.len() > share && compute.threads() > 1 {
            rounds
                .par_chunks_mut(share)
                .enumerate()
                .filter(|_| !compute.is_cancelled())
                .for_each(land);
        } else {
            rounds
                .chunks_mut(share)
                .enumerate()
                .take_while(|(index, _)| *index == 0 || !compute.is_cancelled())
                .for_each(land);
        }
    }
}
