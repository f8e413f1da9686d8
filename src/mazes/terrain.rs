//! A maze as look-up tables, and the rule of walking that every engine calls.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::formats;
use super::grid::{Maze, Move, Point};
use crate::error::Result;
use crate::evolution::{Cells, CellsChange};

pub const UNREACHABLE: u32 = u32::MAX;

// Aligned so that finding a cell is one shift.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Cell {
    next: [u32; 4],
    /// The Manhattan distance to the nearest goal.
    distance: u32,
}

/// A maze as look-up tables. Cells go by their [number](super::Grid::index).
#[derive(Debug)]
pub struct Terrain {
    /// What it was made from.
    pub maze: Maze,
    /// The number of the start.
    pub start: u32,
    cells: Vec<Cell>,
    true_distance: Vec<u32>,
}

/// An agent's progress along its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Walk {
    /// Where it stands.
    pub cell: u32,
    /// The moves that were not blocked.
    pub moves_made: u32,
}

impl Terrain {
    /// Works out the tables.
    pub fn new(maze: Maze) -> Self {
        let grid = &maze.grid;
        let (distance, true_distance) = (maze.distances(), maze.true_distances());
        let cell = |(point, distance): (Point, u32)| {
            let step =
                |direction| grid.step(point, direction).filter(|_| distance > 0).unwrap_or(point);
            Cell { next: Move::ALL.map(|direction| grid.index(step(direction)) as u32), distance }
        };
        let cells = grid.points().zip(distance).map(cell).collect();
        Self { start: grid.index(maze.start) as u32, cells, true_distance, maze }
    }

    /// The terrain of a maze's text. Every edit of any setting, and every run of a study, builds
    /// the scene again, so one that is still in use is shared.
    pub fn of(layout: &Arc<str>) -> Result<Arc<Self>> {
        static IN_USE: Mutex<Vec<(Arc<str>, Weak<Terrain>)>> = Mutex::new(Vec::new());
        let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use().retain(|(_, terrain)| terrain.strong_count() > 0);
        let is_same = |text: &Arc<str>| Arc::ptr_eq(text, layout) || text == layout;
        if let Some(terrain) = in_use()
            .iter()
            .filter(|(text, _)| is_same(text))
            .find_map(|(_, terrain)| terrain.upgrade())
        {
            return Ok(terrain);
        }
        let terrain = Arc::new(Self::new(formats::read_text(layout)?.finish()?));
        in_use().push((layout.clone(), Arc::downgrade(&terrain)));
        Ok(terrain)
    }

    /// The cell of that number.
    pub fn point(&self, cell: u32) -> Point {
        self.maze.grid.point(cell as usize)
    }

    /// Where a move leads. A blocked move, and any move from a goal, stays in its cell.
    #[inline(always)]
    pub fn next(&self, cell: u32, direction: Move) -> u32 {
        self.cells[cell as usize].next[direction as usize]
    }

    /// Whether a walk ends here.
    #[inline(always)]
    pub fn is_goal(&self, cell: u32) -> bool {
        self.distance(cell) == 0
    }

    /// Outside knowledge: the moves to the nearest goal, or `u32::MAX` if it is walled off.
    pub fn true_distance(&self, cell: u32) -> u32 {
        self.true_distance[cell as usize]
    }

    /// The length of the shortest route, if there is one.
    pub fn shortest(&self) -> Option<u32> {
        Some(self.true_distance(self.start)).filter(|&length| length != UNREACHABLE)
    }

    /// The moves of a shortest route; none if the goal is walled off.
    pub fn shortest_route(&self) -> Vec<Move> {
        let mut cell = self.start;
        let downhill = || {
            let is_nearer = |&direction: &Move| {
                self.true_distance(self.next(cell, direction)) < self.true_distance(cell)
            };
            Move::ALL
                .into_iter()
                .find(is_nearer)
                .inspect(|&direction| cell = self.next(cell, direction))
        };
        std::iter::from_fn(downhill).collect()
    }

    /// The moves that are really made from `start`, each with the cell that it leads to.
    pub fn trace(
        &self,
        start: u32,
        moves: impl IntoIterator<Item = Move>,
    ) -> impl Iterator<Item = (Move, u32)> {
        let mut cell = start;
        moves.into_iter().filter_map(move |direction| {
            let next = self.next(cell, direction);
            (std::mem::replace(&mut cell, next) != next).then_some((direction, next))
        })
    }

    /// A walk after one more move.
    #[inline(always)]
    pub fn step(&self, Walk { cell, moves_made }: Walk, direction: Move) -> Walk {
        let next = self.next(cell, direction);
        Walk { cell: next, moves_made: moves_made + u32::from(next != cell) }
    }

    /// Where `moves` lead from `start`.
    pub fn walk(&self, start: u32, moves: impl IntoIterator<Item = Move>) -> Walk {
        moves
            .into_iter()
            .fold(Walk { cell: start, moves_made: 0 }, |walk, direction| self.step(walk, direction))
    }
}

impl Cells for Terrain {
    fn count(&self) -> usize {
        self.cells.len()
    }

    fn start(&self) -> u32 {
        self.start
    }

    fn exits(&self, cell: u32) -> &[u32] {
        &self.cells[cell as usize].next
    }

    #[inline(always)]
    fn distance(&self, cell: u32) -> u32 {
        self.cells[cell as usize].distance
    }

    fn change_from(&self, earlier: &dyn Cells) -> CellsChange {
        let frame = |maze: &Maze| (maze.grid.width, maze.grid.height, maze.start);
        match (earlier as &dyn Any).downcast_ref::<Self>() {
            Some(earlier) if earlier.maze == self.maze => CellsChange::None,
            Some(earlier) if frame(&earlier.maze) == frame(&self.maze) => CellsChange::Exits,
            _ => CellsChange::Everything,
        }
    }
}

/// The moves that genes stand for.
pub fn moves(genes: &[f32]) -> impl Iterator<Item = Move> {
    genes.iter().map(|&gene| Move::from_gene(gene))
}

impl Maze {
    /// For each cell, the moves along the shortest route to a goal, or `u32::MAX` if there is none.
    pub fn true_distances(&self) -> Vec<u32> {
        let (grid, exits) = (&self.grid, self.grid.exits());
        let steps = Move::ALL.map(Move::offset).map(|(dx, dy)| dx + dy * grid.width as isize);
        let mut distances = vec![UNREACHABLE; grid.cell_count()];
        let mut queue: VecDeque<usize> = self.goals.iter().map(|&goal| grid.index(goal)).collect();
        queue.iter().for_each(|&goal| distances[goal] = 0);
        while let Some(cell) = queue.pop_front() {
            for way in (0..4).filter(|way| exits[cell] & 1 << way != 0) {
                let next = cell.wrapping_add_signed(steps[way]);
                if distances[next] == UNREACHABLE {
                    distances[next] = distances[cell] + 1;
                    queue.push_back(next);
                }
            }
        }
        distances
    }
}
