//! The left-hand panel beside a champion or a league: the world in which they are tested.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{CollapsingHeader, RichText, Ui};

use super::champion::ChampionOnShow;
use super::layout::{Layout, RootUi, settings_panel};
use super::league::LeagueOnShow;
use super::notices::ShowError;
use super::preferences::Preferences;
use super::screens::{Mode, Shown};
use super::session::Session;
use super::views::StageHeld;
use crate::settings::{Changes, Role, Setting, Settings};
use crate::sim::Environment;
use crate::ui::setting_row::{has_row, setting_rows};
use crate::ui::widgets::{note, section};

/// Changes the world of the champion or the league on show. With neither, the run's champion is shown there.
#[derive(Event)]
pub struct EditWorld(pub Changes);

/// Puts another world of the same scene in its place.
#[derive(Event)]
pub struct SetWorld(pub Settings);

pub fn plugin(app: &mut App) {
    app.add_observer(edit).add_systems(
        EguiPrimaryContextPass,
        panel.in_set(Layout::Left).run_if(|held: Res<StageHeld>| !held.0),
    );
}

/// The world that [`EditWorld`] would change, if one is on show.
pub fn on_show(world: &World) -> Option<&Settings> {
    match **world.resource::<State<Mode>>() {
        Mode::Champion => world.get_resource().map(ChampionOnShow::world),
        Mode::League => world.get_resource().map(LeagueOnShow::world),
        _ => None,
    }
}

fn edit(event: On<EditWorld>, world: &World, mut commands: Commands) {
    let Some(settings) = on_show(world) else { return };
    match settings.changed(&event.0).and_then(|changed| Environment::build(&changed)) {
        Ok(built) => commands.trigger(SetWorld(built.settings)),
        Err(error) => commands.trigger(ShowError(settings.relabel(&error.to_string()))),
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
        if let Some(changes) = sliders(ui, settings) {
            commands.trigger(EditWorld(changes));
        }
        for (setting, _) in settings.documents() {
            note(ui, format!("Open a {0} file to try that {0}.", setting.label.to_lowercase()));
        }
        ui.add_space(6.0);
        let home = match champion {
            Some(own) => ("Its own world", own),
            None => ("The usual world", &world.resource::<LeagueOnShow>().usual_world),
        };
        ui.horizontal_wrapped(|ui| {
            for (text, other) in [home, ("The run's world", run)] {
                let differs = other.schema().name == settings.schema().name
                    && !other.world_changes_from(settings).is_empty();
                if ui.add_enabled(differs, egui::Button::new(text)).clicked() {
                    commands.trigger(SetWorld(other.clone()));
                }
            }
        });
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
