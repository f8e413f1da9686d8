//! Where the pipes are at every tick, worked out once for the batch engine.

use std::ops::Range;

use super::rules::Column;
use super::settings::Physics;

/// The batch engine frees dead birds' lanes after each stretch, so stretches are short.
const LONGEST_STRETCH: u32 = 40;

/// Ticks during which birds sense one pipe and overlap the same pipes.
pub struct Stretch {
    /// Counted from 0.
    pub ticks: Range<u32>,
    pub sensed: u32,
    pub overlapped: Vec<u32>,
}

pub struct Track {
    pub stretches: Vec<Stretch>,
    /// The left edge of the sensed pipe at each tick.
    pub sensed_left: Vec<f32>,
    /// The pipes scored after each number of ticks.
    scored: Vec<u32>,
}

impl Track {
    pub fn new(physics: &Physics) -> Self {
        let mut track = Self { stretches: Vec::new(), sensed_left: Vec::new(), scored: vec![0] };
        let mut columns: Vec<Column> = physics.first_columns().collect();
        let (mut scored, mut overlapped) = (0, Vec::new());
        for tick in 0..physics.ticks {
            let sensed = physics.column_ahead(columns.iter().copied());
            track.sensed_left.push(sensed.left);
            overlapped.clear();
            let skipping = columns.iter().filter(|&&column| physics.will_skip_bird(column));
            overlapped.extend(skipping.map(|column| column.number));
            scored +=
                columns.iter_mut().map(|column| u32::from(physics.scroll(column))).sum::<u32>();
            track.scored.push(scored);
            let met = columns.iter().filter(|&&column| physics.overlaps_bird(column));
            overlapped.extend(met.map(|column| column.number));
            match track.stretches.last_mut() {
                Some(last)
                    if last.sensed == sensed.number
                        && tick - last.ticks.start < LONGEST_STRETCH
                        && overlapped == last.overlapped =>
                {
                    last.ticks.end += 1;
                }
                _ => track.stretches.push(Stretch {
                    ticks: tick..tick + 1,
                    sensed: sensed.number,
                    overlapped: overlapped.clone(),
                }),
            }
        }
        track
    }

    pub fn pipes_scored(&self, ticks: u32) -> u32 {
        self.scored[ticks as usize]
    }

    /// The stretch that holds the last of `ticks` ticks.
    pub fn stretch_at(&self, ticks: u32) -> &Stretch {
        &self.stretches[self.stretches.partition_point(|stretch| stretch.ticks.end < ticks)]
    }
}
