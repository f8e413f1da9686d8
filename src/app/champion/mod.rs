//! Champions: the run's best so far, one that has the window to itself, and naming one.

mod best;
mod curve;
mod map;
mod naming;
mod on_show;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use self::best::{Carded, RunChampion};
pub use self::naming::NameChampion;
pub use self::on_show::{ChampionOnShow, ShowChampion};
use super::autosave::Autosave;
use super::notices::Notices;
use super::runs::StartRun;
use super::screens::Shown;
use super::session::Session;
use crate::error::{Result, invalid};
use crate::random::fresh_seed;
use crate::settings::Settings;
use crate::sim::Champion;

/// Gives the chosen champion the window, on a course that it fails if that is asked for.
#[derive(Event)]
pub struct Examine {
    pub failure: bool,
}

#[derive(Event)]
pub struct BreedFromChampion;

pub fn plugin(app: &mut App) {
    app.add_plugins((best::plugin, curve::plugin, map::plugin, naming::plugin, on_show::plugin))
        .add_observer(breed);
}

/// The champion that the user means: the one that has the window, or else the run's.
#[derive(SystemParam)]
pub struct ChosenChampion<'w, 's> {
    on_show: Option<Res<'w, ChampionOnShow>>,
    session: Single<'w, 's, &'static Session, With<Shown>>,
    autosave: Res<'w, Autosave>,
}

impl ChosenChampion<'_, '_> {
    pub fn latest(&self) -> Result<Champion> {
        let own = || {
            self.session
                .run()
                .champion()
                .map(|own| Champion { label: self.autosave.label_of(&own), ..own })
        };
        let champion = self.on_show.as_ref().map(|on_show| on_show.champion.clone()).or_else(own);
        champion.ok_or_else(|| invalid!("There is no champion yet: let a generation finish first."))
    }

    /// The world in which it is on show.
    pub fn world(&self) -> &Settings {
        self.on_show.as_ref().map_or(self.session.run().settings(), |on_show| on_show.world())
    }

    pub fn exists(&self) -> bool {
        self.on_show.is_some() || self.session.run().champion_genes().is_some()
    }

    pub fn has_network(&self) -> bool {
        self.exists() && self.session.run().scene().brain().is_some()
    }
}

fn breed(
    _: On<BreedFromChampion>,
    mut commands: Commands,
    chosen: ChosenChampion,
    mut notices: ResMut<Notices>,
) {
    let run = chosen
        .latest()
        .and_then(|champion| champion.breed_in(&chosen.world().for_a_run(), fresh_seed()));
    if let Some(run) = notices.unless_refused(run) {
        commands.trigger(StartRun::from(run));
    }
}
