//! How every view colours and names agents, and picks the one under a click.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Response, Vec2, vec2};

use super::palette::{self, Fade};
use super::widgets::as_read;
use crate::ecs::{Ghost, Player};
use crate::sim::{Request, Shot};

const TAG_MARGIN: Vec2 = vec2(6.0, 1.0);
const SMALLEST_ROW: f32 = 16.0;

impl Shot<'_> {
    /// An agent's colour, by its role or else its species.
    pub fn colour(&self, id: usize, agent: &EntityRef<'_>) -> Color32 {
        if agent.contains::<Player>() {
            palette::PINK
        } else if agent.contains::<Ghost>() {
            palette::nth(id)
        } else if id == self.leader {
            palette::GOLD
        } else if let Some(species) = self.species(id) {
            palette::species(species)
        } else {
            palette::BLUE
        }
    }

    pub(crate) fn species(&self, id: usize) -> Option<u32> {
        self.run.species().filter(|_| self.is_live)?.of(id)
    }

    /// Names the ghosts among `places`, each `distance` to the left of itself where there is room.
    pub fn name_tags(&self, painter: &Painter, places: &[(usize, Pos2)], distance: f32) {
        let (mut places, mut taken) = (places.to_vec(), Vec::<Rect>::new());
        places.sort_by_key(|&(id, _)| id);
        for (id, place) in places {
            let Some(text) = self.name(painter, id, 13.0) else { continue };
            let beside = Align2::RIGHT_CENTER
                .anchor_size(place - vec2(distance, 0.0), text.size())
                .expand2(TAG_MARGIN);
            let beside =
                beside.translate(vec2((painter.clip_rect().left() - beside.left()).max(0.0), 0.0));
            let mut tags = [0.0, -1.0, 1.0, -2.0, 2.0]
                .into_iter()
                .map(|row| beside.translate(vec2(0.0, row * (beside.height() + 1.0))));
            if let Some(tag) = tags.find(|tag| taken.iter().all(|other| !other.intersects(*tag))) {
                paint_tag(painter, tag, text, palette::nth(id));
                taken.push(tag);
            }
        }
    }

    /// For ghosts that crowd together: their names in a column that fills `area`, each with a line to its place.
    pub fn name_column(&self, painter: &Painter, places: &[(usize, Pos2)], area: Rect) {
        let mut places = places.to_vec();
        places.sort_by_key(|&(id, _)| id);
        places.truncate((area.height() / SMALLEST_ROW) as usize);
        let row = (area.height() / places.len() as f32).min(26.0);
        for (index, &(id, place)) in places.iter().enumerate() {
            let Some(text) = self.name(painter, id, (0.62 * row).round()) else { continue };
            let offset = row * (index as f32 - (places.len() - 1) as f32 / 2.0);
            let tag = Align2::RIGHT_CENTER
                .anchor_size(area.right_center() + vec2(0.0, offset), text.size())
                .expand2(TAG_MARGIN);
            let tag = tag.translate(vec2((area.left() - tag.left()).max(0.0), 0.0));
            painter.line_segment([tag.right_center(), place], (1.0, palette::nth(id).faded(0.6)));
            paint_tag(painter, tag, text, palette::nth(id));
        }
    }

    fn name(&self, painter: &Painter, id: usize, size: f32) -> Option<Arc<Galley>> {
        let Ghost(name) = self.stage.agent(id)?.get()?;
        let mut job = LayoutJob::simple_singleline(
            as_read(name),
            FontId::proportional(size),
            palette::BACKDROP,
        );
        job.wrap = TextWrapping::truncate_at_width(10.0 * size);
        Some(painter.layout_job(job))
    }
}

fn paint_tag(painter: &Painter, tag: Rect, text: Arc<Galley>, colour: Color32) {
    painter.rect_filled(tag, 8.0, colour);
    painter.galley(tag.min + TAG_MARGIN, text, palette::BACKDROP);
}

impl Request {
    /// On a click, selects the agent whose place is nearest and within `reach`, or else nobody.
    /// `places` holds ids, back to front.
    pub fn select(response: &Response, places: &[(usize, Pos2)], reach: f32) -> Option<Self> {
        let pointer = response.interact_pointer_pos().filter(|_| response.clicked())?;
        let distances = places.iter().rev().map(|&(id, place)| (id, place.distance(pointer)));
        let nearest =
            distances.filter(|&(_, distance)| distance < reach).min_by(|a, b| a.1.total_cmp(&b.1));
        Some(Self::Select(nearest.map(|(id, _)| id)))
    }
}
