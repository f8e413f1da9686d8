//! Saving a part of the window as a picture.

use std::io::Cursor;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_egui::EguiContexts;
use image::ImageFormat;

use super::autosave::Autosave;
use super::notices::Notices;
use crate::error::invalid;

/// For the file dialog to fade.
const FRAMES_TO_WAIT: u32 = 20;

#[derive(Event, Clone)]
pub struct SavePicture(pub egui::Rect, pub PathBuf);

#[derive(Resource)]
pub struct WantedPicture(SavePicture, u32);

pub fn plugin(app: &mut App) {
    let want = |event: On<SavePicture>, mut commands: Commands, mut notices: ResMut<Notices>| {
        notices.clear();
        commands.insert_resource(WantedPicture(event.clone(), 0));
    };
    app.add_observer(want)
        .add_systems(Update, take_screenshot.run_if(resource_exists::<WantedPicture>));
}

fn take_screenshot(mut commands: Commands, mut wanted: ResMut<WantedPicture>) {
    wanted.1 += 1;
    if wanted.1 == FRAMES_TO_WAIT {
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn save(
    shot: On<ScreenshotCaptured>,
    mut commands: Commands,
    wanted: If<Res<WantedPicture>>,
    mut contexts: EguiContexts,
    mut autosave: ResMut<Autosave>,
) {
    let (SavePicture(rect, path), window) = (wanted.0.0.clone(), shot.image.clone());
    let rect = rect * contexts.ctx_mut().map_or(1.0, |context| context.pixels_per_point());
    commands.remove_resource::<WantedPicture>();
    autosave.save(path, move |_| {
        let (window, mut png) =
            (window.clone().try_into_dynamic().unwrap_or_default(), Cursor::new(Vec::new()));
        let part = window.crop_imm(
            rect.left() as u32,
            rect.top() as u32,
            rect.width() as u32,
            rect.height() as u32,
        );
        part.into_rgb8()
            .write_to(&mut png, ImageFormat::Png)
            .map_err(|error| invalid!("{error}"))?;
        Ok(png.into_inner())
    });
}
