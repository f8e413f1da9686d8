//! One variable, as mountains seen from the side.

use std::ops::RangeInclusive;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Vec2, pos2, remap, vec2};
use finchlab::scene::palette::{Fade, GREEN, INK};
use finchlab::scene::ui::art::{gradient, ribbon, scatter};

use super::{Peaks, SHALLOWS, SURF};

/// From the foot of the stage to its top. A formula is scaled to the middle part.
const LEVELS: RangeInclusive<f32> = 0.0..=4.6;
const FORMULA_LEVELS: RangeInclusive<f32> = 0.5..=3.8;
const POINTS_APART: f32 = 1.5;
const SKY: [Color32; 3] = [
    Color32::from_rgb(0x1b, 0x2a, 0x55),
    Color32::from_rgb(0x5a, 0x55, 0x8c),
    Color32::from_rgb(0xe6, 0xa2, 0x86),
];
const ROCK: [Color32; 2] =
    [Color32::from_rgb(0xc9, 0x84, 0x62), Color32::from_rgb(0x4a, 0x32, 0x44)];

pub struct Range {
    peaks: Peaks,
    area: Rect,
    /// The fitness at the ends of [`FORMULA_LEVELS`].
    scale: RangeInclusive<f32>,
    ridge: Vec<Pos2>,
}

impl Range {
    pub fn survey(peaks: &Peaks, area: Rect) -> Self {
        let mut fitness = vec![0.0; (area.width() / POINTS_APART) as usize + 2];
        let across = |step: usize| area.left() + POINTS_APART * step as f32;
        peaks.survey(
            (0..fitness.len())
                .map(|step| [remap(across(step), area.x_range(), peaks.bounds.clone())]),
            |step, own| fitness[step] = own,
        );
        let mut known: Vec<f32> = fitness.iter().copied().filter(|own| own.is_finite()).collect();
        known.sort_by(f32::total_cmp);
        let scale = match (&peaks.formula, known.last()) {
            // A bottomless pit must not flatten the rest.
            (Some(_), Some(&top)) => {
                known[known.len() / 50].min(top - 1e-6 * top.abs().max(1e-20))..=top
            }
            _ => FORMULA_LEVELS,
        };
        let mut range = Self { peaks: peaks.clone(), area, scale, ridge: Vec::new() };
        range.ridge = fitness
            .into_iter()
            .enumerate()
            .map(|(step, own)| pos2(across(step), range.sea_line(range.level(own))))
            .collect();
        range
    }

    pub fn shows(&self, peaks: &Peaks, area: Rect) -> bool {
        self.area == area && self.peaks.is_same(peaks)
    }

    /// What is undefined lies at the very bottom.
    fn level(&self, fitness: f32) -> f32 {
        let level = remap(fitness, self.scale.clone(), FORMULA_LEVELS);
        if level.is_finite() { level.clamp(*LEVELS.start(), *LEVELS.end() - 0.3) } else { 0.0 }
    }

    /// A level on screen.
    pub fn sea_line(&self, level: f32) -> f32 {
        remap(level, LEVELS, self.area.bottom()..=self.area.top())
    }

    pub fn place(&self, gene: f32) -> Pos2 {
        let across =
            remap(self.peaks.within_bounds(gene), self.peaks.bounds.clone(), self.area.x_range());
        pos2(across, self.sea_line(self.level(self.peaks.fitness(&[gene]))))
    }

    pub fn sea_level(&self, mean: Option<f32>) -> f32 {
        mean.map_or(0.25, |mean| (self.level(mean) - 0.45).max(0.25))
    }

    pub fn draw(&self, [painter, labels]: [&Painter; 2], boldness: f32) {
        let (area, ridge) = (self.area, &self.ridge);
        gradient(painter, area, &SKY, true);
        for star in 0..70 {
            let [across, down] = [0, 1].map(|axis| scatter(star, axis));
            painter.circle_filled(
                area.lerp_inside(vec2(across, 0.5 * down)),
                1.0,
                INK.faded(0.7 * (1.0 - down)),
            );
        }
        let shade = |point: Pos2| {
            (
                point,
                ROCK[0].lerp_to_gamma(
                    ROCK[1],
                    ((point.y - area.top()) / area.height()).clamp(0.0, 1.0),
                ),
            )
        };
        painter.add(ribbon(
            ridge.iter().map(|&point| [shade(point), shade(pos2(point.x, area.bottom()))]),
        ));
        painter.extend(ridge.windows(2).map(|pair| {
            Shape::line_segment(
                [pair[0], pair[1]],
                (1.6 * boldness, Color32::from_rgb(0xf2, 0xc0, 0x96)),
            )
        }));

        if self.peaks.formula.is_some() {
            let (name, bounds) = (&self.peaks.variables()[0], &self.peaks.bounds);
            for (corner, end) in
                [(Align2::LEFT_BOTTOM, bounds.start()), (Align2::RIGHT_BOTTOM, bounds.end())]
            {
                labels.text(
                    corner.pos_in_rect(&area.shrink(6.0)),
                    corner,
                    format!("{name} = {end}"),
                    FontId::proportional(12.0),
                    INK,
                );
            }
            return;
        }
        let summit = self.place(self.peaks.landscape.summit());
        let top = summit - vec2(0.0, 0.12 * area.height());
        painter.line_segment([summit, top], (1.5, INK));
        painter.add(Shape::convex_polygon(
            vec![top, top + vec2(0.0, 13.0), top + vec2(-19.0, 6.5)],
            GREEN,
            egui::Stroke::NONE,
        ));
        labels.text(
            top + vec2(-24.0, 6.5),
            Align2::RIGHT_CENTER,
            "highest summit",
            FontId::proportional(12.0),
            INK,
        );
    }

    pub fn sea(&self, painter: &Painter, line: f32) {
        let area = self.area;
        let wave = |step: usize| {
            pos2(area.left() + 4.0 * step as f32, line)
                + Vec2::Y * 2.0 * libm::sinf(0.33 * step as f32 - 0.08 * line)
        };
        let surface: Vec<Pos2> = (0..=(area.width() / 4.0) as usize + 1).map(wave).collect();
        let shallow = SHALLOWS.faded(0.78);
        let deep = Color32::from_rgb(0x12, 0x3c, 0x78).faded(0.95);
        painter.add(ribbon(
            surface.iter().map(|&point| [(point, shallow), (pos2(point.x, area.bottom()), deep)]),
        ));
        painter.add(Shape::line(surface, (1.5, SURF)));
    }
}
