//! Mazes to draw in: empty ones, and those of another size.

use super::grid::{Grid, Maze, Move, Point, Style};
use crate::error::Result;

impl Maze {
    /// With no walls, from the top left to the bottom right.
    pub(crate) fn empty(width: usize, height: usize, style: Style) -> Result<Self> {
        let grid = Grid::open(width, height, style)?;
        Ok(Self {
            grid,
            start: Point { x: 0, y: 0 },
            goals: vec![Point { x: width - 1, y: height - 1 }],
        })
    }

    /// The same ends, with no walls.
    pub(crate) fn cleared(&self) -> Result<Self> {
        Ok(Self {
            grid: Grid::open(self.grid.width, self.grid.height, self.grid.style)?,
            ..self.clone()
        })
    }

    /// Cut or extended at the right and the bottom. An end that is cut off moves to the nearest cell.
    pub(crate) fn resized(&self, width: usize, height: usize) -> Result<Self> {
        let mut grid = Grid::open(width, height, self.grid.style)?;
        for cell in grid.points().filter(|&cell| self.grid.contains(cell)) {
            grid.set_solid(cell, self.grid.is_solid(cell));
            for side in [Move::East, Move::South] {
                let is_inner = self.grid.beside(cell, side).is_some();
                grid.set_wall(cell, side, is_inner && self.grid.has_wall(cell, side));
            }
        }
        let nearest = |Point { x, y }: Point| Point { x: x.min(width - 1), y: y.min(height - 1) };
        let start = nearest(self.start);
        let mut goals: Vec<Point> = self
            .goals
            .iter()
            .copied()
            .filter(|&goal| grid.contains(goal) && goal != start)
            .collect();
        if goals.is_empty() {
            goals.extend(
                [nearest(self.goals[0])]
                    .into_iter()
                    .chain(grid.points())
                    .find(|&cell| cell != start),
            );
        }
        goals.iter().chain([&start]).for_each(|&end| grid.set_solid(end, false));
        Ok(Self { grid, start, goals })
    }
}

#[cfg(test)]
mod tests {
    use crate::mazes::formats::{read_text, write};

    #[test]
    fn resizing_keeps_the_top_left_and_both_ends() {
        let resized = |text: &str, width, height| {
            write(&read_text(text).unwrap().finish().unwrap().resized(width, height).unwrap())
        };
        assert_eq!(resized("S#.\n.#G\n", 4, 3), "S#..\n.#G.\n....\n");
        assert_eq!(resized("S#.\n.#G\n", 2, 2), "S#\n.G\n");
        assert_eq!(resized("...\n.SG\n", 2, 1), "GS\n");
        assert_eq!(
            resized("+-+-+\n|S|G|\n+-+-+\n", 3, 1),
            "+---+---+---+\n| S | G     |\n+---+---+---+\n"
        );
    }
}
