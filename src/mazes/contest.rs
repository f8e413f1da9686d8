//! Mazes in the manner of micromouse contests. A mouse's training makes thousands, so this is quick.

use rand::{Rng, RngExt};

use super::grid::{Grid, Maze, Move, Point, Style};
use crate::error::Result;
use crate::random::Random;

/// The share of mazes whose start and goal are anywhere, and not in a corner and the centre.
const FREE_ENDS: f64 = 0.15;
/// Designers keep the route long. In this share of mazes loops are no great shortcuts, and in as many
/// the goal's door is on its farthest side.
const LONG_ROUTES: f64 = 0.8;
/// Few walls make only a small loop, so that many times more are tried.
const TRIES_FOR_SMALL_LOOPS: f64 = 6.0;

/// For each set of moves, twelve picks among them, so that each is as likely.
const PICKS: [[u8; 12]; 16] = {
    let (mut picks, mut set) = ([[0; 12]; 16], 1);
    while set < 16 {
        let (mut pick, mut way) = (0, 0);
        while pick < 12 {
            if set >> way & 1 == 1 {
                picks[set][pick] = way;
                pick += 1;
            }
            way = (way + 1) % 4;
        }
        set += 1;
    }
    picks
};

/// A maze with its own mix of long corridors and short branches, and with about `loops` of its walls
/// removed at most. Each side is at least 2.
pub fn contest(width: usize, height: usize, loops: f64, random: &mut Random) -> Result<Maze> {
    let mut grid = Grid::open(width, height, Style::Walls)?;
    let anywhere = |random: &mut Random| Point {
        x: random.random_range(0..width),
        y: random.random_range(0..height),
    };
    let (mut start, mut goals) = (Point { x: 0, y: height - 1 }, Vec::new());
    if random.random_bool(FREE_ENDS) || width.min(height) < 4 {
        goals.push(anywhere(random));
        start = std::iter::repeat_with(|| anywhere(random))
            .find(|start| *start != goals[0])
            .unwrap_or(start);
    } else {
        for y in (height - 1) / 2..=height / 2 {
            goals.extend(((width - 1) / 2..=width / 2).map(|x| Point { x, y }));
        }
    }
    let mut site = Site::new(width, height);
    let room: Vec<usize> =
        goals.iter().filter(|_| goals.len() > 1).map(|&goal| site.place(goal)).collect();
    room.iter().for_each(|&cell| site.claim(cell));
    site.dig(site.place(start), random);
    let share = loops * random.random::<f64>();
    match random.random_bool(LONG_ROUTES) {
        true => {
            site.remove_walls(TRIES_FOR_SMALL_LOOPS * share, random.random_range(3..24), random)
        }
        false => site.remove_walls(share, u32::MAX, random),
    }
    site.open_room(&room, random);
    grid.set_exits(
        site.exits.chunks_exact(width + 2).skip(1).flat_map(|row| row[1..=width].iter().copied()),
    );
    Ok(Maze { grid, start, goals })
}

/// The cells with a margin of one around them. Sets of moves are bits, as in [`Grid::exits`].
struct Site {
    stride: usize,
    exits: Vec<u8>,
    /// The moves that lead to cells which have not been dug.
    undug: Vec<u8>,
    /// The moves from the start, before any wall is removed. The margin and the goal's room have none.
    depths: Vec<u32>,
}

impl Site {
    fn new(width: usize, height: usize) -> Self {
        let cells = (width + 2) * (height + 2);
        let mut site = Self {
            stride: width + 2,
            exits: vec![0; cells],
            undug: vec![15; cells],
            depths: vec![0; cells],
        };
        let mut border = |x: usize, y: usize, side: Move| {
            site.undug[(y + 1) * (width + 2) + x + 1] &= !(1 << side as u8)
        };
        for x in 0..width {
            border(x, 0, Move::North);
            border(x, height - 1, Move::South);
        }
        for y in 0..height {
            border(0, y, Move::West);
            border(width - 1, y, Move::East);
        }
        site
    }

    fn place(&self, Point { x, y }: Point) -> usize {
        (y + 1) * self.stride + x + 1
    }

    #[inline(always)]
    fn beside(&self, cell: usize, way: u8) -> usize {
        cell.wrapping_add(
            [self.stride.wrapping_neg(), self.stride, 1, usize::MAX][way as usize & 3],
        )
    }

    #[inline(always)]
    fn claim(&mut self, cell: usize) {
        for way in 0..4 {
            let neighbour = self.beside(cell, way);
            self.undug[neighbour] &= !(1 << (way ^ 1));
        }
    }

    #[inline(always)]
    fn open(&mut self, cell: usize, way: u8) -> usize {
        let next = self.beside(cell, way);
        self.exits[cell] |= 1 << way;
        self.exits[next] |= 1 << (way ^ 1);
        next
    }

    /// A tree that mostly grows at its newest cell, and now and then at an older one.
    fn dig(&mut self, start: usize, random: &mut Random) {
        let straightness = random.random_range(0..150_u8);
        let branching = random.random_range(0..30_u8);
        let mut growing = Vec::with_capacity(self.exits.len());
        let mut cell = start;
        let mut way = 0;
        self.claim(start);
        loop {
            while self.undug[cell] == 0 {
                let Some(earlier) = growing.pop() else { return };
                cell = earlier;
            }
            let (draw, ways) = (random.next_u64(), self.undug[cell]);
            let [goes_on, branches, pick, ..] = draw.to_le_bytes();
            let any = PICKS[ways as usize & 15][(pick as usize * 12) >> 8];
            way = std::hint::select_unpredictable(
                (goes_on < straightness) & (ways >> way & 1 == 1),
                way,
                any,
            );
            growing.push(cell);
            let depth = self.depths[cell] + 1;
            cell = self.open(cell, way);
            self.depths[cell] = depth;
            self.claim(cell);
            if branches < branching {
                let older = (((draw >> 32) * growing.len() as u64) >> 32) as usize;
                cell = std::mem::replace(&mut growing[older], cell);
            }
        }
    }

    /// Tries a `share` of the walls, and removes those that save no more than `reach` moves.
    fn remove_walls(&mut self, share: f64, reach: u32, random: &mut Random) {
        // The margin's own walls come to nothing, and a wall that is gone stays so.
        let cells = self.exits.len() - 2 * self.stride;
        for _ in 0..(2.0 * share * cells as f64).round() as usize {
            let place = random.random_range(0..2 * cells as u32) as usize;
            let (cell, way) = (self.stride + place / 2, 1 + place as u8 % 2);
            let shortcut = self.depths[cell].abs_diff(self.depths[self.beside(cell, way)]);
            self.exits[cell] |= u8::from(shortcut <= reach) << way;
        }
    }

    /// Joins the cells of the goal, and gives them a door.
    fn open_room(&mut self, room: &[usize], random: &mut Random) {
        let sides = room.iter().flat_map(|&cell| (0..4).map(move |way| (cell, way)));
        let (inner, outer): (Vec<_>, Vec<_>) =
            sides.partition(|&(cell, way)| room.contains(&self.beside(cell, way)));
        let door = match random.random_bool(LONG_ROUTES) {
            true => outer.iter().max_by_key(|&&(cell, way)| self.depths[self.beside(cell, way)]),
            false => outer.get(random.random_range(0..outer.len().max(1) as u32) as usize),
        };
        inner.iter().chain(door).for_each(|&(cell, way)| _ = self.open(cell, way));
    }
}
