//! A file as a grid of symbols.

use std::collections::HashMap;

use super::super::grid::{Grid, Move, Point, Style};
use super::legend::{Meaning, Symbol};
use super::lines::Place;
use crate::error::{Result, ensure};
use crate::limits;

/// With thin walls, rooms are the squares whose coordinates are both odd, and walls lie between them.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// In squares.
    pub width: usize,
    pub height: usize,
    pub style: Style,
    pub entries: Vec<Entry>,
    /// For each square in reading order, its place among the entries.
    squares: Vec<u8>,
    /// For a picture with no grid of its own, the cells across at which it was traced.
    pub traced: Option<usize>,
    /// What stands in the way of taking it as it is, and the option that accepts it.
    pub(super) doubt: Option<(String, String)>,
    pub(super) usual_ends: UsualEnds,
    pub(super) has_doors: bool,
    /// Whether its two commonest symbols may stand for wall and open either way round.
    pub(super) can_be_inverted: bool,
}

/// One of a file's symbols.
#[derive(Clone, Debug)]
pub struct Entry {
    pub symbol: Symbol,
    pub count: usize,
    /// What this kind of file says that it means.
    pub(super) known: Option<Meaning>,
    /// Where it first stands in a text, and where next.
    pub(super) places: Vec<Place>,
}

/// Where a kind of maze begins and ends if nothing marks that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum UsualEnds {
    None,
    /// From the bottom left to the centre.
    Contest,
    /// From the bottom right to the top left.
    Corners,
}

/// Fills a sheet from text, in reading order.
pub(super) struct Typist<'a> {
    pub sheet: Sheet,
    /// Each spelling's entry, with those of one byte at hand.
    spellings: HashMap<&'a str, u8>,
    bytes: [Option<u8>; 256],
}

impl Sheet {
    /// An empty one for a maze of this many cells. Sizes past the limit are refused.
    pub(super) fn new(width: usize, height: usize, style: Style) -> Result<Self> {
        Grid::check_size(width, height)?;
        let [width, height] =
            [width, height].map(|side| if style == Style::Walls { 2 * side + 1 } else { side });
        Ok(Self {
            width,
            height,
            style,
            entries: Vec::new(),
            squares: Vec::with_capacity(width * height),
            traced: None,
            doubt: None,
            usual_ends: UsualEnds::None,
            has_doors: true,
            can_be_inverted: false,
        })
    }

    /// The place of a symbol among the entries, to which it is added if need be.
    pub(super) fn enter(&mut self, symbol: Symbol) -> Result<u8> {
        let known = self.entries.iter().position(|entry| entry.symbol == symbol);
        let (index, most) = (known.unwrap_or(self.entries.len()), limits::MAZE_SYMBOLS);
        ensure!(
            index < most,
            "there are more than {most} different symbols, so this is not a maze"
        );
        self.entries.extend(known.is_none().then(|| Entry {
            symbol,
            count: 0,
            known: None,
            places: Vec::new(),
        }));
        Ok(index as u8)
    }

    /// Adds the next square.
    pub(super) fn push(&mut self, entry: u8) {
        self.entries[usize::from(entry)].count += 1;
        self.squares.push(entry);
    }

    /// Gives each of these characters the meaning that the kind of file fixes for it.
    pub(super) fn fix(&mut self, characters: &str, meaning: Meaning) {
        let is_meant =
            |entry: &&mut Entry| characters.contains(&entry.symbol.text().to_ascii_uppercase());
        self.entries.iter_mut().filter(is_meant).for_each(|entry| entry.known = Some(meaning));
    }

    /// The place of a square's symbol among the entries.
    pub fn at(&self, square: Point) -> usize {
        self.squares[square.y * self.width + square.x].into()
    }

    /// The square in the middle of a cell.
    pub fn square_of(&self, Point { x, y }: Point) -> Point {
        if self.style == Style::Walls {
            Point { x: 2 * x + 1, y: 2 * y + 1 }
        } else {
            Point { x, y }
        }
    }

    /// The cell that a square is, or else one that it touches.
    pub(super) fn cell_of(&self, Point { x, y }: Point) -> Point {
        let room = |at: usize| at.saturating_sub(1) / 2;
        if self.style == Style::Walls { Point { x: room(x), y: room(y) } } else { Point { x, y } }
    }

    /// The width and height in cells.
    pub(super) fn size(&self) -> [usize; 2] {
        [self.width, self.height]
            .map(|side| if self.style == Style::Walls { side / 2 } else { side })
    }

    /// The squares of some entries, in reading order.
    pub(super) fn squares_of(
        &self,
        is_wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = Point> {
        let wanted: Vec<bool> = (0..self.entries.len()).map(is_wanted).collect();
        let places =
            self.squares.iter().enumerate().filter(move |&(_, &entry)| wanted[usize::from(entry)]);
        places.map(|(place, _)| Point { x: place % self.width, y: place / self.width })
    }

    /// Whether an entry's squares lie close together, as those of one painted mark do.
    pub(super) fn is_one_spot(&self, entry: usize) -> bool {
        let squares: Vec<Point> = self.squares_of(|other| other == entry).collect();
        let extent = |side: fn(&Point) -> usize| {
            squares
                .iter()
                .map(side)
                .max()
                .zip(squares.iter().map(side).min())
                .map_or(0, |(high, low)| high - low)
        };
        extent(|square| square.x).max(extent(|square| square.y))
            <= (self.width.max(self.height) / 10).max(2)
    }

    /// The outermost squares in reading order, without any posts.
    pub(super) fn border(&self) -> impl Iterator<Item = Point> {
        let row = move |y: usize| {
            let step = if y == 0 || y == self.height - 1 { 1 } else { self.width.max(2) - 1 };
            (0..self.width).step_by(step).map(move |x| Point { x, y })
        };
        let is_post =
            |square: &Point| self.style == Style::Walls && (square.x + square.y).is_multiple_of(2);
        (0..self.height).flat_map(row).filter(move |square| !is_post(square))
    }

    /// `meanings` has one for each entry.
    pub(super) fn grid(&self, meanings: &[Meaning]) -> Result<Grid> {
        let [width, height] = self.size();
        let mut grid = Grid::open(width, height, self.style)?;
        let is_wall = |x: usize, y: usize| meanings[self.at(Point { x, y })] == Meaning::Wall;
        if self.style == Style::Blocks {
            grid.points().for_each(|cell| grid.set_solid(cell, is_wall(cell.x, cell.y)));
            return Ok(grid);
        }
        let exits = grid.points().map(|cell| self.square_of(cell)).map(|Point { x, y }| {
            let is_open = |dx: usize, dy: usize| {
                let has_room = x + 2 * dx < self.width && y + 2 * dy < self.height;
                has_room && (0..3).all(|step| !is_wall(x + step * dx, y + step * dy))
            };
            u8::from(is_open(1, 0)) << Move::East as u8
                | u8::from(is_open(0, 1)) << Move::South as u8
        });
        grid.set_exits(exits);
        Ok(grid)
    }
}

impl<'a> Typist<'a> {
    pub fn new(width: usize, height: usize, style: Style) -> Result<Self> {
        Ok(Self {
            sheet: Sheet::new(width, height, style)?,
            spellings: HashMap::new(),
            bytes: [None; 256],
        })
    }

    /// Adds the next square. `place` is asked for only now and then.
    #[inline]
    pub fn push(&mut self, text: &'a str, place: impl Fn() -> Place) -> Result<()> {
        let known = match text.as_bytes() {
            &[byte] => self.bytes[usize::from(byte)],
            _ => self.spellings.get(text).copied(),
        };
        let entry = match known {
            Some(entry) => entry,
            None => self.learn(text).map_err(|cause| place().error(cause))?,
        };
        let places = &mut self.sheet.entries[usize::from(entry)].places;
        if places.len() < 2 {
            places.push(place());
        }
        self.sheet.push(entry);
        Ok(())
    }

    /// A grid of blocks, in which 0 and 1 may stand for wall and open either way round.
    pub fn finish(self) -> Sheet {
        let has = |digit: &str| {
            self.sheet.entries.iter().any(|entry| entry.symbol.text() == digit && entry.count > 1)
        };
        Sheet { can_be_inverted: has("0") && has("1"), ..self.sheet }
    }

    fn learn(&mut self, text: &'a str) -> Result<u8> {
        let entry = self.sheet.enter(Symbol::of(text)?)?;
        match text.as_bytes() {
            &[byte] => self.bytes[usize::from(byte)] = Some(entry),
            _ => _ = self.spellings.insert(text, entry),
        }
        Ok(entry)
    }
}
