//! What a mouse senses, how it chooses and what it chalks, for both engines.

use std::hint::select_unpredictable;

use finchlab::scene::Fitness;
use finchlab::scene::mazes::{Maze, Move};

/// A mouse's ways are numbered clockwise: from the north for a cell, and from ahead for a choice.
pub const CLOCKWISE: [Move; 4] = [Move::North, Move::East, Move::South, Move::West];
const RIGHT: usize = 1;
const BACK: usize = 2;
const LEFT: usize = 3;
const MOVES_PER_CELL: u32 = 4;
/// A power of two, so that one bit tells when it is reached.
const MOST_MARKS: u64 = 8;

// A cell is one word, with sixteen bits for each way. These are the fields within them.
const TAKEN: u32 = 0;
const ARRIVED_BY: u32 = 4;
const VISITED: u64 = 1 << 8;
const FIRST_ENTRANCE: u64 = 1 << 9;
/// 0, 1 or 2 for a way that leads further, neither or nearer, and 3 for a wall.
const COMPASS: u32 = 10;
const WALL: u64 = 3 << COMPASS;
/// Which way it is for the mouse. Only a [`Sight`] has this.
const SIDE: u32 = 12;
/// Of the whole cell: in a [`Plan`] that it is a goal, and in [`Chalk`] that the mouse has been there.
const CELL_FLAG: u64 = 1 << 15;

/// The marks that a move makes: one more in the cell that it leaves, and in the one that it enters.
#[derive(Clone, Copy)]
struct Stroke {
    taken: u64,
    arrived_by: u64,
    first_entrance: u64,
}

const STROKES: [Stroke; 4] = [stroke(0), stroke(1), stroke(2), stroke(3)];

const fn stroke(way: u32) -> Stroke {
    let (out, back) = (16 * way, 16 * (way ^ 2));
    Stroke {
        taken: 1 << (out + TAKEN),
        arrived_by: 1 << (back + ARRIVED_BY),
        first_entrance: FIRST_ENTRANCE << back,
    }
}

/// All that a mouse can sense of one way, as a number below [`Self::COUNT`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sight(pub u16);

impl Sight {
    pub const COUNT: usize = 1 << 14;

    pub fn is_wall(self) -> bool {
        u64::from(self.0) & WALL == WALL
    }

    /// In the order of [`Senses::NAMES`](super::settings::Senses::NAMES).
    pub fn senses(self) -> [f32; 7] {
        let (bits, side) = (u64::from(self.0), usize::from(self.0 >> SIDE));
        let flag = |is_set: bool| f32::from(u8::from(is_set));
        [
            flag(side == RIGHT) - flag(side == LEFT),
            flag(side == BACK),
            (bits >> COMPASS & 3) as f32 - 1.0,
            flag(bits & VISITED != 0),
            (bits >> TAKEN & 15) as f32,
            (bits >> ARRIVED_BY & 15) as f32,
            flag(bits & FIRST_ENTRANCE != 0),
        ]
    }
}

/// A maze as mice meet it. A row's worth of places lies before its cells and after them.
#[derive(Debug)]
pub struct Plan {
    cells: Vec<u64>,
    /// From a place to its neighbours, clockwise.
    steps: [usize; 4],
    start: usize,
}

impl Plan {
    pub fn new(maze: &Maze) -> Self {
        let (width, count) = (maze.grid.width, maze.grid.cell_count());
        let steps = [width.wrapping_neg(), 1, width, usize::MAX];
        // Neighbours differ by one at most, so the lowest byte of a distance will do.
        let mut distances = vec![0_u8; count + 2 * width];
        for (low, whole) in distances[width..].iter_mut().zip(maze.distances()) {
            *low = whole as u8;
        }
        let exits = maze.grid.exits();
        let [north, east, south, west] = [0, 1, 2, 3].map(|way| {
            let beyond = &distances[width.wrapping_add(steps[way])..];
            let open = 1 << CLOCKWISE[way] as u8;
            let known = distances[width..].iter().zip(beyond).zip(&exits);
            let compass = |((&here, &beyond), &exits): ((&u8, &u8), &u8)| {
                select_unpredictable(
                    exits & open == 0,
                    3,
                    here.wrapping_add(1).wrapping_sub(beyond),
                )
            };
            known.map(compass).collect::<Vec<u8>>()
        });
        let mut cells = vec![0; distances.len()];
        for (cell, (((north, east), south), west)) in
            cells[width..].iter_mut().zip(north.into_iter().zip(east).zip(south).zip(west))
        {
            *cell = u64::from_le_bytes([north, 0, east, 0, south, 0, west, 0]) << COMPASS;
        }
        maze.goals.iter().for_each(|&goal| cells[width + maze.grid.index(goal)] |= CELL_FLAG);
        Self { cells, steps, start: width + maze.grid.index(maze.start) }
    }

    fn width(&self) -> usize {
        self.steps[2]
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len() - 2 * self.width()
    }

    /// After so many a mouse gives up.
    pub fn most_moves(&self) -> u32 {
        MOVES_PER_CELL * self.cell_count() as u32
    }

    /// Whether chalk marks from the other maze still mean something here: a few walls have changed.
    pub fn resembles(&self, other: &Self) -> bool {
        let walls = |cell: &u64| [0, 1, 2, 3].map(|way| cell >> (16 * way) & WALL == WALL);
        let changed = self
            .cells
            .iter()
            .zip(&other.cells)
            .filter(|(ours, theirs)| walls(ours) != walls(theirs));
        (self.steps, self.cells.len(), self.start) == (other.steps, other.cells.len(), other.start)
            && 2 * changed.count() <= self.cell_count()
    }
}

/// One mouse's marks, place by place as in its [`Plan`].
#[derive(Clone, Debug, Default)]
pub struct Chalk(Vec<u64>);

impl Chalk {
    /// What it says of a way out of the cell with this number. The way is counted from the north.
    pub fn read(&self, plan: &Plan, cell: usize, way: usize) -> Sight {
        Sight((self.0[cell + plan.width()] >> (16 * way)) as u16 & ((1 << COMPASS) - 1))
    }

    pub fn has_visited(&self, plan: &Plan, cell: usize) -> bool {
        self.0[cell + plan.width()] & CELL_FLAG != 0
    }

    #[inline(always)]
    fn visit(&mut self, plan: &Plan, place: usize) {
        self.0[place] |= CELL_FLAG;
        // At the end of a row this marks a cell in the next, but only behind its wall.
        for (way, step) in plan.steps.into_iter().enumerate() {
            self.0[place.wrapping_add(step)] |= VISITED << (16 * (way ^ 2));
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Mouse {
    place: usize,
    /// Clockwise from the north.
    pub heading: usize,
    pub moves: u32,
    pub cells_seen: u32,
}

impl Mouse {
    /// At the start, facing north, with its chalk wiped.
    pub fn new(plan: &Plan, chalk: &mut Chalk) -> Self {
        if chalk.0.len() == plan.cells.len() {
            chalk.0.fill(0);
        } else {
            // Fresh zeros take no memory until they are written, which counts in a large maze.
            chalk.0 = vec![0; plan.cells.len()];
        }
        chalk.visit(plan, plan.start);
        Self { place: plan.start, heading: 0, moves: 0, cells_seen: 1 }
    }

    /// The number of its cell.
    pub fn cell(self, plan: &Plan) -> usize {
        self.place - plan.width()
    }

    /// Its four ways, clockwise from ahead.
    #[inline(always)]
    pub fn look(self, plan: &Plan, chalk: &Chalk) -> [Sight; 4] {
        let ways =
            (plan.cells[self.place] | chalk.0[self.place]).rotate_right(16 * self.heading as u32);
        let ways = ways & 0x0fff_0fff_0fff_0fff | 0x3000_2000_1000_0000;
        [
            Sight(ways as u16),
            Sight((ways >> 16) as u16),
            Sight((ways >> 32) as u16),
            Sight((ways >> 48) as u16),
        ]
    }

    /// Takes an open way, counted from ahead, and chalks it. With none, it has lost a move.
    #[inline(always)]
    pub fn go(&mut self, side: Option<usize>, plan: &Plan, chalk: &mut Chalk) {
        self.moves += 1;
        let Some(side) = side else { return };
        self.heading = (self.heading + side) % 4;
        let Stroke { taken, arrived_by, first_entrance } = STROKES[self.heading];
        let here = &mut chalk.0[self.place];
        let next = self.place.wrapping_add(plan.steps[self.heading]);
        let has_room = *here & (MOST_MARKS * taken) == 0;
        *here += select_unpredictable(has_room, taken, 0);
        let there = &mut chalk.0[next];
        *there += select_unpredictable(has_room, arrived_by, 0);
        if *there & CELL_FLAG == 0 {
            *there |= first_entrance;
            chalk.visit(plan, next);
            self.cells_seen += 1;
        }
        self.place = next;
    }

    #[inline(always)]
    pub fn has_arrived(self, plan: &Plan) -> bool {
        plan.cells[self.place] & CELL_FLAG != 0
    }

    #[inline(always)]
    pub fn is_done(self, plan: &Plan) -> bool {
        self.has_arrived(plan) || self.moves >= plan.most_moves()
    }

    /// From 1 to 2 on arrival, the sooner the higher. Until then, the share of cells that it has seen.
    pub fn score(self, plan: &Plan) -> f32 {
        match self.has_arrived(plan) {
            true => 2.0 - self.moves as f32 / plan.most_moves() as f32,
            false => self.cells_seen as f32 / plan.cell_count() as f32,
        }
    }

    pub fn fitness(self, plan: &Plan) -> Fitness {
        Fitness { score: self.score(plan), ticks: self.moves }
    }
}

pub fn has_arrived(fitness: Fitness) -> bool {
    fitness.score >= 1.0
}

/// How much a wall is liked.
pub const NOT_AT_ALL: f32 = f32::NEG_INFINITY;

/// A way's place in a mouse's order of choice: the lowest is taken. None is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u64);

impl Rank {
    const WALL: Self = Self(u64::MAX);

    /// The more it is liked the lower. Ties go to ahead, then left, right and back.
    pub fn of(side: usize, liking: f32) -> Self {
        let bits = (liking + 0.0).to_bits();
        let dislike = if liking < 0.0 { bits } else { !bits & u32::MAX >> 1 };
        let precedence = [1, 3, 4, 2][side];
        if liking > NOT_AT_ALL {
            Self(u64::from(dislike) << 32 | precedence << 2 | side as u64)
        } else {
            Self::WALL
        }
    }

    #[inline(always)]
    pub fn side(self) -> Option<usize> {
        (self != Self::WALL).then_some(self.0 as usize % 4)
    }
}

/// The way that is liked most, unless all are walls.
pub fn favourite(likings: [f32; 4]) -> Option<usize> {
    (0..4).map(|side| Rank::of(side, likings[side])).min()?.side()
}
