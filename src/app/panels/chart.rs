//! The bottom panel, which shows one picture of the run at a time.

use egui::Ui;

use super::fitness_plot;
use super::genes::GeneMap;
use crate::app::action::Action;
use crate::app::preferences::Preferences;
use crate::app::session::Playback;
use crate::app::tab::{Focus, Tab};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Fitness,
    Rates,
    Genes,
    Chances,
    Ancestry,
}

#[derive(Default)]
pub struct Chart {
    page: Page,
    gene_map: GeneMap,
    /// The focus whose ancestry is on show.
    traced: Option<Focus>,
}

pub fn chart(
    ui: &mut Ui,
    tab: &mut Tab,
    playback: Playback,
    preferences: &Preferences,
    actions: &mut Vec<Action>,
) {
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        for (page, name) in [
            (Page::Fitness, "Fitness"),
            (Page::Rates, "Diversity and rates"),
            (Page::Genes, "Genes"),
            (Page::Chances, "Selection chances"),
            (Page::Ancestry, "Ancestry"),
        ] {
            ui.selectable_value(&mut tab.chart.page, page, egui::RichText::new(name).size(12.5));
        }
        match tab.chart.page {
            Page::Fitness => fitness_plot::fitness_key(ui, &tab.session, actions),
            Page::Rates => fitness_plot::rates_key(ui, tab.session.run().settings()),
            _ => {}
        }
    });
    let area = ui.available_rect_before_wrap();
    ui.advance_cursor_after_rect(area);
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
    let run = tab.session.run();
    match tab.chart.page {
        Page::Fitness => fitness_plot::fitness(ui, &tab.session, preferences.boldness(), actions),
        Page::Rates => fitness_plot::rates(ui, &tab.session, preferences.boldness(), actions),
        Page::Genes => {
            let clicked = tab.chart.gene_map.show(
                ui,
                run.population(),
                run.gene_space(),
                (tab.session.revision, run.generations()),
            );
            actions.extend(clicked.map(|id| Action::Focus(Focus::Agent(id))));
        }
        Page::Chances => tab.ancestry.show_chances(ui, &tab.session),
        Page::Ancestry => {
            if tab.chart.traced.replace(tab.focus) != Some(tab.focus) {
                tab.ancestry.forget_trail();
            }
            let (shot, _) = tab.shot(playback, preferences);
            let id = shot.is_live.then_some(shot.focus.unwrap_or(shot.leader));
            tab.ancestry.show_family(ui, &tab.session, id);
        }
    }
}
