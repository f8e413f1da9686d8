//! The parts of the window. Each is a system that draws into what is left of it.

mod ancestry;
mod banner;
mod breeding_show;
mod champion;
mod chart;
mod fitness_plot;
mod genes;
mod kept;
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
    let in_mode = |modes: &'static [Mode]| move |mode: Res<State<Mode>>| modes.contains(&mode);
    let is_projector = |preferences: Res<Preferences>| preferences.is_projector;
    app.add_plugins((ancestry::plugin, breeding_show::plugin, chart::plugin)).add_systems(
        EguiPrimaryContextPass,
        (
            (toolbar::toolbar, menus::offer_earlier_runs)
                .chain_ignore_deferred()
                .in_set(Layout::Top),
            chart::chart.in_set(Layout::Bottom).run_if(in_state(Mode::Evolving)),
            settings::settings
                .in_set(Layout::Left)
                .run_if(in_mode(&[Mode::Evolving, Mode::Compare])),
            status::status.in_set(Layout::Right).run_if(
                in_state(Mode::Champion)
                    .or_else(in_state(Mode::Evolving).and_then(not(is_projector))),
            ),
            stage::stage.in_set(Layout::Centre).run_if(in_mode(&[
                Mode::Evolving,
                Mode::Champion,
                Mode::Race,
            ])),
        ),
    );
}
