//! The spacing of a picture's grid, found from where its walls begin and end.

use super::frame::Frame;
use super::inks::Inks;
use crate::limits;

/// The share of all edges that a grid has to explain.
const ENOUGH: f64 = 0.96;
/// Below this many pixels from wall to wall, a picture is taken to be of blocks.
const SMALLEST_ROOM_PITCH: f64 = 3.5;

/// Evenly spaced lines along x or y, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub start: f64,
    pub pitch: f64,
    /// The thickness of a thin wall, or zero for blocks.
    pub wall: f64,
    pub cells: usize,
}

/// What is met on going along one axis, over all lines of a frame.
pub struct Profile {
    span: [usize; 2],
    /// Each place where the colour changes to or from that of the walls, and how often.
    edges: Vec<(f64, f64)>,
    /// For the rest and for walls, how many runs there are of each length.
    runs: [Vec<usize>; 2],
}

impl Profile {
    pub fn both(inks: &Inks, Frame(spans): Frame, wall: u8) -> [Self; 2] {
        let [[left, right], [top, bottom]] = spans;
        let mut edges = spans.map(|[_, end]| vec![0_usize; end + 1]);
        let mut runs = spans.map(|[from, to]| [(); 2].map(|()| vec![0; to - from + 1]));
        let mut note = |axis: usize, began: &mut usize, at: usize, was_wall: bool| {
            edges[axis][at] += usize::from(at < spans[axis][1]);
            runs[axis][usize::from(was_wall)][at - std::mem::replace(began, at)] += 1;
        };
        let mut began_in_column = vec![top; right];
        for y in top..bottom {
            let row = inks.row(y);
            let below = inks.row((y + 1).min(bottom - 1));
            let mut began = left;
            for x in left..right {
                let is_wall = row[x] == wall;
                if x + 1 == right || is_wall != (row[x + 1] == wall) {
                    note(0, &mut began, x + 1, is_wall);
                }
                if y + 1 == bottom || is_wall != (below[x] == wall) {
                    note(1, &mut began_in_column[x], y + 1, is_wall);
                }
            }
        }
        [0, 1].map(|axis| {
            // Specks would fit any grid that is fine enough.
            let most = edges[axis].iter().copied().max().unwrap_or(0);
            let least = if inks.is_plain { 0 } else { most / 40 };
            let found = edges[axis].iter().enumerate().filter(|&(_, &count)| count > least);
            let edges = found.map(|(at, &count)| (at as f64, count as f64)).collect();
            Self { span: spans[axis], edges, runs: std::mem::take(&mut runs[axis]) }
        })
    }

    /// The usual thickness of a wall, or width of a path: the mean of the runs near the lower third.
    pub fn usual_run(&self, of_walls: bool) -> f64 {
        let runs = &self.runs[usize::from(of_walls)];
        let (all, mut seen) = (runs.iter().sum::<usize>(), 0);
        let is_past = |count: &usize| {
            seen += count;
            3 * seen > all
        };
        let typical = runs.iter().position(is_past).unwrap_or(1);
        let near =
            runs.iter().enumerate().take(typical + 2 + typical / 8).skip(typical.saturating_sub(1));
        let near = near.filter(|&(length, _)| typical > 1 || length < 3);
        let (sum, count) =
            near.fold((0, 0), |(sum, all), (length, count)| (sum + length * count, all + count));
        (sum as f64 / count.max(1) as f64).max(1.0)
    }

    /// Whether nearly every edge lies on a line of the axis.
    fn is_explained_by(&self, Axis { start, pitch, wall, .. }: Axis) -> bool {
        let gap = pitch - wall;
        let slack = (1.3 + pitch / 15.0).min(gap / 4.0);
        let is_on_a_line = |at: f64| {
            let past = (at - start + slack).rem_euclid(pitch) - slack;
            // The end of a thin wall may stop anywhere within the post.
            past <= wall + slack && (wall < gap / 2.0 || past <= slack || past >= wall - slack)
        };
        let mut allowance =
            (1.0 - ENOUGH) * self.edges.iter().map(|&(_, count)| count).sum::<f64>();
        self.edges.iter().filter(|&&(at, _)| !is_on_a_line(at)).all(|&(_, count)| {
            allowance -= count;
            allowance >= 0.0
        })
    }

    /// Every way to divide `span` that explains the edges, the coarsest first.
    fn divisions(&self, [from, to]: [f64; 2], wall: f64) -> impl Iterator<Item = Axis> {
        let least = if wall == 0.0 { 1.0 } else { SMALLEST_ROOM_PITCH.max(wall + 1.0) };
        let axes = (1..=limits::MAZE_SIDE).map(move |cells| Axis {
            start: from,
            pitch: (to - from - wall) / cells as f64,
            wall,
            cells,
        });
        axes.take_while(move |axis| axis.pitch >= least).filter(|&axis| self.is_explained_by(axis))
    }

    fn whole_span(&self) -> [f64; 2] {
        self.span.map(|end| end as f64)
    }

    /// For blocks whose outermost ones are cut short or run into a margin of their own colour.
    fn inner_divisions(&self) -> impl Iterator<Item = Axis> {
        let [from, to] = self.whole_span();
        let inner =
            [self.edges.first(), self.edges.last()].map(|edge| edge.map_or(0.0, |&(at, _)| at));
        self.divisions(inner, 0.0).map(move |Axis { start, pitch, wall, cells }| {
            let [before, after] =
                [inner[0] - from, to - inner[1]].map(|room| usize::from(room > pitch / 3.0));
            Axis {
                start: start - before as f64 * pitch,
                pitch,
                wall,
                cells: cells + before + after,
            }
        })
    }
}

/// The coarsest pair with square cells, or else the coarsest of each if there are enough to be sure.
fn pair(across: Vec<Axis>, down: Vec<Axis>) -> Option<[Axis; 2]> {
    let coarsest = [*across.first()?, *down.first()?];
    let is_square = |[a, b]: &[Axis; 2]| (a.pitch - b.pitch).abs() <= 0.12 * a.pitch.min(b.pitch);
    let is_stretched = coarsest.iter().all(|axis| axis.cells >= 5 && axis.pitch >= 3.0);
    let mut pairs = across.iter().flat_map(|&a| down.iter().map(move |&b| [a, b]));
    if is_stretched { Some(coarsest) } else { pairs.find(is_square) }
}

pub fn thin_walls(profiles: &[Profile; 2]) -> Option<[Axis; 2]> {
    let [across, down] = profiles
        .each_ref()
        .map(|own| own.divisions(own.whole_span(), own.usual_run(true)).take(4).collect());
    pair(across, down).filter(|axes| axes.iter().all(|axis| axis.cells > 1))
}

/// Blocks far finer than both the walls and the paths are only the pixels of some other drawing.
pub fn blocks(profiles: &[Profile; 2]) -> Option<[Axis; 2]> {
    let suits = |(axis, own): (&Axis, &Profile)| {
        let [wall, path] = [true, false].map(|of_walls| own.usual_run(of_walls) / axis.pitch);
        if axis.pitch > 1.0 {
            wall.min(path) < 1.6
        } else {
            wall.max(path) <= 3.5 || axis.cells <= 64
        }
    };
    let is_sensible = |axes: &[Axis; 2]| axes.iter().zip(profiles).any(suits);
    let [across, down] =
        profiles.each_ref().map(|own| own.divisions(own.whole_span(), 0.0).collect());
    pair(across, down).filter(is_sensible).or_else(|| {
        let [across, down] = profiles.each_ref().map(|own| own.inner_divisions().collect());
        pair(across, down).filter(is_sensible)
    })
}
