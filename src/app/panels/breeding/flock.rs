//! Selection: a row of the flock from the fittest down, each with its chance.

use egui::{Align2, Rect, pos2, vec2};

use super::{Family, PARENT_COLOURS};
use crate::ui::palette::{BLUE, Fade, INK, MUTED, RAISED};
use crate::words::{counted, percent};

const COLUMN_WIDTH: f32 = 50.0;
const HEADINGS_WIDTH: f32 = 54.0;

impl Family<'_> {
    pub(super) fn show_flock(&self, body: Rect) {
        let lineage = self.lineage;
        let table = body.with_min_x(body.left() + HEADINGS_WIDTH);
        let sample = self.sample(((table.width() / COLUMN_WIDTH) as usize).max(3));
        let width = table.width() / sample.len() as f32;
        let fitness_row = body.bottom() - 27.0;
        let portraits = body.bottom() - 56.0;
        let floor = body.bottom() - 78.0;
        let tallest = floor - body.top() - 40.0;
        let best = sample.iter().map(|&id| lineage.chances[id]).fold(f64::MIN_POSITIVE, f64::max);
        for (column, &id) in sample.iter().enumerate() {
            let (x, mut colour) = (table.left() + (column as f32 + 0.5) * width, BLUE);
            if let Some(side) = self.parents.iter().position(|&parent| parent == id) {
                let (picked, own) = (self.picking(side), PARENT_COLOURS[side]);
                let lane = Rect::from_x_y_ranges(
                    x - width / 2.0 + 1.0..=x + width / 2.0 - 1.0,
                    body.top()..=fitness_row + 11.0,
                );
                self.painter.rect(
                    lane,
                    6.0,
                    RAISED.faded(picked),
                    (1.5, own.faded(picked)),
                    egui::StrokeKind::Inside,
                );
                let name = if self.parents[0] == self.parents[1] { "Both" } else { "Parent" };
                self.text(
                    lane.center_top() + vec2(0.0, 3.0),
                    Align2::CENTER_TOP,
                    name,
                    own.faded(picked),
                );
                colour = BLUE.lerp_to_gamma(own, picked);
            }
            let height =
                (tallest * (lineage.chances[id] / best) as f32 * self.phase(0.1, 0.7)).max(1.0);
            self.painter.rect_filled(
                Rect::from_x_y_ranges(x - 11.0..=x + 11.0, floor - height..=floor),
                2.0,
                colour,
            );
            self.text(
                pos2(x, floor - height - 2.0),
                Align2::CENTER_BOTTOM,
                &percent(lineage.chances[id]),
                INK,
            );
            self.portrait(pos2(x, portraits), 36.0, colour);
            self.text(
                pos2(x, fitness_row),
                Align2::CENTER_CENTER,
                &brief(lineage.parent_fitness[id]),
                INK,
            );
        }
        self.text(pos2(body.left(), floor), Align2::LEFT_BOTTOM, "Chance\nof being\npicked", MUTED);
        self.text(pos2(body.left(), fitness_row), Align2::LEFT_CENTER, "Fitness", MUTED);
        let flock = counted(lineage.chances.len() as u64, self.agent);
        let caption = format!("Only {} of the {flock} are shown, the fittest first", sample.len());
        self.text(body.left_bottom() + vec2(0.0, 16.0), Align2::LEFT_BOTTOM, &caption, MUTED);
    }

    /// As many levels of fitness as fit and then others, with each parent in place of its nearest.
    fn sample(&self, most: usize) -> Vec<usize> {
        let ranking = self.lineage.ranking();
        let fitness = |rank: usize| self.lineage.parent_fitness[ranking[rank]];
        let (levels, ties): (Vec<usize>, Vec<usize>) =
            (0..ranking.len()).partition(|&rank| rank == 0 || fitness(rank) != fitness(rank - 1));
        let mut ranks = evenly(&levels, most);
        ranks.extend(evenly(&ties, most - ranks.len()));
        let parents = self
            .parents
            .map(|parent| ranking.iter().position(|&id| id == parent).unwrap_or_default());
        for parent in parents {
            if !ranks.contains(&parent) {
                let others = ranks.iter_mut().skip(1).filter(|rank| !parents.contains(rank));
                if let Some(rank) = others.min_by_key(|rank| rank.abs_diff(parent)) {
                    *rank = parent;
                }
            }
        }
        ranks.sort_unstable();
        ranks.into_iter().map(|rank| ranking[rank]).collect()
    }
}

fn evenly(ranks: &[usize], most: usize) -> Vec<usize> {
    let count = most.min(ranks.len());
    (0..count).map(|place| ranks[place * (ranks.len() - 1) / (count - 1).max(1)]).collect()
}

/// Short enough for a column.
fn brief(fitness: f32) -> String {
    match fitness.abs() {
        ..1.0 => format!("{fitness:.3}"),
        ..10.0 => format!("{fitness:.2}"),
        ..1e6 => format!("{fitness:.0}"),
        _ => format!("{fitness:.1e}"),
    }
}
