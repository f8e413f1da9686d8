//! The rules of flight, written once for one bird and for a vector of birds.

use finchlab::scene::Formula;
use finchlab::scene::lanes::Lanes;
use finchlab::scene::trials::Course;

use super::settings::Physics;

pub const INPUT_NAMES: [&str; 6] =
    ["gap top", "gap bottom", "pipe distance", "velocity", "own height", "gap after next"];
pub const USUAL_SENSES: usize = 4;

/// Where a pipe is. This is the same on every course; only the gaps differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub left: f32,
    /// Which of a course's gaps it has.
    pub number: u32,
}

/// A pipe's opening. Its height is the same on every course.
#[derive(Clone, Copy)]
pub struct Gap<L> {
    pub centre: L,
    pub half_height: f32,
}

/// The heights that a bird's centre may have.
#[derive(Clone, Copy)]
pub struct Corridor<L> {
    pub top: L,
    pub bottom: L,
}

impl Physics {
    pub fn first_columns(&self) -> impl Iterator<Item = Column> {
        self.pipe_starts.iter().zip(0..).map(|(&left, number)| Column { left, number })
    }

    /// A pipe's draw, spread over the depths that a gap can have.
    #[inline]
    pub fn gap_centre(&self, course: &Course, pipe: u32) -> f32 {
        let depths = ((self.gap_max - self.gap_min) / self.gap_step) as u32 + 1;
        let index = (u64::from(course.draw(pipe)) * u64::from(depths)) >> 32;
        self.gap_min + index as u32 as f32 * self.gap_step
    }

    #[inline(always)]
    pub fn gap_at<L>(&self, pipe: u32, centre: L) -> Gap<L> {
        Gap { centre, half_height: (self.gap - self.narrowing * pipe as f32).max(0.0) / 2.0 }
    }

    /// The leftmost pipe that the bird has not left behind, or else the rightmost.
    pub fn column_ahead(&self, columns: impl Iterator<Item = Column>) -> Column {
        let order = |column: &Column| {
            let is_behind = column.left + self.pipe_width <= self.bird_left;
            (is_behind, if is_behind { -column.left } else { column.left }, column.number)
        };
        columns
            .reduce(|best, next| if order(&next) < order(&best) { next } else { best })
            .expect("a world has a pipe")
    }

    /// Every input that a network can have, before the brain's own scale. `next_centre` is of the gap after `gap`.
    #[inline(always)]
    pub fn sense<L: Lanes>(
        &self,
        y: L,
        velocity: L,
        gap: Gap<L>,
        next_centre: L,
        pipe_left: f32,
    ) -> [L; 6] {
        let half_gap = y.filled(gap.half_height);
        let per_height = y.filled(1.0 / self.height);
        [
            (gap.centre - half_gap - y) * per_height,
            (y - (gap.centre + half_gap)) * per_height,
            y.filled(pipe_left / self.width),
            velocity * y.filled(0.1),
            (y.filled(self.floor) - y) * per_height,
            (next_centre - y) * per_height,
        ]
    }

    /// The height and velocity after one tick.
    #[inline(always)]
    pub fn fly<L: Lanes>(&self, y: L, velocity: L, flaps: L::Mask) -> (L, L) {
        let fastest = if self.fastest_fall > 0.0 { self.fastest_fall } else { f32::INFINITY };
        let velocity = (L::choose(flaps, y.filled(-self.flap), velocity) + y.filled(self.gravity))
            .at_most(y.filled(fastest));
        (y + velocity, velocity)
    }

    /// Moves a pipe, and returns whether it was recycled, which scores it.
    pub fn scroll(&self, column: &mut Column) -> bool {
        column.left -= self.pipe_speed;
        let is_gone = column.left < -self.pipe_width;
        if is_gone {
            *column = Column {
                left: self.pipe_return,
                number: column.number + self.pipe_starts.len() as u32,
            };
        }
        is_gone
    }

    /// Whether the pipe's next move takes it from wholly ahead of the bird to wholly behind.
    /// The bird then has to be in its gap on that tick.
    pub fn will_skip_bird(&self, column: Column) -> bool {
        column.left >= self.bird_right
            && column.left - self.pipe_speed + self.pipe_width <= self.bird_left
    }

    pub fn overlaps_bird(&self, column: Column) -> bool {
        column.left < self.bird_right && column.left + self.pipe_width > self.bird_left
    }

    /// Between the ceiling and the floor, for as many lanes as `like` has.
    #[inline(always)]
    pub fn open_sky<L: Lanes>(&self, like: L) -> Corridor<L> {
        Corridor {
            top: like.filled(self.bird_half_height),
            bottom: like.filled(self.floor - self.bird_half_height),
        }
    }

    /// The part of `corridor` that is also within a pipe's gap.
    #[inline(always)]
    pub fn through_gap<L: Lanes>(&self, corridor: Corridor<L>, gap: Gap<L>) -> Corridor<L> {
        let leeway = gap.centre.filled(gap.half_height - self.bird_half_height);
        Corridor {
            top: corridor.top.at_least(gap.centre - leeway),
            bottom: corridor.bottom.at_most(gap.centre + leeway),
        }
    }
}

impl<L: Lanes> Corridor<L> {
    /// Whether a bird is too high, and whether too low. Touching is not crossing.
    #[inline(always)]
    pub fn crossed_by(self, y: L) -> [L::Mask; 2] {
        [y.below(self.top), self.bottom.below(y)]
    }
}

/// Whether a network's output, taken before its sigmoid, is above one half after it.
#[inline(always)]
pub fn wants_to_flap<L: Lanes>(output: L) -> L::Mask {
    output.filled(0.0).below(output)
}

/// The usual reward.
pub fn score(pipes: u32, ticks: u32) -> f32 {
    (100 * pipes + ticks) as f32
}

/// One of the user's own. `off_centre` is how far the bird is below the gap's centre.
pub fn reward(formula: &Formula, pipes: u32, ticks: u32, flaps: f32, off_centre: f32) -> f32 {
    formula.at(&[pipes.into(), ticks.into(), flaps.into(), off_centre.abs().into()]) as f32
}
