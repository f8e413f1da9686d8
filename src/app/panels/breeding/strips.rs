//! Crossover and mutation, on the three genomes as strips.

use egui::{Align2, Rect, pos2, vec2};

use super::{Family, PARENT_COLOURS};
use crate::app::panels::genes::{Tile, mark_mutations};
use crate::ui::palette::{BACKDROP, BLUE, Fade, INK, PINK};

const PORTRAIT: f32 = 38.0;
const MOST_CUTS: usize = 40;

impl Family<'_> {
    pub(super) fn show_strips(&self, body: Rect) {
        let painter = &self.painter;
        let shares = self.share_of_second;
        let length = self.share_of_second.len();
        let cutting = self.cutting();
        let merging = self.merging();
        let mutating = self.mutating();
        let pitch = (body.height() - 20.0) / 3.0;
        let row = |index: f32| {
            // The child's row has room above it for the sizes of its mutations.
            let corner = body.min
                + vec2(PORTRAIT + 8.0, 19.0 + pitch * index + 11.0 * (index - 1.0).max(0.0));
            Rect::from_min_size(
                corner,
                vec2(body.right() - corner.x, (pitch - 30.0).clamp(16.0, 30.0)),
            )
        };
        let introduce = |row: Rect, text: &str, colour| {
            self.text(row.left_top() - vec2(0.0, 4.0), Align2::LEFT_BOTTOM, text, colour);
            self.portrait(
                pos2(body.left() + PORTRAIT / 2.0, row.center().y - 6.0),
                PORTRAIT,
                colour,
            );
        };
        for (side, colour) in PARENT_COLOURS.into_iter().enumerate() {
            introduce(row(side as f32), &format!("Genes of parent {}", side + 1), colour);
            self.style.strip(painter, row(side as f32), length, |gene, place| {
                let kept_back = if side == 0 { shares[gene] } else { 1.0 - shares[gene] };
                Some(Tile {
                    place,
                    gene: self.inherited(side, gene),
                    opacity: 1.0 - 0.85 * cutting * kept_back,
                })
            });
        }
        let child = row(2.0);
        let x_of = |gene: usize| egui::lerp(row(2.0).x_range(), gene as f32 / length as f32);
        let cuts = (1..length).filter(|&gene| (shares[gene] - shares[gene - 1]).abs() == 1.0);
        let cuts: Vec<usize> = cuts.take(MOST_CUTS).collect();
        for &cut in &cuts {
            for strip in [row(0.0), row(1.0)] {
                painter.vline(
                    x_of(cut) - 0.5,
                    strip.y_range().expand(4.0 * cutting),
                    (2.5, INK.faded(cutting)),
                );
            }
        }

        introduce(child.translate(vec2(0.0, -11.0)), "Genes of their child", BLUE);
        painter.rect_filled(child, 2.0, BACKDROP);
        self.style.strip(painter, child, length, |gene, cell| {
            let place = cell
                .translate(vec2(0.0, (1.0 - merging) * (row(shares[gene]).top() - child.top())));
            let gene = if mutating > 0.5 { self.child[gene] } else { self.crossed(gene) };
            (merging > 0.0).then_some(Tile { place, gene, opacity: 1.0 })
        });
        let ends: Vec<usize> = [0].into_iter().chain(cuts).chain([length]).collect();
        for part in ends.windows(2).filter(|_| ends.len() < MOST_CUTS && shares[0].fract() == 0.0) {
            let (side, y) = (shares[part[0]] as usize, child.bottom() + 6.0);
            let span = egui::Rangef::new(x_of(part[0]), x_of(part[1]) - 2.0);
            let colour = PARENT_COLOURS[side].faded(merging);
            painter.hline(span, y, (2.5, colour));
            if span.span() > 80.0 {
                self.text(
                    pos2(span.center(), y + 2.0),
                    Align2::CENTER_TOP,
                    &format!("from parent {}", side + 1),
                    colour,
                );
            }
        }
        mark_mutations(painter, child, length, self.mutated, mutating);
        let has_room =
            self.style.space.bits_per_gene().is_none() && child.width() > 17.0 * length as f32;
        for &gene in self.mutated.iter().filter(|_| has_room) {
            let place = pos2(x_of(gene).midpoint(x_of(gene + 1)), child.top() - 2.0);
            let change = self.child[gene] - self.crossed(gene);
            let change = match () {
                () if self.child[gene].is_nan() => "split".to_owned(),
                () if change.is_nan() => "new".to_owned(),
                () => format!("{change:+.1}"),
            };
            painter.text(
                place,
                Align2::CENTER_BOTTOM,
                change,
                egui::FontId::proportional(10.0),
                PINK.faded(mutating),
            );
        }
        if !self.mutated.is_empty() {
            self.text(
                child.right_top() - vec2(0.0, 15.0),
                Align2::RIGHT_BOTTOM,
                "Ringed genes have mutated",
                PINK.faded(mutating),
            );
        }
    }
}
