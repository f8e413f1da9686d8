//! Where the panels go.

use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::action::Action;
use super::files::Dialog;
use super::preferences::Preferences;
use super::{Lab, panels, shortcuts};
use crate::ui::palette::{BACKDROP, PANEL};
use crate::ui::theme;

impl Lab {
    /// Draws one frame into the window's root `Ui`, and carries out what the user asked for.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        // Panels squeezed into nothing would be remembered that way.
        if !Preferences::is_visible(ui.available_size().into()) {
            return;
        }
        if !std::mem::replace(&mut self.has_theme, true) {
            theme::install(&context);
            ui.reset_style();
        }
        context.set_zoom_factor(
            self.preferences.zoom(context.viewport_rect().size() * context.zoom_factor()),
        );

        let mut actions: Vec<Action> = ui.input(|input| {
            input
                .raw
                .dropped_files
                .iter()
                .map(|file| Action::Open(file.path().to_owned()))
                .collect()
        });
        let has_keyboard = !self.files.is_asking() && !context.text_edit_focused();
        if has_keyboard {
            shortcuts::collect(ui, self.tabs[self.current].is_racing(), &mut actions);
        }
        self.show_panels(ui, has_keyboard, &mut actions);
        if self.shows_help {
            shortcuts::show_help(ui, &mut actions);
        }
        self.notices.show(ui);
        match self.files.show(&context) {
            Some((Dialog::Open, path)) => actions.push(Action::Open(path)),
            Some((Dialog::Save(_, output), path)) => self.save(output, path),
            None => {}
        }
        if !actions.is_empty() {
            context.request_repaint();
        }
        actions.into_iter().for_each(|action| self.perform(action));
    }

    fn show_panels(&mut self, ui: &mut Ui, has_keyboard: bool, actions: &mut Vec<Action>) {
        let frame = Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 7));
        let (size, is_projector) = (ui.available_size(), self.preferences.is_projector);
        Panel::top("toolbar").frame(frame).show(ui, |ui| panels::toolbar(ui, self, actions));
        if !self.offered_runs.is_empty() {
            Panel::top("offer")
                .frame(frame)
                .show(ui, |ui| panels::offer_earlier_runs(ui, self, actions));
        }
        let Self { tabs, current, preferences, playback, autosave, .. } = self;
        let tab = &mut tabs[*current];

        if !tab.is_comparing {
            let panel = Panel::bottom("chart")
                .frame(frame)
                .resizable(true)
                .default_size(preferences.plot_height)
                .size_range(120.0..=(0.3 * size.y).max(150.0));
            let shown =
                panel.show(ui, |ui| panels::chart(ui, tab, *playback, preferences, actions));
            preferences.plot_height = shown.response.rect.height();
        }
        let panel = Panel::left("settings")
            .frame(frame)
            .default_size(preferences.settings_width)
            .size_range(300.0..=(0.3 * size.x).max(304.0));
        let shown = panel.show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| panels::settings(ui, tab, is_projector, actions))
        });
        preferences.settings_width = shown.response.rect.width();
        if !tab.is_comparing && !is_projector {
            let panel = Panel::right("status")
                .frame(frame)
                .default_size(preferences.status_width)
                .size_range(236.0..=(0.28 * size.x).max(244.0));
            let contents =
                |ui: &mut Ui| panels::status(ui, tab, autosave, *playback, preferences, actions);
            preferences.status_width = panel
                .show(ui, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, contents))
                .response
                .rect
                .width();
        }
        CentralPanel::no_frame().frame(Frame::new().fill(BACKDROP)).show(ui, |ui| {
            if tab.is_comparing {
                let settings = tab.session.run().settings();
                Frame::new().inner_margin(12).show(ui, |ui| {
                    tab.compare.show(
                        ui,
                        settings,
                        tab.session.run().seed(),
                        preferences.boldness(),
                        actions,
                    )
                });
            } else {
                panels::stage(ui, tab, *playback, preferences, has_keyboard, actions);
            }
        });
    }
}
