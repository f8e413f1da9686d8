//! Choosing what a sweep varies, and adopting one of its points.

use egui::{ComboBox, DragValue, Ui};

use super::analysis::Analysis;
use super::sweep_charts::{Axis, Measure, curve, heat_map};
use crate::app::action::Action;
use crate::app::widgets::note;
use crate::error::Result;
use crate::settings::{Kind, Setting, Settings, Value};
use crate::study::Arm;
use crate::words::number;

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
pub struct Axes(Vec<Axis>);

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

    pub fn choose_measure(&mut self, ui: &mut Ui, analysis: &Analysis) {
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
    }

    pub fn results(
        &self,
        ui: &mut Ui,
        axes: &Axes,
        analysis: &Analysis,
        current: &Settings,
        height: f32,
        actions: &mut Vec<Action>,
    ) {
        let (findings, measure) = (&analysis.findings, self.measure);
        ui.label(format!(
            "{}, on {}",
            measure.name(),
            findings.study.arms[0].settings.preset_name()
        ));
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
