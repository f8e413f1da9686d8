//! The file dialog, and files that are dropped on the window.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::Align2;
use egui_file_dialog::{DialogState, FileDialog};

use crate::app::files::{OpenFile, Output, Pick, SaveAs};
use crate::app::layout::{self, Keyboard, Layout, RootUi};

#[derive(Resource)]
pub struct Picker {
    dialog: FileDialog,
    /// While the dialog is open, what it is to save, if anything.
    asking: Option<Option<Output>>,
}

impl Picker {
    /// Makes the dialog open in this folder, until something has been picked.
    pub fn start_in(&mut self, folder: PathBuf) {
        self.dialog.config_mut().initial_directory = folder;
    }
}

impl Default for Picker {
    fn default() -> Self {
        let dialog = FileDialog::new()
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .default_size([640.0, 380.0])
            .allow_path_edit_to_save_file_without_extension(true);
        Self { dialog, asking: None }
    }
}

pub fn plugin(app: &mut App) {
    let take_keyboard = |picker: Res<Picker>, mut keyboard: ResMut<Keyboard>| {
        keyboard.is_free &= picker.asking.is_none()
    };
    app.init_resource::<Picker>().add_observer(open).add_systems(
        EguiPrimaryContextPass,
        (
            take_keyboard.after(layout::prepare).before(Layout::Keys),
            (open_dropped_files, show).in_set(Layout::Overlays),
        ),
    );
}

fn open_dropped_files(mut commands: Commands, ui: NonSend<RootUi>) {
    ui.borrow().input(|input| {
        input
            .raw
            .dropped_files
            .iter()
            .for_each(|file| commands.trigger(OpenFile(file.path().to_owned())))
    });
}

fn open(event: On<Pick>, mut picker: ResMut<Picker>) {
    picker.asking = Some(event.0.clone().map(|(_, output)| output));
    let config = picker.dialog.config_mut();
    if let Some((name, _)) = event.0 {
        config.title = Some(format!("Save the {}", name.split('.').next().unwrap_or(name)));
        config.default_file_name = name.to_owned();
        picker.dialog.save_file();
    } else {
        config.title = Some("Open a champion, settings, a run, a lesson or a maze".to_owned());
        picker.dialog.pick_file();
    }
}

/// The dialog asks before a file is overwritten.
fn show(mut commands: Commands, ui: NonSend<RootUi>, mut picker: ResMut<Picker>) {
    if picker.asking.is_none()
        || *picker.dialog.update(ui.borrow().ctx()).state() == DialogState::Open
    {
        return;
    }
    match (picker.asking.take().flatten(), picker.dialog.take_picked()) {
        (_, None) => {}
        (None, Some(path)) => commands.trigger(OpenFile(path)),
        (Some(output), Some(path)) => commands.trigger(SaveAs(path, output)),
    }
}
