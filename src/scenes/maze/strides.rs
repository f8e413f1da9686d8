//! Four moves in one look-up, for mazes that are small enough to have a table of them all.

use finchlab::scene::Cells;
use finchlab::scene::mazes::{Move, Terrain, Walk};

pub const MOVES: usize = 4;
/// A cell takes a kilobyte, and a table that leaves the processor's cache would be no gain.
const MOST_CELLS: usize = 2048;

/// Where some moves end, how many of them were not blocked, and how many came before arriving:
/// in the bits from 8, from 4 and from 0.
type Stride = u32;

/// For each cell, a stride for every row of [`MOVES`] moves.
pub struct Strides(Vec<Stride>);

impl Strides {
    /// `None` unless the table pays, with so many `moves` in a generation.
    pub fn of(terrain: &Terrain, moves: usize) -> Option<Self> {
        let cells = Some(terrain.count()).filter(|&cells| cells <= MOST_CELLS.min(moves / 8))?;
        let from = |cell: u32| {
            Move::ALL.map(|direction| {
                let walk = terrain.step(Walk { cell, moves_made: 0 }, direction);
                walk.cell << 8 | walk.moves_made << 4 | u32::from(!terrain.is_goal(cell))
            })
        };
        let single: Vec<Stride> = (0..cells as u32).flat_map(from).collect();
        Some(Self(doubled::<16>(&doubled::<4>(&single))))
    }

    #[inline(always)]
    pub fn take(&self, walk: &mut Walk, ticks: &mut u32, genes: &[f32; MOVES]) {
        let moves = u32::from_le_bytes(genes.map(|gene| Move::from_gene(gene) as u8));
        // One product gathers the two bits of each byte, with the first move's highest.
        let row = moves.wrapping_mul(0x4010_0401) >> 24;
        let stride = self.0[(walk.cell << 8 | row) as usize];
        *walk = Walk { cell: stride >> 8, moves_made: walk.moves_made + (stride >> 4 & 15) };
        *ticks += stride & 15;
    }
}

/// Every stride of a table with `N` for each cell, followed by every other.
fn doubled<const N: usize>(strides: &[Stride]) -> Vec<Stride> {
    let (by_cell, _) = strides.as_chunks::<N>();
    let onwards =
        |first: &Stride| by_cell[(first >> 8) as usize].map(|second| second + (first & 255));
    strides.iter().map(onwards).collect::<Vec<_>>().into_flattened()
}
