use egui::{Button, ComboBox, Slider, Ui, vec2};

use super::menus;
use crate::app::Lab;
use crate::app::action::Action;
use crate::app::session::SPEEDS;
use crate::settings::Settings;

/// Narrower than this, the playback buttons lose their words.
const WIDTH_FOR_WORDS: f32 = 1180.0;

pub fn toolbar(ui: &mut Ui, lab: &mut Lab, actions: &mut Vec<Action>) {
    let has_words = ui.available_width() >= WIDTH_FOR_WORDS;
    ui.horizontal_wrapped(|ui| {
        menus::menus(ui, lab, actions);
        ui.separator();
        for (index, tab) in lab.tabs.iter().enumerate() {
            if ui
                .selectable_label(index == lab.current, tab.scene_type.schema.title)
                .on_hover_text(format!("Each scene keeps its run ({})", index + 1))
                .clicked()
            {
                actions.push(Action::ShowScene(index));
            }
        }
        if !lab.preferences.is_projector {
            presets(ui, lab, actions);
        }
        ui.separator();

        let tab = &lab.tabs[lab.current];
        let (icon, word) = if lab.playback.is_paused { ("▶", "Play") } else { ("⏸", "Pause") };
        for (icon, word, hint, action) in [
            (icon, word, "Pause or play (Space)", Action::TogglePause),
            ("+1", "Tick", "Advance by a single tick (S)", Action::Tick),
            (
                "⏭",
                "Next",
                "Finish this generation unseen, with the same result (N)",
                Action::NextGeneration,
            ),
            (
                "⟲",
                "Restart",
                "Start again with these settings and this seed (R)",
                Action::Restart(None),
            ),
        ] {
            let (text, width) =
                if has_words { (format!("{icon} {word}"), 72.0) } else { (icon.to_owned(), 28.0) };
            let button = ui
                .add_enabled(!tab.is_comparing, Button::new(text).min_size(vec2(width, 0.0)))
                .on_hover_text(hint);
            button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, word));
            if button.clicked() {
                actions.push(action);
            }
        }
        let mut speed_index = lab.playback.speed_index;
        ui.spacing_mut().slider_width = if has_words { 110.0 } else { 72.0 };
        let slider = ui
            .add(Slider::new(&mut speed_index, 0..=SPEEDS.len() - 1).show_value(false))
            .on_hover_text("Speed, which never changes a result (Up, Down)");
        ui.add_sized([36.0, 20.0], egui::Label::new(format!("{}x", SPEEDS[speed_index])));
        if slider.changed() {
            actions.push(Action::SetSpeed(speed_index));
        }
        for (text, is_on, hint, action) in [
            (
                "⚡ Turbo",
                tab.session.is_turbo(),
                "Evolve as fast as the machine can (T)",
                Action::ToggleTurbo,
            ),
            (
                "Compare",
                tab.is_comparing,
                "Was it luck? Test settings over many runs (C)",
                Action::ToggleCompare,
            ),
        ] {
            if ui.add(Button::new(text).selected(is_on)).on_hover_text(hint).clicked() {
                actions.push(action);
            }
        }
    });
}

fn presets(ui: &mut Ui, lab: &mut Lab, actions: &mut Vec<Action>) {
    let tab = &mut lab.tabs[lab.current];
    let current = tab.session.run().settings().preset_name();
    let menu =
        ComboBox::from_id_salt("preset").width(124.0).selected_text(current).show_ui(ui, |ui| {
            for preset in &tab.scene_type.schema.presets {
                let description = preset.description().collect::<Vec<_>>().join(" ");
                if ui
                    .selectable_label(preset.name == current, preset.name)
                    .on_hover_text(description)
                    .clicked()
                {
                    actions.push(Action::Lesson(None));
                    actions.push(Settings::preset(preset.name).map_or_else(
                        |error| Action::ShowError(error.to_string()),
                        |settings| Action::Start(settings, None),
                    ));
                }
            }
        });
    menu.response.on_hover_text("Start a new run from a preset; this run's champion is kept");
}
