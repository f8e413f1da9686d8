//! The bottom panel under a champion: where it survives, over two settings of the world.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{ComboBox, Panel, Ui};

use super::ChampionOnShow;
use crate::app::figures::ExportFigure;
use crate::app::layout::{Layout, RootUi, panel_frame};
use crate::app::notices::Notices;
use crate::app::screens::Mode;
use crate::app::worlds::EditWorld;
use crate::error::Result;
use crate::figure::{self, Chart, Figure, HeatMap, Ink, Mark, relative, round_step};
use crate::settings::{Changes, Kind, Role, Setting, Settings, Value};
use crate::sim::Champion;
use crate::study::Varied;
use crate::trials::Report;
use crate::ui::plots;
use crate::ui::widgets::note;
use crate::words::{number, percent};
use crate::work::Work;

/// The most steps across and up.
const STEPS: [f64; 2] = [12.0, 5.0];

#[derive(Resource, Default)]
struct WorldMap {
    /// The keys that the user has chosen.
    wanted: [&'static str; 2],
    /// What `cells` are of: the genes, the axes' keys, and the rest of the world.
    subject: (Vec<f32>, [&'static str; 2], Changes),
    axes: Vec<Varied>,
    /// Those that are done, or why their world cannot be.
    cells: Vec<Result<Cell, String>>,
    work: Option<Work<Vec<Result<Cell, String>>>>,
}

#[derive(Clone)]
struct Cell {
    fitness: f32,
    report: Option<Report>,
}

impl Cell {
    fn figure(&self) -> f64 {
        self.report
            .iter()
            .flat_map(|report| &report.means)
            .next()
            .map_or(self.fitness.into(), |(_, mean)| *mean)
    }

    fn label(&self) -> String {
        match &self.report {
            Some(report)
                if report.finished == 0
                    && let Some((name, 1.5..)) = report.means.first() =>
            {
                format!("{:.0} {name}", self.figure())
            }
            Some(report) => percent(report.share()),
            None => number(self.figure()),
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<WorldMap>()
        .add_systems(OnExit(Mode::Champion), |mut map: ResMut<WorldMap>| {
            *map = WorldMap { wanted: map.wanted, ..default() }
        })
        .add_systems(
            EguiPrimaryContextPass,
            show.in_set(Layout::Bottom)
                .run_if(in_state(Mode::Champion).and_then(resource_exists::<ChampionOnShow>)),
        );
}

fn choices(world: &Settings) -> Vec<&'static Setting> {
    let numbers = world
        .iter()
        .map(|(setting, _)| setting)
        .filter(|setting| matches!(setting.kind, Kind::Number(_)));
    numbers.filter(|setting| setting.role == Role::World && (setting.is_used)(world)).collect()
}

/// Round steps over the setting's slider, through the value that the champion was bred with.
fn axis(setting: &'static Setting, home: &Settings, steps: f64) -> Varied {
    let (Kind::Number(numbers), &Value::Number(own)) = (&setting.kind, home.value(setting)) else {
        return (setting, Vec::new());
    };
    let low = numbers.usual.start().min(own);
    let high = numbers.usual.end().max(own);
    let step =
        round_step((high - low) / steps).max(if numbers.whole { 1.0 } else { f64::MIN_POSITIVE });
    let offsets =
        ((low - own) / step - 1e-9).ceil() as i32..=((high - own) / step + 1e-9).floor() as i32;
    let values = offsets.map(|offset| {
        if offset == 0 { own } else { ((own + f64::from(offset) * step) * 1e6).round() / 1e6 }
    });
    (setting, values.map(Value::Number).collect())
}

/// The changes that lead to one cell.
fn changes_for(axes: &[Varied], index: usize) -> Changes {
    let rows = axes[1].1.len();
    let chosen = axes.iter().zip([index / rows, index % rows]);
    chosen
        .map(|((setting, values), place)| (setting.key.to_owned(), values[place].clone()))
        .collect()
}

impl WorldMap {
    fn size(&self) -> usize {
        self.axes.iter().map(|(_, values)| values.len()).product()
    }

    /// Starts again if the champion, the axes or another setting has changed.
    fn follow(&mut self, champion: &Champion, world: &Settings, settings: [&'static Setting; 2]) {
        let (keys, mut rest) = (settings.map(Setting::key), world.of_role(Role::World));
        rest.retain(|key, _| !keys.contains(&&**key));
        let subject = (champion.genes().to_vec(), keys, rest);
        if subject == self.subject {
            return;
        }
        self.axes = settings
            .into_iter()
            .zip(STEPS)
            .map(|(setting, steps)| axis(setting, champion.settings(), steps))
            .collect();
        let champion = champion.clone();
        let world = world.clone();
        let axes = self.axes.clone();
        let size = self.size();
        let work = Work::in_slices(|slices, publisher| async move {
            let mut cells = Vec::new();
            let fill = slices.repeat(|slice| {
                while cells.len() < size {
                    (!slice.is_over()).then_some(())?;
                    let assessed = slice.piece(|compute| {
                        let there = world.changed(&changes_for(&axes, cells.len()))?;
                        champion.assess(&there, Report::COURSES, champion.spec.seed, compute)
                    })?;
                    let cell =
                        assessed.map(|known| Cell { fitness: known.fitness, report: known.report });
                    cells.push(cell.map_err(|error| world.relabel(&error.to_string())));
                    publisher.publish(cells.clone());
                }
                Some(cells.clone())
            });
            fill.await
        });
        self.subject = subject;
        self.cells = Vec::new();
        self.work = Some(work);
    }

    fn named_axes(&self) -> [(&str, Vec<String>); 2] {
        [0, 1].map(|side| {
            (self.axes[side].0.label, self.axes[side].1.iter().map(Value::to_string).collect())
        })
    }

    fn chart(&self, course: &str) -> Chart {
        let cell = |index: usize| self.cells.get(index).and_then(|cell| cell.as_ref().ok());
        let has_reports = self.cells.iter().flatten().any(|cell| cell.report.is_some());
        let label = |index: usize| match cell(index) {
            Some(cell) => cell.label(),
            None => self.cells.get(index).map_or("", |_| "–").to_owned(),
        };
        let mut warmth = relative(
            &(0..self.size()).map(|index| Some(cell(index)?.figure())).collect::<Vec<_>>(),
        );
        for (warmth, cell) in warmth.iter_mut().zip(&self.cells) {
            // Any finish is warmer than none, however far it gets.
            if let (Some(warmth), Ok(Cell { report: Some(report), .. })) = (warmth, cell) {
                *warmth = if report.finished > 0 {
                    0.3 + 0.7 * report.share() as f32
                } else {
                    0.3 * *warmth
                };
            }
        }
        let title = if has_reports {
            &format!("Unseen {course}s finished, or else how far it gets")
        } else {
            "Fitness"
        };
        let cells = warmth
            .into_iter()
            .enumerate()
            .map(|(index, warmth)| figure::Cell { warmth, label: label(index) });
        HeatMap { axes: &self.named_axes() }.chart(title, cells)
    }

    fn draw(&self, ui: &mut Ui, mut chart: Chart, world: &Settings, commands: &mut Commands) {
        let (axes, here) = (self.named_axes(), world.of_role(Role::World));
        let is_here = |index: &usize| {
            changes_for(&self.axes, *index).iter().all(|(key, value)| here[key] == *value)
        };
        let map = HeatMap { axes: &axes };
        chart.add(
            "",
            Ink::Pink,
            Mark::Outlines(
                (0..self.size()).filter(is_here).map(|index| map.corners(index)).collect(),
                3.0,
            ),
        );
        let shown = plots::show(ui, &chart, [true; 2], 1.0);
        let (Some(index), response) =
            (shown.pointer().and_then(|point| map.cell_at(point)), shown.response)
        else {
            return;
        };
        let changes = changes_for(&self.axes, index);
        let detail = match self.cells.get(index) {
            Some(Ok(Cell { report: Some(report), .. })) => report.lines(&world.base(), "course"),
            Some(Err(reason)) => vec![reason.clone()],
            _ => Vec::new(),
        };
        if response
            .on_hover_text_at_pointer([vec![world.describe(&changes)], detail].concat().join("\n"))
            .clicked()
        {
            commands.trigger(EditWorld(changes));
        }
    }
}

fn show(
    mut commands: Commands,
    ui: NonSend<RootUi>,
    on_show: Res<ChampionOnShow>,
    mut map: ResMut<WorldMap>,
    mut notices: ResMut<Notices>,
) {
    let (ui, world) = (&mut *ui.borrow_mut(), on_show.world());
    let choices = choices(world);
    let main: Vec<_> = choices.iter().copied().filter(|setting| setting.is_main).collect();
    let Some(&usual) = main.last_chunk().or(choices.first_chunk()) else { return };
    let settings = match map.wanted.map(|key| choices.iter().find(|setting| setting.key == key)) {
        [Some(across), Some(up)] => [*across, *up],
        _ => usual,
    };
    map.follow(&on_show.champion, world, settings);
    if let Some(cells) = notices.poll(&mut map.work) {
        map.cells = cells;
    }
    let chart = map.chart(on_show.course());
    let height = (0.3 * ui.ctx().viewport_rect().height()).clamp(176.0, 240.0);
    Panel::bottom("map").frame(panel_frame()).resizable(false).exact_size(height).show(ui, |ui| {
        ui.horizontal(|ui| {
            for (index, word) in ["Where it survives:", "against"].into_iter().enumerate() {
                let label = ui.label(word);
                let menu = ComboBox::from_id_salt(word)
                    .selected_text(settings[index].label)
                    .show_ui(ui, |ui| {
                        for setting in
                            choices.iter().filter(|setting| setting.key != settings[1 - index].key)
                        {
                            if ui
                                .selectable_label(setting.key == settings[index].key, setting.label)
                                .clicked()
                            {
                                map.wanted = settings.map(Setting::key);
                                map.wanted[index] = setting.key;
                            }
                        }
                    });
                menu.response.labelled_by(label.id);
            }
            note(ui, format!("{}. Click a cell to watch it there.", chart.title));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.add_enabled(map.work.is_none(), egui::Button::new("Export…")).clicked() {
                    let (champion, keys) = (&on_show.champion, settings.map(Setting::key));
                    let title = format!("Where {} survives", champion.title().name());
                    let tested = format!(
                        "Bred in {}, and tested in {}.",
                        champion.settings().world_name(),
                        world.summary_without(
                            |key| keys.contains(&key) || !map.subject.2.contains_key(key)
                        )
                    );
                    commands.trigger(ExportFigure(Figure {
                        title,
                        notes: vec![tested],
                        charts: vec![chart.clone()],
                    }));
                }
            });
        });
        map.draw(ui, chart, world, &mut commands);
    });
}
