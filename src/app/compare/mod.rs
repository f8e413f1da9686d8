//! The Compare view: was it luck?

mod arm_name;
mod charts;
mod sweep;

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{DragValue, Grid, ProgressBar, RichText, ScrollArea, Ui};
use web_time::Instant;

use self::arm_name::ArmName;
use self::sweep::Sweep;
use super::Frame;
use super::figures::ExportFigure;
use super::files::{AskFor, Output};
use super::layout::{Layout, RootUi};
use super::notices::{Notices, ShowError};
use super::preferences::Preferences;
use super::runs::keep_for_each_scene;
use super::screens::{Mode, Screen, Shown};
use super::session::Session;
use crate::error::Result;
use crate::limits;
use crate::settings::Settings;
use crate::store::Lesson;
use crate::study::{Analysis, Arm, Measure, Study, StudyResults};
use crate::ui::palette::{BLUE, GOLD, INK, MUTED, RAISED};
use crate::ui::widgets::{note, primary_button};
use crate::words::count;
use crate::work::Work;

const ARM_COLOURS: [egui::Color32; 3] = [BLUE, GOLD, MUTED];
const RUNS: usize = 100;
const INTRODUCTION: &str = "One run says almost nothing: the same settings can take three generations \
    or thirty. A hundred runs tell skill from luck.";
const TYPICAL_RATIO: &str = "The 95% interval is where the true figure very likely lies. \
    Each agent that is tried is one evaluation. A percentage of them is the typical ratio over all pairs of runs, which can \
    differ from the ratio of the two medians.";
const MEDIAN: &str = "A median is the middle one of all the runs.";
const PUBLISHING_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Event)]
pub struct ToggleCompare;

pub fn plugin(app: &mut App) {
    keep_for_each_scene::<Compare>(app);
    let toggle = |_: On<ToggleCompare>, mode: Res<State<Mode>>, mut screen: Screen| match **mode {
        Mode::Evolving => screen.set_mode(Mode::Compare),
        Mode::Compare => screen.set_mode(Mode::Evolving),
        _ => {}
    };
    app.add_observer(toggle).add_systems(Update, poll.in_set(Frame::Poll)).add_systems(
        EguiPrimaryContextPass,
        show.in_set(Layout::Centre).run_if(in_state(Mode::Compare)),
    );
}

/// A comparison goes on while something else is on show.
fn poll(mut comparisons: Query<&mut Compare>, mut notices: ResMut<Notices>) {
    for mut compare in &mut comparisons {
        let Compare { duel, swept, .. } = &mut *compare;
        for results in [duel, swept] {
            match Work::poll(&mut results.work) {
                Ok(analysis) => results.analysis = analysis.or(results.analysis.take()),
                Err(fault) => notices.report_standing(fault),
            }
        }
    }
}

fn show(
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

#[derive(Component)]
pub struct Compare {
    /// With its description.
    pinned: Option<(Settings, String)>,
    names: [ArmName; 2],
    runs: usize,
    has_baseline: bool,
    runs_to_cap: bool,
    is_sweeping: bool,
    sweep: Sweep,
    /// Of A against B.
    duel: Results,
    swept: Results,
    /// The lesson whose comparison `duel` is.
    lesson: Option<Arc<Lesson>>,
}

#[derive(Default)]
struct Results {
    work: Option<Work<Analysis>>,
    analysis: Option<Analysis>,
}

impl Default for Compare {
    fn default() -> Self {
        Self {
            pinned: None,
            names: ["A", "B"].map(ArmName::new),
            runs: RUNS,
            has_baseline: false,
            runs_to_cap: false,
            is_sweeping: false,
            sweep: Sweep::default(),
            duel: default(),
            swept: default(),
            lesson: None,
        }
    }
}

impl Compare {
    #[cfg(test)]
    pub fn is_running(&self) -> bool {
        self.duel.work.is_some() || self.swept.work.is_some()
    }

    /// Whether the lesson's own comparison has run to its end.
    pub fn has_answered(&self, lesson: &Lesson) -> bool {
        self.lesson.as_deref() == Some(lesson)
            && self.duel.analysis.as_ref().is_some_and(Analysis::is_complete)
    }

    pub fn run_lesson(&mut self, lesson: &Arc<Lesson>) -> Result<()> {
        let Some(study) = lesson.study(RUNS, lesson.seed).transpose()? else { return Ok(()) };
        for (name, arm) in self.names.iter_mut().zip(&study.arms) {
            name.set(&arm.name, &arm.settings);
        }
        self.start(study);
        self.pinned = pin(&lesson.settings);
        self.lesson = Some(lesson.clone());
        self.is_sweeping = false;
        Ok(())
    }

    /// The settings that the present ones are compared with: those that are pinned, or else the last B.
    pub fn rival_of(&self, current: &Settings) -> Option<&Settings> {
        let compared =
            self.duel.analysis.iter().flat_map(|analysis| analysis.results.study.arms.get(1));
        let pinned = self.pinned.iter().map(|(pinned, _)| pinned);
        pinned.chain(compared.map(|arm| &arm.settings)).find(|other| *other != current)
    }

    fn start(&mut self, study: Study) {
        let is_sweep = study.is_sweep();
        let analysis = Some(Analysis::of(StudyResults::new(study.clone())));
        let work = Some(Work::in_slices(|slices, publisher| async move {
            let due = std::sync::Mutex::new(Instant::now());
            let publish = |results: &StudyResults| {
                let started = Instant::now();
                if let Some(mut due) = due.lock().ok().filter(|due| started >= **due) {
                    publisher.publish(Analysis::of(results.clone()));
                    *due = Instant::now() + PUBLISHING_INTERVAL.max(10 * started.elapsed());
                }
            };
            Some(Analysis::of(StudyResults::gather(study, &slices, publish).await))
        }));
        self.lesson.take_if(|_| !is_sweep);
        *if is_sweep { &mut self.swept } else { &mut self.duel } = Results { work, analysis };
    }

    fn run(&mut self, current: &Settings, seed: u64) -> Result<()> {
        // With no slider moved there would be no B, and the lesson's result would be lost.
        let is_unmoved = self.pinned.as_ref().is_some_and(|(pinned, _)| pinned == current);
        if let Some(lesson) = self.lesson.clone().filter(|_| is_unmoved && !self.is_sweeping) {
            return self.run_lesson(&lesson);
        }
        let study = if self.is_sweeping {
            self.sweep.study(current, self.runs, seed)?
        } else {
            let first = self.pinned.as_ref().map_or(current, |(pinned, _)| pinned);
            let a = Arm::new(self.names[0].claim(first), first.clone());
            let b =
                (first != current).then(|| Arm::new(self.names[1].claim(current), current.clone()));
            let baseline = self.has_baseline.then(|| a.baseline()).transpose()?;
            Study::new([Some(a), b, baseline].into_iter().flatten().collect(), self.runs, seed)?
        };
        self.start(Study { runs_to_cap: self.runs_to_cap, ..study });
        Ok(())
    }

    /// What the results on show are about.
    fn measure(&self) -> Measure {
        let comparison = self.lesson.as_ref().and_then(|lesson| lesson.comparison.as_ref());
        if self.is_sweeping {
            self.sweep.measure
        } else {
            comparison.map(|own| own.measure).unwrap_or_default()
        }
    }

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
            self.results(ui, current, bottom - viewport.top(), boldness, commands);
        });
    }

    /// Fills the view down to `bottom` if it can.
    fn results(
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
            let measure = self.measure();
            let Some(analysis) =
                &(if self.is_sweeping { &self.swept } else { &self.duel }).analysis
            else {
                return;
            };
            if self.runs_to_cap || analysis.was_cut_short {
                ui.checkbox(&mut self.runs_to_cap, "Run to the cap").on_hover_text(
                    "Let unsolved runs go on to their generation cap, which can take hours",
                );
            }
            ui.menu_button("Export", |ui| exports(ui, analysis, analysis.known(measure), commands));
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

fn pin(settings: &Settings) -> Option<(Settings, String)> {
    Some((settings.clone(), settings.summary()))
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
