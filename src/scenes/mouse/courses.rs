//! A course is a generated maze, and a mouse finishes it by arriving.

use finchlab::scene::mazes::{Maze, Move, Terrain, contest};
use finchlab::scene::trials::{Course, Failure, Outcome, Test, Trials};
use finchlab::scene::{Compute, Contest, Fitness, Population, Random};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::settings::Mazes;
use super::{MouseScene, rules};

/// Far more than any mouse takes, which leaves a player time to think.
const LONGEST_ROUND: u32 = 100_000;

impl Mazes {
    /// The course's maze, and its shortest route from before any walls were moved.
    pub fn lay_out(&self, course: &Course) -> (Maze, Vec<Move>) {
        self.of_seed(u64::from(course.draw(0)) << 32 | u64::from(course.draw(1)))
    }

    pub fn of_seed(&self, seed: u64) -> (Maze, Vec<Move>) {
        let random = &mut Random::seed_from_u64(seed);
        let maze = contest(self.size, self.size, self.loops, random)
            .expect("the size is within the limits");
        if self.moved_walls == 0 {
            return (maze, Vec::new());
        }
        let memorised = Terrain::new(maze.clone()).shortest_route();
        ((0..self.moved_walls).fold(maze, |maze, _| move_a_wall(maze, random)), memorised)
    }
}

/// Puts a wall across the shortest route, and takes it from wherever leaves the goal within reach.
fn move_a_wall(mut maze: Maze, random: &mut Random) -> Maze {
    let before = Terrain::new(maze.clone());
    let route: Vec<_> = before.trace(before.start, before.shortest_route()).collect();
    let Some(&(step, cell)) = route.choose(random) else { return maze };
    let sides =
        maze.grid.points().flat_map(|point| [Move::East, Move::South].map(|side| (point, side)));
    let mut walls: Vec<_> =
        sides.filter(|&(point, side)| maze.grid.has_wall(point, side)).collect();
    walls.shuffle(random);
    maze.grid.set_wall(before.point(cell), step.reversed(), true);
    let after = Terrain::new(maze.clone());
    let from_start = Terrain::new(Maze { goals: vec![maze.start], ..maze.clone() });
    let reaches =
        |terrain: &Terrain, point| terrain.true_distance(maze.grid.index(point) as u32) != u32::MAX;
    let joins = |one, other| reaches(&from_start, one) && reaches(&after, other);
    let taken = walls.into_iter().find(|&(point, side)| {
        maze.grid
            .beside(point, side)
            .is_some_and(|beyond| joins(point, beyond) || joins(beyond, point))
    });
    let Some((point, side)) = taken else { return before.maze };
    maze.grid.set_wall(point, side, false);
    maze
}

impl Trials for MouseScene {
    fn full_ticks(&self) -> u32 {
        LONGEST_ROUND
    }

    fn finishes(&self, fitness: Fitness, _ticks: u32) -> bool {
        rules::has_arrived(fitness)
    }

    fn passes(&self, outcomes: &[Outcome]) -> bool {
        let moves: f64 = outcomes.iter().map(|outcome| f64::from(outcome.fitness.ticks)).sum();
        moves <= self.goal.pace * outcomes.len() as f64 * self.tremaux_moves()
    }

    fn run(&self, population: &Population, test: &Test, compute: Compute) -> Option<Vec<Outcome>> {
        Some(self.run_courses(population, test, compute))
    }

    fn failures(&self) -> &'static [Failure] {
        &[Failure {
            name: "getting lost",
            phrase: "gets lost",
            remedy: Some("fewer `world.loops`, or give the mice more senses"),
        }]
    }

    fn measure(&self, fitness: Fitness) -> (&'static str, f64) {
        ("moves", fitness.ticks.into())
    }
}

impl Contest for MouseScene {
    fn score(&self, _genes: &[f32], fitness: Fitness) -> (&'static str, f64) {
        self.measure(fitness)
    }

    fn is_cost(&self) -> bool {
        true
    }

    fn succeeds(&self, fitness: Fitness) -> Option<bool> {
        Some(rules::has_arrived(fitness))
    }
}
