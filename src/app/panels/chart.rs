//! The bottom panel, which shows one picture of the run at a time.

use bevy::prelude::*;
use egui::{Panel, Ui};

use super::ancestry::Ancestry;
use super::fitness_plot;
use super::genes::GeneMap;
use crate::app::layout::{RootUi, panel_frame};
use crate::app::preferences::Preferences;
use crate::app::runs::keep_for_each_scene;
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::app::staging::Manager;
use crate::app::views::{Focus, Highlights, SetFocus};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Fitness,
    Rates,
    Genes,
    Chances,
    Ancestry,
}

#[derive(Component, Default)]
pub struct Chart {
    page: Page,
    gene_map: GeneMap,
    /// The focus whose ancestry is on show.
    traced: Option<Focus>,
}

pub fn plugin(app: &mut App) {
    keep_for_each_scene::<Chart>(app);
}

pub fn chart(
    mut commands: Commands,
    ui: NonSend<RootUi>,
    shown: Single<(&Session, &Focus, &mut Chart, &mut Ancestry), With<Shown>>,
    highlights: Res<Highlights>,
    manager: Option<Res<Manager>>,
    mut preferences: ResMut<Preferences>,
) {
    let ((session, &focus, mut chart, mut ancestry), ui, boldness) =
        (shown.into_inner(), &mut *ui.borrow_mut(), preferences.boldness());
    let heights = 120.0..=(0.3 * ui.ctx().viewport_rect().height()).max(150.0);
    let panel = Panel::bottom("chart")
        .frame(panel_frame())
        .resizable(true)
        .default_size(preferences.plot_height)
        .size_range(heights);
    let shown = panel.show(ui, |ui| {
        ui.horizontal(|ui| choose_page(ui, &mut chart.page, session, &mut commands));
        let (area, run) = (ui.available_rect_before_wrap(), session.run());
        ui.advance_cursor_after_rect(area);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        match chart.page {
            Page::Fitness => fitness_plot::fitness(ui, session, boldness, &mut commands),
            Page::Rates => fitness_plot::rates(ui, session, boldness, &mut commands),
            Page::Genes => {
                if let Some(id) = chart.gene_map.show(
                    ui,
                    run.population(),
                    run.gene_space(),
                    (session.revision, run.generations()),
                ) {
                    commands.trigger(SetFocus(Focus::Agent(id)));
                }
            }
            Page::Chances => ancestry.show_chances(ui, session),
            Page::Ancestry => {
                if chart.traced.replace(focus) != Some(focus) {
                    ancestry.forget_trail();
                }
                ancestry.show_family(
                    ui,
                    session,
                    manager.map(|_| highlights.focus.unwrap_or(highlights.leader)),
                );
            }
        }
    });
    preferences.plot_height = shown.response.rect.height();
}

fn choose_page(ui: &mut Ui, chosen: &mut Page, session: &Session, commands: &mut Commands) {
    ui.spacing_mut().interact_size.y = 18.0;
    for (page, name) in [
        (Page::Fitness, "Fitness"),
        (Page::Rates, "Diversity and rates"),
        (Page::Genes, "Genes"),
        (Page::Chances, "Selection chances"),
        (Page::Ancestry, "Ancestry"),
    ] {
        ui.selectable_value(chosen, page, egui::RichText::new(name).size(12.5));
    }
    match chosen {
        Page::Fitness => fitness_plot::fitness_key(ui, session, commands),
        Page::Rates => fitness_plot::rates_key(ui, session.run().settings()),
        _ => {}
    }
}
