//! Starts and goals: those that a file marks, and those that its shape implies.

use super::super::grid::{MazeDraft, Point, Style};
use super::legend::Meaning;
use super::sheet::{Sheet, UsualEnds};

/// Gives the draft its file's ends. Says which of them no symbol marks, and where they are from.
pub fn find(sheet: &Sheet, meanings: &[Meaning], draft: &mut MazeDraft) -> Option<&'static str> {
    let marked = |meaning: Meaning| -> Vec<Point> {
        let mut cells: Vec<Point> = sheet
            .squares_of(|entry| meanings[entry] == meaning)
            .map(|square| sheet.cell_of(square))
            .collect();
        cells.sort_by_key(|cell| (cell.y, cell.x));
        cells.dedup();
        cells
    };
    // A coloured mark may cover several cells.
    let starts = marked(Meaning::Start);
    draft.start = starts.get(starts.len().saturating_sub(1) / 2).copied();
    draft.goals = marked(Meaning::Goal);
    let mut doors = doors(sheet, meanings);
    doors.retain(|door| draft.start != Some(*door) && !draft.goals.contains(door));
    match (draft.start, draft.goals.is_empty(), &*doors) {
        (Some(_), false, _) => None,
        (None, true, &[start, goal]) => {
            (draft.start, draft.goals) = (Some(start), vec![goal]);
            Some("It runs between the two doors in its border.")
        }
        (None, false, &[start]) => {
            draft.start = Some(start);
            Some("It starts at the door in its border.")
        }
        (Some(_), true, &[goal]) => {
            draft.goals.push(goal);
            Some("It ends at the door in its border.")
        }
        _ => add_usual(sheet.usual_ends, draft),
    }
}

/// A cell for each gap in the border, in reading order. A border that is widely open has none.
fn doors(sheet: &Sheet, meanings: &[Meaning]) -> Vec<Point> {
    let gaps: Vec<Point> =
        sheet.border().filter(|&square| meanings[sheet.at(square)] == Meaning::Open).collect();
    if !sheet.has_doors || gaps.len() > (sheet.border().count() / 8).max(2) {
        return Vec::new();
    }
    let reach = if sheet.style == Style::Walls { 2 } else { 1 };
    let widens_a_door = |index: usize| {
        let touches = |earlier: &Point| {
            earlier.x.abs_diff(gaps[index].x) + earlier.y.abs_diff(gaps[index].y) <= reach
        };
        gaps[..index].iter().any(touches)
    };
    (0..gaps.len())
        .filter(|&index| gaps.len() == 2 || !widens_a_door(index))
        .map(|index| sheet.cell_of(gaps[index]))
        .collect()
}

fn add_usual(usual: UsualEnds, draft: &mut MazeDraft) -> Option<&'static str> {
    let (width, height) = (draft.grid.width, draft.grid.height);
    match usual {
        UsualEnds::None => None,
        UsualEnds::Corners => {
            draft.start = Some(Point { x: width - 1, y: height - 1 });
            draft.goals = vec![Point { x: 0, y: 0 }];
            Some("As in pyamaze, it runs from the bottom right to the top left.")
        }
        UsualEnds::Contest => {
            let start = *draft.start.get_or_insert(Point { x: 0, y: height - 1 });
            if draft.goals.is_empty() {
                let is_central = |at: usize, side: usize| ((side - 1) / 2..=side / 2).contains(&at);
                draft.goals.extend(draft.grid.points().filter(|&point| {
                    is_central(point.x, width) && is_central(point.y, height) && point != start
                }));
            }
            Some("As in a contest, an end that is not marked is the bottom left or the centre.")
        }
    }
}
