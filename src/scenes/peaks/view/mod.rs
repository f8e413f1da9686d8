//! The land, the sea and the kangaroos in the window. Whatever is sought lies on top.

mod kangaroos;
mod map;
mod range;

use bevy_ecs::prelude::*;
use egui::{Align2, Color32, ComboBox, Painter, Pos2, Rect, Sense, Ui, vec2};
use finchlab::Run;
use finchlab::scene::palette::INK;
use finchlab::scene::ui::widgets::{note, plate};
use finchlab::scene::{Brain, Choice, Request, Shot, Value, View};

use self::kangaroos::{Hop, KANGAROO, Trails};
use self::map::Map;
use self::range::Range;
use super::landscape::Landscape;
use super::words::figure;
use super::{Ground, Peaks, Spot};

const SURF: Color32 = Color32::from_rgb(0xbf, 0xe4, 0xfa);
const SHALLOWS: Color32 = Color32::from_rgb(0x2c, 0x84, 0xc8);
const MOST_LISTED: usize = 8;

pub struct PeaksView {
    /// What was last drawn.
    land: Option<Land>,
    /// The variables across and up a map.
    axes: [usize; 2],
    trails: Trails,
}

impl Default for PeaksView {
    fn default() -> Self {
        Self { land: None, axes: [0, 1], trails: Trails::default() }
    }
}

/// One variable is seen from the side, and more from above.
enum Land {
    Range(Range),
    Map(Box<Map>),
}

impl Land {
    fn place(&self, genes: &[f32]) -> Pos2 {
        match self {
            Self::Range(range) => range.place(genes[0]),
            Self::Map(map) => map.place(genes),
        }
    }
}

impl Peaks {
    fn is_same(&self, other: &Self) -> bool {
        let formula = |peaks: &Self| peaks.formula.as_ref().map(std::sync::Arc::as_ptr);
        (self.landscape, formula(self)) == (other.landscape, formula(other))
    }

    fn variables(&self) -> &[String] {
        self.formula.as_ref().map_or(&[], |formula| formula.variables())
    }
}

fn genes_of<'a>(agent: &EntityRef<'a>) -> &'a [f32] {
    agent.get::<Brain<Spot>>().map_or(&[], |Brain(Spot(genes))| genes)
}

impl PeaksView {
    /// Surveys the land again only if it has changed.
    fn survey(&mut self, peaks: &Peaks, area: Rect, shot: &Shot<'_>) -> Land {
        let count = peaks.variables().len();
        if self.axes.iter().any(|&axis| axis >= count) {
            self.axes = [0, 1];
        }
        let leader = shot.stage.agent(shot.leader).map(|agent| genes_of(&agent));
        let best = shot
            .run
            .champion_genes()
            .filter(|_| shot.is_live)
            .or(leader)
            .filter(|genes| count > 2 && genes.len() == count);
        let through = best.map_or_else(|| vec![0.0; count], <[f32]>::to_vec);
        match self.land.take() {
            Some(Land::Range(range)) if range.shows(peaks, area) => Land::Range(range),
            Some(Land::Map(map)) if map.shows(peaks, area, self.axes, &through) => Land::Map(map),
            _ if count < 2 => Land::Range(Range::survey(peaks, area)),
            _ => Land::Map(Map::survey(peaks, area, self.axes, through).into()),
        }
    }
}

impl View for PeaksView {
    fn draw(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click());
        let area = response.rect;
        let Some(peaks) =
            shot.stage.world().get_resource::<Peaks>().filter(|_| area.size().min_elem() > 60.0)
        else {
            return;
        };
        let land = self.survey(peaks, area, shot);
        shot.canvas.fit_camera(area.left_bottom(), 1.0);
        let ground = shot.canvas.layer(ui);
        let mean = shot
            .run
            .history()
            .rows()
            .last()
            .filter(|_| shot.run.champion_genes().is_some())
            .map(|row| row.mean);
        let rise = |level: f32| ui.ctx().animate_value_with_time(ui.id().with("sea"), level, 0.6);
        let hops = Hop::of_all(shot, &land, peaks);
        let places = match &land {
            Land::Range(range) => {
                range.draw([&ground, &painter], shot.boldness);
                let sea = shot.is_own_world.then(|| range.sea_line(rise(range.sea_level(mean))));
                let places = kangaroos::draw(
                    [&ground, &painter],
                    shot,
                    &hops,
                    (area.height() / 12.0).clamp(26.0, 64.0),
                    sea,
                );
                if let Some(line) = sea {
                    let water = shot.canvas.layer(ui);
                    range.sea(&water, line);
                    kangaroos::splash(&water, shot, &hops, line);
                }
                places
            }
            Land::Map(map) => {
                map.draw([&ground, &painter], shot.is_own_world.then(|| rise(map.sea_level(mean))));
                if shot.is_live {
                    self.trails.draw(&ground, shot, &hops, area);
                    if let Some(spread) = shot.run.spread(self.axes) {
                        map.ellipse(&ground, spread, shot.boldness);
                    }
                }
                kangaroos::draw(
                    [&ground, &painter],
                    shot,
                    &hops,
                    (area.height() / 16.0).clamp(22.0, 44.0),
                    None,
                )
            }
        };
        if peaks.sign < 0.0 {
            plate(
                &painter,
                area.left_bottom() + vec2(6.0, -42.0),
                Align2::LEFT_BOTTOM,
                "Upside down: summits are the lowest values",
                12.0,
                INK,
            );
        }
        requests.extend(Request::select(&response, &places, 24.0));
        self.land = Some(land);
    }

    fn panel(&mut self, ui: &mut Ui, shot: &Shot<'_>, _requests: &mut Vec<Request>) {
        let names = shot.stage.world().get_resource().map_or(&[][..], Peaks::variables);
        if names.len() > 2 && self.axes.iter().all(|&axis| axis < names.len()) {
            ui.horizontal(|ui| {
                for (side, word) in ["Slice along", "and"].into_iter().enumerate() {
                    let (label, other) = (ui.label(word), self.axes[1 - side]);
                    let menu = ComboBox::from_id_salt(word)
                        .width(56.0)
                        .truncate()
                        .selected_text(&names[self.axes[side]]);
                    let menu = menu.show_ui(ui, |ui| {
                        for (place, name) in
                            names.iter().enumerate().filter(|&(place, _)| place != other)
                        {
                            ui.selectable_value(&mut self.axes[side], place, name);
                        }
                    });
                    menu.response.labelled_by(label.id);
                }
            });
            note(
                ui,
                "The map goes through the best point. Other kangaroos stand before or behind it.",
            );
        }
        if shot.is_live && shot.run.spread([0, 1]).is_some() {
            note(
                ui,
                "CMA-ES draws most kangaroos from within the pink ellipse, and learns its place, size and shape.",
            );
        } else if shot.is_own_world {
            note(
                ui,
                "The sea stands a little below the last generation's mean height. Once all stand on one peak, only a lucky leap finds a higher one.",
            );
        }
    }

    fn inspect(&mut self, ui: &mut Ui, shot: &Shot<'_>, agent: EntityRef<'_>) {
        let (Some(peaks), genes) = (shot.stage.world().get_resource::<Peaks>(), genes_of(&agent))
        else {
            return;
        };
        note(
            ui,
            if genes.len() == 1 {
                "Its one gene is its place:"
            } else {
                "Its genes are its place:"
            },
        );
        peaks
            .named(genes)
            .take(MOST_LISTED)
            .for_each(|(name, value)| _ = ui.label(format!("{name} = {}", figure(value))));
        if genes.len() > MOST_LISTED {
            note(ui, format!("and {} more", genes.len() - MOST_LISTED));
        }
    }

    fn result(&self, stage: finchlab::scene::Stage<'_>, agent: EntityRef<'_>) -> String {
        let height = stage
            .world()
            .get_resource::<Peaks>()
            .map(|peaks| peaks.sign * peaks.fitness(genes_of(&agent)));
        height
            .filter(|height| height.is_finite())
            .map_or("no height".to_owned(), |height| format!("height {}", figure(height)))
    }

    fn portrait(&self, painter: &Painter, rect: Rect, colour: Color32) {
        KANGAROO.paint(painter, 0, rect, colour);
    }

    fn locate(&self, genes: &[f32]) -> Option<Pos2> {
        let fits = |land: &&Land| matches!(land, Land::Range(_)) == (genes.len() == 1);
        self.land.as_ref().filter(fits).map(|land| land.place(genes))
    }

    fn challenge(&self, run: &Run) -> Option<(&'static str, &'static str, Value)> {
        let key = Ground::KEYS.landscape;
        let (text, next) = match run.settings().get(key) {
            Landscape::Formula => return None,
            Landscape::Deceptive => ("Type a formula", Landscape::Formula),
            _ => ("Try the deceptive range", Landscape::Deceptive),
        };
        Some((text, key.name(), next.name().into()))
    }
}
