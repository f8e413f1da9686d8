use std::sync::Arc;

use finchlab::scene::trials::Exam;
use finchlab::scene::{Example, Setting};
use finchlab::{Result, ensure};

pub const MOST_PIPES: usize = 8;

finchlab::settings! {
    /// The world's numbers, in pixels and ticks. y grows downwards, and a bird's y is its centre.
    #[derive(serde::Serialize)]
    pub struct Physics in "world" {
        /// How much faster a bird falls with each tick.
        gravity: f32 = Setting::number("Gravity", 0.5, 0.0..=20.0).usually(0.1..=2.0).main().replays(),
        /// The upward speed that a flap gives.
        flap: f32 = Setting::number("Flap", 6.0, 0.0..=100.0).usually(2.0..=16.0).main().replays(),
        /// The height of the opening in each pipe.
        gap: f32 = Setting::number("Gap", 120.0, 1.0..=4000.0).usually(40.0..=260.0).main().replays(),
        /// How far the pipes move with each tick.
        pipe_speed: f32 = Setting::number("Pipe speed", 3.0, 0.1..=100.0).usually(1.0..=10.0).main().replays(),
        /// How much the gap shrinks with each pipe, so that even perfect birds get different scores.
        /// Training courses are then of the default length, since short ones never narrow enough.
        narrowing: f32 = Setting::number("Narrowing", 0.0, 0.0..=100.0).usually(0.0..=5.0).replays(),
        /// The speed that a falling bird cannot exceed; 0 means no limit.
        fastest_fall: f32 = Setting::number("Fastest fall", 0.0, 0.0..=200.0).usually(0.0..=30.0).replays(),
        /// The width of the field, which also scales the bird's sense of distance.
        width: f32 = Setting::number("Width", 400.0, 50.0..=4000.0).usually(200.0..=1000.0).replays(),
        /// The height of the field, which also scales the bird's sense of height.
        height: f32 = Setting::number("Height", 600.0, 50.0..=4000.0).usually(300.0..=1000.0).replays(),
        /// The depth at which the ground begins.
        floor: f32 = Setting::number("Floor", 600.0, 50.0..=4000.0).usually(300.0..=1000.0).replays(),
        /// The left edge of the bird's box.
        bird_left: f32 = Setting::number("Bird's left edge", 50.0, 0.0..=4000.0).usually(0.0..=200.0).replays(),
        /// The right edge of the bird's box.
        bird_right: f32 = Setting::number("Bird's right edge", 80.0, 1.0..=4000.0).usually(10.0..=240.0).replays(),
        /// Half the height of the bird's box.
        bird_half_height: f32 = Setting::number("Bird's half height", 15.0, 1.0..=500.0).usually(4.0..=40.0).replays(),
        /// The depth at which every bird starts.
        start_y: f32 = Setting::number("Start height", 300.0, 0.0..=4000.0).usually(50.0..=550.0).replays(),
        /// The downward speed with which every bird starts.
        start_velocity: f32 = Setting::number("Start velocity", 0.0, -100.0..=100.0).usually(-15.0..=15.0).replays(),
        /// The width of a pipe.
        pipe_width: f32 = Setting::number("Pipe width", 60.0, 1.0..=1000.0).usually(20.0..=160.0).replays(),
        /// The left edge of each pipe in play at the start.
        pipe_starts: Vec<f32> = Setting::list("Pipes start at", &[400.0], 1..=MOST_PIPES, 0.0..=8000.0, false).replays(),
        /// Where a pipe that has left the field comes back.
        pipe_return: f32 = Setting::number("Pipes return at", 400.0, 0.0..=8000.0).usually(200.0..=1000.0).replays(),
        /// The smallest depth of a gap's centre.
        gap_min: f32 = Setting::number("Highest gap", 150.0, 0.0..=4000.0).usually(50.0..=550.0).replays(),
        /// The greatest depth of a gap's centre.
        gap_max: f32 = Setting::number("Lowest gap", 449.0, 0.0..=4000.0).usually(50.0..=550.0).replays(),
        /// The distance between the depths that a gap's centre can have.
        gap_step: f32 = Setting::number("Gap step", 1.0, 0.01..=1000.0).usually(1.0..=50.0).replays(),
        /// The length of a full flight.
        ticks: u32 = Setting::whole("Full flight", 10_000, 1..=100_000).usually(100.0..=100_000.0).logarithmic().replays(),
        /// The pace at 1x, which changes no result.
        ticks_per_second: f32 = Setting::number("Ticks per second", 60.0, 1.0..=240.0),
    }
}

impl Physics {
    /// Refuses a world that plainly cannot be passed.
    pub fn check_passable(&self) -> Result<()> {
        let Self { gap, gap_min, gap_max, floor, height, start_y, bird_left, bird_right, .. } =
            *self;
        let bird_height = 2.0 * self.bird_half_height;
        let impassable = "this world cannot be passed";
        ensure!(
            bird_left < bird_right,
            "`world.bird_left` ({bird_left}) must be less than `world.bird_right` ({bird_right})"
        );
        ensure!(
            gap_min <= gap_max,
            "`world.gap_min` ({gap_min}) must not exceed `world.gap_max` ({gap_max})"
        );
        ensure!(
            floor <= height,
            "`world.floor` ({floor}) must not exceed `world.height` ({height})"
        );
        ensure!(
            gap >= bird_height,
            "{impassable}: `world.gap` ({gap}) is smaller than the bird, which is {bird_height} high"
        );
        ensure!(
            gap_min + gap / 2.0 >= bird_height,
            "{impassable}: a gap at `world.gap_min` ({gap_min}) lies outside the field, above the ceiling"
        );
        ensure!(
            floor - (gap_max - gap / 2.0) >= bird_height,
            "{impassable}: a gap at `world.gap_max` ({gap_max}) lies outside the field, below `world.floor` ({floor})"
        );
        ensure!(
            (self.bird_half_height..=floor - self.bird_half_height).contains(&start_y),
            "{impassable}: `world.start_y` ({start_y}) starts the bird outside the field"
        );
        Ok(())
    }
}

finchlab::settings! {
    pub struct Goal in "goal" {
        /// Without an exam, the run is solved when a bird scores this many pipes on all its courses.
        pipes: u32 = Setting::whole("Pipes to score", 50, 1..=100_000).usually(1.0..=64.0).goal()
            .used_when(|settings| settings.get(Exam::KEYS.exam_courses) == 0),
    }
}

finchlab::settings! {
    /// In the order of the network's inputs.
    pub struct Senses in "senses" {
        /// How far the bird is above the top of the gap ahead.
        gap_top: bool = Setting::flag("Gap top", true).restarts(),
        /// How far the bird is below the bottom of the gap ahead.
        gap_bottom: bool = Setting::flag("Gap bottom", true).restarts(),
        /// How far away the pipe ahead is.
        pipe_distance: bool = Setting::flag("Pipe distance", true).restarts(),
        /// How fast the bird is falling.
        velocity: bool = Setting::flag("Velocity", true).restarts(),
        /// How far the bird is above the ground.
        own_height: bool = Setting::flag("Own height", false).restarts(),
        /// How far the bird is above the centre of the gap after the one ahead.
        next_gap: bool = Setting::flag("Gap after next", false).restarts(),
    }
}

impl Senses {
    pub fn switches(&self) -> [bool; 6] {
        [
            self.gap_top,
            self.gap_bottom,
            self.pipe_distance,
            self.velocity,
            self.own_height,
            self.next_gap,
        ]
    }
}

pub const USUAL_REWARD: &str = "100*pipes + ticks";
pub const REWARD_NAMES: [&str; 4] = ["pipes", "ticks", "flaps", "miss"];

const REWARDS: &[Example] = &[
    ("Pipes and time", &[("reward.formula", USUAL_REWARD)]),
    ("Pipes alone", &[("reward.formula", "pipes")]),
    ("A near miss counts", &[("reward.formula", "100*pipes + ticks - miss/2")]),
    ("Flaps cost", &[("reward.formula", "100*pipes + ticks - 50*flaps")]),
];

finchlab::settings! {
    pub struct Reward in "reward" {
        /// What a flight scores, from its pipes, ticks and flaps, and its miss: how many pixels from the gap's centre it ended.
        /// Exams and report cards still measure real flying.
        formula: Arc<str> = Setting::formula("Reward", USUAL_REWARD, &REWARD_NAMES, REWARDS).scoring(),
    }
}
