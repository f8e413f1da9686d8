//! The order in which panels take their parts of the window.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Id, Panel, ScrollArea, Ui, UiBuilder};

use super::preferences::Preferences;
use crate::ui::palette::PANEL;
use crate::ui::theme;

/// What is left of the window. Each panel takes its part from it.
#[derive(Deref)]
pub struct RootUi(pub RefCell<Ui>);

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Keys,
    Top,
    Right,
    Bottom,
    Left,
    Centre,
    Overlays,
}

#[derive(Resource, Default)]
pub struct Keyboard {
    /// Whether no dialog or text field has it.
    pub is_free: bool,
}

pub fn plugin(app: &mut App) {
    use Layout::{Bottom, Centre, Keys, Left, Overlays, Right, Top};
    // Panels squeezed into nothing would be remembered that way.
    let is_visible = |ui: NonSend<RootUi>| {
        Preferences::is_visible(ui.borrow().ctx().viewport_rect().size().into())
    };
    // Events wait until all panels have seen the same state.
    app.init_resource::<Keyboard>()
        .configure_sets(
            EguiPrimaryContextPass,
            (Keys, Top, Right, Bottom, Left, Centre, Overlays)
                .chain_ignore_deferred()
                .run_if(is_visible),
        )
        .add_systems(EguiPrimaryContextPass, prepare.before(Keys));
}

pub fn prepare(
    ui: NonSend<RootUi>,
    preferences: Res<Preferences>,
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
    keyboard.is_free = !context.text_edit_focused();
}

/// For while a dialog is open. It runs between [`prepare`] and [`Layout::Keys`].
pub fn take_keyboard() -> ScheduleConfigs<ScheduleSystem> {
    (|mut keyboard: ResMut<Keyboard>| keyboard.is_free = false).after(prepare).before(Layout::Keys)
}

pub fn panel_frame() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(egui::Margin::symmetric(10, 7))
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Side {
    Left,
    Right,
}

/// The left-hand panel. Returns the width to remember.
pub fn settings_panel(
    ui: &mut Ui,
    preferences: &Preferences,
    contents: impl FnOnce(&mut Ui),
) -> f32 {
    let widths = 300.0..=(0.3 * ui.ctx().viewport_rect().width()).max(304.0);
    side_panel(ui, Side::Left, preferences.settings_width, widths, contents)
}

/// The right-hand panel. Returns the width to remember.
pub fn status_panel(ui: &mut Ui, preferences: &Preferences, contents: impl FnOnce(&mut Ui)) -> f32 {
    let widths = 236.0..=(0.28 * ui.ctx().viewport_rect().width()).max(244.0);
    side_panel(ui, Side::Right, preferences.status_width, widths, contents)
}

/// A side panel whose width is not the user's to choose.
pub fn fixed_panel(ui: &mut Ui, side: Side, width: f32, contents: impl FnOnce(&mut Ui)) {
    side_panel(ui, side, width, width..=width, contents);
}

/// A scrolling panel, which starts out `width` wide. On an upright screen the two share a strip.
fn side_panel(
    ui: &mut Ui,
    side: Side,
    width: f32,
    widths: RangeInclusive<f32>,
    contents: impl FnOnce(&mut Ui),
) -> f32 {
    let window = ui.ctx().viewport_rect();
    let id = Id::new((side, *widths.end() < width, widths.start() == widths.end()));
    let scrolling = |ui: &mut Ui| ScrollArea::vertical().auto_shrink(false).show(ui, contents);
    if window.width() >= window.height() {
        let panel = if side == Side::Left { Panel::left(id) } else { Panel::right(id) };
        // A narrow window squeezes the panel, which is no wish of the user's.
        let squeezed = width.clamp(*widths.start(), *widths.end());
        let panel = panel
            .frame(panel_frame())
            .resizable(widths.start() < widths.end())
            .default_size(squeezed);
        let shown = panel.size_range(widths).show(ui, scrolling).response.rect.width();
        return if (shown - squeezed).abs() < 1.0 { width } else { shown };
    }
    let strip = window.with_min_y(window.bottom() - 0.3 * window.height());
    if ui.available_rect_before_wrap().bottom() > strip.center().y {
        Panel::bottom("strip")
            .frame(panel_frame())
            .exact_size(strip.height())
            .resizable(false)
            .show(ui, Ui::take_available_space);
    }
    let (left, right) = strip.split_left_right_at_fraction(0.5);
    let half = if side == Side::Left { left } else { right } - panel_frame().inner_margin;
    scrolling(&mut ui.new_child(UiBuilder::new().id_salt(id).max_rect(half)));
    width
}
