//! Where genes are a place, the parents and their child stand on the stage itself.

use egui::{Align2, Pos2, Rect, vec2};

use super::{Family, PARENT_COLOURS};
use crate::ui::palette::{Fade, INK, PINK};
use crate::ui::widgets::plate;

const MOST_BARS: usize = 200;

impl Family<'_> {
    pub(super) fn show_in_place(&self, area: Rect) {
        let lineage = self.lineage;
        let painter = &self.painter;
        let size = (area.height() / 9.0).clamp(34.0, 76.0);
        let locate = |genes: &[f32]| {
            self.style.view.locate(genes).unwrap_or_default() - vec2(0.0, 0.42 * size)
        };
        let best = lineage.chances.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let shown = 1.0 - self.cutting();
        for (genes, chance) in lineage.parents.genomes().zip(&lineage.chances).take(MOST_BARS) {
            let foot = locate(genes) - vec2(0.0, 0.45 * size);
            let height = 1.0 + size * (chance / best) as f32 * self.phase(0.1, 0.7);
            painter.line_segment([foot, foot - vec2(0.0, height)], (5.0, INK.faded(0.8 * shown)));
        }
        if shown > 0.0 {
            let hint = "The taller the bar, the better the chance";
            plate(
                painter,
                area.center_top() + vec2(0.0, 36.0),
                Align2::CENTER_TOP,
                hint,
                12.5,
                INK,
            );
        }
        // Each name has its own height, as a family often stands close together.
        let stand = |place: Pos2, row: f32, name: &str, colour| {
            let tag = egui::pos2(place.x, area.bottom() - 28.0 - 24.0 * row);
            painter.line_segment([place, tag], (1.0, colour));
            painter.circle(
                place,
                0.62 * size,
                crate::ui::palette::BACKDROP.faded(0.8),
                (2.0, colour),
            );
            self.portrait(place, size, colour);
            (tag, name.to_owned(), colour)
        };
        let picked = (0..2).filter(|&side| self.picking(side) > 0.0);
        let parents = self.parents.map(|id| locate(lineage.parents.genome(id)));
        let mut tags: Vec<_> = picked
            .map(|side| {
                stand(
                    parents[side],
                    2.0 - side as f32,
                    &self.describe_parent(side),
                    PARENT_COLOURS[side],
                )
            })
            .collect();
        if self.cutting() > 0.0 {
            let crossed =
                locate(&(0..self.child.len()).map(|gene| self.crossed(gene)).collect::<Vec<_>>());
            let (from, to, progress) = match self.mutating() {
                0.0 => (parents[0], crossed, self.merging()),
                mutating => (crossed, locate(self.child), mutating),
            };
            let leap =
                4.0 * progress * (1.0 - progress) * (0.3 * from.distance(to)).max(0.4 * size);
            if self.mutating() > 0.0 {
                painter.extend(egui::Shape::dashed_line(
                    &[from, from.lerp(to, progress)],
                    (2.0, PINK),
                    5.0,
                    4.0,
                ));
            }
            tags.push(stand(from.lerp(to, progress) - vec2(0.0, leap), 0.0, "Their child", PINK));
        }
        for (place, name, colour) in tags {
            plate(painter, place, Align2::CENTER_CENTER, &name, 13.0, colour);
        }
    }
}
