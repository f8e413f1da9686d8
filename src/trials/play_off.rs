//! Which of two agents is better. Generations take different courses, so fitness cannot settle that.

use std::ops::Range;

use super::{Outcome, Runner, Test};
use crate::random::{Purpose, stream};

const COURSES: usize = 256;
/// A play-off is held in parts. It goes on past each of these numbers of courses only while the
/// challenger's lead, in standard errors, is within the range.
const PARTS: [(usize, Range<f64>); 3] = [(16, -0.5..3.0), (64, 0.0..1.5), (COURSES, 0.0..0.0)];

/// The scorecards of the last play-off, which only save playing those courses again.
#[derive(Clone, Default)]
pub struct PlayOffs([Scorecard; 2]);

/// How an agent does on the first of the run's play-off courses.
#[derive(Clone, Default)]
struct Scorecard {
    genes: Vec<f32>,
    outcomes: Vec<Outcome>,
}

impl Scorecard {
    /// Where every finish earns the same, nothing beats finishing all.
    fn is_unbeatable(&self) -> bool {
        self.outcomes.len() == COURSES
            && self
                .outcomes
                .iter()
                .all(|outcome| outcome.failure.is_none() && *outcome == self.outcomes[0])
    }
}

impl PlayOffs {
    /// Whether the second agent scores more than the first on the same full courses.
    /// `None` if the work is cancelled.
    pub fn challenger_wins(
        &mut self,
        runner: &dyn Runner,
        agents: [&[f32]; 2],
        seed: u64,
    ) -> Option<bool> {
        let mut cards = agents.map(|genes| {
            let known = self.0.iter().find(|card| card.genes == genes).cloned();
            known.unwrap_or_else(|| Scorecard { genes: genes.to_vec(), outcomes: Vec::new() })
        });
        if cards[0].is_unbeatable() || agents[0] == agents[1] {
            return Some(false);
        }
        let mut wins = false;
        for (end, undecided) in PARTS {
            for card in cards.iter_mut().filter(|card| card.outcomes.len() < end) {
                let mut test = Test::fresh(
                    runner.trials().full_ticks(),
                    end,
                    &mut stream(seed, 0, Purpose::PlayOff),
                );
                test.courses.drain(..card.outcomes.len());
                card.outcomes.extend(runner.run(&card.genes, &test)?);
            }
            let lead = lead(&cards[0].outcomes[..end], &cards[1].outcomes[..end]);
            wins = lead > 0.0;
            if !undecided.contains(&lead) {
                break;
            }
        }
        self.0 = cards;
        Some(wins)
    }
}

/// How far the challenger is ahead over the same courses, in standard errors.
fn lead(champion: &[Outcome], challenger: &[Outcome]) -> f64 {
    let gains = champion
        .iter()
        .zip(challenger)
        .map(|(a, b)| f64::from(b.fitness.score) - f64::from(a.fitness.score));
    let (count, total) = (champion.len() as f64, gains.clone().sum::<f64>());
    let squares: f64 = gains.map(|gain| gain - total / count).map(|off| off * off).sum();
    total / (squares * count / (count - 1.0)).sqrt().max(f64::MIN_POSITIVE)
}
