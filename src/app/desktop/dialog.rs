//! The file dialog, and files that are dropped on the window.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::Align2;
use egui_file_dialog::{DialogState, FileDialog};

use crate::app::files::{OpenFile, Output, Pick, SaveAs};
use crate::app::layout::{Layout, RootUi, take_keyboard};
use crate::app::league::RankFiles;

#[derive(Resource)]
pub struct Picker {
    dialog: FileDialog,
    /// What the dialog is open for.
    asking: Option<Pick>,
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
    let is_open = |picker: Res<Picker>| picker.asking.is_some();
    app.init_resource::<Picker>().add_observer(open).add_systems(
        EguiPrimaryContextPass,
        (take_keyboard().run_if(is_open), (open_dropped_files, show).in_set(Layout::Overlays)),
    );
}

fn open_dropped_files(mut commands: Commands, ui: NonSend<RootUi>) {
    let paths: Vec<_> = ui
        .borrow()
        .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
    match &*paths {
        [] => {}
        [file] if !file.is_dir() => commands.trigger(OpenFile(file.clone())),
        _ => commands.trigger(RankFiles(paths)),
    }
}

fn open(event: On<Pick>, mut picker: ResMut<Picker>) {
    let Picker { dialog, asking } = &mut *picker;
    let (title, start): (String, fn(&mut FileDialog)) = match asking.insert(event.clone()) {
        Pick::File => (
            "Open a champion, settings, a run, a lesson or a maze".to_owned(),
            FileDialog::pick_file,
        ),
        Pick::LeagueFiles => (
            "Choose the champions to rank, with Shift or Ctrl".to_owned(),
            FileDialog::pick_multiple,
        ),
        Pick::LeagueFolder => {
            ("Choose a folder of champions to rank".to_owned(), FileDialog::pick_directory)
        }
        Pick::Place(name, output) => {
            dialog.config_mut().default_file_name = name.clone();
            let what = if matches!(output, Output::Champion(_)) {
                "champion"
            } else {
                name.split('.').next().unwrap_or(name)
            };
            (format!("Save the {}", what.to_lowercase()), FileDialog::save_file)
        }
    };
    dialog.config_mut().title = Some(title);
    start(dialog);
}

/// The dialog asks before a file is overwritten.
fn show(mut commands: Commands, ui: NonSend<RootUi>, mut picker: ResMut<Picker>) {
    let Picker { dialog, asking } = &mut *picker;
    let Some(asked) =
        asking.take_if(|_| *dialog.update(ui.borrow().ctx()).state() != DialogState::Open)
    else {
        return;
    };
    let paths = dialog
        .take_picked_multiple()
        .or_else(|| Some(vec![dialog.take_picked()?]))
        .unwrap_or_default();
    match (asked, paths.first().cloned()) {
        (_, None) => {}
        (Pick::File, Some(path)) => commands.trigger(OpenFile(path)),
        (Pick::Place(_, output), Some(path)) => commands.trigger(SaveAs(path, output)),
        (Pick::LeagueFiles | Pick::LeagueFolder, _) => commands.trigger(RankFiles(paths)),
    }
}
