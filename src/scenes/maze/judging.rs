//! What the maze learns from a generation, and which route it crowns.

use std::sync::Arc;

use super::MazeScene;
use super::grid::Move;
use super::settings::Guide;
use super::terrain::{Walk, moves};
use crate::sim::{Contender, Judgement, Results};

impl MazeScene {
    pub(super) fn judge_walks(&mut self, results: &Results<'_>) -> Judgement {
        let mut judgement = Judgement::default();
        let (walk, id) = match self.merge_into_archive(results) {
            Some(walk) => (walk, results.best),
            None if self.goal.shortest_route || self.search.fitness == Guide::Novelty => {
                self.best_walk(results)
            }
            None if results.is_record(results.fitness[results.best].into()) => {
                (self.walk_of(results, results.best), results.best)
            }
            None => return judgement,
        };
        let (fitness, merit) = self.standing(walk);
        if let Some(archive) = &self.archive {
            judgement.best = Some(fitness);
            judgement.diversity =
                Some(archive.found().len() as f32 / self.terrain.cell_count() as f32);
        }
        if results.is_record(merit) {
            let genes = match &self.archive {
                Some(archive) => self.genes_of(&archive.route(&self.terrain, walk.cell)),
                None => results.population.genome(id).to_vec(),
            };
            judgement.champion = Some(Contender { genes, fitness, merit, ..results.contender(id) });
            let is_short_enough =
                !self.goal.shortest_route || Some(walk.moves_made) == self.terrain.shortest();
            judgement.is_solved = self.terrain.is_goal(walk.cell) && is_short_enough;
        }
        judgement
    }

    /// A route's fitness as a champion, and its merit, in which a shorter arrival breaks ties.
    fn standing(&self, walk: Walk) -> (f32, f64) {
        let fitness = self.score(walk.cell, self.champions_guide(), || walk.moves_made);
        let wants_shorter =
            (self.goal.shortest_route || self.archive.is_some()) && self.terrain.is_goal(walk.cell);
        (
            fitness,
            f64::from(fitness) + if wants_shorter { 1.0 / f64::from(walk.moves_made) } else { 0.0 },
        )
    }

    /// A genome has at least one gene, so a route of no moves becomes one that ends where it began.
    fn genes_of(&self, route: &[Move]) -> Vec<f32> {
        let start = self.terrain.start;
        let blocked =
            Move::ALL.into_iter().find(|&direction| self.terrain.next(start, direction) == start);
        match (route, blocked) {
            ([], Some(blocked)) => vec![blocked.gene()],
            ([], None) => vec![Move::North.gene(), Move::South.gene()],
            _ => route.iter().map(|direction| direction.gene()).collect(),
        }
    }

    fn walk_of(&self, results: &Results<'_>, id: usize) -> Walk {
        self.terrain.walk(self.terrain.start, moves(results.population.genome(id)))
    }

    /// The walk with the most merit and its id. Counts the endings for novelty on the way.
    fn best_walk(&mut self, results: &Results<'_>) -> (Walk, usize) {
        let walks: Vec<Walk> =
            (0..results.fitness.len()).map(|id| self.walk_of(results, id)).collect();
        if self.search.fitness == Guide::Novelty {
            let endings = Arc::make_mut(&mut self.endings);
            for walk in &walks {
                endings[walk.cell as usize] = endings[walk.cell as usize].saturating_add(1);
            }
        }
        let merit = |id: usize| self.standing(walks[id]).1;
        let best =
            (0..walks.len()).fold(0, |best, id| if merit(id) > merit(best) { id } else { best });
        (walks[best], best)
    }

    /// Merges every tail in order of id, and returns the archive's best route as a walk.
    fn merge_into_archive(&mut self, results: &Results<'_>) -> Option<Walk> {
        self.archive.as_ref()?;
        let tails: Vec<(u32, &[f32])> =
            results.population.genomes().map(|genome| self.split(genome)).collect();
        let (archive, mut stack) = (Arc::make_mut(self.archive.as_mut()?), Vec::new());
        for (start, tail) in tails {
            archive.merge(&self.terrain, start, moves(tail), &mut stack);
        }
        Some(Walk { cell: archive.best(), moves_made: archive.length(archive.best())? })
    }
}
