//! The Compare view's controls, and its results in words.

use bevy::prelude::{Commands, NonSend, Res, Single, With};
use egui::{DragValue, Grid, ProgressBar, RichText, ScrollArea, Ui};

use super::{Compare, charts, pin};
use crate::app::figures::ExportFigure;
use crate::app::files::{AskFor, Output};
use crate::app::layout::RootUi;
use crate::app::notices::ShowError;
use crate::app::preferences::Preferences;
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::limits;
use crate::settings::Settings;
use crate::study::{Analysis, Measure};
use crate::ui::palette::{BLUE, GOLD, INK, MUTED, RAISED};
use crate::ui::widgets::{note, primary_button};
use crate::words::count;

const ARM_COLOURS: [egui::Color32; 3] = [BLUE, GOLD, MUTED];
const INTRODUCTION: &str = "One run says almost nothing: the same settings can take three generations \
    or thirty. A hundred runs tell skill from luck.";
const TYPICAL_RATIO: &str = "The 95% interval is where the true figure very likely lies. \
    Each agent that is tried is one evaluation. A percentage of them is the typical ratio over all pairs of runs, which can \
    differ from the ratio of the two medians.";
const MEDIAN: &str = "A median is the middle one of all the runs.";

pub fn show(
    mut commands: Commands,
    ui: NonSend<RootUi>,
    shown: Single<(&Session, &mut Compare), With<Shown>>,
    preferences: Res<Preferences>,
) {
    let (session, mut compare) = shown.into_inner();
    egui::CentralPanel::no_frame().frame(egui::Frame::new().inner_margin(12)).show(
        &mut ui.borrow_mut(),
        |ui| {
            compare.show(
                ui,
                session.run().settings(),
                session.run().seed(),
                preferences.boldness(),
                &mut commands,
            );
        },
    );
}

impl Compare {
    fn show(
        &mut self,
        ui: &mut Ui,
        current: &Settings,
        seed: u64,
        boldness: f32,
        commands: &mut Commands,
    ) {
        let bottom = ui.cursor().top() + ui.available_height();
        ScrollArea::vertical().auto_shrink(false).show_viewport(ui, |ui, viewport| {
            self.controls(ui, current, seed, commands);
            ui.separator();
            self.findings(ui, current, bottom - viewport.top(), boldness, commands);
        });
    }

    /// Fills the view down to `bottom` if it can.
    fn findings(
        &mut self,
        ui: &mut Ui,
        current: &Settings,
        bottom: f32,
        boldness: f32,
        commands: &mut Commands,
    ) {
        let measure = self.measure();
        let Some(analysis) = &(if self.is_sweeping { &self.swept } else { &self.duel }).analysis
        else {
            note(ui, INTRODUCTION);
            return;
        };
        let (study, measure) = (&analysis.results.study, analysis.known(measure));
        let (prefix, colour) = if analysis.is_complete() { ("", INK) } else { ("So far: ", MUTED) };
        if self.is_sweeping {
            self.sweep.choose_measure(ui, analysis);
            ui.label(analysis.sweep_title(measure));
        }
        note(ui, format!("{} {}", study.method(), analysis.caveats.join(" ")));
        for (index, text) in analysis.findings(measure).into_iter().enumerate() {
            let text = RichText::new(format!("{prefix}{text}"));
            let is_aside = index > 0 && measure != Measure::default();
            ui.label(if is_aside {
                text.small().color(MUTED)
            } else {
                text.size(15.0).color(colour)
            })
            .on_hover_text(TYPICAL_RATIO);
        }
        if !self.is_sweeping {
            table(ui, analysis);
        }
        let room = (bottom - ui.cursor().top() - 4.0).max(300.0);
        match self.is_sweeping {
            true => self.sweep.results(ui, analysis, current, room, boldness, commands),
            false => charts::show(ui, analysis, measure, room, boldness, commands),
        }
    }

    fn controls(&mut self, ui: &mut Ui, current: &Settings, seed: u64, commands: &mut Commands) {
        ui.horizontal(|ui| {
            ui.heading("Was it luck?");
            ui.selectable_value(&mut self.is_sweeping, false, "A against B");
            ui.selectable_value(&mut self.is_sweeping, true, "Sweep");
        });
        if self.is_sweeping {
            self.sweep.controls(ui, current);
        } else {
            self.arm_controls(ui, current);
        }
        ui.horizontal_wrapped(|ui| {
            let shown = if self.is_sweeping { &mut self.swept } else { &mut self.duel };
            if let (Some(_), Some(analysis)) = (&shown.work, &shown.analysis) {
                let done = analysis.results.finished_runs();
                let total = analysis.results.study.total_runs();
                ui.visuals_mut().extreme_bg_color = RAISED;
                ui.add(
                    ProgressBar::new(done as f32 / total as f32)
                        .desired_width(220.0)
                        .text(format!("{} of {} runs", count(done as u64), count(total as u64))),
                );
                if ui.button("Cancel").clicked() {
                    shown.work = None;
                }
                return;
            }
            if primary_button(ui, "Run comparison").clicked() {
                self.run(current, seed)
                    .unwrap_or_else(|error| commands.trigger(ShowError(error.to_string())));
            }
            ui.add(
                DragValue::new(&mut self.runs)
                    .range(1..=limits::STUDY_RUNS_PER_ARM)
                    .suffix(" seeds"),
            );
            if !self.is_sweeping {
                ui.checkbox(&mut self.has_baseline, "Add random search")
                    .on_hover_text("A's world without evolution, as a baseline");
            }
            let was_cut_short = self.results().analysis.as_ref().map(|own| own.was_cut_short);
            if was_cut_short.is_some_and(|was_cut_short| was_cut_short || self.runs_to_cap) {
                ui.checkbox(&mut self.runs_to_cap, "Run to the cap").on_hover_text(
                    "Let unsolved runs go on to their generation cap, which can take hours",
                );
            }
            if let Some(analysis) = &self.results().analysis {
                let measure = analysis.known(self.measure());
                ui.menu_button("Export", |ui| exports(ui, analysis, measure, commands));
            }
        });
    }

    fn arm_controls(&mut self, ui: &mut Ui, current: &Settings) {
        ui.horizontal_wrapped(|ui| {
            let first = self.pinned.as_ref().map_or(current, |(pinned, _)| pinned);
            self.names[0].field(ui, first, ARM_COLOURS[0]);
            if ui.button("Pin current settings as A").clicked() {
                self.pinned = pin(current);
            }
            note(
                ui,
                self.pinned.as_ref().map_or(
                    "Nothing is pinned, so A is the current settings.".to_owned(),
                    |(_, words)| format!("Pinned: {words}."),
                ),
            );
        });
        ui.horizontal_wrapped(|ui| {
            self.names[1].field(ui, current, ARM_COLOURS[1]);
            match self
                .pinned
                .as_ref()
                .map(|(pinned, _)| current.changes_from(pinned))
                .filter(|changes| !changes.is_empty())
            {
                Some(changes) if changes.len() > 4 => ui.label(format!(
                    "The current settings, from {}, with {} differences",
                    current.preset_name(),
                    changes.len()
                )),
                Some(changes) => ui.label(current.describe(&changes)),
                None => note(ui, "After pinning, move some sliders: B is the current settings."),
            };
        });
    }
}

fn exports(ui: &mut Ui, analysis: &Analysis, measure: Measure, commands: &mut Commands) {
    if ui.button("Figure…").clicked() {
        commands.trigger(ExportFigure(analysis.figure(measure)));
    }
    let runs =
        ui.button("Every run, as CSV…").clicked().then(|| ("runs.csv", analysis.results.to_csv()));
    let summary = ui
        .button("Summary, as CSV…")
        .clicked()
        .then(|| ("summary.csv", analysis.results.summary_to_csv(measure)));
    match runs.or(summary) {
        Some((name, Ok(table))) => {
            commands.trigger(AskFor::PathOf(name, Output::Bytes(table.into())))
        }
        Some((_, Err(error))) => commands.trigger(ShowError(error.to_string())),
        None => {}
    }
}

fn table(ui: &mut Ui, analysis: &Analysis) {
    let study = &analysis.results.study;
    Grid::new("summaries").spacing([14.0, 0.0]).min_row_height(18.0).show(ui, |ui| {
        let questions = analysis.measures.iter().map(|measure| measure.question());
        for (heading, question) in
            analysis.table[0].iter().zip(["What was compared"].into_iter().chain(questions))
        {
            ui.label(RichText::new(heading).small().color(MUTED))
                .on_hover_text(format!("{question}. {MEDIAN}"));
        }
        ui.end_row();
        for (row, colour) in analysis.table[1..].iter().zip(ARM_COLOURS) {
            for cell in row {
                ui.colored_label(colour, cell);
            }
            ui.end_row();
        }
    });
    let settings = study
        .arms
        .iter()
        .zip(&analysis.settings)
        .map(|(arm, words)| format!("{}: {words}.", arm.name));
    note(ui, settings.collect::<Vec<_>>().join("   "));
}
