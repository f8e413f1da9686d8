//! Where in a picture the maze is.

use super::inks::{DARK, Inks, LIGHT};

/// How many pixels a wall may run over its frame.
const BLUR: usize = 2;

/// For x and then y, the first pixel and the one after the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame(pub [[usize; 2]; 2]);

impl Frame {
    pub fn whole(inks: &Inks) -> Self {
        Self([[0, inks.width], [0, inks.height]])
    }

    /// Around all that is drawn on a light ground.
    pub fn of_drawing(inks: &Inks) -> Self {
        let runs = longest_runs(inks, |ink| ink != LIGHT);
        Self::around(&runs, |_| 1).unwrap_or(Self::whole(inks))
    }

    /// Around an outer wall of this colour, if there is one. A caption outside it is left out.
    pub fn of_border(inks: &Inks, wall: u8) -> Option<Self> {
        let runs = longest_runs(inks, |ink| ink == wall);
        let frame = Self::around(&runs, |longest| longest.div_ceil(4))?;
        let is_closed = frame
            .sides(inks)
            .iter()
            .all(|side| 2 * side.iter().filter(|&&ink| ink == wall).count() > side.len());
        // With much outside it, or anything that leads up to it, it is only part of the maze.
        let all = Self::whole(inks).count(inks, wall);
        let inside = frame.grown(1, inks).count(inks, wall);
        let is_apart = frame.grown(BLUR + 1, inks).count(inks, wall)
            == frame.grown(BLUR, inks).count(inks, wall);
        let has_room_for_words = inks.width.max(inks.height) >= 100;
        (is_closed && (inside == all || has_room_for_words && is_apart && 10 * inside > 8 * all))
            .then_some(frame)
    }

    fn grown(self, pixels: usize, inks: &Inks) -> Self {
        let sides = [inks.width, inks.height];
        Self([0, 1].map(|axis| {
            [self.0[axis][0].saturating_sub(pixels), (self.0[axis][1] + pixels).min(sides[axis])]
        }))
    }

    /// Its pixels of one colour.
    pub fn count(self, inks: &Inks, ink: u8) -> usize {
        let [[left, right], [top, bottom]] = self.0;
        (top..bottom)
            .map(|y| inks.row(y)[left..right].iter().filter(|&&own| own == ink).count())
            .sum()
    }

    /// The colour of a block maze's walls, and the maze without its margin.
    pub fn of_blocks(inks: &Inks) -> (u8, Self) {
        let whole = Self::whole(inks);
        // A light ring on a dark ground is a wall if it has two doors, and otherwise a corridor.
        let light = Self::of_border(inks, LIGHT)
            .filter(|frame| frame.gaps(inks, LIGHT) == 2 && whole.gaps(inks, DARK) == 0);
        match (light.filter(|frame| !frame.has_marks(inks)), Self::of_border(inks, DARK)) {
            (Some(frame), _) if frame != whole => (LIGHT, frame),
            (_, Some(frame)) if frame.gaps(inks, DARK) == 2 || !frame.has_marks_beside(inks) => {
                (DARK, frame)
            }
            _ => (DARK, whole),
        }
    }

    /// From the first to the last line on each axis whose run is at least the `least` for the longest.
    fn around(runs: &[Vec<usize>; 2], least: impl Fn(usize) -> usize) -> Option<Self> {
        let span = |runs: &Vec<usize>| {
            let least = least(*runs.iter().max()?).max(1);
            Some([
                runs.iter().position(|&run| run >= least)?,
                runs.iter().rposition(|&run| run >= least)? + 1,
            ])
        };
        Some(Self([span(&runs[0])?, span(&runs[1])?]))
    }

    /// The pixels of its outline, clockwise from the top left.
    fn sides(self, inks: &Inks) -> [Vec<u8>; 4] {
        let [[left, right], [top, bottom]] = self.0;
        [
            (left..right).map(|x| inks.at(x, top)).collect(),
            (top..bottom).map(|y| inks.at(right - 1, y)).collect(),
            (left..right).rev().map(|x| inks.at(x, bottom - 1)).collect(),
            (top..bottom).rev().map(|y| inks.at(left, y)).collect(),
        ]
    }

    /// How many stretches of its outline are not `wall`. A corner's blur is none.
    fn gaps(self, inks: &Inks, wall: u8) -> usize {
        let sides = self.sides(inks);
        let inner = sides.iter().flat_map(|side| {
            side.get(1..side.len() - 1).unwrap_or_default().chunk_by(|a, b| a == b)
        });
        inner.filter(|stretch| stretch[0] != wall).count()
    }

    fn has_marks(self, inks: &Inks) -> bool {
        let [[left, right], [top, bottom]] = self.0;
        (top..bottom).any(|y| inks.row(y)[left..right].iter().any(|&ink| ink > LIGHT))
    }

    /// Whether a mark lies at the picture's very edge, outside the frame. What is there is then no margin.
    fn has_marks_beside(self, inks: &Inks) -> bool {
        let is_marked = |frame: Self| frame.sides(inks).iter().flatten().any(|&ink| ink > LIGHT);
        self != Self::whole(inks) && is_marked(Self::whole(inks)) && !is_marked(self)
    }
}

/// The longest run of pixels in each column, and in each row.
fn longest_runs(inks: &Inks, counts: impl Fn(u8) -> bool) -> [Vec<usize>; 2] {
    let mut columns = vec![0; inks.width];
    let mut running = vec![0; inks.width];
    let mut rows = Vec::new();
    for y in 0..inks.height {
        let (mut run, mut longest) = (0, 0);
        for ((&ink, running), column) in inks.row(y).iter().zip(&mut running).zip(&mut columns) {
            (run, *running) = if counts(ink) { (run + 1, *running + 1) } else { (0, 0) };
            (longest, *column) = (longest.max(run), (*column).max(*running));
        }
        rows.push(longest);
    }
    [columns, rows]
}
