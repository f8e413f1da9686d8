//! Who is champion. Generations fly different courses, so their fitness cannot settle that.

use std::ops::Range;

use super::Flappy;
use super::course::Course;
use super::exam::{Outcome, fresh_courses};
use crate::random::{Purpose, stream};
use crate::sim::{Compute, Contender, Memory, Results};

const PLAY_OFF_COURSES: usize = 256;
/// A play-off is flown in parts. It goes on past each of these numbers of courses only while the
/// challenger's lead, in standard errors, is within the range.
const PLAY_OFF_PARTS: [(usize, Range<f64>); 3] =
    [(16, -0.5..3.0), (64, 0.0..1.5), (PLAY_OFF_COURSES, 0.0..0.0)];

#[derive(Clone, Default)]
pub struct Title {
    /// The champion that had to make way for the bird which reached the goal. If the run goes on,
    /// it gets a play-off.
    pub deposed: Option<Contender>,
    /// What the last play-off's winner and loser flew. It only saves flying them again.
    scorecards: [Scorecard; 2],
}

/// The ticks that a bird lasts on the first of the run's play-off courses.
#[derive(Clone, Default)]
struct Scorecard {
    genes: Vec<f32>,
    ticks: Vec<u32>,
}

impl Flappy {
    /// The champion after this generation, and the new state. `None` if the work is cancelled.
    pub(super) fn award_title(
        &self,
        results: &Results<'_>,
        outcome: &Outcome,
    ) -> Option<(Contender, Title)> {
        let mut title = self.title.clone();
        let favourite =
            |contender: Contender| Contender { test: Some(Memory::of(&self.test)), ..contender };
        let challenger = results.contender(outcome.favourite);
        let Some(mut champion) = results.champion.cloned() else {
            return Some((favourite(challenger), Title::default()));
        };
        let has_exam = self.goal.exam_courses > 0;
        if outcome.reaches_goal {
            title.deposed = (!has_exam).then_some(champion);
            return Some((favourite(challenger), title));
        }
        if results.was_solved && has_exam {
            return Some((champion, title));
        }
        if let Some(deposed) = title.deposed.take()
            && self.wins_play_off(&mut title, [&champion.genes, &deposed.genes], results)?
        {
            champion = deposed;
        }
        if self.wins_play_off(&mut title, [&champion.genes, &challenger.genes], results)? {
            champion = favourite(challenger);
        }
        Some((champion, title))
    }

    /// Whether the second bird lasts longer than the first on the same full courses.
    fn wins_play_off(
        &self,
        title: &mut Title,
        birds: [&[f32]; 2],
        results: &Results<'_>,
    ) -> Option<bool> {
        let [mut champion, mut challenger] = birds.map(|genes| {
            let known = title.scorecards.iter().find(|card| card.genes == genes).cloned();
            known.unwrap_or_else(|| Scorecard { genes: genes.to_vec(), ticks: Vec::new() })
        });

        let is_flawless =
            champion.ticks.iter().filter(|&&ticks| ticks == self.physics.ticks).count()
                == PLAY_OFF_COURSES;
        if is_flawless || birds[0] == birds[1] {
            return Some(false);
        }
        let mut wins = false;
        for (end, undecided) in PLAY_OFF_PARTS {
            let courses = fresh_courses(end, &mut stream(results.seed, 0, Purpose::PlayOff));
            self.complete([&mut champion, &mut challenger], &courses, results.compute)?;
            let lead = lead(&champion.ticks[..end], &challenger.ticks[..end]);
            wins = lead > 0.0;
            if !undecided.contains(&lead) {
                break;
            }
        }
        title.scorecards = [champion, challenger];
        Some(wins)
    }

    fn complete(
        &self,
        cards: [&mut Scorecard; 2],
        courses: &[Course],
        compute: Compute,
    ) -> Option<()> {
        for card in cards.into_iter().filter(|card| card.ticks.len() < courses.len()) {
            let flights =
                self.fly(&card.genes, &courses[card.ticks.len()..], self.physics.ticks, compute)?;
            card.ticks.extend(flights.iter().map(|flight| flight.ticks));
        }
        Some(())
    }
}

/// How far the challenger is ahead over the same courses, in standard errors.
fn lead(champion: &[u32], challenger: &[u32]) -> f64 {
    let gains = champion.iter().zip(challenger).map(|(&a, &b)| f64::from(b) - f64::from(a));
    let (count, total) = (champion.len() as f64, gains.clone().sum::<f64>());
    let squares: f64 = gains.map(|gain| gain - total / count).map(|off| off * off).sum();
    total / (squares * count / (count - 1.0)).sqrt().max(f64::MIN_POSITIVE)
}
