//! Kangaroos that hop from where the last generation stood, and the trails that they leave on a map.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use egui::emath::easing;
use egui::{Color32, Painter, Pos2, Rect, pos2, vec2};
use finchlab::scene::palette::{Fade, GOLD, INK};
use finchlab::scene::ui::art::{burst, swell};
use finchlab::scene::ui::{Art, Pose};
use finchlab::scene::{Ghost, Shot};

use super::{Land, Peaks, SURF, genes_of};

const MOST_KANGAROOS: usize = 150;
const GENERATIONS_OF_TRAILS: usize = 5;
const DUST: Color32 = Color32::from_rgb(0xc5, 0xaa, 0x9f);

pub static KANGAROO: Art = Art { svg: include_str!("../../../../assets/kangaroo.svg"), cells: 1 };

pub struct Hop<'a> {
    id: usize,
    agent: EntityRef<'a>,
    from: Pos2,
    to: Pos2,
}

impl<'a> Hop<'a> {
    /// Back to front, with the fittest last.
    pub fn of_all(shot: &Shot<'a>, land: &Land, peaks: &Peaks) -> Vec<Self> {
        let mut cast = shot.cast(MOST_KANGAROOS, |agent| !genes_of(agent).is_empty());
        let mut fittest = (0, f32::MIN);
        peaks.survey(cast.iter().map(|(_, agent)| genes_of(agent)), |index, own| {
            fittest = if own.is_finite() && own > fittest.1 { (index, own) } else { fittest }
        });
        if !cast.is_empty() {
            cast[fittest.0..].rotate_left(1);
        }
        let parents = shot.run.parents().genomes().filter(|_| shot.is_live).take(cast.len());
        let mut origins: Vec<Pos2> = parents.map(|genes| land.place(genes)).collect();
        // Each takes the nearest that is left, so that all of the last generation hop.
        let hop = |(id, agent): (usize, EntityRef<'a>)| {
            let to = land.place(genes_of(&agent));
            let nearest = (0..origins.len())
                .min_by(|&a, &b| origins[a].distance_sq(to).total_cmp(&origins[b].distance_sq(to)));
            Self { id, agent, from: nearest.map_or(to, |nearest| origins.swap_remove(nearest)), to }
        };
        cast.into_iter().map(hop).collect()
    }
}

fn progress(shot: &Shot<'_>) -> f32 {
    if shot.stage.ticks() > 0 { 1.0 } else { easing::quadratic_in_out(shot.blend) }
}

/// Returns where each one is. Those that land below the line of the `sea` raise no dust.
pub fn draw(
    [ground, overlay]: [&Painter; 2],
    shot: &Shot<'_>,
    hops: &[Hop<'_>],
    size: f32,
    sea: Option<f32>,
) -> Vec<(usize, Pos2)> {
    let (progress, mut places) = (progress(shot), Vec::new());
    for (index, &Hop { id, agent, from, to }) in hops.iter().enumerate() {
        let leap = 4.0 * progress * (1.0 - progress) * (0.6 * size + 0.25 * (to.x - from.x).abs());
        let place = from.lerp(to, progress) - vec2(0.0, leap + 0.42 * size);
        let colour = match agent.contains::<Ghost>() {
            true => shot.colour(id, &agent),
            false if index + 1 == hops.len() => GOLD,
            false => INK,
        };
        let grown = size * swell(4.0 * progress);
        let lean = 1.6 * progress * (1.0 - progress) * (2.0 * progress - 1.0);
        let pose = Pose {
            place,
            size: vec2(grown.copysign(to.x - from.x), grown),
            angle: lean * (to.x - from.x).signum(),
            colour,
        };
        shot.canvas.sprite(Some(agent.id()), &KANGAROO, 0, pose);
        if sea.is_none_or(|line| to.y <= line) {
            burst(ground, to, 0.45 * size, DUST, 2.0 * shot.overtime, id);
        }
        if Some(id) == shot.focus {
            overlay.circle_stroke(place, 0.65 * size, (1.5 * shot.boldness, Color32::WHITE));
        }
        places.push((id, place));
    }
    shot.name_tags(overlay, &places, 0.6 * size);
    places
}

pub fn splash(water: &Painter, shot: &Shot<'_>, hops: &[Hop<'_>], line: f32) {
    for hop in hops.iter().filter(|hop| hop.to.y > line) {
        burst(water, pos2(hop.to.x, line), 28.0, SURF, 2.0 * shot.overtime, hop.id);
    }
}

#[derive(Default)]
pub struct Trails {
    /// The generation and the stage that the newest are of.
    newest: Option<(u64, Rect)>,
    hops: VecDeque<Vec<[Pos2; 2]>>,
}

impl Trails {
    pub fn draw(&mut self, painter: &Painter, shot: &Shot<'_>, hops: &[Hop<'_>], area: Rect) {
        let generation = shot.run.generations();
        match self.newest.replace((generation, area)) {
            Some(last) if last == (generation, area) => _ = self.hops.pop_front(),
            Some(last) if (last.0 + 1, last.1) == (generation, area) => {
                self.hops.truncate(GENERATIONS_OF_TRAILS - 1)
            }
            _ => self.hops.clear(),
        }
        self.hops.push_front(
            hops.iter().map(|hop| [hop.from, hop.from.lerp(hop.to, progress(shot))]).collect(),
        );
        for (age, lines) in self.hops.iter().enumerate().rev() {
            let colour = INK.faded(0.55 * (1.0 - age as f32 / GENERATIONS_OF_TRAILS as f32));
            for &ends in lines {
                painter.line_segment(ends, (1.2 * shot.boldness, colour));
                painter.circle_filled(ends[0], 1.8, colour);
            }
        }
    }
}
