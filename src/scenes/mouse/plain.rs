//! A mouse written the obvious way, which the tests and the benchmark hold the engine against.

use finchlab::Network;
use finchlab::scene::Cells;
use finchlab::scene::mazes::{Move, Terrain};

/// The moves that a mouse with all seven senses makes, and whether it arrives.
pub fn explore(network: &Network, terrain: &Terrain) -> (u32, bool) {
    let (cells, mut values) = (terrain.count(), Vec::new());
    let (mut left_by, mut entrance) = (vec![[0_u8; 4]; cells], vec![None; cells]);
    let (mut cell, mut heading) = (terrain.start, 0);
    for moves in 1..=4 * cells as u32 {
        let mut best: Option<(f32, usize, u32)> = None;
        for (quarters, turn) in [(0, 0.0), (3, -1.0), (1, 1.0), (2, 0.0)] {
            let way = (heading + quarters) % 4;
            let beyond =
                terrain.next(cell, [Move::North, Move::East, Move::South, Move::West][way]);
            if beyond == cell {
                continue;
            }
            let senses = [
                turn,
                f32::from(quarters == 2),
                terrain.distance(cell) as f32 - terrain.distance(beyond) as f32,
                f32::from(beyond == terrain.start || entrance[beyond as usize].is_some()),
                left_by[cell as usize][way].min(8).into(),
                left_by[beyond as usize][(way + 2) % 4].min(8).into(),
                f32::from(entrance[cell as usize] == Some(way)),
            ];
            let liking = network.sums(&senses, &mut values)[0];
            if best.is_none_or(|(most, ..)| liking > most) {
                best = Some((liking, way, beyond));
            }
        }
        let Some((_, way, beyond)) = best else { continue };
        left_by[cell as usize][way] = left_by[cell as usize][way].saturating_add(1);
        if beyond != terrain.start {
            entrance[beyond as usize].get_or_insert((way + 2) % 4);
        }
        (cell, heading) = (beyond, way);
        if terrain.is_goal(cell) {
            return (moves, true);
        }
    }
    (4 * cells as u32, false)
}
