//! The left-hand panel beside a champion or a league: the world in which they are tested.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{CollapsingHeader, RichText, Ui};

use super::champion::ChampionOnShow;
use super::layout::{Layout, RootUi, settings_panel};
use super::league::LeagueOnShow;
use super::preferences::Preferences;
use super::screens::{Mode, Shown};
use super::session::Session;
use crate::league::League;
use crate::settings::{Changes, Role, Setting, Settings};
use crate::ui::setting_row::{has_row, setting_rows};
use crate::ui::widgets::{note, section};

/// Changes the world of the champion or the league on show.
#[derive(Event)]
pub struct EditWorld(pub Changes);

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, panel.in_set(Layout::Left));
}

/// The world that [`EditWorld`] would change, if one is on show.
pub fn on_show(world: &World) -> Option<&Settings> {
    match **world.resource::<State<Mode>>() {
        Mode::Champion => world.get_resource().map(ChampionOnShow::world),
        Mode::League => world.get_resource().map(LeagueOnShow::world),
        _ => None,
    }
}

fn panel(
    mut commands: Commands,
    world: &World,
    ui: NonSend<RootUi>,
    session: Single<&Session, With<Shown>>,
) {
    let Some(settings) = on_show(world) else { return };
    let champion =
        world.get_resource::<ChampionOnShow>().map(|on_show| on_show.champion.settings());
    let run = session.run().settings();
    let contents = |ui: &mut Ui| {
        section(ui, "World");
        note(
            ui,
            match champion {
                Some(_) => "Change the world, and see how the champion copes.",
                None => "All are tested here, whichever world they were bred in.",
            },
        );
        let mut changes = sliders(ui, settings);
        for (setting, _) in settings.documents() {
            note(ui, format!("Open a {0} file to try that {0}.", setting.label.to_lowercase()));
        }
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            let mut offer = |text: &str, other: &dyn Fn() -> Option<Settings>, is_enabled: bool| {
                if ui.add_enabled(is_enabled, egui::Button::new(text)).clicked() {
                    changes = other().map(|other| other.world_changes_from(settings));
                }
            };
            let differs = |other: &Settings| {
                other.schema().name == settings.schema().name
                    && !other.world_changes_from(settings).is_empty()
            };
            match champion {
                Some(own) => offer("Its own world", &|| Some(own.clone()), differs(own)),
                None => {
                    offer("The usual world", &|| League::usual_world(settings.schema()).ok(), true)
                }
            }
            offer("The run's world", &|| Some(run.clone()), differs(run));
        });
        changes.into_iter().for_each(|changes| commands.trigger(EditWorld(changes)));
    };
    let width = settings_panel(&mut ui.borrow_mut(), world.resource(), contents);
    commands
        .queue(move |world: &mut World| world.resource_mut::<Preferences>().settings_width = width);
}

/// What differs from the preset is never out of sight.
fn sliders(ui: &mut Ui, settings: &Settings) -> Option<Changes> {
    let (preset, opened) = (settings.base(), ui.id().with("has more"));
    let own = settings
        .iter()
        .map(|(setting, _)| setting)
        .filter(|setting| setting.role == Role::World && has_row(setting, settings));
    // A row must not jump away from under the pointer that has just moved it.
    let is_open = ui.data(|data| data.get_temp(opened)).unwrap_or(false);
    let (main, more): (Vec<&Setting>, Vec<_>) = own.partition(|setting| {
        setting.is_main || !is_open && settings.value(setting) != preset.value(setting)
    });
    let changes = setting_rows(ui, &main, settings);
    if more.is_empty() {
        return changes;
    }
    let header = CollapsingHeader::new(RichText::new("More world settings").small().weak());
    let more = header.show_unindented(ui, |ui| setting_rows(ui, &more, settings));
    ui.data_mut(|data| data.insert_temp(opened, more.body_returned.is_some()));
    changes.or(more.body_returned.flatten())
}
