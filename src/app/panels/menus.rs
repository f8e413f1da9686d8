use bevy::ecs::system::SystemParam;
use bevy::prelude::{AppExit, Commands, Event, NonSend, Res, ResMut, State};
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, Panel, PopupCloseBehavior, Ui};

use super::champion::languages;
use crate::app::IS_DESKTOP;
use crate::app::autosave::{Autosave, ContinueRun};
use crate::app::champion::ChosenChampion;
use crate::app::files::{AskFor, Paste, Pick};
use crate::app::layout::{RootUi, panel_frame};
use crate::app::league::{LeagueOnShow, RankKept, ShowLeague};
use crate::app::lessons::{Lessons, OpenLesson, WriteLesson};
use crate::app::links::CopyLink;
use crate::app::preferences::{Preferences, SCALES};
use crate::app::race::StartRace;
use crate::app::screens::Mode;
use crate::app::session::Session;
use crate::app::shortcuts::Help;
use crate::app::staging::PATIENCE_SECONDS;
use crate::app::tour::StartTour;
use crate::app::views::{Views, pass_on};
use crate::settings::Settings;
use crate::ui::widgets::{primary_button, spelled_out};

#[derive(SystemParam)]
pub struct Menus<'w, 's> {
    pub preferences: ResMut<'w, Preferences>,
    help: ResMut<'w, Help>,
    autosave: Res<'w, Autosave>,
    lessons: Res<'w, Lessons>,
    pub champion: ChosenChampion<'w, 's>,
    league: Option<Res<'w, LeagueOnShow>>,
    mode: Res<'w, State<Mode>>,
    views: NonSend<'w, Views>,
}

fn title(text: &'static str) -> MenuButton<'static> {
    MenuButton::from_button(Button::new(text).frame_when_inactive(false))
}

fn item(
    ui: &mut Ui,
    text: &str,
    is_enabled: bool,
    event: impl for<'a> Event<Trigger<'a>: Default>,
    commands: &mut Commands,
) {
    if ui.add_enabled(is_enabled, Button::new(text)).clicked() {
        commands.trigger(event);
        ui.close();
    }
}

impl Menus<'_, '_> {
    pub fn league_world(&self) -> Option<&Settings> {
        self.league.as_ref().filter(|_| **self.mode == Mode::League).map(|league| league.world())
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, commands: &mut Commands) {
        let scene = session.run().settings().schema().name;
        let is_league = **self.mode == Mode::League;
        let has_champion = self.champion.exists() && !is_league;
        let has_run = self.mode.is_about_the_run();
        title("File").ui(ui, |ui| {
            item(ui, "Open…", true, Pick::File, commands);
            let mut earlier =
                self.autosave.runs.iter().filter(|kept| kept.scene == scene).peekable();
            ui.add_enabled_ui(earlier.peek().is_some(), |ui| {
                ui.menu_button("Continue an earlier run", |ui| {
                    egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                        for kept in earlier {
                            item(ui, &kept.describe(), true, ContinueRun(kept.clone()), commands);
                        }
                    });
                })
            });
            if IS_DESKTOP {
                item(ui, "Open the copied link or maze", true, Paste, commands);
            }
            ui.separator();
            item(ui, "Save champion…", has_champion, AskFor::ChampionPath, commands);
            ui.add_enabled_ui(has_champion && self.champion.has_network(), |ui| {
                ui.menu_button("Export as code", |ui| languages(ui, commands))
            });
            item(ui, "Export champion as JSON…", has_champion, AskFor::JsonPath, commands);
            if let Some((text, request)) = self.views.of(session.run()).file_item()
                && ui.add_enabled(self.mode.has_stage(), Button::new(text)).clicked()
            {
                pass_on(commands, session.run(), [request]);
                ui.close();
            }
            item(ui, "Save settings…", true, AskFor::SettingsPath { with_seed: false }, commands);
            item(
                ui,
                "Save settings and seed…",
                has_run,
                AskFor::SettingsPath { with_seed: true },
                commands,
            );
            item(ui, "Save whole run…", has_run, AskFor::RunPath, commands);
            item(ui, "Copy link", has_run, CopyLink, commands);
            if IS_DESKTOP {
                ui.separator();
                if ui.button("Quit").clicked() {
                    commands.write_message(AppExit::Success);
                }
            }
        });
        title("Lessons").ui(ui, |ui| {
            item(ui, "Take the tour", true, StartTour, commands);
            ui.separator();
            for lesson in self.lessons.0.iter() {
                item(ui, &lesson.title, true, OpenLesson(lesson.clone()), commands);
            }
            ui.separator();
            item(ui, "Open a lesson…", true, Pick::File, commands);
            item(ui, "Save as lesson…", has_run, WriteLesson, commands);
        });
        title("Race").ui(ui, |ui| {
            let has_kept = self.autosave.champions.of(scene).next().is_some();
            let is_playable = self.views.of(session.run()).controls().is_some() && !is_league;
            item(ui, "Play alone", is_playable, StartRace::Alone, commands);
            item(
                ui,
                "Race the champions",
                is_playable && (has_champion || has_kept),
                StartRace::Champions,
                commands,
            );
            if session.run().scene().baselines().is_some() {
                item(
                    ui,
                    "The champion against known methods",
                    has_champion,
                    StartRace::Baselines,
                    commands,
                );
            }
            ui.separator();
            ui.menu_button("Rank champions", |ui| {
                item(ui, "In a folder…", true, Pick::LeagueFolder, commands);
                item(ui, "In several files…", true, Pick::LeagueFiles, commands);
                item(ui, "Those that are kept", has_kept, RankKept, commands);
            });
            item(
                ui,
                "Show the last ranking",
                self.league.is_some() && !is_league,
                ShowLeague,
                commands,
            );
        });
        title("View")
            .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside))
            .ui(ui, |ui| {
                view_options(ui, &mut self.preferences);
                if ui.button("Keys and help (F1)").clicked() {
                    self.help.is_open = true;
                    ui.close();
                }
            });
    }
}

fn view_options(ui: &mut Ui, preferences: &mut Preferences) {
    ui.checkbox(&mut preferences.moves_on, format!("Move on after {PATIENCE_SECONDS} seconds"))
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
}

/// A strip that offers each scene's last run, and blocks nothing.
pub fn offer_earlier_runs(
    mut commands: Commands,
    ui: NonSend<RootUi>,
    mut autosave: ResMut<Autosave>,
) {
    let runs = &mut autosave.offered_runs;
    if runs.is_empty() {
        return;
    }
    Panel::top("offer").frame(panel_frame()).show(&mut ui.borrow_mut(), |ui| {
        ui.horizontal_wrapped(|ui| {
            let names: Vec<String> = runs
                .iter()
                .map(|kept| format!("{} ({})", spelled_out(&kept.scene), kept.age))
                .collect();
            ui.label(format!("Continue where you left off? {}", names.join(", ")));
            if primary_button(ui, "Continue").clicked() {
                // The most recent is opened last, and so ends up on show.
                runs.drain(..).rev().for_each(|kept| commands.trigger(ContinueRun(kept)));
            }
            if ui.button("Not now").on_hover_text("They stay in the File menu").clicked() {
                runs.clear();
            }
        })
    });
}
