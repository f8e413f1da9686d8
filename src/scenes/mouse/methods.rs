//! The methods that people have thought of, as baselines.

use bevy_ecs::prelude::*;
use finchlab::scene::mazes::{Grid, Maze, Move, Style};
use finchlab::scene::trials::{Outcome, Test, share_out};
use finchlab::scene::{Baselines, Brain, Compute, Fitness, Population};

use super::MouseScene;
use super::engine::{Likings, outcome};
use super::rules::{CLOCKWISE, Chalk, Mouse, NOT_AT_ALL, Plan, Sight, favourite};

/// Flood fill works out its whole map again at every surprise, which would take minutes in a larger maze.
const MOST_FLOODED_CELLS: usize = 100 * 100;

const MOST_REFERENCE_MAZES: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    LeftHand,
    Tremaux,
    FloodFill,
    /// Walks what was the shortest route before walls were moved, as the Maze scene's beetles would.
    Memorised,
}

impl Method {
    fn name(self) -> &'static str {
        match self {
            Self::LeftHand => "Wall follower",
            Self::Tremaux => "Trémaux's method",
            Self::FloodFill => "Flood fill",
            Self::Memorised => "Memorised route",
        }
    }

    /// For those that need no more than a mouse can sense.
    fn liking(self, sight: Sight) -> f32 {
        let [turn, back, _, _, taken, arrived_by, first_entrance] = sight.senses();
        match self {
            _ if sight.is_wall() => NOT_AT_ALL,
            Self::LeftHand => -turn - 2.0 * back,
            // A new passage has led to an old cell, so it turns round.
            _ if back == 1.0 && arrived_by == 1.0 && taken + first_entrance == 0.0 => 3.0,
            _ if taken + arrived_by == 0.0 => 2.0,
            _ => first_entrance - taken,
        }
    }
}

/// A method in one maze.
#[derive(Clone, Debug)]
pub struct Guide {
    pub method: Method,
    map: Option<Map>,
}

impl Guide {
    /// How much it likes each way, clockwise from ahead.
    pub fn likings(
        &mut self,
        mouse: Mouse,
        cell: usize,
        sights: [Sight; 4],
        maze: &Maze,
        memorised: &[Move],
    ) -> [f32; 4] {
        let ways = [0, 1, 2, 3].map(|side| CLOCKWISE[(mouse.heading + side) % 4]);
        let mut likings = match self.method {
            Method::FloodFill => {
                let map = self.map.get_or_insert_with(|| Map::blank(maze));
                let distances = map.look(cell, ways, sights);
                distances.map(|distance| distance.map_or(NOT_AT_ALL, |moves| -(moves as f32)))
            }
            Method::Memorised => {
                let step = memorised.get(mouse.moves as usize);
                ways.map(|way| if step == Some(&way) { 0.0 } else { NOT_AT_ALL })
            }
            method => sights.map(|sight| method.liking(sight)),
        };
        (0..4).filter(|&side| sights[side].is_wall()).for_each(|side| likings[side] = NOT_AT_ALL);
        likings
    }

    fn explore(method: Method, maze: &Maze, plan: &Plan, memorised: &[Move]) -> Fitness {
        let (mut guide, chalk) = (Self { method, map: None }, &mut Chalk::default());
        let mut mouse = Mouse::new(plan, chalk);
        while !mouse.is_done(plan) {
            let likings =
                guide.likings(mouse, mouse.cell(plan), mouse.look(plan, chalk), maze, memorised);
            mouse.go(favourite(likings), plan, chalk);
        }
        mouse.fitness(plan)
    }
}

/// The walls seen so far, and the moves to a goal if there were no others.
#[derive(Clone, Debug)]
struct Map {
    seen: Maze,
    distances: Vec<u32>,
}

impl Map {
    fn blank(Maze { grid, start, goals }: &Maze) -> Self {
        let grid = Grid::open(grid.width, grid.height, Style::Walls).expect("a maze has this size");
        let seen = Maze { grid, start: *start, goals: goals.clone() };
        Self { distances: seen.distances(), seen }
    }

    /// Notes which `ways` out of a cell are walls, and gives the distance beyond each of the others.
    fn look(&mut self, cell: usize, ways: [Move; 4], sights: [Sight; 4]) -> [Option<u32>; 4] {
        let (grid, here) = (&mut self.seen.grid, self.distances[cell]);
        let point = grid.point(cell);
        for (way, sight) in ways.into_iter().zip(sights) {
            grid.set_wall(point, way, sight.is_wall());
        }
        let beyond = ways.map(|way| Some(grid.index(grid.step(point, way)?)));
        let leads_downhill = beyond.iter().flatten().any(|&next| self.distances[next] < here);
        if !leads_downhill && here != u32::MAX {
            self.distances = self.seen.true_distances();
        }
        beyond.map(|next| Some(self.distances[next?]))
    }
}

impl MouseScene {
    fn methods(&self) -> Vec<Method> {
        let is_small =
            self.own_maze.as_ref().is_none_or(|(_, plan)| plan.cell_count() <= MOST_FLOODED_CELLS);
        let mut methods = vec![Method::LeftHand, Method::Tremaux];
        methods.extend(is_small.then_some(Method::FloodFill));
        methods.extend(
            (self.own_maze.is_none() && self.mazes.moved_walls > 0).then_some(Method::Memorised),
        );
        methods
    }

    /// The mean moves of Trémaux's method, in as many mazes as an exam has or enough for that.
    pub(super) fn tremaux_moves(&self) -> f64 {
        *self.tremaux_moves.get_or_init(|| {
            let mazes = self.exam_courses.min(MOST_REFERENCE_MAZES) as u64;
            let mut likings = Likings::new();
            let moves = (0..mazes).map(|seed| {
                let plan = Plan::new(&self.mazes.of_seed(seed).0);
                f64::from(likings.explore(&plan, &mut |sight| Method::Tremaux.liking(sight)).ticks)
            });
            moves.sum::<f64>() / mazes as f64
        })
    }

    fn run_method(&self, method: Method, test: Option<&Test>, compute: Compute) -> Vec<Outcome> {
        let explore = |likings: &mut Likings, maze: &Maze, plan: &Plan, memorised: &[Move]| {
            outcome(match method {
                Method::LeftHand | Method::Tremaux => {
                    likings.explore(plan, &mut |sight| method.liking(sight))
                }
                _ => Guide::explore(method, maze, plan, memorised),
            })
        };
        let Some(test) = test else {
            return self
                .own_maze
                .iter()
                .map(|(terrain, plan)| explore(&mut Likings::new(), &terrain.maze, plan, &[]))
                .collect();
        };
        // Trials are shared out by genome, so the method stands in as one.
        share_out(
            &Population::from_iter([&[0.0][..]]),
            test,
            Outcome::default(),
            compute,
            |share| {
                let mut likings = Likings::new();
                for (course, own) in share
                    .genomes()
                    .flat_map(|(_, first, outcomes)| test.courses[first..].iter().zip(outcomes))
                {
                    let (maze, memorised) = self.mazes.lay_out(course);
                    *own = explore(&mut likings, &maze, &Plan::new(&maze), &memorised);
                }
            },
        )
    }
}

impl Baselines for MouseScene {
    fn names(&self) -> Vec<&'static str> {
        self.methods().into_iter().map(Method::name).collect()
    }

    fn add_brain(&self, method: usize, agent: &mut EntityWorldMut<'_>) {
        agent.insert(Brain(Guide { method: self.methods()[method], map: None }));
    }

    fn run(&self, method: usize, test: Option<&Test>, compute: Compute) -> Vec<Outcome> {
        self.run_method(self.methods()[method], test, compute)
    }
}
