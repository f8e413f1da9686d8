//! The middle of the window: a line that says what is on show, and the scene's own picture.

use egui::{Frame, Margin, Ui, UiBuilder};

use super::{banner, breeding_show};
use crate::app::action::Action;
use crate::app::preferences::Preferences;
use crate::app::session::Playback;
use crate::app::tab::Tab;

const BANNER_HEIGHT: f32 = 49.0;

pub fn stage(
    ui: &mut Ui,
    tab: &mut Tab,
    playback: Playback,
    preferences: &Preferences,
    has_keyboard: bool,
    actions: &mut Vec<Action>,
) {
    Frame::new().inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
        // Always room for two lines, so that the stage does not move under the pointer.
        ui.set_min_height(BANNER_HEIGHT);
        ui.horizontal_wrapped(|ui| banner::show(ui, tab, actions))
    });
    let area = ui.available_rect_before_wrap();
    let is_pressed =
        ui.rect_contains_pointer(area) && ui.input(|input| input.pointer.primary_pressed());
    // egui may run a frame twice, and a key must count once.
    if has_keyboard && ui.ctx().current_pass_index() == 0 {
        tab.steer(ui, is_pressed);
    }
    let (is_racing, mut requests) = (tab.is_racing(), Vec::new());
    let (shot, view) = tab.shot(playback, preferences);
    ui.scope_builder(UiBuilder::new().max_rect(area), |ui| {
        ui.shrink_clip_rect(area);
        view.draw(ui, &shot, &mut requests);
    });
    actions.extend(requests.into_iter().filter(|_| !is_racing).map(Action::from));
    if let (Some((lineage, seconds)), None) = (&tab.session.breeding_show, &tab.requested) {
        breeding_show::show(ui, area, lineage, tab.session.run().gene_space(), *seconds, actions);
    }
}
