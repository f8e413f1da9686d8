//! The whole app without a renderer, driven through egui_kittest.

mod champions;
mod endurance;
mod faults;
mod growing;
mod importing;
mod keeping;
mod mice;
mod panels;
mod staging;
mod tour;
mod watching;

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::{App, Component, Event, Mut, Resource, With, World};
use egui::accesskit::Role;
use egui::{Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::autosave::Autosave;
use super::champion::RunChampion;
use super::compare::Compare;
use super::files::OpenFile;
use super::headless;
use super::loading::Loader;
use super::playback::{Control, Playback, Step};
use super::preferences::Preferences;
use super::runs::{EditSettings, Restart, ReturnToBranch, Rewind, StartRun};
use super::screens::Shown;
use super::session::{Gesture, Session};
use super::staging::{Clock, Manager};
use crate::ecs::Stage;
use crate::files::{Disk, Storage};
use crate::sim::Run;
use crate::testing::{changes, settings};

const FRAME: f32 = 1.0 / 60.0;
const NEXT: Control = Control::Step(Step::Generation);

struct Window {
    harness: Harness<'static, App>,
    storage: Arc<dyn Storage>,
    folder: TempDir,
}

fn edit(text: &str) -> EditSettings {
    changes(text).into()
}

fn stroke(text: &str) -> EditSettings {
    let mut stroke = edit(text);
    stroke.wanted.gesture = Gesture::Stroke;
    stroke.wanted.is_slow = true;
    stroke
}

impl Window {
    fn open(preset: &str) -> Self {
        let mut window = Self::in_folder(tempfile::tempdir().unwrap());
        window.start(Run::new(settings(preset, ""), 1).unwrap());
        window
    }

    fn in_folder(folder: TempDir) -> Self {
        Self::with_storage(Arc::new(Disk(folder.path().to_owned())), folder)
    }

    fn with_storage(storage: Arc<dyn Storage>, folder: TempDir) -> Self {
        let mut app = headless::with_storage(storage.clone()).unwrap();
        app.world_mut().resource_mut::<Playback>().is_paused = true;
        let harness = Harness::builder()
            .with_size(vec2(1360.0, 900.0))
            .with_step_dt(FRAME)
            .build_ui_state(|ui, app| headless::show(app, ui), app);
        Self { harness, storage, folder }
    }

    /// Closes the window, and opens another on the same data folder.
    fn reopened(self) -> Self {
        drop(self.harness);
        let mut window = Self::with_storage(self.storage, self.folder);
        window.until(|window| !window.autosave().is_listing());
        window
    }

    fn world(&self) -> &World {
        self.harness.state().world()
    }

    fn get<R: Resource<Mutability = bevy::ecs::component::Mutable>>(&mut self) -> Mut<'_, R> {
        self.harness.state_mut().world_mut().resource_mut()
    }

    /// What is kept for the scene on show.
    fn shown<C: Component>(&self) -> &C {
        self.world().try_query_filtered::<&C, With<Shown>>().unwrap().single(self.world()).unwrap()
    }

    fn session(&self) -> &Session {
        self.shown()
    }

    fn run(&self) -> &Run {
        self.session().run()
    }

    fn stage(&self) -> Stage<'_> {
        Stage::of(self.world())
    }

    fn autosave(&self) -> &Autosave {
        self.world().resource()
    }

    fn kept_runs(&self) -> Vec<Run> {
        self.autosave().runs.iter().map(|kept| self.storage.load(&kept.path).unwrap()).collect()
    }

    fn trigger(&mut self, event: impl for<'a> Event<Trigger<'a>: Default>) {
        self.harness.state_mut().world_mut().trigger(event);
        self.harness.state_mut().world_mut().flush();
        self.frames(1);
    }

    /// Triggers an event, and waits for the work that it starts.
    #[track_caller]
    fn act(&mut self, event: impl for<'a> Event<Trigger<'a>: Default>) {
        self.trigger(event);
        self.settle();
    }

    fn start(&mut self, run: Run) {
        self.act(StartRun::from(run));
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            headless::advance(self.harness.state_mut(), FRAME);
            self.harness.step();
        }
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let started = std::time::Instant::now();
        while !is_done(self) {
            assert!(started.elapsed().as_secs() < 120, "the window is stuck");
            self.frames(1);
        }
        self.frames(2);
    }

    fn is_working_on_the_run(&self) -> bool {
        let world = self.world();
        self.session().is_busy()
            || world.resource::<Loader>().is_busy()
            || world.resource::<Playback>().step.is_some()
            || world.resource::<Clock>().is_catching_up(self.stage())
            || world.get_resource().is_some_and(Manager::is_breeding)
    }

    #[track_caller]
    fn settle(&mut self) {
        self.until(|window| {
            !window.is_working_on_the_run() && !window.shown::<Compare>().is_running()
        });
    }

    /// Until the champion has its report card, and any replay of it has the stage.
    #[track_caller]
    fn until_reported(&mut self) {
        self.until(|window| {
            window.shown::<RunChampion>().champion().map(|champion| champion.genes())
                == window.run().champion_genes()
        });
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.frames(8);
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.harness.get_by_role_and_label(Role::TextInput, label).click();
        self.frames(2);
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.frames(2);
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn drag(&mut self, path: &[Pos2]) {
        self.harness.hover_at(path[0]);
        self.harness.drag_at(path[0]);
        for &place in path {
            self.harness.hover_at(place);
            self.frames(1);
        }
        self.harness.drop_at(path[path.len() - 1]);
        self.frames(3);
    }

    /// Drags a slider through several places to `end`, from 0 at its left to 1 at its right.
    fn slide(&mut self, label: &str, end: f32) {
        let rail = self.harness.get_by_role_and_label(Role::Slider, label).rect();
        self.drag(&[0.5, 0.3, 0.6, end].map(|along| rail.lerp_inside(vec2(along, 0.5))));
    }

    fn open_file(&mut self, path: &Path) {
        self.act(OpenFile(path.to_owned()));
    }
}
