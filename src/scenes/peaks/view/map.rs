//! Two variables, or a slice along two of many, as a shaded map with contours.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Vec2, pos2, remap, vec2};
use finchlab::scene::Spread;
use finchlab::scene::palette::{BACKDROP, Fade, MUTED, PINK};
use finchlab::scene::ui::art::{Region, ribbon, tessellate};

use super::{Peaks, SHALLOWS, SURF};

/// The operations that one survey may take, which makes a long formula's map coarser.
const BUDGET: usize = 6_000_000;
const CONTOURS: usize = 10;
const LAND: [Color32; 4] = [
    Color32::from_rgb(0x3c, 0x30, 0x48),
    Color32::from_rgb(0x6e, 0x48, 0x50),
    Color32::from_rgb(0xb0, 0x72, 0x58),
    Color32::from_rgb(0xe8, 0xb8, 0x88),
];

pub struct Map {
    peaks: Peaks,
    area: Rect,
    square: Rect,
    axes: [usize; 2],
    /// The point that gives the other variables their values.
    through: Vec<f32>,
    /// Every fitness that was found, from the lowest.
    sorted: Vec<f32>,
    /// Column by column, each place with the share of the land that lies lower. Formulas differ too
    /// much in steepness for plain heights to show anything.
    levels: Vec<Vec<(Pos2, f32)>>,
    relief: Arc<Mesh>,
}

impl Map {
    pub fn survey(peaks: &Peaks, area: Rect, axes: [usize; 2], through: Vec<f32>) -> Self {
        let room = Rect::from_min_max(area.min + vec2(44.0, 4.0), area.max - vec2(8.0, 22.0));
        let square = Rect::from_center_size(
            room.center(),
            room.size().min(vec2(1.6 * room.height(), room.width())),
        );
        let side = (BUDGET / peaks.formula.as_ref().map_or(1, |formula| formula.cost()))
            .isqrt()
            .clamp(24, 130);
        let share =
            |point: usize| [point / side, point % side].map(|step| step as f32 / (side - 1) as f32);
        let gene =
            |point: usize, variable: usize| match axes.iter().position(|&axis| axis == variable) {
                Some(axis) => egui::lerp(peaks.bounds.clone(), share(point)[axis]),
                None => through[variable],
            };
        let mut fitness = vec![0.0; side * side];
        let genes = |point: usize| (0..through.len()).map(move |variable| gene(point, variable));
        peaks.survey((0..fitness.len()).map(genes), |point, own| fitness[point] = own);
        let mut sorted: Vec<f32> = fitness.iter().copied().filter(|own| own.is_finite()).collect();
        sorted.sort_unstable_by(f32::total_cmp);
        let mut map = Self {
            peaks: peaks.clone(),
            area,
            square,
            axes,
            through,
            sorted,
            levels: Vec::new(),
            relief: Arc::default(),
        };
        let corner = |point: usize| {
            (
                square.lerp_inside(vec2(share(point)[0], 1.0 - share(point)[1])),
                map.level(fitness[point]),
            )
        };
        map.levels = (0..side)
            .map(|column| (column * side..(column + 1) * side).map(corner).collect())
            .collect();
        map.relief = map.relief().into();
        map
    }

    pub fn shows(&self, peaks: &Peaks, area: Rect, axes: [usize; 2], through: &[f32]) -> bool {
        (self.area, self.axes, &*self.through) == (area, axes, through) && self.peaks.is_same(peaks)
    }

    /// From 0 to 1, with more of that for the very top. Below 0 for what is undefined.
    fn level(&self, fitness: f32) -> f32 {
        let lower =
            self.sorted.partition_point(|&other| other < fitness) as f32 / self.sorted.len() as f32;
        if fitness.is_finite() && lower.is_finite() { 1.0 - (1.0 - lower).sqrt() } else { -0.2 }
    }

    fn relief(&self) -> Mesh {
        let (levels, last) = (&self.levels, self.levels.len() - 1);
        let shaded = |column: usize, row: usize| {
            let (place, level) = levels[column][row];
            let along = level.clamp(0.0, 0.999) * (LAND.len() - 1) as f32;
            let colour =
                LAND[along as usize].lerp_to_gamma(LAND[along as usize + 1], along.fract());
            // The light comes from the top left.
            let slope = levels[(column + 1).min(last)][row.saturating_sub(1)].1
                - levels[column.saturating_sub(1)][(row + 1).min(last)].1;
            let light = (0.02 * last as f32 * slope).clamp(-0.3, 0.2);
            (
                place,
                if level < 0.0 {
                    BACKDROP
                } else {
                    colour.lerp_to_gamma(
                        if light > 0.0 { Color32::WHITE } else { BACKDROP },
                        light.abs(),
                    )
                },
            )
        };
        let strips = (0..last).map(|column| {
            Shape::from(ribbon(
                (0..=last).map(|row| [shaded(column, row), shaded(column + 1, row)]),
            ))
        });
        let contours = (1..CONTOURS).flat_map(|line| {
            Region::above(line as f32 / CONTOURS as f32, levels, BACKDROP).contour
        });
        tessellate(
            strips
                .chain(contours.map(|ends| Shape::line_segment(ends, (1.0, BACKDROP.faded(0.6))))),
            1.0,
        )
    }

    fn on_screen(&self, [x, y]: [f32; 2]) -> Pos2 {
        let (bounds, square) = (&self.peaks.bounds, self.square);
        pos2(
            remap(x, bounds.clone(), square.x_range()),
            remap(y, bounds.clone(), square.bottom()..=square.top()),
        )
    }

    pub fn place(&self, genes: &[f32]) -> Pos2 {
        self.on_screen(
            self.axes
                .map(|axis| self.peaks.within_bounds(genes.get(axis).copied().unwrap_or_default())),
        )
    }

    pub fn sea_level(&self, mean: Option<f32>) -> f32 {
        mean.map_or(0.0, |mean| (self.level(mean) - 0.22).max(0.0))
    }

    pub fn draw(&self, [painter, labels]: [&Painter; 2], sea_level: Option<f32>) {
        painter.rect_filled(self.area, 0.0, BACKDROP);
        painter.add(self.relief.clone());
        if let Some(level) = sea_level.filter(|&level| level > 0.0) {
            let depths = self
                .levels
                .iter()
                .map(|column| column.iter().map(|&(place, own)| (place, level - own)).collect());
            let Region { mesh, contour } = Region::above(
                0.0,
                &depths.collect::<Vec<_>>(),
                SHALLOWS.lerp_to_gamma(BACKDROP, 0.3).faded(0.86),
            );
            painter.add(mesh);
            painter.extend(contour.into_iter().map(|ends| Shape::line_segment(ends, (1.5, SURF))));
        }
        let names = self.axes.map(|axis| &self.peaks.variables()[axis]);
        let bounds = &self.peaks.bounds;
        let square = self.square;
        let marks = |axis: usize| {
            [
                (0.0, bounds.start().to_string()),
                (0.5, names[axis].clone()),
                (1.0, bounds.end().to_string()),
            ]
        };
        for ((along, across), (_, up)) in marks(0).into_iter().zip(marks(1)) {
            let edge = [egui::Align::Min, egui::Align::Center, egui::Align::Max];
            let font = FontId::proportional(12.5);
            let below = square.lerp_inside(vec2(along, 1.0)) + vec2(0.0, 3.0);
            let beside = square.lerp_inside(vec2(0.0, 1.0 - along)) - vec2(5.0, 0.0);
            labels.text(
                below,
                Align2([edge[(2.0 * along) as usize], egui::Align::Min]),
                across,
                font.clone(),
                MUTED,
            );
            labels.text(
                beside,
                Align2([egui::Align::Max, edge[2 - (2.0 * along) as usize]]),
                up,
                font,
                MUTED,
            );
        }
    }

    /// At two standard deviations.
    pub fn ellipse(
        &self,
        painter: &Painter,
        Spread { centre, covariance: [[across, both], [_, up]] }: Spread,
        boldness: f32,
    ) {
        let (width, lean) = (across.sqrt(), both / across.sqrt());
        let height = (up - lean * lean).max(0.0).sqrt();
        let point = |step: u8| {
            let Vec2 { x, y } = 2.0 * Vec2::angled(f32::from(step) * std::f32::consts::TAU / 64.0);
            let (x, y) = (f64::from(x), f64::from(y));
            self.on_screen(
                [centre[0] + width * x, centre[1] + lean * x + height * y]
                    .map(|value| value as f32),
            )
        };
        let outline: Vec<Pos2> = (0..64).map(|step| self.square.clamp(point(step))).collect();
        painter.add(Shape::closed_line(outline.clone(), (5.0 * boldness, BACKDROP.faded(0.7))));
        painter.add(Shape::closed_line(outline, (2.5 * boldness, PINK)));
    }
}
