use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};

use super::palette::{BLUE, GOLD, RED};
use super::setting_row::setting_rows;
use super::widgets::key;
use super::{history_charts, plots};
use crate::ecs::GenerationManager;
use crate::error::Result;
use crate::evolution::{Breeding, real_genes};
use crate::settings::{Schema, Setting, Settings};
use crate::words::{count, number};

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema {
    name: "game",
    title: "",
    settings: real_genes(),
    presets: Vec::new(),
});

/// An egui window with sliders for an [`EvolutionPlugin`](crate::game::EvolutionPlugin)'s rates,
/// and its fitness plot. It adds `EguiPlugin` unless the app already has it.
pub struct EvolutionPanelPlugin;

impl Plugin for EvolutionPanelPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        app.add_systems(EguiPrimaryContextPass, show_window);
    }
}

#[derive(Default)]
struct Panel {
    /// What a slider is reset to.
    first: Option<Settings>,
    refusal: Option<String>,
}

fn show_window(
    mut contexts: EguiContexts,
    mut manager: ResMut<GenerationManager>,
    mut panel: Local<Panel>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    egui::Window::new("Evolution").default_width(300.0).show(context, |ui| {
        match panel.show(ui, &mut manager) {
            Ok(true) => panel.refusal = None,
            Ok(false) => {}
            Err(error) => panel.refusal = Some(error.to_string()),
        }
        if let Some(refusal) = &panel.refusal {
            ui.colored_label(RED, refusal);
        }
    });
}

impl Panel {
    /// Returns whether the breeding was changed.
    fn show(&mut self, ui: &mut egui::Ui, manager: &mut GenerationManager) -> Result<bool> {
        let best =
            manager.best().map_or("none yet".to_owned(), |(_, fitness)| number(fitness.into()));
        ui.horizontal(|ui| {
            ui.label(format!("Generation {}", count(manager.generations() + 1)));
            key(ui, GOLD, &format!("best: {best}"));
            key(ui, BLUE, "mean and spread");
        });
        let chart = history_charts::fitness(manager.history());
        ui.allocate_ui(egui::vec2(ui.available_width(), 110.0), |ui| {
            plots::show(ui, &chart, [false; 2], 1.0)
        });

        let values = SCHEMA
            .settings
            .iter()
            .map(|setting| setting.key.to_owned())
            .zip(manager.breeding().to_values())
            .collect();
        let first =
            self.first.take().map_or_else(|| Settings::of_preset(&SCHEMA, "", &values), Ok)?;
        let settings = self.first.insert(first).changed(&values)?;
        let (main, more): (Vec<&Setting>, Vec<&Setting>) =
            SCHEMA.settings.iter().partition(|setting| setting.is_main);
        let change = setting_rows(ui, &main, &settings);
        let change = ui
            .collapsing("More", |ui| setting_rows(ui, &more, &settings))
            .body_returned
            .flatten()
            .or(change);
        let Some(change) = change else { return Ok(false) };
        manager.set_breeding(Breeding::read(&settings.changed(&change)?)).map(|()| true)
    }
}
