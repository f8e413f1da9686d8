//! What the symbols that a legend leaves out most likely mean, and how sure that is.

use std::cmp::Reverse;

use super::legend::Meaning::{self, Goal, Open, Start, Wall};
use super::sheet::{Entry, Sheet};

/// The letters that mark a start, and those that mark a goal.
pub const MARKS: [&str; 2] = ["SAP", "EGBF"];

pub struct Guess {
    /// One for each entry.
    pub meanings: Vec<Meaning>,
    /// The entries whose meaning nothing bears out.
    pub doubted: Vec<usize>,
}

/// `given` has what the user has said of each entry.
pub fn guess(sheet: &Sheet, given: &[Option<Meaning>]) -> Guess {
    let entries = &sheet.entries;
    let mut meanings: Vec<Option<Meaning>> =
        entries.iter().map(|entry| entry.known.or_else(|| usual(entry, sheet))).collect();
    let mut commonest: Vec<usize> = (0..entries.len()).collect();
    commonest.sort_by_key(|&entry| (Reverse(entries[entry].count), &entries[entry].symbol));
    // To call the floor a wall is to call the wall a floor.
    let pair = [Wall, Open]
        .map(|meaning| commonest.iter().copied().find(|&entry| meanings[entry] == Some(meaning)));
    if let [Some(wall), Some(open)] = pair
        && matches!([given[wall], given[open]], [Some(Open), None] | [None, Some(Wall)])
    {
        meanings.swap(wall, open);
    }
    for meaning in [Wall, Start, Goal] {
        let is_guessed = |entry: usize| given[entry].is_none() && entries[entry].known.is_none();
        let mut rivals: Vec<usize> = commonest
            .iter()
            .copied()
            .filter(|&entry| meanings[entry] == Some(meaning) && is_guessed(entry))
            .collect();
        let first = rivals.first().map(|&first| kind(&entries[first]));
        rivals.retain(|&entry| Some(kind(&entries[entry])) != first);
        for entry in rivals {
            meanings[entry] = None;
        }
    }
    meanings.iter_mut().zip(given).for_each(|(meaning, given)| *meaning = given.or(*meaning));

    let (settled, is_borne_out) = settle_the_bulk(sheet, &commonest, &mut meanings);
    let mut rest: Vec<usize> =
        (0..entries.len()).filter(|&entry| meanings[entry].is_none()).collect();
    // In games, `@` is the player.
    rest.sort_by_key(|&entry| (entries[entry].symbol.text() != "@", &entries[entry].symbol));
    let is_lone = rest.len() == 1;
    for &entry in &rest {
        let lacks = |meaning| !meanings.contains(&Some(meaning));
        let count = entries[entry].count;
        meanings[entry] = Some(match () {
            () if count == 1 && lacks(Start) && !(is_lone && lacks(Goal)) => Start,
            () if count <= 4 && lacks(Goal) => Goal,
            () => Open,
        });
    }
    let doubted = if is_borne_out && rest.is_empty() { rest } else { [settled, rest].concat() };
    Guess { meanings: meanings.into_iter().flatten().collect(), doubted }
}

/// Finds a wall and a floor among unusual symbols, if either is missing. Returns them, and whether
/// the rest of the file bears that out.
fn settle_the_bulk(
    sheet: &Sheet,
    commonest: &[usize],
    meanings: &mut [Option<Meaning>],
) -> (Vec<usize>, bool) {
    let mut unknown: Vec<usize> = commonest
        .iter()
        .copied()
        .filter(|&entry| meanings[entry].is_none() && is_bulk(&sheet.entries[entry], sheet))
        .collect();
    unknown.sort_by(|&a, &b| share_of_border(sheet, a).total_cmp(&share_of_border(sheet, b)));
    let wall = (!meanings.contains(&Some(Wall))).then(|| unknown.pop()).flatten();
    let open = (!meanings.contains(&Some(Open))).then(|| unknown.pop()).flatten();
    if let Some(wall) = wall {
        meanings[wall] = Some(Wall);
    }
    if let Some(open) = open {
        meanings[open] = Some(Open);
    }
    // Nothing but a border can say which of two numbers is the wall.
    let is_number = |entry: usize| sheet.entries[entry].symbol.number().is_some();
    let is_doubtful =
        |wall: usize| (open.is_some() || is_number(wall)) && share_of_border(sheet, wall) < 0.75;
    (wall.into_iter().chain(open).collect(), !wall.is_some_and(is_doubtful))
}

fn is_bulk(entry: &Entry, sheet: &Sheet) -> bool {
    10 * entry.count >= sheet.width * sheet.height && entry.count > 2
}

pub fn share_of_border(sheet: &Sheet, entry: usize) -> f64 {
    sheet.border().filter(|&square| sheet.at(square) == entry).count() as f64
        / sheet.border().count() as f64
}

/// Symbols of one kind may share a meaning without any doubt.
fn kind(entry: &Entry) -> String {
    match letter(entry) {
        Some('+' | '-' | '|' | '_' | '\u{2500}'..='\u{257f}') => "lines".to_owned(),
        _ => entry.symbol.text().to_uppercase(),
    }
}

fn letter(entry: &Entry) -> Option<char> {
    entry.symbol.text().parse().ok().map(|letter: char| letter.to_ascii_uppercase())
}

/// What people mean by a symbol, which depends on the others in its file.
fn usual(entry: &Entry, sheet: &Sheet) -> Option<Meaning> {
    let count = |letters: &str| -> usize {
        let own = sheet
            .entries
            .iter()
            .filter(|entry| letter(entry).is_some_and(|own| letters.contains(own)));
        own.map(|entry| entry.count).sum()
    };
    let (has, [starts, goals]) = (|letters: &str| count(letters) > 0, MARKS);
    let is_numbers = has("01") && !has("#*%");
    let is_pacman = has("P") && has(".") && has(" ") && (has("%") || !has(goals));
    let numbers = || sheet.entries.iter().filter_map(|entry| Some((entry.symbol.number()?, entry)));
    let has_minus_one = numbers().any(|(number, _)| number == -1.0);
    let has_other_number =
        numbers().any(|(number, entry)| ![0.0, 8.0].contains(&number) && is_bulk(entry, sheet));
    let has_numbered_ends = count("2") == 1 && has("3") && !has("58") && !has(starts);
    if entry.symbol.number() == Some(-1.0) {
        return Some(Wall);
    }
    Some(match letter(entry)? {
        '.' if is_pacman && entry.count == 1 => Goal,
        // Ghosts and capsules stand on open ground.
        'G' | 'O' | '1'..='9' if is_pacman => Open,
        '0' if is_numbers && (has("1") || has_minus_one || !has_other_number) => Open,
        '1' if is_numbers && !has_minus_one => Wall,
        '5' if is_numbers => Start,
        '8' if is_numbers => Goal,
        '2' if is_numbers && has_numbered_ends => Start,
        '3' if is_numbers && has_numbered_ends && entry.count <= 4 => Goal,
        ' ' | '.' if is_numbers && has("0") => return None,
        ' ' | '.' | '·' | '░' | '□' | '⬜' => Open,
        '#' | '*' | '%' | 'X' | '█' | '▓' | '▒' | '■' | '⬛' | '\u{2500}'..='\u{257f}' => {
            Wall
        }
        '+' | '-' | '|' | '_' if has("|") && has("-_") => Wall,
        own if starts.contains(own) && entry.count <= 2 => Start,
        // F may be for floor, and E for empty.
        own if own == 'G' || goals.contains(own) && !(entry.count > 8 && is_bulk(entry, sheet)) => {
            Goal
        }
        _ => return None,
    })
}
