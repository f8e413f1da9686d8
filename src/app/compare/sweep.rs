//! Choosing what a sweep varies, and adopting one of its points.

use bevy::ecs::system::Commands;
use egui::{ComboBox, DragValue, Ui};

use super::analysis::Analysis;
use super::sweep_curve::curve;
use crate::app::runs::EditSettings;
use crate::error::Result;
use crate::evolution::Breeding;
use crate::settings::{Kind, Role, Setting, Settings, Value};
use crate::study::{Arm, Measure};
use crate::ui::heat_map::{Axis, HeatMap, relative};
use crate::ui::widgets::note;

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
        let exact = |step: usize| {
            let along = step as f64 / (self.steps - 1) as f64;
            if self.setting.is_logarithmic && low.min(high) > 0.0 {
                low * libm::pow(high / low, along)
            } else {
                low + (high - low) * along
            }
        };
        // The ends are as typed. The others are round numbers, within a tenth of a step.
        let number = |step: usize, is_whole: bool| {
            let (value, leeway) =
                (exact(step), (exact(step) - exact(step.max(1) - 1)).abs() / 10.0);
            let mut rounded =
                (1..16).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
            let value = match step {
                0 => low,
                _ if step + 1 == self.steps => high,
                _ => rounded.find(|near: &f64| (near - value).abs() <= leeway).unwrap_or(value),
            };
            Value::Number(if is_whole { value.round() } else { value })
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
pub struct Axes {
    axes: Vec<Axis>,
    /// The settings that it does not vary, in words.
    subject: String,
}

impl Axes {
    pub fn arms(&self, base: &Settings) -> Result<Vec<Arm>> {
        let axes: Vec<_> = self
            .axes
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
            && !matches!(setting.role, Role::Goal | Role::Cap)
    })
}

impl Sweep {
    pub fn axes(&self, settings: &Settings) -> Axes {
        let ranges = self.ranges.iter().flatten().filter(|range| settings.uses(range.setting.key));
        let axes: Vec<Axis> = ranges.map(|range| (range.setting, range.values())).collect();
        let subject =
            settings.summary_without(|key| axes.iter().any(|(setting, _)| setting.key == key));
        Axes { axes, subject }
    }

    pub fn controls(&mut self, ui: &mut Ui, settings: &Settings) {
        for range in &mut self.ranges {
            range.take_if(|range| !settings.uses(range.setting.key));
        }
        if self.ranges[0].is_none() {
            let usual = sweepable(settings)
                .find(|setting| setting.key == Breeding::KEYS.mutation_rate.name());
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
                                .max_decimals(if numbers.whole { 0 } else { 6 })
                                .custom_formatter(|value, _| value.to_string()),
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

    fn measure(&self, analysis: &Analysis) -> Measure {
        Some(self.measure).filter(|measure| analysis.measures.contains(measure)).unwrap_or_default()
    }

    pub fn choose_measure(&mut self, ui: &mut Ui, analysis: &Analysis) {
        ui.horizontal_wrapped(|ui| {
            for &measure in &analysis.measures {
                if ui.selectable_label(self.measure(analysis) == measure, measure.name()).clicked()
                {
                    self.measure = measure;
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
        commands: &mut Commands,
    ) {
        let (results, measure) = (&analysis.results, self.measure(analysis));
        ui.label(format!("{}, on {}", measure.name(), axes.subject));
        let values: Vec<Option<f64>> = analysis
            .summaries
            .iter()
            .zip(&results.runs)
            .map(|(summary, runs)| measure.of(summary, runs.len()))
            .collect();
        let label = |arm: usize| measure.label(&analysis.summaries[arm], results.runs[arm].len());
        let pointed = match &*axes.axes {
            [across] => curve(ui, across, &values, measure, label, height - 34.0),
            [across, down] => {
                // Fewer evaluations are better, and differ by factors.
                let is_cost = measure.is_cost();
                let merit = |value: &Option<f64>| {
                    value.map(|value| if is_cost { -libm::log(value) } else { value })
                };
                let warmth = relative(&values.iter().map(merit).collect::<Vec<_>>());
                let map = HeatMap {
                    axes: [across, down],
                    warmth,
                    marked: None,
                    legend: "Lighter is better",
                };
                map.show(ui, label, height - 34.0)
            }
            _ => None,
        };
        let Some((arm, response)) = pointed else { return };
        let (Arm { name, settings }, runs) = (&results.study.arms[arm], results.runs[arm].len());
        if response.clicked() {
            commands.trigger(EditSettings::from(settings.changes_from(current)));
        }
        response.on_hover_text_at_pointer(format!(
            "{name}\n{}: {}\nSolved {} of {runs}",
            measure.name(),
            label(arm),
            analysis.summaries[arm].solved
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_runs_the_values_that_were_asked_for() {
        let values = |key, ends, steps| {
            let setting = Settings::preset("flappy").unwrap().schema().setting(key).unwrap();
            let values: Vec<_> =
                Range { setting, ends, steps }.values().iter().map(Value::to_string).collect();
            values.join(" ")
        };
        assert_eq!(values("world.gap", [101.0, 109.0], 5), "101 103 105 107 109");
        assert_eq!(values("evolution.population", [1001.0, 1003.0], 6), "1001 1002 1003");
        assert_eq!(
            values("evolution.mutation_rate", [0.00125, 0.5], 4),
            "0.00125 0.0092 0.068 0.5"
        );
    }
}
