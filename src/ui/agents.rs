//! How every view colours agents, and picks the one under a click.

use bevy_ecs::prelude::*;
use egui::{Color32, Pos2, Response};

use super::palette::{self, Fade};
use crate::ecs::{Ghost, Player};
use crate::sim::{Request, Shot};

impl Shot<'_> {
    /// An agent's colour, by its role.
    pub fn colour(&self, id: usize, agent: &EntityRef<'_>) -> Color32 {
        if agent.contains::<Player>() {
            palette::PINK
        } else if agent.contains::<Ghost>() {
            Color32::WHITE.faded(0.65)
        } else if id == self.leader {
            palette::GOLD
        } else {
            palette::BLUE
        }
    }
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
