//! A league's result, for people, spreadsheets and programs.

use std::collections::BTreeMap;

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
    /// Its place among the entrants, which no change of world alters.
    pub number: usize,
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
        let label = &self.entrant.champion.label;
        let (low, high) = self.score.interval().unzip();
        let rounded = |end: f64| (end * 1e4).round() / 1e4;
        Row {
            rank: Some(self.rank),
            name: text(label.name()),
            author: text(label.author()),
            score: Some(self.score.mean.value),
            low: low.map(rounded),
            high: high.map(rounded),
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
                Ok(score) => places.push(Place { rank: 1, number: places.len(), entrant, score }),
                Err(error) => {
                    skipped.push(Skipped { file: entrant.file, reason: error.to_string() })
                }
            }
        }
        mark_copies(&mut places);
        let merit = |Place { score, .. }: &Place| {
            if score.is_cost { -score.mean.value } else { score.mean.value }
        };
        places.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        skipped.extend(league.mazes.iter().flat_map(|folder| folder.skipped.clone()));
        for index in 1..places.len() {
            let is_level = places[index].score.mean.value == places[index - 1].score.mean.value;
            places[index].rank = if is_level { places[index - 1].rank } else { index + 1 };
        }
        Self { league, places, skipped }
    }

    /// Who met what, in a sentence.
    pub fn heading(&self) -> String {
        let League { world, seed, .. } = &self.league;
        let champions = counted(self.places.len() as u64, "champion");
        if let Some(folder) = &self.league.mazes {
            return format!(
                "{champions} in the {} of {}.",
                counted(folder.mazes.len() as u64, "maze"),
                one_line(&folder.name)
            );
        }
        let courses = match self.places.first().map_or(1, |place| place.score.rounds) {
            1 => String::new(),
            rounds => {
                format!(", on the same {} from seed {seed}", counted(rounds as u64, "course"))
            }
        };
        format!("{champions} in {}{courses}.", world.world_name())
    }

    fn world_name(&self) -> String {
        self.league
            .mazes
            .as_ref()
            .map_or_else(|| self.league.world.world_name(), |folder| folder.name.clone())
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

    /// Warnings against reading too much into the order.
    pub fn caveats(&self) -> Vec<String> {
        let overlap = |pair: &[Place]| {
            pair[0]
                .score
                .interval()
                .zip(pair[1].score.interval())
                .is_some_and(|(a, b)| a.0 < b.1 && b.0 < a.1)
        };
        let is_close = self.places.windows(2).any(overlap);
        let world = &self.league.world;
        let own_documents = world.documents().filter(|(setting, _)| {
            setting.only_for_champions.is_none() && self.league.mazes.is_none()
        });
        let strangers = own_documents.filter_map(|(setting, _)| {
            let is_stranger = |place: &&Place| {
                place
                    .entrant
                    .champion
                    .settings()
                    .world_changes_from(world)
                    .contains_key(setting.key)
            };
            let strangers = self.places.iter().filter(is_stranger).count();
            (strangers > 0).then(|| {
                format!(
                    "Bred in another {} than this: {strangers} of them.",
                    setting.label.to_lowercase()
                )
            })
        });
        let close = is_close
            .then(|| "Where intervals overlap, other courses might change the order.".to_owned());
        close.into_iter().chain(strangers).collect()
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
        let origin = Origin { world: text(&self.world_name()), seed: self.league.seed };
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
            "world_name": self.world_name(),
            "seed": seed,
            "courses": best.map(|best| best.score.rounds),
            "unit": best.map(|best| best.score.unit),
            "ranking": self.places.iter().map(|place| place.row(str::to_owned)).collect::<Vec<_>>(),
            "skipped": self.skipped,
        "caveats": self.caveats(),
        })
    }
}

/// Two brains are never the same by chance, as two routes may be.
fn mark_copies(places: &mut [Place]) {
    let mut owners: BTreeMap<Vec<u32>, Vec<usize>> = BTreeMap::new();
    for (index, place) in
        places.iter().enumerate().filter(|(_, place)| place.entrant.champion.network().is_some())
    {
        owners
            .entry(place.entrant.champion.genes().iter().map(|gene| gene.to_bits()).collect())
            .or_default()
            .push(index);
    }
    for group in owners.values().filter(|group| group.len() > 1) {
        for &index in group {
            let twin = places[if index == group[0] { group[1] } else { group[0] }]
                .entrant
                .champion
                .clone();
            let remark = &mut places[index].score.remark;
            *remark = format!(
                "same genes as {}{}{remark}",
                twin.label.name(),
                if remark.is_empty() { "" } else { ", " }
            );
        }
    }
}
