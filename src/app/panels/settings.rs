//! The left-hand panel: the run's settings, or its lesson.

use bevy::prelude::*;
use egui::{CollapsingHeader, RichText, Ui};

use crate::app::compare::Compare;
use crate::app::layout::{RootUi, settings_panel};
use crate::app::lessons::{Lessons, Prediction};
use crate::app::preferences::Preferences;
use crate::app::runs::EditSettings;
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::settings::{Setting, Settings};
use crate::ui::palette::PINK;
use crate::ui::setting_row::{has_row, setting_rows};
use crate::ui::widgets::{section, section_title};

pub fn settings(
    mut commands: Commands,
    ui: NonSend<RootUi>,
    shown: Single<(&Session, &Compare, &mut Prediction), With<Shown>>,
    lessons: Res<Lessons>,
    mut preferences: ResMut<Preferences>,
) {
    let (session, compare, mut prediction) = shown.into_inner();
    let ui = &mut *ui.borrow_mut();
    let commands = &mut commands;
    let settings = session.run().settings();
    let contents = |ui: &mut Ui| match &session.branch.lesson {
        Some(lesson) => {
            prediction.show(ui, lesson, compare, &lessons, commands);
            if !lesson.sliders.is_empty() {
                section(ui, "Try changing");
            }
            let sliders =
                lesson.sliders.iter().filter_map(|key| settings.schema().setting(key).ok());
            rows(ui, &sliders.collect::<Vec<_>>(), settings, commands);
        }
        None => groups(ui, settings, preferences.is_projector, commands),
    };
    preferences.settings_width = settings_panel(ui, &preferences, contents);
}

fn rows(ui: &mut Ui, members: &[&Setting], settings: &Settings, commands: &mut Commands) {
    if let Some(changes) = setting_rows(ui, members, settings) {
        commands.trigger(EditSettings::from(changes));
    }
}

fn groups(ui: &mut Ui, settings: &Settings, is_projector: bool, commands: &mut Commands) {
    let preset = settings.base();
    for (group, members) in settings.schema().groups() {
        let (main, more): (Vec<&Setting>, Vec<&Setting>) = members
            .into_iter()
            .filter(|setting| has_row(setting, settings))
            .partition(|setting| setting.is_main);
        if !main.is_empty() {
            section(ui, group);
            rows(ui, &main, settings, commands);
        }
        if !more.is_empty() && !is_projector {
            let title = if main.is_empty() {
                section_title(group)
            } else {
                RichText::new(format!("More {group} settings")).small().weak()
            };
            let has_changes =
                more.iter().any(|setting| settings.value(setting) != preset.value(setting));
            let title = if has_changes { title.color(PINK) } else { title };
            CollapsingHeader::new(title)
                .id_salt((settings.schema().name, group))
                .show_unindented(ui, |ui| rows(ui, &more, settings, commands));
        }
    }
}
