//! The plugin as a game uses it: a bare [`Evolution`] of networks.

use std::sync::Arc;

use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;

use super::{Brain, EvolutionPlugin, Fitness, GenerationManager, Generations, stage};
use crate::error::Result;
use crate::evolution::{Breeding, Evolution, GeneSpace, History, Population, Scores};
use crate::neural::{Network, Shape};

/// How far from zero a mutation may take a weight, unless a first network is already further.
const WEIGHT_LIMIT: f32 = 4.0;

/// What a game's [`GenerationManager`] breeds. Each agent gets a `Brain<Network>`.
pub struct Networks {
    evolution: Evolution,
    shape: Arc<Shape>,
    best: Option<(Network, f32)>,
    history: History,
}

impl EvolutionPlugin {
    /// Evolves networks of this shape, in `FixedUpdate`. Fails for a value out of range.
    pub fn new(shape: Shape, breeding: Breeding, seed: u64) -> Result<Self> {
        Self::descending_from(None, shape, breeding, seed)
    }

    /// The same, with a first generation of this network and mutated copies of it. One that
    /// NEAT grew is bred on by NEAT.
    pub fn starting_from(network: &Network, breeding: Breeding, seed: u64) -> Result<Self> {
        Self::descending_from(Some(network), network.shape().clone(), breeding, seed)
    }

    fn descending_from(
        ancestor: Option<&Network>,
        shape: Shape,
        breeding: Breeding,
        seed: u64,
    ) -> Result<Self> {
        breeding.check()?;
        let weights = ancestor.map_or(&[][..], Network::weights);
        let limit = weights.iter().fold(WEIGHT_LIMIT, |limit, weight| limit.max(weight.abs()));
        let genes = ancestor.map(Network::genes);
        let space = GeneSpace::network(&shape, limit);
        let strategy = breeding.strategy.for_descendants_of(genes.unwrap_or_default(), &space);
        let evolution =
            Evolution::descending_from(genes, space, Breeding { strategy, ..breeding }, seed)?;
        let shape = Arc::new(shape);
        Network::new(shape.clone(), evolution.generation().population.genome(0))?;
        Ok(Self::with_source(
            Some(Networks { evolution, shape, best: None, history: History::default() }),
            FixedUpdate,
        ))
    }
}

impl GenerationManager {
    /// How many generations have been bred from.
    pub fn generations(&self) -> u64 {
        self.source.evolution.generation().number
    }

    /// The network with the highest fitness so far, and that fitness. [`Network::save`] writes it as RON.
    pub fn best(&self) -> Option<(&Network, f32)> {
        self.source.best.as_ref().map(|(network, fitness)| (network, *fitness))
    }

    /// The figures of past generations.
    pub fn history(&self) -> &History {
        &self.source.history
    }

    /// The operators and rates in force.
    pub fn breeding(&self) -> &Breeding {
        self.source.evolution.breeding()
    }

    /// Changes them from the next breeding on. Fails for a value out of range.
    pub fn set_breeding(&mut self, breeding: Breeding) -> Result<()> {
        self.source.evolution.set_breeding(breeding)
    }
}

impl Networks {
    fn network(&self, genes: &[f32]) -> Network {
        Network::new(self.shape.clone(), genes)
            .expect("the shape was checked with the first genome")
    }
}

impl Generations for Networks {
    fn population(&self) -> Arc<Population> {
        self.evolution.generation().population.clone()
    }

    fn rounds(&self) -> usize {
        1
    }

    fn open_round(&self, world: &mut World, _round: usize) {
        stage::add_brains(world, |agent, genes| {
            agent.insert(Brain(self.network(genes)));
        });
    }

    fn breed(&mut self, earned: &[Option<Fitness>]) -> bool {
        let mut fitness: Vec<f32> =
            earned.iter().map(|earned| earned.map_or(f32::NAN, |earned| earned.score)).collect();
        let scores = Scores::of(&mut fitness);
        if scores.highest > self.best.as_ref().map(|&(_, record)| record) {
            self.best =
                Some((self.network(self.population().genome(scores.best)), fitness[scores.best]));
        }
        let evaluations =
            self.history.rows().last().map_or(0, |row| row.evaluations) + fitness.len() as u64;
        self.evolution.record(&fitness, scores.highest);
        self.history.push(self.evolution.summary(scores, evaluations));
        self.evolution.breed(self.evolution.space().clone(), true, None);
        true
    }
}
