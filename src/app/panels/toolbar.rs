use bevy::prelude::{Commands, NonSend, Res, Single, State, With};
use egui::{Button, ComboBox, Panel, Slider, Ui, vec2};

use super::menus::Menus;
use crate::app::compare::ToggleCompare;
use crate::app::layout::{RootUi, panel_frame};
use crate::app::notices::ShowError;
use crate::app::playback::{Control, Playback, SPEEDS, Step};
use crate::app::runs::{OpenSettings, Restart};
use crate::app::screens::{Mode, SceneShown, ShowScene, Shown};
use crate::app::session::Session;
use crate::scenes;
use crate::settings::Settings;

/// Narrower than this, the playback buttons lose their words.
const WIDTH_FOR_WORDS: f32 = 1240.0;

pub fn toolbar(
    mut commands: Commands,
    ui: NonSend<RootUi>,
    mut menus: Menus,
    session: Single<&Session, With<Shown>>,
    playback: Res<Playback>,
    scene: Res<State<SceneShown>>,
    mode: Res<State<Mode>>,
) {
    let (commands, is_comparing) = (&mut commands, **mode == Mode::Compare);
    Panel::top("toolbar").frame(panel_frame()).show(&mut ui.borrow_mut(), |ui| {
        let has_words = ui.available_width() >= WIDTH_FOR_WORDS;
        ui.horizontal_wrapped(|ui| {
            if !has_words {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.spacing_mut().button_padding.x = 5.0;
            }
            menus.show(ui, &session, commands);
            ui.separator();
            for (index, known) in scenes::all().into_iter().enumerate() {
                if ui
                    .selectable_label(index == scene.0, known.schema.title)
                    .on_hover_text(format!("Each scene keeps its run ({})", index + 1))
                    .clicked()
                {
                    commands.trigger(ShowScene(index));
                }
            }
            if !menus.preferences.is_projector {
                let settings = menus.champion.world();
                presets(ui, menus.league_world().unwrap_or(settings), **mode, commands);
            } else if super::projects_a_brain(&menus.preferences, **mode, &session)
                && session.branch.lesson.is_none()
            {
                ui.separator();
                ui.toggle_value(&mut menus.preferences.projects_sliders, "Sliders");
            }
            ui.separator();
            transport(ui, *playback, **mode, has_words, commands);
            let mut is_toggled = |text: &str, is_on: bool, hint: &str| {
                ui.add_enabled(mode.is_about_the_run(), Button::new(text).selected(is_on))
                    .on_hover_text(hint)
                    .clicked()
            };
            if is_toggled("⚡ Turbo", session.is_turbo(), "Evolve as fast as the machine can (T)")
            {
                commands.trigger(Control::ToggleTurbo);
            }
            if is_toggled("Compare", is_comparing, "Was it luck? Test settings over many runs (C)")
            {
                commands.trigger(ToggleCompare);
            }
        });
    });
}

fn transport(
    ui: &mut Ui,
    playback: Playback,
    mode: Mode,
    has_words: bool,
    commands: &mut Commands,
) {
    let mut is_chosen = |icon: &str, word: &str, hint: &str| {
        let is_enabled =
            mode == Mode::Evolving || word != "Next" && matches!(mode, Mode::Champion | Mode::Race);
        let (text, width) =
            if has_words { (format!("{icon} {word}"), 72.0) } else { (icon.to_owned(), 28.0) };
        let button = ui
            .add_enabled(is_enabled, Button::new(text).min_size(vec2(width, 0.0)))
            .on_hover_text(hint);
        button
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, is_enabled, word));
        button.clicked()
    };
    let (icon, word) = if playback.is_paused { ("▶", "Play") } else { ("⏸", "Pause") };
    for (icon, word, hint, control) in [
        (icon, word, "Pause or play (Space)", Control::TogglePause),
        ("+1", "Tick", "Advance by a single tick (S)", Control::Step(Step::Tick)),
        (
            "⏭",
            "Next",
            "Finish this generation unseen, with the same result (N)",
            Control::Step(Step::Generation),
        ),
    ] {
        if is_chosen(icon, word, hint) {
            commands.trigger(control);
        }
    }
    if is_chosen("⟲", "Restart", "Start again with these settings and this seed (R)") {
        commands.trigger(Restart::default());
    }
    let mut index = playback.speed_index;
    ui.spacing_mut().slider_width = if has_words { 110.0 } else { 64.0 };
    let slider = ui.add(Slider::new(&mut index, 0..=SPEEDS.len() - 1).show_value(false));
    ui.add_sized([36.0, 20.0], egui::Label::new(format!("{}x", SPEEDS[index])));
    slider.widget_info(|| {
        egui::WidgetInfo::slider(true, index as f64, format!("Speed {}x", SPEEDS[index]))
    });
    if slider.on_hover_text("Speed, which never changes a result (Up, Down)").changed() {
        commands.trigger(Control::SetSpeed(index));
    }
}

fn presets(ui: &mut Ui, settings: &Settings, mode: Mode, commands: &mut Commands) {
    let current = settings.preset_name();
    let menu =
        ComboBox::from_id_salt("preset").width(124.0).selected_text(current).show_ui(ui, |ui| {
            for preset in &settings.schema().presets {
                let description = preset.description().collect::<Vec<_>>().join(" ");
                if ui
                    .selectable_label(preset.name == current, preset.name)
                    .on_hover_text(description)
                    .clicked()
                {
                    match Settings::preset(preset.name) {
                        Ok(settings) => commands.trigger(OpenSettings(settings.into())),
                        Err(error) => commands.trigger(ShowError(error.to_string())),
                    }
                }
            }
        });
    menu.response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, format!("Preset: {current}"))
    });
    menu.response.on_hover_text(match mode.has_own_world() {
        true => "Test in a preset's world",
        false => "Start a new run from a preset; this run's champion is kept",
    });
}
