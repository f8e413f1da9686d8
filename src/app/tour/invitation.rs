//! The card that offers the tour, until it is answered or something else is opened.

use bevy::prelude::*;
use egui::{Align2, Area, Id, Rect, RichText, Ui};

use super::{StartTour, Tour};
use crate::app::Frame;
use crate::app::autosave::Autosave;
use crate::app::loading::Loader;
use crate::app::preferences::Preferences;
use crate::app::screens::{Mode, SceneShown, Shown};
use crate::app::session::Session;
use crate::ui::palette::{LINE, PANEL};
use crate::ui::widgets::{note, primary_button};

#[derive(Resource)]
struct Invitation;

pub fn plugin(app: &mut App) {
    if app.world().resource::<Preferences>().offers_tour {
        app.insert_resource(Invitation);
    }
    app.add_observer(|_: On<StartTour>, mut preferences: ResMut<Preferences>| {
        preferences.offers_tour = false
    })
    .add_systems(Update, withdraw.in_set(Frame::Follow).run_if(resource_exists::<Invitation>));
}

/// A link, a file or any step of the user's own ends the offer until the next start.
fn withdraw(
    mut commands: Commands,
    mut session: Single<&mut Session, With<Shown>>,
    (scene, mode): (Res<State<SceneShown>>, Res<State<Mode>>),
    preferences: Res<Preferences>,
) {
    // Its words would come before their explanation.
    session.breeding_show = None;
    let is_untouched = session.revision == 0 && !session.is_turbo() && !session.is_rewound();
    if !preferences.offers_tour
        || !is_untouched
        || scene.0 != super::staging::scene()
        || **mode != Mode::Evolving
    {
        commands.remove_resource::<Invitation>();
    }
}

/// Draws the card over the stage, while the offer stands.
pub fn offer(ui: &Ui, stage: Rect, world: &World, commands: &mut Commands) {
    let is_crowded = world.resource::<Loader>().is_busy()
        || !world.resource::<Autosave>().offered_runs.is_empty();
    if !world.contains_resource::<Invitation>() || world.contains_resource::<Tour>() || is_crowded {
        return;
    }
    let width = (stage.width() - 56.0).min(330.0);
    let place =
        egui::pos2(stage.right() - (0.08 * (stage.width() - width)).max(12.0), stage.center().y);
    Area::new(Id::new("invitation")).pivot(Align2::RIGHT_CENTER).fixed_pos(place).show(ui.ctx(), |ui| {
        egui::Frame::new().fill(PANEL).stroke((1.0, LINE)).corner_radius(10).inner_margin(16).show(ui, |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 9.0;
            ui.label(RichText::new("Nobody teaches these birds to fly").size(19.0));
            ui.label("Each has a tiny brain. Those that last longest become the parents of the next flock, and so the flocks get better.");
            ui.horizontal_wrapped(|ui| {
                if primary_button(ui, "Show me how").clicked() {
                    commands.trigger(StartTour);
                }
                if ui.button("I'll explore").clicked() {
                    commands.queue(|world: &mut World| world.resource_mut::<Preferences>().offers_tour = false);
                }
            });
            note(ui, "Six short steps. They are in the Lessons menu too.");
        })
    });
}
