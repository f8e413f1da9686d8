//! For any scene whose tests vary: courses, exams, hard courses, play-offs and report cards.

mod course;
mod exam;
mod hard_courses;
mod lane_pool;
mod play_off;
mod report;
mod settings;

pub use self::course::{Course, Test};
pub(crate) use self::exam::{Examiner, Played};
pub use self::lane_pool::{LanePool, Share, share_out};
pub(crate) use self::report::Report;
pub use self::settings::{Exam, Training, trial_settings};
use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::evolution::Population;
use crate::random::Random;

/// The duty of a scene whose tests vary, so that one good score may be luck.
///
/// Add [`trial_settings`] to the schema, and lay each round out from the [`Course`] resource. Every
/// generation then gets fresh and hard courses, a champion has to pass an exam and hold its title
/// in play-offs, and it gets a report card. An agent's result must not depend on other agents.
#[allow(unused_variables, reason = "defaults name their parameters for the documentation")]
pub trait Trials: Sync {
    /// The ticks that a full course allows. Training may allow fewer.
    fn full_ticks(&self) -> u32;

    /// Whether an agent has finished a course that allowed `ticks`, be it by lasting or by arriving.
    fn finishes(&self, fitness: Fitness, ticks: u32) -> bool;

    /// With no exam, a run is solved by an agent that does this on all of a generation's courses.
    fn meets_goal(&self, fitness: Fitness, ticks: u32) -> bool {
        self.finishes(fitness, ticks)
    }

    /// Whether an agent that has finished all the courses of a part of its exam did so well enough.
    fn passes(&self, outcomes: &[Outcome]) -> bool {
        true
    }

    /// A batch engine: each genome on each course, genome by genome, with the same [`Fitness`] as
    /// the systems give. `None` leaves it to the systems. See [`LanePool`].
    fn run(&self, population: &Population, test: &Test, compute: Compute) -> Option<Vec<Outcome>> {
        None
    }

    /// The ways to fail. The systems can tell only the first.
    fn failures(&self) -> &'static [Failure] {
        &[Failure { name: "not finishing", phrase: "fails", remedy: None }]
    }

    /// The figure whose mean a report card gives, and its name.
    fn measure(&self, fitness: Fitness) -> (&'static str, f64) {
        ("score", fitness.score.into())
    }

    /// A hard course, changed a little in what happens within `ticks`.
    fn mutate(&self, course: &Course, ticks: u32, random: &mut Random) -> Option<Course> {
        None
    }

    /// Courses that may show within `ticks` what went wrong on a full one at the tick `failed_at`.
    fn shorten(&self, course: &Course, failed_at: u32, ticks: u32) -> Vec<Course> {
        vec![course.marked_hard()]
    }
}

/// How one agent did on one course.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// What it earned.
    pub fitness: Fitness,
    /// Its place among [`Trials::failures`], unless it finished.
    pub failure: Option<u8>,
}

/// One way to fail a course.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    /// On a report card, such as `the floor`.
    pub name: &'static str,
    /// To follow "The best", such as `dies on the floor`.
    pub phrase: &'static str,
    /// To follow "ease the world with". Keys go in backticks.
    pub remedy: Option<&'static str>,
}

/// Runs tests on whichever engine a scene has.
pub(crate) trait Runner {
    fn trials(&self) -> &dyn Trials;
    /// One genome on each course. `None` if the work is cancelled.
    fn run(&self, genes: &[f32], test: &Test) -> Option<Vec<Outcome>>;
}
