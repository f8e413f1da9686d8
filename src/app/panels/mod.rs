//! The parts of the window. Each is a system that draws into what is left of it.

mod ancestry;
mod banner;
mod breeding_show;
mod chart;
mod fitness_plot;
mod genes;
mod menus;
mod settings;
mod stage;
mod status;
mod toolbar;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::layout::Layout;
use super::preferences::Preferences;
use super::screens::Mode;

pub fn plugin(app: &mut App) {
    let (has_stage, has_status) = (
        || not(in_state(Mode::Compare)),
        |preferences: Res<Preferences>| !preferences.is_projector,
    );
    app.add_plugins((ancestry::plugin, breeding_show::plugin, chart::plugin)).add_systems(
        EguiPrimaryContextPass,
        (
            (toolbar::toolbar, menus::offer_earlier_runs)
                .chain_ignore_deferred()
                .in_set(Layout::Top),
            chart::chart.in_set(Layout::Bottom).run_if(has_stage()),
            (settings::settings, status::status.run_if(has_stage()).run_if(has_status))
                .chain_ignore_deferred()
                .in_set(Layout::Sides),
            stage::stage.in_set(Layout::Centre).run_if(has_stage()),
        ),
    );
}
