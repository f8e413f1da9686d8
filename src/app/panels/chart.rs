//! The bottom panel, which shows one picture of the run at a time.

use bevy::prelude::*;
use egui::{Panel, Ui};

use super::ancestry::Ancestry;
use super::fitness_plot;
use super::genes::GeneMap;
use crate::app::figures::ExportFigure;
use crate::app::layout::{RootUi, panel_frame};
use crate::app::preferences::Preferences;
use crate::app::runs::keep_for_each_scene;
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::app::staging::Manager;
use crate::app::views::{Focus, Highlights, SetFocus};
use crate::figure::{self, Figure};
use crate::ui::plots;
use crate::ui::widgets::note;
use crate::words::count;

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
        let page = chart.page;
        let drawn = match page {
            Page::Fitness => Some(fitness_plot::fitness(session)),
            Page::Rates => Some(fitness_plot::rates(session)),
            Page::Chances => ancestry.chances(session),
            Page::Genes | Page::Ancestry => None,
        };
        ui.horizontal(|ui| {
            choose_page(ui, &mut chart.page);
            if let Some(drawn) = &drawn {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    key(ui, drawn, page, session, &mut commands)
                });
            }
        });
        let (area, run) = (ui.available_rect_before_wrap(), session.run());
        ui.advance_cursor_after_rect(area);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        match (page, &drawn) {
            (Page::Fitness, Some(drawn)) => fitness_plot::show(
                ui,
                drawn,
                session,
                fitness_plot::describe_fitness,
                boldness,
                &mut commands,
            ),
            (Page::Rates, Some(drawn)) => fitness_plot::show(
                ui,
                drawn,
                session,
                fitness_plot::describe_rates,
                boldness,
                &mut commands,
            ),
            (Page::Genes, _) => {
                if let Some(id) = chart.gene_map.show(
                    ui,
                    run.population(),
                    run.gene_space(),
                    (session.revision, run.generations()),
                ) {
                    commands.trigger(SetFocus(Focus::Agent(id)));
                }
            }
            (Page::Ancestry, _) => {
                if chart.traced.replace(focus) != Some(focus) {
                    ancestry.forget_trail();
                }
                ancestry.show_family(
                    ui,
                    session,
                    manager.map(|_| highlights.focus.unwrap_or(highlights.leader)),
                );
            }
            (_, Some(drawn)) => {
                _ = plots::show(ui, drawn, [true, false], boldness)
                    .response
                    .on_hover_text_at_pointer(&drawn.title)
            }
            (_, None) => {
                _ = note(
                    ui,
                    "Once parents have been selected, this shows the chance that each agent had.",
                )
            }
        }
    });
    preferences.plot_height = shown.response.rect.height();
}

fn choose_page(ui: &mut Ui, chosen: &mut Page) {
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
}

/// From right to left.
fn key(ui: &mut Ui, chart: &figure::Chart, page: Page, session: &Session, commands: &mut Commands) {
    if ui
        .add(egui::Button::new(egui::RichText::new("Export…").size(12.5)))
        .on_hover_text("Save this chart as a PNG or an SVG")
        .clicked()
    {
        let spec = session.head().spec();
        let edits = spec.edits.iter().map(|edit| {
            format!(
                " In generation {}: {}.",
                count(edit.generation),
                spec.settings.describe(&edit.changes)
            )
        });
        let run = format!(
            "{}, seed {}.{}",
            spec.settings.summary(),
            spec.seed,
            edits.take(30).collect::<String>()
        );
        commands.trigger(ExportFigure(Figure {
            title: chart.title.clone(),
            notes: vec![run],
            charts: vec![chart.clone()],
        }));
    }
    if page == Page::Fitness {
        fitness_plot::other_futures(ui, session, commands);
    }
    plots::legend(ui, chart);
    if page == Page::Fitness && ui.available_width() > 150.0 {
        note(ui, "Why can the best fall?").on_hover_text(
            "When every generation faces a new course, the same genes can score less than before, even an elite's. \
             With no elites, the best can also be lost in breeding.",
        );
    }
}
