//! One setting as a curve, or two as a heat map.

use egui::{Align2, ComboBox, DragValue, FontId, Rect, Sense, Ui, pos2, vec2};
use egui_plot::{GridMark, Line, Points};

use super::analysis::Analysis;
use crate::app::action::Action;
use crate::app::palette::{self, BACKDROP, GOLD, INK, MUTED, PANEL};
use crate::app::panels::still_plot;
use crate::app::widgets::{note, spelled_out};
use crate::error::Result;
use crate::settings::{Kind, Setting, Settings, Value};
use crate::study::{Arm, Tally};
use crate::words::{number, percent};

#[derive(Clone, Copy, Default, PartialEq)]
enum Measure {
    #[default]
    Evaluations,
    Solved,
    Fitness,
    Unseen,
}

impl Measure {
    fn name(self) -> &'static str {
        Tally::HEADINGS[[2, 1, 4, 5][self as usize]]
    }

    fn of(self, tally: &Tally, runs: usize) -> Option<f64> {
        let value = match self {
            Self::Evaluations => tally.median_evaluations?,
            Self::Solved => tally.solved as f64 / runs as f64,
            Self::Fitness => tally.median_fitness,
            Self::Unseen => tally.unseen?,
        };
        value.is_finite().then_some(value)
    }

    fn format(self, value: f64) -> String {
        if matches!(self, Self::Solved | Self::Unseen) { percent(value) } else { number(value) }
    }
}

#[derive(Clone)]
struct Range {
    setting: &'static Setting,
    ends: [f64; 2],
    steps: usize,
}

impl Range {
    fn over(setting: &'static Setting) -> Self {
        let ends = match &setting.kind {
            Kind::Number(numbers) if setting.is_logarithmic && !numbers.whole => {
                [numbers.usual.start().max(0.001), numbers.usual.end() / 2.0]
            }
            Kind::Number(numbers) => [
                *numbers.usual.start(),
                numbers.usual.end().min(if numbers.whole { 400.0 } else { f64::MAX }),
            ],
            _ => [0.0; 2],
        };
        Self { setting, ends, steps: 6 }
    }

    fn values(&self) -> Vec<Value> {
        let [low, high] = self.ends;
        let number = |step: usize, is_whole: bool| {
            let along = step as f64 / (self.steps - 1) as f64;
            let exact = if self.setting.is_logarithmic && low.min(high) > 0.0 {
                low * libm::pow(high / low, along)
            } else {
                low + (high - low) * along
            };
            let rounded: f64 = format!("{exact:.1e}").parse().unwrap_or(exact);
            Value::Number(if is_whole { rounded.round() } else { rounded })
        };
        let mut values: Vec<Value> = match &self.setting.kind {
            Kind::Number(numbers) => {
                (0..self.steps).map(|step| number(step, numbers.whole)).collect()
            }
            Kind::Choice(names) => names.iter().map(|&name| name.into()).collect(),
            _ => Vec::new(),
        };
        values.dedup();
        values
    }
}

/// The settings that a sweep varies, each with its values. The last changes fastest.
pub struct Axes(Vec<(&'static Setting, Vec<Value>)>);

impl Axes {
    pub fn arms(&self, base: &Settings) -> Result<Vec<Arm>> {
        let axes: Vec<_> = self
            .0
            .iter()
            .map(|(setting, values)| (setting.key.to_owned(), values.clone()))
            .collect();
        Arm::new("", base.clone()).varied(&axes)
    }
}

#[derive(Default)]
pub struct Sweep {
    ranges: [Option<Range>; 2],
    measure: Measure,
}

fn sweepable(settings: &Settings) -> impl Iterator<Item = &'static Setting> {
    let all = settings.schema().settings.iter();
    all.filter(|setting| {
        matches!(setting.kind, Kind::Number(_) | Kind::Choice(_))
            && (setting.is_used)(settings)
            && setting.path().0 != "goal"
    })
}

impl Sweep {
    pub fn axes(&self, settings: &Settings) -> Axes {
        Axes(
            self.ranges
                .iter()
                .flatten()
                .filter(|range| settings.uses(range.setting.key))
                .map(|range| (range.setting, range.values()))
                .collect(),
        )
    }

    pub fn controls(&mut self, ui: &mut Ui, settings: &Settings) {
        for range in &mut self.ranges {
            range.take_if(|range| !settings.uses(range.setting.key));
        }
        if self.ranges[0].is_none() {
            let usual =
                sweepable(settings).find(|setting| setting.key == "evolution.mutation_rate");
            self.ranges = [usual.or_else(|| sweepable(settings).next()).map(Range::over), None];
        }
        for (index, word) in ["Vary", "and"].into_iter().enumerate() {
            let other = self.ranges[1 - index].as_ref().map(|range| range.setting.key);
            let range = &mut self.ranges[index];
            ui.horizontal(|ui| {
                let label = ui.add_sized([30.0, 20.0], egui::Label::new(word));
                let menu = ComboBox::from_id_salt(word).width(150.0).selected_text(
                    range.as_ref().map_or("Nothing else", |range| range.setting.label),
                );
                let menu = menu.show_ui(ui, |ui| {
                    if index > 0 && ui.selectable_label(range.is_none(), "Nothing else").clicked() {
                        *range = None;
                    }
                    for setting in sweepable(settings).filter(|setting| Some(setting.key) != other)
                    {
                        if ui.selectable_label(false, setting.label).clicked() {
                            *range = Some(Range::over(setting));
                        }
                    }
                });
                menu.response.labelled_by(label.id);
                if let Some(Range {
                    setting: Setting { kind: Kind::Number(numbers), .. },
                    ends,
                    steps,
                }) = range
                {
                    for (end, prefix) in ends.iter_mut().zip(["from ", "to "]) {
                        let speed = end.abs().max(0.01) / 50.0;
                        ui.add(
                            DragValue::new(end)
                                .range(numbers.allowed.clone())
                                .speed(speed)
                                .prefix(prefix)
                                .custom_formatter(|value, _| number(value).replace(',', "")),
                        );
                    }
                    ui.add(
                        DragValue::new(steps)
                            .range(2..=20)
                            .speed(0.1)
                            .prefix("in ")
                            .suffix(" steps"),
                    );
                }
            });
        }
    }

    pub fn results(
        &mut self,
        ui: &mut Ui,
        axes: &Axes,
        analysis: &Analysis,
        current: &Settings,
        height: f32,
        actions: &mut Vec<Action>,
    ) {
        ui.horizontal_wrapped(|ui| {
            for measure in
                [Measure::Evaluations, Measure::Solved, Measure::Fitness, Measure::Unseen]
            {
                if measure != Measure::Unseen || analysis.has_unseen_courses() {
                    ui.selectable_value(&mut self.measure, measure, measure.name());
                }
            }
            note(ui, "Click a point to adopt its settings.");
        });
        let (findings, measure) = (&analysis.findings, self.measure);
        let values: Vec<Option<f64>> = analysis
            .tallies
            .iter()
            .zip(&findings.trials)
            .map(|(tally, trials)| measure.of(tally, trials.len()))
            .collect();
        let label = |arm: usize| {
            values[arm].map_or(
                if findings.trials[arm].is_empty() { "…" } else { "unsolved" }.to_owned(),
                |value| measure.format(value),
            )
        };
        let pointed = match &*axes.0 {
            [across] => curve(ui, across, &values, measure, label, height - 34.0),
            [across, down] => heat_map(ui, [across, down], &values, measure, label, height - 34.0),
            _ => None,
        };
        let Some((arm, response)) = pointed else { return };
        let (Arm { name, settings }, runs) =
            (&findings.study.arms[arm], findings.trials[arm].len());
        if response.clicked() {
            actions.push(Action::Edit(settings.changes_from(current)));
        }
        response.on_hover_text_at_pointer(format!(
            "{name}\n{}: {}\nSolved {} of {runs}",
            measure.name(),
            label(arm),
            analysis.tallies[arm].solved
        ));
    }
}

type Axis = (&'static Setting, Vec<Value>);

fn curve(
    ui: &mut Ui,
    (setting, ticks): &Axis,
    values: &[Option<f64>],
    measure: Measure,
    label: impl Fn(usize) -> String,
    height: f32,
) -> Option<(usize, egui::Response)> {
    let points: Vec<[f64; 2]> = values
        .iter()
        .enumerate()
        .filter_map(|(index, value)| Some([index as f64, (*value)?]))
        .collect();
    let floor = points.iter().map(|point| point[1]).fold(0.0, f64::min);
    let marks = |_| {
        (0..ticks.len()).map(|index| GridMark { value: index as f64, step_size: 10.0 }).collect()
    };
    let plot = still_plot("sweep")
        .height(height)
        .include_x(-0.5)
        .include_x(ticks.len() as f64 - 0.5)
        .include_y(0.0)
        .x_axis_label(setting.label)
        .x_grid_spacer(marks);
    let plot = plot
        .x_axis_formatter(|mark, _| spelled_out(&ticks[mark.value as usize].to_string()))
        .y_axis_formatter(move |mark, _| {
            if mark.value < floor { String::new() } else { measure.format(mark.value) }
        });
    let shown = plot.show(ui, |plot| {
        plot.line(Line::new("", points.clone()).color(GOLD).width(2.0));
        plot.points(Points::new("", points).color(GOLD).radius(5.0));
        plot.pointer_coordinate().filter(|_| plot.response().hovered())
    });
    for (index, value) in values.iter().enumerate() {
        let y = value.map_or(shown.transform.frame().top() + 26.0, |value| {
            shown.transform.position_from_point_y(value)
        });
        let place = pos2(shown.transform.position_from_point_x(index as f64), y - 8.0);
        ui.painter().text(
            place,
            Align2::CENTER_BOTTOM,
            label(index),
            FontId::proportional(12.0),
            if value.is_some() { INK } else { MUTED },
        );
    }
    Some(((shown.inner?.x.round() as usize).min(ticks.len() - 1), shown.response))
}

fn heat_map(
    ui: &mut Ui,
    [across, down]: [&Axis; 2],
    values: &[Option<f64>],
    measure: Measure,
    label: impl Fn(usize) -> String,
    height: f32,
) -> Option<(usize, egui::Response)> {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    let map = Rect::from_min_max(area.min + vec2(96.0, 18.0), area.max - vec2(0.0, 38.0));
    let size = map.size() / vec2(across.1.len() as f32, down.1.len() as f32);
    let text = |place, anchor, text: String, colour| {
        ui.painter().text(
            place,
            anchor,
            text,
            FontId::proportional((size.x / 4.5).min(12.5)),
            colour,
        )
    };
    // Fewer evaluations are better, and differ by factors.
    let merit =
        |value: f64| if measure == Measure::Evaluations { -libm::log(value) } else { value };
    let (worst, best) =
        values.iter().flatten().fold((f64::MAX, f64::MIN), |(worst, best), &value| {
            (worst.min(merit(value)), best.max(merit(value)))
        });
    let mut pointed = None;
    for (arm, value) in values.iter().enumerate() {
        let (column, row) = (arm / down.1.len(), arm % down.1.len());
        let cell = Rect::from_min_size(
            pos2(map.left() + column as f32 * size.x, map.bottom() - (row + 1) as f32 * size.y),
            size,
        )
        .shrink(1.0);
        let warmth = value.map(|value| {
            if best > worst { ((merit(value) - worst) / (best - worst)) as f32 } else { 0.5 }
        });
        ui.painter().rect_filled(cell, 3.0, warmth.map_or(PANEL, palette::heat));
        text(
            cell.center(),
            Align2::CENTER_CENTER,
            label(arm),
            if warmth > Some(0.55) { BACKDROP } else { INK },
        );
        if row == 0 {
            text(
                cell.center_bottom() + vec2(0.0, 4.0),
                Align2::CENTER_TOP,
                spelled_out(&across.1[column].to_string()),
                MUTED,
            );
        }
        if column == 0 {
            text(
                cell.left_center() - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                spelled_out(&down.1[row].to_string()),
                MUTED,
            );
        }
        if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
            ui.painter().rect_stroke(cell, 3.0, (2.0, INK), egui::StrokeKind::Inside);
            pointed = Some(arm);
        }
    }
    text(
        pos2(map.center().x, area.bottom()),
        Align2::CENTER_BOTTOM,
        across.0.label.to_owned(),
        INK,
    );
    text(area.left_top(), Align2::LEFT_TOP, down.0.label.to_owned(), INK);
    text(area.right_top(), Align2::RIGHT_TOP, "Lighter is better".to_owned(), MUTED);
    Some((pointed?, response))
}
