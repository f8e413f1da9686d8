//! A league's result, for people, spreadsheets and programs.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Entrant, Entries, League, Score, Skipped};
use crate::error::{Result, invalid};
use crate::files::as_spreadsheet_text;
use crate::words::{counted, one_line, spelled_out};

#[derive(Clone)]
pub struct Place {
    /// From 1. Equal scores share one.
    pub rank: usize,
    pub entrant: Entrant,
    pub score: Score,
}

#[derive(Clone)]
pub struct Table {
    pub league: League,
    /// From the best down.
    pub places: Vec<Place>,
    pub skipped: Vec<Skipped>,
}

#[derive(Default, Serialize)]
struct Row {
    rank: Option<usize>,
    name: String,
    author: String,
    score: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    remark: String,
    file: String,
}

impl Score {
    /// The 95% interval, where there is more than one round.
    pub fn interval(&self) -> Option<(f64, f64)> {
        (self.rounds > 1).then_some((self.mean.low, self.mean.high))
    }
}

impl Place {
    fn row(&self, text: fn(&str) -> String) -> Row {
        let (label, (low, high)) = (&self.entrant.champion.label, self.score.interval().unzip());
        Row {
            rank: Some(self.rank),
            name: text(label.name()),
            author: text(label.author()),
            score: Some(self.score.mean.value),
            low,
            high,
            remark: text(&self.score.remark),
            file: text(&self.entrant.file),
        }
    }
}

impl Table {
    /// `scores` has one item for each entrant.
    pub(super) fn new(league: League, entries: &Entries, scores: Vec<Result<Score>>) -> Self {
        let (mut places, mut skipped) = (Vec::new(), entries.skipped.clone());
        for (entrant, score) in entries.entrants.iter().cloned().zip(scores) {
            match score {
                Ok(score) => places.push(Place { rank: 1, entrant, score }),
                Err(error) => {
                    skipped.push(Skipped { file: entrant.file, reason: error.to_string() })
                }
            }
        }
        places.sort_by(|a, b| b.score.mean.value.total_cmp(&a.score.mean.value));
        for index in 1..places.len() {
            let is_level = places[index].score.mean.value == places[index - 1].score.mean.value;
            places[index].rank = if is_level { places[index - 1].rank } else { index + 1 };
        }
        Self { league, places, skipped }
    }

    /// Who met what, in a sentence.
    pub fn heading(&self) -> String {
        let League { world, seed, .. } = &self.league;
        let courses = match self.places.first().map_or(1, |place| place.score.rounds) {
            1 => String::new(),
            rounds => {
                format!(", on the same {} from seed {seed}", counted(rounds as u64, "course"))
            }
        };
        format!(
            "{} in {}{courses}.",
            counted(self.places.len() as u64, "champion"),
            world.world_name()
        )
    }

    /// The name of the score's column.
    pub fn unit(&self) -> String {
        spelled_out(self.places.first().map_or("score", |place| place.score.unit))
    }

    /// A score with enough decimals to tell these apart.
    pub fn figure(&self, score: f64) -> String {
        let is_small = self
            .places
            .first()
            .is_some_and(|best| best.score.mean.value.abs() < 10.0 && best.score.rounds == 1);
        format!("{score:.*}", if is_small { 4 } else { 2 })
    }

    pub fn interval_in_words(&self, score: &Score) -> String {
        let words = score
            .interval()
            .map(|(low, high)| format!("{} to {}", self.figure(low), self.figure(high)));
        words.unwrap_or_default()
    }

    /// A warning against reading too much into the order, where one is due.
    pub fn caveat(&self) -> Option<&'static str> {
        let overlap = |pair: &[Place]| {
            pair[0].score.interval().zip(pair[1].score.interval()).is_some_and(|(a, b)| a.0 < b.1)
        };
        self.places
            .windows(2)
            .any(overlap)
            .then_some("Where intervals overlap, other courses might change the order.")
    }

    /// The places, and then the files that were skipped, each with its reason as a remark.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        struct Origin {
            world: String,
            seed: u64,
        }
        let text = |text: &str| as_spreadsheet_text(&one_line(text));
        let skipped = self.skipped.iter().map(|Skipped { file, reason }| Row {
            remark: text(&format!("skipped: {reason}")),
            file: text(file),
            ..Row::default()
        });
        // Quoted, a name stays in one cell for a spreadsheet that splits at semicolons.
        let mut table = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(Vec::new());
        let origin =
            Origin { world: text(&self.league.world.world_name()), seed: self.league.seed };
        for row in self.places.iter().map(|place| place.row(text)).chain(skipped) {
            table.serialize((row, &origin)).map_err(|error| invalid!("{error}"))?;
        }
        let bytes = table.into_inner().map_err(|error| invalid!("{error}"))?;
        // Without this mark, Excel garbles letters beyond ASCII.
        Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
    }

    pub fn to_json(&self) -> Value {
        let (League { world, seed, .. }, best) = (&self.league, self.places.first());
        json!({
            "scene": world.schema().name,
            "world_name": world.world_name(),
            "seed": seed,
            "courses": best.map(|best| best.score.rounds),
            "unit": best.map(|best| best.score.unit),
            "ranking": self.places.iter().map(|place| place.row(str::to_owned)).collect::<Vec<_>>(),
            "skipped": self.skipped,
        })
    }
}
