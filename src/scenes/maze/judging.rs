//! Which route is champion: the nearest to a goal and, where that matters, the shortest.

use finchlab::scene::mazes::{Move, Walk, moves};
use finchlab::scene::{Contest, Fitness, Judge, Judgement, Results};

use super::MazeScene;
use super::settings::FitnessKind;

/// How good a route is as a champion.
#[derive(Clone, Copy)]
struct Standing {
    fitness: f32,
    /// The fitness, with a shorter arrival breaking ties.
    merit: f64,
    is_solution: bool,
}

impl Judge for MazeScene {
    fn judge(&self, results: &Results<'_>) -> Judgement {
        let (id, standing) = match results.archive {
            Some(archive) => {
                let (cell, length) = (archive.best(), archive.length(archive.best()));
                (results.best, self.standing(Walk { cell, moves_made: length.unwrap_or_default() }))
            }
            // The fittest need not have the most merit.
            None if self.goal.shortest_route || self.search.fitness == FitnessKind::Novelty => {
                let standings =
                    self.ends(results.population).into_iter().enumerate().map(|(id, cell)| {
                        let moves_made = if self.terrain.is_goal(cell) {
                            self.moves_made(results.population, id)
                        } else {
                            0
                        };
                        (id, self.standing(Walk { cell, moves_made }))
                    });
                standings
                    .reduce(|best, next| if next.1.merit > best.1.merit { next } else { best })
                    .expect("a population has genomes")
            }
            None => {
                let fitness = results.fitness[results.best];
                (
                    results.best,
                    Standing { fitness, merit: fitness.into(), is_solution: fitness >= 1.0 },
                )
            }
        };
        let genes = || match results.archive {
            Some(archive) => self.as_genome(archive.route(archive.best())),
            None => results.population.genome(id).to_vec(),
        };
        let champion = results
            .is_record(standing.merit)
            .then(|| results.new_champion(genes(), standing.fitness, standing.merit));
        Judgement {
            is_solved: champion.is_some() && standing.is_solution,
            champion,
            best: results.archive.map(|_| standing.fitness),
        }
    }
}

impl Contest for MazeScene {
    fn score(&self, genes: &[f32], _fitness: Fitness) -> (&'static str, f64) {
        ("points", self.points(self.terrain.walk(self.terrain.start, moves(genes))))
    }

    fn succeeds(&self, fitness: Fitness) -> Option<bool> {
        Some(fitness.score >= 1.0)
    }
}

impl MazeScene {
    /// 100 for the shortest route and less for a longer one. Short of the goal, minus the moves to go.
    pub(super) fn points(&self, Walk { cell, moves_made }: Walk) -> f64 {
        match self.terrain.shortest() {
            Some(shortest) if self.terrain.is_goal(cell) => {
                100.0 * f64::from(shortest) / f64::from(moves_made.max(1))
            }
            Some(_) => -f64::from(self.terrain.true_distance(cell)),
            None => 0.0,
        }
    }

    /// Novelty changes with every generation, so it has no part in this.
    fn standing(&self, Walk { cell, moves_made }: Walk) -> Standing {
        let arrival = self.terrain.is_goal(cell).then_some(moves_made);
        let fitness = self.score(cell, &[], || moves_made);
        let tie_break = arrival
            .filter(|_| self.goal.shortest_route || self.breeds_tails)
            .map_or(0.0, |moves| 1.0 / f64::from(moves));
        let is_solution =
            arrival.is_some() && (!self.goal.shortest_route || arrival == self.terrain.shortest());
        Standing { fitness, merit: f64::from(fitness) + tie_break, is_solution }
    }

    /// A genome has at least one gene, so a route of no moves becomes one that ends where it began.
    fn as_genome(&self, route: Vec<f32>) -> Vec<f32> {
        let start = self.terrain.start;
        match Move::ALL.into_iter().find(|&direction| self.terrain.next(start, direction) == start)
        {
            _ if !route.is_empty() => route,
            Some(blocked) => vec![blocked.gene()],
            None => vec![Move::North.gene(), Move::South.gene()],
        }
    }
}
