//! Starts and goals: those that a file marks, and those that its shape implies.

use super::super::grid::{MazeDraft, Point};
use super::lines::Line;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Start,
    Goal,
}

impl Mark {
    pub fn of_letter(letter: char) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            'S' | 'A' | 'P' => Some(Self::Start),
            'E' | 'G' | 'B' | 'F' => Some(Self::Goal),
            _ => None,
        }
    }
}

/// Collects a file's marks, and refuses those that contradict each other.
#[derive(Default)]
pub struct Marker {
    goal_symbol: Option<char>,
}

impl Marker {
    pub fn add(
        &mut self,
        draft: &mut MazeDraft,
        mark: Mark,
        point: Point,
        symbol: char,
        (line, column): (&Line<'_>, usize),
    ) -> Result<()> {
        let symbol = symbol.to_ascii_uppercase();
        match mark {
            Mark::Start => {
                if let Some(first) = draft.start.replace(point) {
                    return Err(line.error(
                        column,
                        format!("a second start, `{symbol}`; the first is at cell {first}"),
                    ));
                }
            }
            Mark::Goal => {
                let first = *self.goal_symbol.get_or_insert(symbol);
                if first != symbol {
                    return Err(line.error(column, format!("both `{first}` and `{symbol}` would mean a goal; mark the start S and every goal G")));
                }
                draft.goals.push(point);
            }
        }
        Ok(())
    }
}

/// An unmarked grid with exactly two openings in its border runs from the first to the second.
pub fn between_openings(mut draft: MazeDraft) -> MazeDraft {
    let grid = &draft.grid;
    let is_on_border = |point: Point| {
        point.x == 0 || point.y == 0 || point.x == grid.width - 1 || point.y == grid.height - 1
    };
    let openings: Vec<Point> = grid
        .points()
        .filter(|&point| is_on_border(point) && !grid.is_solid(point))
        .take(3)
        .collect();
    if let (None, [], &[start, goal]) = (draft.start, &*draft.goals, &*openings) {
        (draft.start, draft.goals) = (Some(start), vec![goal]);
    }
    draft
}
