use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, PopupCloseBehavior, Ui};

use crate::app::Lab;
use crate::app::action::Action;
use crate::app::preferences::SCALES;
use crate::app::session::PATIENCE_SECONDS;
use crate::ui::widgets::{primary_button, spelled_out};

pub fn menus(ui: &mut Ui, lab: &mut Lab, actions: &mut Vec<Action>) {
    let mut item = |ui: &mut Ui, text: &str, is_enabled: bool, action: Action| {
        if ui.add_enabled(is_enabled, Button::new(text)).clicked() {
            actions.push(action);
            ui.close();
        }
    };
    let title =
        |text: &'static str| MenuButton::from_button(Button::new(text).frame_when_inactive(false));
    let tab = &lab.tabs[lab.current];
    let has_champion =
        tab.shown_champion().is_some() || tab.session.run().progress().champion.is_some();

    title("File").ui(ui, |ui| {
        item(ui, "Open…", true, Action::AskToOpen);
        let mut earlier = lab
            .autosave
            .runs
            .iter()
            .filter(|kept| kept.scene == tab.scene_type.schema.name)
            .peekable();
        ui.add_enabled_ui(earlier.peek().is_some(), |ui| {
            ui.menu_button("Continue an earlier run", |ui| {
                egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                    earlier.for_each(|kept| {
                        item(ui, &kept.describe(), true, Action::Open(kept.path.clone()))
                    })
                });
            })
        });
        ui.separator();
        item(ui, "Save champion…", has_champion, Action::AskToSaveChampion);
        item(ui, "Export champion as JSON…", has_champion, Action::AskToExportChampion);
        item(ui, "Save settings…", true, Action::AskToSaveSettings);
        item(ui, "Save whole run…", true, Action::AskToSaveRun);
        ui.separator();
        item(ui, "Quit", true, Action::Quit);
    });
    title("Lessons").ui(ui, |ui| {
        for lesson in &lab.lessons {
            item(ui, &lesson.title, true, Action::Lesson(Some(lesson.clone().into())));
        }
    });
    title("Race").ui(ui, |ui| {
        let has_rival = has_champion
            || lab.autosave.champions.iter().any(|kept| kept.scene == tab.scene_type.schema.name);
        let is_playable = tab.view.controls().is_some();
        item(ui, "Play alone", is_playable, Action::PlayAlone);
        item(ui, "Race the champions", is_playable && has_rival, Action::RaceChampions);
    });
    let preferences = &mut lab.preferences;
    title("View")
        .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside))
        .ui(ui, |ui| {
            ui.checkbox(
                &mut preferences.moves_on,
                format!("Move on after {PATIENCE_SECONDS} seconds"),
            )
            .on_hover_text("The rest of a long round is worked out unseen, with the same fitness");
            ui.checkbox(&mut preferences.shows_every_round, "Watch every course in turn")
                .on_hover_text("Otherwise only the first is shown, with the same result");
            ui.checkbox(&mut preferences.shows_breeding, "Show breeding at slow speeds");
            ui.separator();
            ui.checkbox(&mut preferences.is_projector, "Projector mode (P)");
            ui.horizontal(|ui| {
                ui.label(format!("Scale {:.0}%", 100.0 * preferences.scale));
                for (text, step) in [("Smaller", -0.125), ("Larger", 0.125)] {
                    if ui
                        .add_enabled(
                            SCALES.contains(&(preferences.scale + step)),
                            Button::new(text).frame_when_inactive(true),
                        )
                        .clicked()
                    {
                        preferences.scale += step;
                    }
                }
            });
            ui.separator();
            item(ui, "Keys and help (F1)", true, Action::ToggleHelp);
        });
}

/// A strip that offers each scene's last run, and blocks nothing.
pub fn offer_earlier_runs(ui: &mut Ui, lab: &mut Lab, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        let runs = &lab.offered_runs;
        let names: Vec<String> = runs
            .iter()
            .map(|kept| format!("{} ({})", spelled_out(&kept.scene), kept.age))
            .collect();
        ui.label(format!("Continue where you left off? {}", names.join(", ")));
        let is_accepted = primary_button(ui, "Continue").clicked();
        if is_accepted {
            // The most recent is opened last, and so ends up on show.
            actions.extend(runs.iter().rev().map(|kept| Action::Open(kept.path.clone())));
        }
        let is_declined =
            ui.button("Not now").on_hover_text("They stay in the File menu").clicked();
        if is_accepted || is_declined {
            lab.offered_runs.clear();
        }
    });
}
