//! The order in which panels take their parts of the window.

use std::cell::RefCell;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::files::Picker;
use super::preferences::Preferences;
use crate::ui::palette::PANEL;
use crate::ui::theme;

/// What is left of the window. Each panel takes its part from it.
#[derive(Deref)]
pub struct RootUi(pub RefCell<egui::Ui>);

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Keys,
    Top,
    Bottom,
    Sides,
    Centre,
    Overlays,
}

#[derive(Resource, Default)]
pub struct Keyboard {
    /// Whether no dialog or text field has it.
    pub is_free: bool,
}

pub fn plugin(app: &mut App) {
    use Layout::{Bottom, Centre, Keys, Overlays, Sides, Top};
    // Panels squeezed into nothing would be remembered that way.
    let is_visible = |ui: NonSend<RootUi>| {
        Preferences::is_visible(ui.borrow().ctx().viewport_rect().size().into())
    };
    // Events wait until all panels have seen the same state.
    app.init_resource::<Keyboard>()
        .configure_sets(
            EguiPrimaryContextPass,
            (Keys, Top, Bottom, Sides, Centre, Overlays).chain_ignore_deferred().run_if(is_visible),
        )
        .add_systems(EguiPrimaryContextPass, prepare.before(Keys));
}

pub fn prepare(
    ui: NonSend<RootUi>,
    preferences: Res<Preferences>,
    picker: Res<Picker>,
    mut keyboard: ResMut<Keyboard>,
    mut has_theme: Local<bool>,
) {
    let context = ui.borrow().ctx().clone();
    if !std::mem::replace(&mut *has_theme, true) {
        theme::install(&context);
        ui.borrow_mut().reset_style();
    }
    let size = context.viewport_rect().size() * context.zoom_factor();
    if Preferences::is_visible(size.into()) {
        context.set_zoom_factor(preferences.zoom(size));
    }
    keyboard.is_free = !picker.is_open() && !context.text_edit_focused();
}

pub fn panel_frame() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(egui::Margin::symmetric(10, 7))
}
