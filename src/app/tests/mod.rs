//! The whole window, driven through egui_kittest without a renderer.

mod endurance;
mod faults;
mod keeping;
mod panels;
mod watching;

use std::path::Path;

use egui::accesskit::Role;
use egui::{Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::Lab;
use super::action::Action;
use super::tab::Tab;
use crate::sim::Run;
use crate::testing::settings;

const FRAME: f32 = 1.0 / 60.0;

struct Window {
    harness: Harness<'static, Lab>,
    folder: TempDir,
}

impl Window {
    fn open(preset: &str) -> Self {
        let mut window = Self::in_folder(tempfile::tempdir().unwrap());
        window.lab().start(Run::new(settings(preset, ""), 1).unwrap());
        window.frames(2);
        window
    }

    fn in_folder(folder: TempDir) -> Self {
        let mut lab = Lab::new(folder.path().to_owned(), 1).unwrap();
        lab.playback.is_paused = true;
        let harness = Harness::builder()
            .with_size(vec2(1360.0, 900.0))
            .with_step_dt(FRAME)
            .build_ui_state(|ui, lab: &mut Lab| lab.show(ui), lab);
        Self { harness, folder }
    }

    /// Closes the window, and opens another on the same data folder.
    fn reopened(self) -> Self {
        drop(self.harness);
        let mut window = Self::in_folder(self.folder);
        window.until(|lab| !lab.autosave.is_listing());
        window
    }

    fn kept_runs(&mut self) -> Vec<Run> {
        self.lab().autosave.runs.iter().map(|kept| Run::load(&kept.path).unwrap()).collect()
    }

    fn lab(&mut self) -> &mut Lab {
        self.harness.state_mut()
    }

    fn run(&self) -> &Run {
        tab(self.harness.state()).session.run()
    }

    fn act(&mut self, action: Action) {
        self.lab().perform(action);
        self.frames(1);
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.lab().advance(FRAME);
            self.harness.step();
        }
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Lab) -> bool) {
        let started = std::time::Instant::now();
        while !is_done(self.harness.state()) {
            assert!(started.elapsed().as_secs() < 120, "the window is stuck");
            self.frames(1);
        }
        self.frames(2);
    }

    #[track_caller]
    fn settle(&mut self) {
        self.until(|lab| {
            tab(lab).session.task().is_none()
                && !lab.files.is_reading()
                && !tab(lab).compare.is_running()
        });
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.frames(8);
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
        self.act(Action::Open(path.to_owned()));
        self.settle();
    }
}

fn tab(lab: &Lab) -> &Tab {
    &lab.tabs[lab.current]
}
