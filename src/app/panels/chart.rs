//! The bottom panel, which shows one picture of the run at a time.

use bevy::prelude::*;
use egui::{Panel, Ui};

use super::ancestry::Ancestry;
use super::genes::{GeneMap, GeneStyle};
use super::{fitness_plot, growth};
use crate::app::figures::ExportFigure;
use crate::app::layout::{RootUi, panel_frame};
use crate::app::preferences::Preferences;
use crate::app::runs::keep_for_each_scene;
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::app::staging::Manager;
use crate::app::tour::Tour;
use crate::app::views::{Focus, Highlights, SetFocus, Views};
use crate::figure::{self, Figure};
use crate::ui::plots;
use crate::ui::widgets::note;
use crate::words::{count, spelled_out};

/// Without room for these, the pages are in a menu.
const WIDTH_OF_A_TAB: f32 = 65.0;
const WIDTH_FOR_KEY: f32 = 170.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Progress,
    Fitness,
    Rates,
    Species,
    Size,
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
    (views, tour): (NonSend<Views>, Option<Res<Tour>>),
) {
    let (session, &focus, mut chart, mut ancestry) = shown.into_inner();
    let ui = &mut *ui.borrow_mut();
    let boldness = preferences.boldness();
    let heights = 120.0..=(0.3 * ui.ctx().viewport_rect().height()).max(150.0);
    let panel = Panel::bottom("chart")
        .frame(panel_frame())
        .resizable(true)
        .default_size(preferences.plot_height)
        .size_range(heights);
    let shown = panel.show(ui, |ui| {
        let pages = pages(session);
        if pages.iter().all(|(page, ..)| *page != chart.page) {
            chart.page = Page::Fitness;
        }
        let page = if tour.is_some() { Page::Progress } else { chart.page };
        let drawn = match page {
            Page::Progress => Some(fitness_plot::progress(session)),
            Page::Fitness => Some(fitness_plot::fitness(session)),
            Page::Rates => Some(fitness_plot::rates(session)),
            Page::Species => growth::species(session),
            Page::Size => Some(growth::size(session)),
            Page::Chances => ancestry.chances(session),
            Page::Genes | Page::Ancestry => None,
        };
        ui.horizontal(|ui| {
            if let (Some(_), Some(drawn)) = (&tour, &drawn) {
                ui.label(format!("{}, by generation", drawn.title));
                return;
            }
            choose_page(ui, &mut chart.page, &pages);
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
            (
                Page::Progress | Page::Fitness | Page::Rates | Page::Species | Page::Size,
                Some(drawn),
            ) => {
                let describe = match page {
                    Page::Progress => fitness_plot::describe_progress,
                    Page::Fitness => fitness_plot::describe_fitness,
                    Page::Species => growth::describe_species,
                    Page::Size => growth::describe_size,
                    _ => fitness_plot::describe_rates,
                };
                fitness_plot::show(ui, drawn, session, describe, boldness, &mut commands)
            }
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
                    GeneStyle { space: run.gene_space(), view: &**views.of(run) },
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

/// Those that the run has something for, each with its name and a hint.
fn pages(session: &Session) -> Vec<(Page, String, &'static str)> {
    let unit = fitness_plot::unit(session);
    let has_species = growth::speciation(session).is_some();
    let all = [
        (Page::Progress, unit, "How the champion does on courses that it has never seen"),
        (Page::Fitness, Some("Fitness"), "The score by which parents are picked"),
        (Page::Species, has_species.then_some("Species"), "How species rise and die out"),
        (Page::Size, has_species.then_some("Size"), "How the networks grow"),
        (Page::Rates, Some("Diversity"), "How much genes differ, and the rates in force"),
        (Page::Genes, Some("Genes"), "Every gene of the generation"),
        (Page::Chances, Some("Chances"), "Each one's chance of being picked as a parent"),
        (Page::Ancestry, Some("Ancestry"), "Where genes came from"),
    ];
    all.into_iter()
        .filter_map(|(page, name, hint)| Some((page, spelled_out(name?), hint)))
        .collect()
}

fn choose_page(ui: &mut Ui, chosen: &mut Page, pages: &[(Page, String, &str)]) {
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing.x = 2.0;
    let current = pages.iter().find(|(page, ..)| page == chosen).map_or("", |(_, name, _)| name);
    let mut offer = |ui: &mut Ui| {
        for (page, name, hint) in pages {
            ui.selectable_value(chosen, *page, egui::RichText::new(name).size(12.5))
                .on_hover_text(*hint);
        }
    };
    if ui.available_width() > WIDTH_FOR_KEY + WIDTH_OF_A_TAB * pages.len() as f32 {
        offer(ui);
    } else {
        egui::ComboBox::from_id_salt("page").selected_text(current).show_ui(ui, offer);
    }
    ui.spacing_mut().item_spacing.x = 6.0;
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
    if matches!(page, Page::Progress | Page::Fitness) {
        fitness_plot::other_futures(ui, session, commands);
    }
    let letters: usize = chart.legend().map(|(_, name)| name.len() + 4).sum();
    if ui.available_width() > 5.5 * letters as f32 {
        plots::legend(ui, chart);
    }
    if page == Page::Fitness && ui.available_width() > 150.0 {
        note(ui, "Why can the best fall?").on_hover_text(
            "When every generation faces a new course, the same genes can score less than before, even an elite's. \
             With no elites, the best can also be lost in breeding.",
        );
    }
}
