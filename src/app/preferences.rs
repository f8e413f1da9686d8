use bevy::prelude::{App, Event, On, ResMut, Resource};
use serde::{Deserialize, Serialize};

use super::Files;
use crate::error::Result;
use crate::files::{self, Storage, Version};

const FILE: &str = "window.ron";
pub const SMALLEST_WINDOW: [f32; 2] = [900.0, 560.0];
/// Room around a window for its title bar and the desktop's own bars.
const DESKTOP_MARGIN: [f32; 2] = [40.0, 110.0];
const LENGTHS: std::ops::RangeInclusive<f32> = 50.0..=8192.0;
pub const SCALES: std::ops::RangeInclusive<f32> = 0.75..=2.0;

/// How the window was last arranged. None of this changes a run.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    version: Version,
    pub window_size: [f32; 2],
    pub settings_width: f32,
    pub status_width: f32,
    pub plot_height: f32,
    pub scale: f32,
    pub is_projector: bool,
    /// Whether the sliders have their panel when a projector shows a brain.
    pub projects_sliders: bool,
    /// Until it has been taken or declined.
    pub offers_tour: bool,
    /// Whether a round that lasts is finished unseen after a few seconds.
    pub moves_on: bool,
    /// Whether every course of a generation is shown, or only the first.
    pub shows_every_round: bool,
    pub shows_breeding: bool,
    /// Of the last champion that was saved.
    pub author: String,
}

#[derive(Event)]
pub struct ToggleProjector;

pub fn plugin(app: &mut App) {
    let saved = Preferences::load(&***app.world().resource::<Files>());
    app.insert_resource(saved).add_observer(
        |_: On<ToggleProjector>, mut preferences: ResMut<Preferences>| {
            preferences.is_projector ^= true
        },
    );
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: Version::default(),
            window_size: [1360.0, 820.0],
            settings_width: 304.0,
            status_width: 300.0,
            plot_height: 164.0,
            scale: 1.0,
            is_projector: false,
            projects_sliders: false,
            offers_tour: true,
            moves_on: true,
            shows_every_round: false,
            shows_breeding: true,
            author: String::new(),
        }
    }
}

impl Preferences {
    /// The default stands in for whatever is missing or damaged: nothing here is worth an error.
    pub fn load(storage: &dyn Storage) -> Self {
        let read = storage
            .read(&storage.data_folder().join(FILE), 1 << 20)
            .and_then(|bytes| files::parse::<Self>(&files::decode(&bytes)));
        let (mut saved, usual) = (read.unwrap_or_default(), Self::default());
        let [width, height] = &mut saved.window_size;
        for (value, allowed, default) in [
            (width, LENGTHS, usual.window_size[0]),
            (height, LENGTHS, usual.window_size[1]),
            (&mut saved.settings_width, LENGTHS, usual.settings_width),
            (&mut saved.status_width, LENGTHS, usual.status_width),
            (&mut saved.plot_height, LENGTHS, usual.plot_height),
            (&mut saved.scale, SCALES, usual.scale),
        ] {
            if !allowed.contains(value) {
                *value = default;
            }
        }
        saved
    }

    pub fn save(&self, storage: &dyn Storage) -> Result<()> {
        storage.write(&storage.data_folder().join(FILE), files::to_ron(self)?.as_bytes())
    }

    /// Whether a window of this size shows anything. A minimised one has no size on Windows.
    pub fn is_visible(size: [f32; 2]) -> bool {
        size.iter().all(|side| LENGTHS.contains(side))
    }

    /// The size at which the window opens on a screen of this one.
    pub fn size_on(&self, screen: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| {
            self.window_size[axis]
                .min(screen[axis] - DESKTOP_MARGIN[axis])
                .max(SMALLEST_WINDOW[axis])
        })
    }

    /// The zoom for a window of this size: larger for a large window, but never so large that the
    /// panels do not fit.
    pub fn zoom(&self, size: egui::Vec2) -> f32 {
        let fitting = |width: f32, height: f32| (size.x / width).min(size.y / height);
        let natural = ((fitting(1500.0, 860.0) * 4.0).floor() / 4.0).max(1.0);
        let (wanted, most) = if self.is_projector {
            (1.5, fitting(860.0, 520.0))
        } else {
            (1.0, fitting(900.0, 560.0))
        };
        ((natural * self.scale * wanted).min(most).max(0.5) * 20.0 + 0.01).floor() / 20.0
    }

    pub fn boldness(&self) -> f32 {
        if self.is_projector { 1.8 } else { 1.0 }
    }
}
