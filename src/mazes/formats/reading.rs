//! A sheet with a meaning for each of its symbols.

use std::sync::Arc;

use super::super::grid::{Maze, MazeDraft, Point};
use super::super::terrain::UNREACHABLE;
use super::ends;
use super::guess::{Guess, guess, share_of_border};
use super::legend::{Legend, Meaning, Symbol};
use super::sheet::Sheet;
use crate::error::{Result, invalid};
use crate::settings::Choice;
use crate::words::{count, listed};

/// What a user has said about a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub legend: Legend,
    /// These replace the file's own ends.
    pub start: Option<Point>,
    pub goal: Option<Point>,
    /// The cells across at which to trace a picture, whatever grid it has.
    pub trace: Option<usize>,
}

/// The best reading of a file.
#[derive(Clone, Debug)]
pub struct Reading {
    pub sheet: Arc<Sheet>,
    /// One for each of the sheet's entries.
    pub meanings: Vec<Meaning>,
    pub draft: MazeDraft,
    /// The entries that may well mean something else.
    pub doubted: Vec<usize>,
    /// Why this reading cannot be taken for granted, and the options that would settle it.
    pub doubt: Option<(String, String)>,
    unmarked_ends: Option<&'static str>,
}

impl Reading {
    pub(super) fn of(sheet: Arc<Sheet>, choices: &Choices) -> Result<Self> {
        let given = choices.legend.meanings(sheet.entries.iter().map(|entry| &entry.symbol));
        let mut reading = Self::with(sheet.clone(), guess(&sheet, &given), choices)?;
        if let Some(pair) = reading.pair().filter(|pair| {
            sheet.can_be_inverted && pair.iter().all(|&entry| given[entry].is_none())
        }) {
            reading = reading.either_way_round(pair, choices)?;
        }
        reading.doubt = sheet
            .doubt
            .clone()
            .or_else(|| reading.doubt_of_symbols())
            .or_else(|| reading.doubt_of_start(choices));
        Ok(reading)
    }

    fn with(
        sheet: Arc<Sheet>,
        Guess { meanings, doubted }: Guess,
        choices: &Choices,
    ) -> Result<Self> {
        let mut draft = MazeDraft::unmarked(sheet.grid(&meanings)?);
        let unmarked_ends = ends::find(&sheet, &meanings, &mut draft)
            .filter(|_| choices.start.or(choices.goal).is_none());
        draft.start = choices.start.or(draft.start);
        draft.goals = choices.goal.map_or(draft.goals, |goal| vec![goal]);
        Ok(Self { sheet, meanings, draft, doubted, doubt: None, unmarked_ends })
    }

    /// The entries of the commonest wall and the commonest floor.
    fn pair(&self) -> Option<[usize; 2]> {
        let commonest = |meaning: Meaning| {
            self.entries_of(meaning).max_by_key(|&entry| self.sheet.entries[entry].count)
        };
        Some([commonest(Meaning::Wall)?, commonest(Meaning::Open)?])
    }

    fn entries_of(&self, meaning: Meaning) -> impl Iterator<Item = usize> {
        (0..self.meanings.len()).filter(move |&entry| self.meanings[entry] == meaning)
    }

    /// Some write 0 for a wall, or draw white on black. Then the border is of that symbol, and the
    /// other one makes paths that hang together.
    fn either_way_round(self, [wall, open]: [usize; 2], choices: &Choices) -> Result<Self> {
        if share_of_border(&self.sheet, wall) >= 0.75 {
            return Ok(self);
        }
        let mut guess = Guess { meanings: self.meanings.clone(), doubted: self.doubted.clone() };
        guess.meanings.swap(wall, open);
        let mut inverted = Self::with(self.sheet.clone(), guess, choices)?;
        let gaps = self.sheet.border().filter(|&square| self.sheet.at(square) != open).count();
        let is_dense = 5 * self.sheet.entries[wall].count >= self.draft.grid.cell_count();
        let is_framed = is_dense && gaps <= 4 && share_of_border(&self.sheet, open) >= 0.75;
        let is_whole = is_framed && inverted.hangs_together();
        let is_better = match (self.is_solvable(), inverted.is_solvable()) {
            (Some(false) | None, Some(true)) if is_whole => return Ok(inverted),
            (_, Some(true)) if is_whole && inverted.is_of_rooms() => return Ok(inverted),
            // Dark walls are far more usual than ones that are written 1.
            (_, Some(true)) if is_whole => {
                matches!(self.sheet.entries[wall].symbol, Symbol::Text(_))
            }
            (Some(false), Some(true)) => true,
            (Some(false) | None, _) => is_framed,
            _ => false,
        };
        inverted.doubted.retain(|entry| ![wall, open].contains(entry));
        inverted.doubted.splice(..0, [open, wall]);
        Ok(if is_better { inverted } else { self })
    }

    /// `None` without both ends.
    fn is_solvable(&self) -> Option<bool> {
        self.draft.start.filter(|_| !self.draft.goals.is_empty())?;
        Some(
            self.draft.clone().finish().is_ok_and(|maze| {
                maze.true_distances()[maze.grid.index(maze.start)] != UNREACHABLE
            }),
        )
    }

    /// Whether rooms and posts alternate, as generators make them.
    fn is_of_rooms(&self) -> bool {
        let grid = &self.draft.grid;
        let mut corners_and_rooms = grid.points().filter(|cell| cell.x % 2 == cell.y % 2);
        grid.width * grid.height % 2 == 1
            && corners_and_rooms.all(|cell| grid.is_solid(cell) == (cell.x % 2 == 0))
    }

    /// Whether the open ground is all of a piece.
    fn hangs_together(&self) -> bool {
        let grid = &self.draft.grid;
        let open: Vec<Point> = grid.points().filter(|&cell| !grid.is_solid(cell)).collect();
        let Some(&start) = open.first() else { return false };
        let distances = Maze { grid: grid.clone(), start, goals: vec![start] }.true_distances();
        open.iter().all(|&cell| distances[grid.index(cell)] != UNREACHABLE)
    }

    fn doubt_of_symbols(&self) -> Option<(String, String)> {
        let entries = &self.sheet.entries;
        let place = entries[*self.doubted.first()?]
            .places
            .first()
            .map_or(String::new(), |place| format!("{place}: "));
        let names = listed(self.doubted.iter().map(|&entry| entries[entry].symbol.quoted()));
        let options: Vec<String> = self
            .doubted
            .iter()
            .map(|&entry| entries[entry].symbol.option(self.meanings[entry]))
            .collect();
        Some((format!("{place}it is not clear what is meant by {names}"), options.join(" ")))
    }

    fn doubt_of_start(&self, choices: &Choices) -> Option<(String, String)> {
        let start = self.draft.start.filter(|_| choices.start.is_none())?;
        let starts: Vec<usize> = self.entries_of(Meaning::Start).collect();
        let is_single = |entry: usize| match self.sheet.entries[entry].symbol {
            Symbol::Text(_) => self.sheet.entries[entry].count == 1,
            Symbol::Colour(_) => self.sheet.is_one_spot(entry),
        };
        if starts.len() <= 1 && starts.iter().copied().all(is_single) {
            return None;
        }
        let mut places: Vec<_> =
            starts.iter().flat_map(|&entry| &self.sheet.entries[entry].places).collect();
        places.sort();
        let place = places.get(1).map_or(String::new(), |place| format!("{place}: "));
        Some((format!("{place}there is a second start"), format!("--start {start}")))
    }

    /// Where the symbols in doubt stand, for those that stand in at `most` places.
    pub fn doubted_cells(&self, most: usize) -> Vec<Point> {
        let is_shown =
            |entry: usize| self.doubted.contains(&entry) && self.sheet.entries[entry].count <= most;
        self.sheet.squares_of(is_shown).map(|square| self.sheet.cell_of(square)).collect()
    }

    /// The draft, unless the reading is in doubt.
    pub fn certain(self) -> Result<MazeDraft> {
        let Some((cause, options)) = &self.doubt else { return Ok(self.draft) };
        let entries = self.sheet.entries.iter().filter(|entry| entry.count > 0);
        let symbols = listed(
            entries
                .map(|entry| format!("{} ({})", entry.symbol.quoted(), count(entry.count as u64))),
        );
        Err(invalid!("{cause}. The file has {symbols}. If this is right, add: {options}"))
    }

    /// How the file was read, in a sentence or two.
    pub fn account(&self) -> String {
        let part = |&meaning: &Meaning| {
            let entries = self
                .entries_of(meaning)
                .map(|entry| &self.sheet.entries[entry])
                .filter(|entry| entry.count > 0);
            let symbols: Vec<String> = entries.map(|entry| entry.symbol.quoted()).collect();
            (!symbols.is_empty()).then(|| format!("{} as {}", symbols.join(" or "), meaning.name()))
        };
        let how = self.sheet.traced.map_or("Read".to_owned(), |cells| {
            format!("Traced at {} cells across,", count(cells as u64))
        });
        let account = format!(
            "{how} with {}. {}",
            listed(Meaning::ALL.iter().filter_map(part)),
            self.unmarked_ends.unwrap_or_default()
        );
        account.trim_end().to_owned()
    }
}
