//! Mazes as plain data.

use std::fmt;
use std::str::FromStr;

use crate::error::{Result, ensure, invalid};
use crate::limits;

/// A step to an adjoining cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Move {
    North,
    South,
    East,
    West,
}

impl Move {
    /// In the order of their genes, 0 to 3.
    pub const ALL: [Self; 4] = [Self::North, Self::South, Self::East, Self::West];

    /// The move that a gene stands for.
    #[inline(always)]
    pub fn from_gene(gene: f32) -> Self {
        // Adding 2^23 leaves a small whole number in the low bits, far faster than a cast.
        match (gene + 8_388_608.0).to_bits() & 3 {
            0 => Self::North,
            1 => Self::South,
            2 => Self::East,
            _ => Self::West,
        }
    }

    /// The gene that stands for it.
    pub fn gene(self) -> f32 {
        f32::from(self as u8)
    }

    /// `N`, `S`, `E` or `W`.
    pub fn letter(self) -> char {
        ['N', 'S', 'E', 'W'][self as usize]
    }

    /// The move that undoes it.
    pub fn reversed(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// What it adds to x and y.
    pub fn offset(self) -> (isize, isize) {
        [(0, -1), (0, 1), (1, 0), (-1, 0)][self as usize]
    }
}

/// A cell's coordinates from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Point {
    pub x: usize,
    pub y: usize,
}

impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.x, self.y)
    }
}

impl FromStr for Point {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self> {
        let point = text
            .split_once(',')
            .and_then(|(x, y)| Some(Self { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? }));
        point.ok_or_else(|| {
            invalid!("a cell is written X,Y, counted from 0,0 at the top left, not `{text}`")
        })
    }
}

/// What stands in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Whole cells are solid.
    Blocks,
    /// Thin walls stand between cells.
    Walls,
}

const SOLID: u8 = 1;
const EAST_WALL: u8 = 2;
const SOUTH_WALL: u8 = 4;

/// Cells and walls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub style: Style,
    cells: Vec<u8>,
}

impl Grid {
    /// The most cells along either side.
    pub const LONGEST_SIDE: usize = limits::MAZE_SIDE;

    /// A grid with nothing in the way. Sizes past the limit are refused before allocating.
    pub fn open(width: usize, height: usize, style: Style) -> Result<Self> {
        Self::check_size(width, height)?;
        Ok(Self { width, height, style, cells: vec![0; width * height] })
    }

    pub(super) fn check_size(width: usize, height: usize) -> Result<()> {
        let side = limits::MAZE_SIDE;
        ensure!(
            width <= side && height <= side,
            "the maze is {width} x {height} cells, past the limit of {side} x {side}"
        );
        ensure!(width * height >= 2, "a maze needs at least two cells");
        Ok(())
    }

    /// The width times the height.
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// A cell's number, in reading order.
    pub fn index(&self, point: Point) -> usize {
        point.y * self.width + point.x
    }

    /// The cell of that number.
    pub fn point(&self, index: usize) -> Point {
        Point { x: index % self.width, y: index / self.width }
    }

    /// Every cell, in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Point { x, y }))
    }

    /// Whether the cell is within the border.
    pub fn contains(&self, point: Point) -> bool {
        point.x < self.width && point.y < self.height
    }

    /// Whether the cell is a block.
    pub fn is_solid(&self, point: Point) -> bool {
        self.cells[self.index(point)] & SOLID != 0
    }

    /// Makes the cell a block, or open ground.
    pub fn set_solid(&mut self, point: Point, is_solid: bool) {
        self.set(self.index(point), SOLID, is_solid);
    }

    /// The adjoining cell, whatever lies between.
    pub fn beside(&self, point: Point, direction: Move) -> Option<Point> {
        let (dx, dy) = direction.offset();
        Some(Point { x: point.x.checked_add_signed(dx)?, y: point.y.checked_add_signed(dy)? })
            .filter(|&next| self.contains(next))
    }

    /// The cell that holds the wall on this side, and its flag. The border has none.
    fn wall_flag(&self, point: Point, direction: Move) -> Option<(usize, u8)> {
        let next = self.beside(point, direction)?;
        let flag = if next.y == point.y { EAST_WALL } else { SOUTH_WALL };
        Some((self.index(point).min(self.index(next)), flag))
    }

    /// Whether a thin wall, or the border, is on this side.
    pub fn has_wall(&self, point: Point, direction: Move) -> bool {
        self.wall_flag(point, direction).is_none_or(|(index, flag)| self.cells[index] & flag != 0)
    }

    /// Builds or removes a thin wall. The border stays.
    pub fn set_wall(&mut self, point: Point, direction: Move, is_wall: bool) {
        if let Some((index, flag)) = self.wall_flag(point, direction) {
            self.set(index, flag, is_wall);
        }
    }

    fn set(&mut self, index: usize, flag: u8, is_set: bool) {
        self.cells[index] =
            if is_set { self.cells[index] | flag } else { self.cells[index] & !flag };
    }

    /// For each cell, the ways out of it: bit `n` is set if the `n`th of [`Move::ALL`] is not blocked.
    pub fn exits(&self) -> Vec<u8> {
        let (width, mut exits) = (self.width, vec![0; self.cells.len()]);
        let is_open = |here: u8, wall: u8, there: u8| {
            u8::from((here & (wall | SOLID)) | (there & SOLID) == 0)
        };
        for (exits, row) in exits.chunks_exact_mut(width).zip(self.cells.chunks_exact(width)) {
            let open =
                || row.iter().zip(&row[1..]).map(|(&west, &east)| is_open(west, EAST_WALL, east));
            exits.iter_mut().zip(open()).for_each(|(own, open)| *own |= open << Move::East as u8);
            for (own, open) in exits[1..].iter_mut().zip(open()) {
                *own |= open << Move::West as u8;
            }
        }
        let open = || {
            self.cells
                .iter()
                .zip(&self.cells[width..])
                .map(|(&north, &south)| is_open(north, SOUTH_WALL, south))
        };
        exits.iter_mut().zip(open()).for_each(|(own, open)| *own |= open << Move::South as u8);
        for (own, open) in exits[width..].iter_mut().zip(open()) {
            *own |= open << Move::North as u8;
        }
        exits
    }

    /// Thin walls on every side but those that `exits`, as in [`Self::exits`], leave open to the south and east.
    pub(super) fn set_exits(&mut self, exits: impl IntoIterator<Item = u8>) {
        for (cell, exits) in self.cells.iter_mut().zip(exits) {
            let wall = |side: Move, flag: u8| flag * (!exits >> side as u8 & 1);
            *cell = wall(Move::East, EAST_WALL) | wall(Move::South, SOUTH_WALL);
        }
        // The border is not a wall of any cell.
        let last_row = self.cells.len() - self.width;
        self.cells[last_row..].iter_mut().for_each(|cell| *cell &= !SOUTH_WALL);
        self.cells.chunks_exact_mut(self.width).for_each(|row| row[self.width - 1] &= !EAST_WALL);
    }

    /// Where a move leads, unless it is blocked.
    pub fn step(&self, point: Point, direction: Move) -> Option<Point> {
        self.beside(point, direction)
            .filter(|&next| !self.has_wall(point, direction) && !self.is_solid(next))
    }
}

/// A grid with its start and at least one goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Maze {
    pub grid: Grid,
    pub start: Point,
    pub goals: Vec<Point>,
}

impl Maze {
    /// For each cell, the Manhattan distance to the nearest goal.
    pub fn distances(&self) -> Vec<u32> {
        let (width, height) = (self.grid.width, self.grid.height);
        let mut distances = vec![(width + height) as u32; width * height];
        self.goals.iter().for_each(|&goal| distances[self.grid.index(goal)] = 0);
        for row in distances.chunks_exact_mut(width).filter(|row| row.contains(&0)) {
            (1..width).for_each(|x| row[x] = row[x].min(row[x - 1] + 1));
            (1..width).rev().for_each(|x| row[x - 1] = row[x - 1].min(row[x] + 1));
        }
        for y in 1..height {
            let (above, row) = distances[(y - 1) * width..].split_at_mut(width);
            row.iter_mut().zip(above).for_each(|(own, other)| *own = (*own).min(*other + 1));
        }
        for y in (1..height).rev() {
            let (row, below) = distances[(y - 1) * width..].split_at_mut(width);
            row.iter_mut().zip(below).for_each(|(own, other)| *own = (*own).min(*other + 1));
        }
        distances
    }
}

/// A maze that may still lack its start or its goals.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct MazeDraft {
    pub grid: Grid,
    pub start: Option<Point>,
    pub goals: Vec<Point>,
}

impl From<Maze> for MazeDraft {
    fn from(Maze { grid, start, goals }: Maze) -> Self {
        Self { grid, start: Some(start), goals }
    }
}

impl MazeDraft {
    pub(super) fn unmarked(grid: Grid) -> Self {
        Self { grid, start: None, goals: Vec::new() }
    }

    /// Refuses ends that are missing or misplaced.
    pub fn finish(self) -> Result<Maze> {
        let Self { grid, start, goals } = self;
        let start = match (start, goals.is_empty()) {
            (Some(start), false) => start,
            (Some(_), true) => {
                return Err(invalid!("the maze marks no goal; give one with --goal X,Y"));
            }
            (None, false) => {
                return Err(invalid!("the maze marks no start; give one with --start X,Y"));
            }
            (None, true) => {
                return Err(invalid!(
                    "the maze marks no start or goal; give them with --start X,Y and --goal X,Y"
                ));
            }
        };
        for (name, point) in goals.iter().map(|&goal| ("goal", goal)).chain([("start", start)]) {
            let (width, height) = (grid.width, grid.height);
            ensure!(
                grid.contains(point),
                "the {name} {point} is outside the maze, which runs from 0,0 to {},{}",
                width - 1,
                height - 1
            );
            ensure!(!grid.is_solid(point), "the {name} {point} is inside a wall");
        }
        ensure!(!goals.contains(&start), "the start {start} is also a goal");
        Ok(Maze { grid, start, goals })
    }
}
