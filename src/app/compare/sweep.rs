//! Choosing what a sweep varies, and adopting one of its points.

use bevy::ecs::system::Commands;
use egui::{ComboBox, DragValue, Ui};

use crate::app::runs::EditSettings;
use crate::error::Result;
use crate::evolution::Breeding;
use crate::settings::{Kind, Role, Setting, Settings, Value};
use crate::study::{Analysis, Arm, Measure, Study, Varied};
use crate::ui::plots::show_whole;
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
            let value = exact(step);
            let leeway = (exact(step) - exact(step.max(1) - 1)).abs() / 10.0;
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

#[derive(Default)]
pub struct Sweep {
    ranges: [Option<Range>; 2],
    pub measure: Measure,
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
    pub fn study(&self, settings: &Settings, runs: usize, seed: u64) -> Result<Study> {
        let ranges = self.ranges.iter().flatten().filter(|range| settings.uses(range.setting.key));
        let axes: Vec<Varied> = ranges.map(|range| (range.setting, range.values())).collect();
        let keyed: Vec<_> =
            axes.iter().map(|(setting, values)| (setting.key.to_owned(), values.clone())).collect();
        Ok(Study {
            axes,
            ..Study::new(Arm::new("", settings.clone()).varied(&keyed)?, runs, seed)?
        })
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

    pub fn choose_measure(&mut self, ui: &mut Ui, analysis: &Analysis) {
        ui.horizontal_wrapped(|ui| {
            for &measure in &analysis.measures {
                if ui
                    .selectable_label(
                        analysis.known(self.measure) == measure,
                        measure.title(&analysis.results.study),
                    )
                    .clicked()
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
        analysis: &Analysis,
        current: &Settings,
        height: f32,
        boldness: f32,
        commands: &mut Commands,
    ) {
        let (results, measure) = (&analysis.results, analysis.known(self.measure));
        let (area, _) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), height), egui::Sense::hover());
        let charts = analysis.sweep_charts(measure);
        let share = if charts.len() == 1 {
            1.0
        } else if results.study.axes.len() == 1 {
            0.58
        } else {
            0.5
        };
        let places = match results.study.axes.len() == 2 && area.width() > 1.8 * area.height() {
            true => area.split_left_right_at_fraction(share),
            false => area.split_top_bottom_at_fraction(share),
        };
        for (place, chart) in <[_; 2]>::from(places).into_iter().zip(&charts) {
            let shown = show_whole(ui, place, chart, boldness);
            let Some(arm) = shown.pointer().and_then(|point| analysis.arm_at(point)) else {
                continue;
            };
            let Arm { name, settings } = &results.study.arms[arm];
            let runs = results.runs[arm].len();
            let summary = &analysis.summaries[arm];
            if shown.response.clicked() {
                commands.trigger(EditSettings::from(settings.changes_from(current)));
            }
            let end = |value: f64| {
                if value.is_finite() { measure.format(value) } else { "unsolved".to_owned() }
            };
            let interval = analysis.by_measure(measure).0[arm]
                .map(|own| format!(" (95% interval {} to {})", end(own.low), end(own.high)));
            let figure = measure.label(summary, runs);
            let interval = interval.unwrap_or_default();
            shown.response.on_hover_text_at_pointer(format!(
                "{name}\n{}: {figure}{interval}\nSolved {} of {runs}",
                measure.title(&analysis.results.study),
                summary.solved
            ));
        }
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
