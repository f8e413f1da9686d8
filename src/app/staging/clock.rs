use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

use crate::ecs::Stage;
use crate::sim::staging::play_while;

/// A machine that cannot keep up shows the same ticks more slowly.
const TICKING_BUDGET: Duration = Duration::from_millis(10);

/// Turns frame time into whole ticks of the round on stage.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Clock {
    /// The part of a tick that has passed since the last one.
    pub fraction: f32,
    /// Seconds at 1x since the round ended.
    pub afterwards: f32,
    pub ticks_per_second: f32,
    /// The tick to hurry to before time passes, as when a parked scene comes back.
    pub resumes_at: u32,
}

impl Clock {
    pub fn start(ticks_per_second: f32, resumes_at: u32) -> Self {
        Self { ticks_per_second, resumes_at, ..default() }
    }

    pub fn is_catching_up(self, stage: Stage<'_>) -> bool {
        stage.ticks() < self.resumes_at && stage.alive() > 0
    }

    /// Lets `seconds` at 1x pass on the stage, for as long as it `goes_on`.
    pub fn run(world: &mut World, seconds: f32, goes_on: impl Fn(Stage<'_>) -> bool) {
        let (mut clock, started) = (*world.resource::<Self>(), Instant::now());
        let goes_on = |stage: Stage<'_>| stage.alive() > 0 && goes_on(stage);
        if clock.is_catching_up(Stage::of(world)) {
            return play_while(world, |stage| {
                clock.is_catching_up(stage) && started.elapsed() < TICKING_BUDGET
            });
        }
        if !goes_on(Stage::of(world)) {
            clock.afterwards += seconds;
        } else if seconds > 0.0 {
            clock.fraction += seconds * clock.ticks_per_second;
            let due = Stage::of(world).ticks().saturating_add(clock.fraction as u32);
            if clock.fraction >= 1.0 {
                play_while(world, |stage| {
                    stage.ticks() < due && goes_on(stage) && started.elapsed() < TICKING_BUDGET
                });
            }
            clock.fraction = if goes_on(Stage::of(world)) { clock.fraction.fract() } else { 1.0 };
        }
        world.insert_resource(clock);
    }

    /// Moves on by one tick, whether or not time is passing.
    pub fn tick(world: &mut World) {
        let ticks = Stage::of(world).ticks();
        let mut clock = world.resource_mut::<Self>();
        clock.resumes_at = clock.resumes_at.max(ticks) + 1;
        clock.fraction = 1.0;
    }
}
