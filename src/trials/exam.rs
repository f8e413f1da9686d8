//! Exams: full courses that played no part in breeding.

use super::play_off::PlayOffs;
use super::{Course, Exam, Outcome, Runner, Test, Training, Trials};
use crate::ecs::Fitness;
use crate::evolution::Population;
use crate::random::{Purpose, Random, stream};
use crate::settings::Settings;

const CANDIDATES_PER_GENERATION: usize = 3;
/// An exam is taken in parts that end here, and stops after the first part with a failure.
const EXAM_PARTS: [usize; 3] = [64, 512, usize::MAX];

/// Sets a run's tests and holds its exams.
#[derive(Clone)]
pub struct Examiner {
    pub(super) training: Training,
    exam_courses: usize,
    /// The hardest first.
    pub hard_courses: Vec<Course>,
    pub play_offs: PlayOffs,
    /// The ticks of living agents in the last generation's exams.
    pub steps: u64,
}

/// A generation that has taken its test.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    pub population: &'a Population,
    pub test: &'a Test,
    /// Genome by genome, one for each course.
    pub rounds: &'a [Fitness],
}

/// How a generation fares against the goal.
#[derive(Default)]
pub struct ExamResult {
    /// The id of the agent with the best exam, if any sat one.
    pub best: Option<usize>,
    pub reaches_goal: bool,
}

impl Played<'_> {
    /// The ids of the agents of which `holds` on every course.
    fn always(self, holds: impl Fn(Fitness, u32) -> bool) -> impl Iterator<Item = usize> {
        let agents = self.rounds.chunks_exact(self.test.courses.len()).enumerate();
        agents
            .filter(move |(_, own)| own.iter().all(|&round| holds(round, self.test.ticks)))
            .map(|(id, _)| id)
    }
}

impl Examiner {
    pub fn new(settings: &Settings, hard_courses: Vec<Course>) -> Self {
        let training = Training {
            ticks: settings.effective(Training::KEYS.ticks),
            ..Training::read(settings)
        };
        let exam_courses = settings.get(Exam::KEYS.exam_courses);
        Self { training, exam_courses, hard_courses, play_offs: PlayOffs::default(), steps: 0 }
    }

    pub fn has_exam(&self) -> bool {
        self.exam_courses > 0
    }

    /// Learns hard courses from a generation and, unless the goal `was_reached`, examines its best.
    /// `None` if the work is cancelled.
    pub fn examine(
        &mut self,
        runner: &dyn Runner,
        played: Played<'_>,
        was_reached: bool,
        seed: u64,
        generation: u64,
    ) -> Option<ExamResult> {
        let (trials, mut result) = (runner.trials(), ExamResult::default());
        self.keep_hardest(trials, played);
        self.steps = 0;
        if was_reached || !self.has_exam() {
            result.reaches_goal = !was_reached
                && played.always(|round, ticks| trials.meets_goal(round, ticks)).next().is_some();
            return Some(result);
        }
        let (mut random, mut record) = (stream(seed, generation, Purpose::Exam), None);
        for id in candidates(trials, played) {
            let finished = self.take_exam(
                runner,
                played.population.genome(id),
                played.test.ticks,
                &mut random,
            )?;
            if Some(finished) > record {
                (record, result.best) = (Some(finished), Some(id));
            }
            if finished == self.exam_courses {
                result.reaches_goal = true;
                break;
            }
        }
        Some(result)
    }

    /// Returns how many courses the agent finished, less one if that was not done well enough.
    fn take_exam(
        &mut self,
        runner: &dyn Runner,
        genes: &[f32],
        training_ticks: u32,
        random: &mut Random,
    ) -> Option<usize> {
        let mut finished = 0;
        for end in EXAM_PARTS {
            let part = Test::fresh(
                runner.trials().full_ticks(),
                end.min(self.exam_courses) - finished,
                random,
            );
            let outcomes = self.run_counted(runner, genes, &part)?;
            let failed: Vec<_> = part.failed(&outcomes).collect();
            finished += outcomes.len() - failed.len();
            if !failed.is_empty() {
                if self.training.hard > 0 {
                    self.keep_failed(runner, genes, failed, training_ticks)?;
                }
                break;
            }
            if !outcomes.is_empty() && !runner.trials().passes(&outcomes) {
                return Some(finished - 1);
            }
        }
        Some(finished)
    }

    pub(super) fn run_counted(
        &mut self,
        runner: &dyn Runner,
        genes: &[f32],
        test: &Test,
    ) -> Option<Vec<Outcome>> {
        let outcomes = runner.run(genes, test)?;
        self.steps += outcomes.iter().map(|outcome| u64::from(outcome.fitness.ticks)).sum::<u64>();
        Some(outcomes)
    }
}

/// The first few different agents that finished every training course.
fn candidates(trials: &dyn Trials, played: Played<'_>) -> Vec<usize> {
    let mut candidates: Vec<usize> = Vec::new();
    for id in played.always(|round, ticks| trials.finishes(round, ticks)) {
        if candidates.len() < CANDIDATES_PER_GENERATION
            && candidates
                .iter()
                .all(|&other| played.population.genome(other) != played.population.genome(id))
        {
            candidates.push(id);
        }
    }
    candidates
}
