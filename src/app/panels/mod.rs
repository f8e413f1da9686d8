//! The parts of the window. Each is a system that draws into what is left of it.

mod ancestry;
mod banner;
mod breeding;
mod champion;
mod chart;
mod fitness_plot;
pub mod genes;
mod growth;
mod kept;
mod menus;
mod settings;
mod stage;
mod status;
mod toolbar;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::layout::Layout;
use super::preferences::Preferences;
use super::screens::{Mode, Shown};
use super::session::Session;
use super::tour::Tour;
use super::views::StageHeld;

pub fn plugin(app: &mut App) {
    let has_stage = |mode: Res<State<Mode>>| mode.has_stage();
    app.add_plugins((ancestry::plugin, banner::plugin, breeding::plugin, chart::plugin))
        .add_systems(
            EguiPrimaryContextPass,
            (
                (toolbar::toolbar, menus::offer_earlier_runs)
                    .chain_ignore_deferred()
                    .in_set(Layout::Top)
                    .run_if(not(resource_exists::<Tour>)),
                (
                    status::status
                        .in_set(Layout::Right)
                        .run_if(|panels: Panels| panels.has_status()),
                    status::showcase
                        .in_set(Layout::Right)
                        .run_if(|panels: Panels| panels.has_showcase()),
                    chart::chart.in_set(Layout::Bottom).run_if(|panels: Panels| panels.has_chart()),
                    settings::settings
                        .in_set(Layout::Left)
                        .run_if(|panels: Panels| panels.has_settings()),
                )
                    .run_if(|held: Res<StageHeld>| !held.0),
                stage::stage.in_set(Layout::Centre).run_if(has_stage),
            ),
        );
}

/// Which panels are on show.
#[derive(SystemParam)]
struct Panels<'w, 's> {
    mode: Res<'w, State<Mode>>,
    preferences: Res<'w, Preferences>,
    tour: Option<Res<'w, Tour>>,
    session: Single<'w, 's, &'static Session, With<Shown>>,
}

impl Panels<'_, '_> {
    fn has_status(&self) -> bool {
        let is_usual = **self.mode == Mode::Evolving && !self.preferences.is_projector;
        self.tour.is_none() && (is_usual || **self.mode == Mode::Champion)
    }

    fn has_showcase(&self) -> bool {
        self.tour.as_ref().map_or_else(
            || projects_a_brain(&self.preferences, **self.mode, &self.session),
            |tour| tour.shows_a_bird(),
        )
    }

    fn has_chart(&self) -> bool {
        **self.mode == Mode::Evolving && self.tour.as_deref().is_none_or(Tour::shows_the_run)
    }

    fn has_settings(&self) -> bool {
        let is_wanted = !self.has_showcase() || keeps_sliders(&self.preferences, &self.session);
        self.tour.is_none() && self.mode.is_about_the_run() && is_wanted
    }
}

/// Whether they stay beside a brain on a projector.
fn keeps_sliders(preferences: &Preferences, session: &Session) -> bool {
    preferences.projects_sliders || session.branch.lesson.is_some()
}

fn projects_a_brain(preferences: &Preferences, mode: Mode, session: &Session) -> bool {
    preferences.is_projector && mode == Mode::Evolving && session.run().scene().brain().is_some()
}
