//! Mazes from a seed.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::grid::{Grid, Maze, Move, Point, Style};
use crate::error::{Result, ensure};
use crate::random::{Purpose, Random, stream};

crate::choice! {
    /// A kind of generated maze.
    #[derive(clap::ValueEnum)]
    pub enum Pattern {
        /// Exactly one route between any two cells
        Perfect = "perfect",
        /// Few dead ends and many loops
        Braided = "braided",
        /// Open rooms joined by doors
        Rooms = "rooms",
        /// A straight corridor that stops one wall short of the goal
        Deceptive = "deceptive",
        /// Corridors, branches and some loops, most often with the goal in the centre
        Contest = "contest",
    }
}

const BRAIDED_DEAD_ENDS: f64 = 0.6;
const CONTEST_LOOPS: f64 = 0.16;
const LARGEST_ROOM: usize = 7;

/// The same arguments always give the same maze.
pub fn generate(pattern: Pattern, width: usize, height: usize, seed: u64) -> Result<Maze> {
    ensure!(
        width >= 2 && height >= 2,
        "a generated maze is at least 2 x 2 cells, not {width} x {height}"
    );
    let mut grid = Grid::open(width, height, Style::Walls)?;
    let random = &mut stream(seed, 0, Purpose::MazeLayout);
    let mut start = Point { x: 0, y: height - 1 };
    let mut goal = Point { x: width - 1, y: 0 };
    match pattern {
        Pattern::Perfect => carve(&mut grid, start, &[], random),
        Pattern::Braided => {
            carve(&mut grid, start, &[], random);
            braid(&mut grid, random);
        }
        Pattern::Contest => return super::contest(width, height, CONTEST_LOOPS, random),
        Pattern::Rooms => divide(&mut grid, Point { x: 0, y: 0 }, [width, height], random),
        Pattern::Deceptive => {
            (start.y, goal.y) = (height / 2, height / 2);
            let lure: Vec<Point> = (1..width - 1).map(|x| Point { x, y: start.y }).collect();
            carve(&mut grid, start, &lure, random);
            for point in lure {
                grid.set_wall(point, Move::West, false);
            }
        }
    }
    Ok(Maze { grid, start, goals: vec![goal] })
}

/// Walls in every cell, then digs a depth-first tree through all but the `reserved` ones.
fn carve(grid: &mut Grid, start: Point, reserved: &[Point], random: &mut Random) {
    let mut is_dug = vec![false; grid.cell_count()];
    for point in grid.points() {
        grid.set_wall(point, Move::East, true);
        grid.set_wall(point, Move::South, true);
    }
    for &point in reserved.iter().chain([&start]) {
        is_dug[grid.index(point)] = true;
    }
    let (mut path, mut ways) = (vec![start], Vec::new());
    while let Some(&here) = path.last() {
        ways.clear();
        ways.extend(sides(grid, here).filter(|&(_, next)| !is_dug[grid.index(next)]));
        match ways.choose(random) {
            Some(&(direction, next)) => {
                grid.set_wall(here, direction, false);
                is_dug[grid.index(next)] = true;
                path.push(next);
            }
            None => drop(path.pop()),
        }
    }
}

fn sides(grid: &Grid, point: Point) -> impl Iterator<Item = (Move, Point)> {
    Move::ALL
        .into_iter()
        .filter_map(move |direction| Some((direction, grid.beside(point, direction)?)))
}

fn braid(grid: &mut Grid, random: &mut Random) {
    for point in grid.points() {
        let (walls, openings): (Vec<Move>, Vec<Move>) = sides(grid, point)
            .map(|(direction, _)| direction)
            .partition(|&direction| grid.has_wall(point, direction));
        if openings.len() == 1
            && random.random_bool(BRAIDED_DEAD_ENDS)
            && let Some(&direction) = walls.choose(random)
        {
            grid.set_wall(point, direction, false);
        }
    }
}

/// Splits a rectangle across its longer side by a wall with doors, until it is one room.
fn divide(grid: &mut Grid, corner: Point, size: [usize; 2], random: &mut Random) {
    let axis = usize::from(size[1] > size[0]);
    let (long, short) = (size[axis], size[1 - axis]);
    if long <= LARGEST_ROOM {
        return;
    }
    let at = |along: usize, across: usize| {
        let (dx, dy) = if axis == 0 { (along, across) } else { (across, along) };
        Point { x: corner.x + dx, y: corner.y + dy }
    };
    let margin = (long / 4).max(3);
    let cut = random.random_range(margin..=long - margin);
    let side = [Move::West, Move::North][axis];
    for across in 0..short {
        grid.set_wall(at(cut, across), side, true);
    }
    for _ in 0..=short / 12 {
        grid.set_wall(at(cut, random.random_range(0..short)), side, false);
    }
    let (mut first, mut second) = (size, size);
    (first[axis], second[axis]) = (cut, long - cut);
    divide(grid, corner, first, random);
    divide(grid, at(cut, 0), second, random);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::formats;
    use super::super::terrain::{Terrain, UNREACHABLE};
    use super::*;
    use crate::settings::Choice;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(48))]

        #[test]
        fn every_cell_can_be_reached_and_the_text_opens_again(width in 2_usize..30, height in 2_usize..30, seed: u64) {
            for &pattern in Pattern::ALL {
                let maze = generate(pattern, width, height, seed).unwrap();
                prop_assert_eq!(&formats::read_text(&formats::write(&maze)).unwrap().finish().unwrap(), &maze);
                let grid = &maze.grid;
                let openings = grid.points().flat_map(|point| [grid.step(point, Move::East), grid.step(point, Move::South)]).flatten().count();
                prop_assert!(pattern != Pattern::Perfect || openings == width * height - 1);
                let terrain = Terrain::new(maze);
                prop_assert!((0..terrain.maze.grid.cell_count() as u32).all(|cell| terrain.true_distance(cell) != UNREACHABLE));
            }
        }
    }
}
