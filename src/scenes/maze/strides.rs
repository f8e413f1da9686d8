//! Four moves in one look-up, for mazes that are small enough to have a table of them all.

use finchlab::scene::Cells;
use finchlab::scene::mazes::{Move, Terrain};

pub const MOVES: usize = 4;
/// A cell takes a kilobyte, and a table that leaves the processor's cache would be no gain.
const MOST_CELLS: usize = 2048;

/// Where some moves end, and how many of them came before arriving.
#[derive(Clone, Copy)]
pub struct Stride {
    pub cell: u16,
    pub ticks: u16,
}

/// For each cell, a stride for every row of [`MOVES`] moves.
pub struct Strides(Vec<[Stride; 256]>);

impl Strides {
    /// `None` unless the table pays, with so many `moves` in a generation.
    pub fn of(terrain: &Terrain, moves: usize) -> Option<Self> {
        let cells = Some(terrain.count()).filter(|&cells| cells <= MOST_CELLS.min(moves / 8))?;
        let from = |cell: u32| {
            let ticks = u16::from(!terrain.is_goal(cell));
            Move::ALL.map(|direction| Stride { cell: terrain.next(cell, direction) as u16, ticks })
        };
        let single: Vec<[Stride; 4]> = (0..cells as u32).map(from).collect();
        Some(Self(doubled(&doubled::<4, 16>(&single))))
    }

    #[inline(always)]
    pub fn from(&self, cell: u32, [a, b, c, d]: [Move; MOVES]) -> Stride {
        // One product gathers the two bits of each byte, with the first move's highest.
        let row = u32::from_le_bytes([a as u8, b as u8, c as u8, d as u8])
            .wrapping_mul(0x4010_0401)
            >> 24;
        self.0[cell as usize][row as usize]
    }
}

/// Every stride of a table, followed by every other.
fn doubled<const N: usize, const SQUARE: usize>(table: &[[Stride; N]]) -> Vec<[Stride; SQUARE]> {
    let mut doubled = vec![[Stride { cell: 0, ticks: 0 }; SQUARE]; table.len()];
    for (onwards, first) in
        doubled.as_flattened_mut().as_chunks_mut::<N>().0.iter_mut().zip(table.as_flattened())
    {
        for (both, second) in onwards.iter_mut().zip(&table[usize::from(first.cell)]) {
            *both = Stride { cell: second.cell, ticks: first.ticks + second.ticks };
        }
    }
    doubled
}
