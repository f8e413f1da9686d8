//! The mountains, the sea and the kangaroos in the window.

use bevy_ecs::prelude::*;
use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Ui, Vec2, pos2, remap, vec2,
};
use finchlab::Run;
use finchlab::scene::palette::{Fade, GOLD, GREEN, INK};
use finchlab::scene::ui::art::{burst, gradient, ribbon, scatter, swell};
use finchlab::scene::ui::widgets::note;
use finchlab::scene::ui::{Art, Pose};
use finchlab::scene::{Brain, Choice, Ghost, Request, Shot, Value, View};

use super::landscape::{Landscape, RANGE};
use super::{Ground, Peaks, Spot};

const MOST_KANGAROOS: usize = 150;
const HEIGHTS: std::ops::RangeInclusive<f32> = 0.0..=4.6;
const SKY: [Color32; 3] = [
    Color32::from_rgb(0x1b, 0x2a, 0x55),
    Color32::from_rgb(0x5a, 0x55, 0x8c),
    Color32::from_rgb(0xe6, 0xa2, 0x86),
];
const ROCK: [Color32; 2] =
    [Color32::from_rgb(0xc9, 0x84, 0x62), Color32::from_rgb(0x4a, 0x32, 0x44)];

static KANGAROO: Art = Art { svg: include_str!("../../../assets/kangaroo.svg"), cells: 1 };
const SURF: Color32 = Color32::from_rgb(0xbf, 0xe4, 0xfa);

#[derive(Default)]
pub struct PeaksView {
    /// What was last drawn, and where.
    shown: Option<(Landscape, Rect)>,
}

fn spot(agent: &EntityRef<'_>) -> f32 {
    agent.get::<Brain<Spot>>().map_or(0.0, |Brain(Spot(x))| *x)
}

fn on_screen(area: Rect, x: f32, height: f32) -> Pos2 {
    pos2(
        remap(x, RANGE, area.left()..=area.right()),
        remap(height, HEIGHTS, area.bottom()..=area.top()),
    )
}

impl View for PeaksView {
    fn draw(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click());
        let Some(&Peaks { landscape, .. }) =
            shot.stage.world().get_resource::<Peaks>().filter(|_| response.rect.width() > 30.0)
        else {
            return;
        };
        let area = response.rect;
        self.shown = Some((landscape, area));
        shot.canvas.fit_camera(area.left_bottom(), 1.0);
        let ground = shot.canvas.layer(ui);
        mountains([&ground, &painter], area, landscape, shot.boldness);
        let sea_level = shot.is_own_world.then(|| sea_level(ui, shot.run));

        // Each hops from where a kangaroo of the last generation stood, paired off from left to right.
        let mut cast = shot.cast(MOST_KANGAROOS, |_| true);
        let mut origins: Vec<f32> =
            shot.run.parents().genomes().map(|genes| genes[0]).take(cast.len()).collect();
        let mut targets: Vec<f32> = cast.iter().map(|(_, agent)| spot(agent)).collect();
        origins.sort_by(f32::total_cmp);
        targets.sort_by(f32::total_cmp);
        let highest = (0..cast.len()).max_by(|&a, &b| {
            landscape.height(spot(&cast[a].1)).total_cmp(&landscape.height(spot(&cast[b].1)))
        });
        if let Some(highest) = highest.map(|index| cast.remove(index)) {
            cast.push(highest);
        }
        let progress = if shot.stage.ticks() > 0 {
            1.0
        } else {
            egui::emath::easing::quadratic_in_out(shot.blend)
        };
        let size = (area.height() / 12.0).clamp(26.0, 64.0);
        let (mut places, mut splashes) = (Vec::new(), Vec::new());
        for (index, (id, agent)) in cast.iter().enumerate() {
            let x = spot(agent);
            let from = origins
                .get(targets.partition_point(|&other| other < x))
                .copied()
                .filter(|_| shot.is_live)
                .unwrap_or(x);
            let [start, end] = [from, x].map(|x| on_screen(area, x, landscape.height(x)));
            let leap =
                4.0 * progress * (1.0 - progress) * (0.6 * size + 0.25 * (end.x - start.x).abs());
            let place = start.lerp(end, progress) - vec2(0.0, leap + 0.42 * size);
            let colour = match agent.contains::<Ghost>() {
                true => shot.colour(*id, agent),
                false if index + 1 == cast.len() => GOLD,
                false => INK,
            };
            let (grown, lean) = (
                size * swell(4.0 * progress),
                1.6 * progress * (1.0 - progress) * (2.0 * progress - 1.0),
            );
            let pose = Pose {
                place,
                size: vec2(grown.copysign(x - from), grown),
                angle: lean * (x - from).signum(),
                colour,
            };
            shot.canvas.sprite(Some(agent.id()), &KANGAROO, 0, pose);
            match sea_level.filter(|&level| level > landscape.height(x)) {
                Some(level) => splashes.push((*id, on_screen(area, x, level))),
                None => burst(
                    &ground,
                    end,
                    0.45 * size,
                    SURF.lerp_to_gamma(ROCK[0], 0.6),
                    2.0 * shot.overtime,
                    *id,
                ),
            }
            places.push((*id, place));
        }

        if let Some(&(_, place)) = places.iter().find(|(id, _)| Some(*id) == shot.focus) {
            painter.circle_stroke(place, 0.65 * size, (1.5 * shot.boldness, Color32::WHITE));
        }
        if let Some(level) = sea_level {
            let water = shot.canvas.layer(ui);
            sea(&water, area, level);
            splashes.into_iter().for_each(|(id, place)| {
                burst(&water, place, 0.7 * size, SURF, 2.0 * shot.overtime, id)
            });
        }
        shot.name_tags(&painter, &places, 0.6 * size);
        requests.extend(Request::select(&response, &places, 0.7 * size));
    }

    fn panel(&mut self, ui: &mut Ui, shot: &Shot<'_>, _requests: &mut Vec<Request>) {
        if !shot.is_own_world {
            return;
        }
        note(
            ui,
            "The sea stands a little below the last generation's mean height. Once all stand on one peak, only a lucky leap finds a higher one.",
        );
    }

    fn inspect(&mut self, ui: &mut Ui, _shot: &Shot<'_>, agent: EntityRef<'_>) {
        ui.label(format!("Its one gene is its place: x = {:.4}", spot(&agent)));
    }

    fn portrait(&self, painter: &Painter, rect: Rect, colour: Color32) {
        KANGAROO.paint(painter, 0, rect, colour);
    }

    fn locate(&self, genes: &[f32]) -> Option<Pos2> {
        self.shown.map(|(landscape, area)| on_screen(area, genes[0], landscape.height(genes[0])))
    }

    fn challenge(&self, run: &Run) -> Option<(&'static str, &'static str, Value)> {
        let key = Ground::KEYS.landscape;
        (run.settings().get(key) != Landscape::Deceptive)
            .then(|| ("Try the deceptive range", key.name(), Landscape::Deceptive.name().into()))
    }
}

fn mountains([painter, labels]: [&Painter; 2], area: Rect, landscape: Landscape, boldness: f32) {
    gradient(painter, area, &SKY, true);
    for star in 0..70 {
        let [across, down] = [0, 1].map(|axis| scatter(star, axis));
        painter.circle_filled(
            area.lerp_inside(vec2(across, 0.5 * down)),
            1.0,
            INK.faded(0.7 * (1.0 - down)),
        );
    }
    let ridge: Vec<Pos2> = (0..=(area.width() / 1.5) as usize + 1)
        .map(|step| {
            let screen_x = area.left() + 1.5 * step as f32;
            let x = remap(screen_x, area.left()..=area.right(), RANGE);
            pos2(screen_x, on_screen(area, x, landscape.height(x)).y)
        })
        .collect();
    let shade = |point: Pos2| {
        (
            point,
            ROCK[0]
                .lerp_to_gamma(ROCK[1], ((point.y - area.top()) / area.height()).clamp(0.0, 1.0)),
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

    let summit = on_screen(area, landscape.summit(), landscape.height(landscape.summit()));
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

fn sea_level(ui: &Ui, run: &Run) -> f32 {
    let level = run.history().rows().last().map_or(0.25, |row| (row.mean - 0.45).max(0.25));
    ui.ctx().animate_value_with_time(ui.id().with("sea"), level, 0.6)
}

fn sea(painter: &Painter, area: Rect, level: f32) {
    let surface: Vec<Pos2> = (0..=(area.width() / 4.0) as usize + 1)
        .map(|step| {
            pos2(area.left() + 4.0 * step as f32, on_screen(area, 0.0, level).y)
                + Vec2::Y * 2.0 * libm::sinf(0.33 * step as f32 + 9.0 * level)
        })
        .collect();
    let (shallow, deep) = (
        Color32::from_rgb(0x2c, 0x84, 0xc8).faded(0.78),
        Color32::from_rgb(0x12, 0x3c, 0x78).faded(0.95),
    );
    painter.add(ribbon(
        surface.iter().map(|&point| [(point, shallow), (pos2(point.x, area.bottom()), deep)]),
    ));
    painter.add(Shape::line(surface, (1.5, SURF)));
}
