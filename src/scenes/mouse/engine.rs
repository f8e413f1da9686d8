//! The batch engine. A mouse meets the same few hundred sights again and again, so its network is
//! run once for each, and every move after that is four look-ups.

use std::sync::OnceLock;

use finchlab::Network;
use finchlab::scene::trials::{Outcome, Test, share_out};
use finchlab::scene::{Batch, Compute, Fitness, Population};

use super::rules::{self, Chalk, Mouse, Plan, Rank, Sight};
use super::{MouseScene, liking};

/// What one mouse at a time has thought of each sight.
pub struct Likings {
    /// The default until it has been worked out.
    ranks: Vec<Rank>,
    seen: Vec<Sight>,
    chalk: Chalk,
}

impl Likings {
    pub fn new() -> Self {
        Self {
            ranks: vec![Rank::default(); Sight::COUNT],
            seen: Vec::new(),
            chalk: Chalk::default(),
        }
    }

    /// Makes way for another mouse.
    fn forget(&mut self) {
        self.seen.drain(..).for_each(|sight| self.ranks[usize::from(sight.0)] = Rank::default());
    }

    pub fn explore(&mut self, plan: &Plan, think: &mut dyn FnMut(Sight) -> f32) -> Fitness {
        let Self { ranks, seen, chalk } = self;
        let (ranks, mut mouse) = (&mut ranks[..Sight::COUNT], Mouse::new(plan, chalk));
        while !mouse.is_done(plan) {
            let sights = mouse.look(plan, chalk);
            let rank = |side: usize| ranks[usize::from(sights[side].0)];
            match rank(0).min(rank(1)).min(rank(2).min(rank(3))) {
                unknown if unknown == Rank::default() => learn(sights, ranks, seen, think),
                best => mouse.go(best.side(), plan, chalk),
            }
        }
        mouse.fitness(plan)
    }
}

#[cold]
#[inline(never)]
fn learn(
    sights: [Sight; 4],
    ranks: &mut [Rank],
    seen: &mut Vec<Sight>,
    think: &mut dyn FnMut(Sight) -> f32,
) {
    for (side, sight) in sights.into_iter().enumerate() {
        let rank = &mut ranks[usize::from(sight.0)];
        if *rank == Rank::default() {
            *rank = Rank::of(side, think(sight));
            seen.push(sight);
        }
    }
}

pub fn outcome(fitness: Fitness) -> Outcome {
    Outcome { fitness, failure: (!rules::has_arrived(fitness)).then_some(0) }
}

impl MouseScene {
    fn mind(&self, network: Network) -> impl FnMut(Sight) -> f32 {
        let (switches, mut values) = (self.senses.switches(), Vec::new());
        move |sight| liking(&network, switches, sight, &mut values)
    }

    pub(super) fn run_courses(
        &self,
        population: &Population,
        test: &Test,
        compute: Compute,
    ) -> Vec<Outcome> {
        // One genome needs each maze once, and an exam's are too many to keep.
        let shared = if population.size() > 1 { test.courses.len() } else { 0 };
        let plans: Vec<OnceLock<Plan>> = (0..shared).map(|_| OnceLock::new()).collect();
        share_out(population, test, Outcome::default(), compute, |share| {
            let mut likings = Likings::new();
            for (genes, first, outcomes) in share.genomes() {
                let think = &mut self.mind(self.network(genes));
                for (course, own) in (first..).zip(outcomes) {
                    let lay_out = || Plan::new(&self.mazes.lay_out(&test.courses[course]).0);
                    *own = outcome(match plans.get(course) {
                        Some(plan) => likings.explore(plan.get_or_init(lay_out), think),
                        None => likings.explore(&lay_out(), think),
                    });
                }
                likings.forget();
            }
        })
    }

    /// How these genes do in the maze that the scene was given, if it was.
    pub(super) fn run_own_maze(&self, genes: &[f32]) -> Option<Fitness> {
        Some(
            Likings::new().explore(&self.own_maze.as_ref()?.1, &mut self.mind(self.network(genes))),
        )
    }
}

impl Batch for MouseScene {
    fn evaluate(&self, population: &Population, rounds: &mut [Fitness], _compute: Compute) {
        for (round, genes) in rounds.iter_mut().zip(population.genomes()) {
            *round = self.run_own_maze(genes).unwrap_or_default();
        }
    }
}
