use std::time::{Duration, Instant};

use crate::sim::Stage;

pub const SPEEDS: [f32; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
/// A machine that cannot keep up shows the same ticks more slowly.
const TICKING_BUDGET: Duration = Duration::from_millis(10);

/// How the user wants time to pass.
#[derive(Clone, Copy, Debug)]
pub struct Playback {
    pub is_paused: bool,
    /// An index into [`SPEEDS`].
    pub speed_index: usize,
}

impl Default for Playback {
    fn default() -> Self {
        Self { is_paused: false, speed_index: 2 }
    }
}

impl Playback {
    pub fn speed(self) -> f32 {
        SPEEDS[self.speed_index]
    }
}

/// Turns frame time into whole ticks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// The part of a tick that has passed since the last one.
    fraction: f32,
    /// Seconds at 1x since the round ended.
    pub afterwards: f32,
}

impl Clock {
    /// Lets `seconds` at 1x pass on a stage, for as long as `goes_on`.
    pub fn run(
        &mut self,
        stage: &mut Stage,
        seconds: f32,
        ticks_per_second: f32,
        goes_on: impl Fn(&Stage) -> bool,
    ) {
        if !goes_on(stage) {
            self.afterwards += seconds;
            return;
        }
        self.fraction += seconds * ticks_per_second;
        let started = Instant::now();
        while self.fraction >= 1.0 && goes_on(stage) && started.elapsed() < TICKING_BUDGET {
            stage.tick();
            self.fraction -= 1.0;
        }
        self.fraction = if goes_on(stage) { self.fraction.fract() } else { 1.0 };
    }

    /// See [`Shot::blend`](crate::sim::Shot::blend).
    pub fn blend(self, playback: Playback) -> f32 {
        if playback.is_paused { 1.0 } else { self.fraction }
    }
}
