//! The whole app without a window or a renderer, for tests and benchmarks.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_egui::EguiPrimaryContextPass;

use super::layout::RootUi;
use super::runs::StartRun;
use super::screens::Shown;
use super::session::Session;
use crate::error::Result;
use crate::files::{Disk, Storage};
use crate::sim::Run;

/// The app on `run`, with its data in `folder`.
pub fn open(folder: &Path, run: Run) -> Result<App> {
    let mut app = with_storage(Arc::new(Disk(folder.to_owned())))?;
    app.world_mut().trigger(StartRun::from(run));
    Ok(app)
}

pub(super) fn with_storage(storage: Arc<dyn Storage>) -> Result<App> {
    let mut app = App::new();
    app.add_plugins((
        super::desktop::task_pools(),
        TimePlugin,
        StatesPlugin,
        TransformPlugin,
        AssetPlugin::default(),
    ));
    app.init_asset::<Image>().init_asset::<Mesh>();
    super::add_features(&mut app, storage, 1)?;
    app.add_plugins(super::desktop::dialog::plugin).update();
    Ok(app)
}

/// How far the run on show has come.
pub fn generations(app: &mut App) -> u64 {
    let mut shown = app.world_mut().query_filtered::<&Session, With<Shown>>();
    shown.single(app.world()).map_or(0, |session| session.run().generations())
}

/// Lets time pass by one frame.
pub fn advance(app: &mut App, seconds: f32) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds)))
        .update();
}

/// Draws the panels into `ui`, and carries out what the user asks for.
pub fn show(app: &mut App, ui: &mut egui::Ui) {
    app.insert_non_send(RootUi(RefCell::new(ui.new_child(egui::UiBuilder::new()))));
    app.world_mut().run_schedule(EguiPrimaryContextPass);
}
