//! A setting's controls, which follow from its declaration.

use egui::{
    Align, Button, ComboBox, DragValue, Label, Layout, Response, RichText, Slider, SliderClamping,
    Ui, vec2,
};

use super::formula_row::formula_row;
use super::palette::{INK, PINK};
use super::widgets::{note, spelled_out};
use crate::settings::{Changes, Kind, Numbers, Setting, Settings, Value};
use crate::words::has_thousands;

const LABEL_WIDTH: f32 = 118.0;
const NUMBER_WIDTH: f32 = 52.0;
const RESET_WIDTH: f32 = 16.0;

/// Shows those of `members` that are in use, and returns the change that the user has made.
pub fn setting_rows(ui: &mut Ui, members: &[&Setting], settings: &Settings) -> Option<Changes> {
    let (preset, mut change) = (settings.base(), None);
    for setting in members.iter().filter(|setting| has_row(setting, settings)) {
        let own = ui.push_id(setting.key, |ui| match setting.kind {
            Kind::Formula { names, examples } => {
                formula_row(ui, setting, settings, names, examples)
            }
            _ => row(ui, setting, settings, preset.value(setting))
                .map(|value| Changes::from([(setting.key.to_owned(), value)])),
        });
        change = own.inner.or(change);
    }
    change
}

pub fn has_row(setting: &Setting, settings: &Settings) -> bool {
    (setting.is_used)(settings) && !matches!(setting.kind, Kind::Document)
}

/// One drag is one change, made when it ends.
fn row(ui: &mut Ui, setting: &Setting, settings: &Settings, preset: &Value) -> Option<Value> {
    let (current, draft) = (settings.value(setting), ui.id().with("draft"));
    let mut value =
        ui.data_mut(|data| data.remove_temp(draft)).flatten().unwrap_or_else(|| current.clone());
    let explain = |ui: &mut Ui| {
        ui.label(setting.help);
        note(
            ui,
            format!("{} The preset has {preset}.\n{}", setting.applies().describe(), setting.key),
        );
    };
    let is_held = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let text = RichText::new(setting.label).color(if current == preset { INK } else { PINK });
        let label = cell(ui, LABEL_WIDTH, |ui| {
            ui.add(Label::new(text).truncate().show_tooltip_when_elided(false))
        })
        .on_hover_ui(explain);
        let width = ui.available_width() - RESET_WIDTH - 4.0;
        let ceiling = settings.ceiling(setting).unwrap_or(f64::INFINITY);
        let controls = cell(ui, width, |ui| controls(ui, setting, &mut value, ceiling, width));
        let reset = Button::new(RichText::new("⟲").color(PINK))
            .frame(false)
            .min_size(vec2(RESET_WIDTH, 0.0));
        if current != preset {
            let reset = ui.add(reset).on_hover_text(format!("Reset to the preset's {preset}"));
            reset.widget_info(|| {
                egui::WidgetInfo::labeled(
                    egui::WidgetType::Button,
                    true,
                    format!("Reset {}", setting.label),
                )
            });
            if reset.clicked() {
                value = preset.clone();
            }
        }
        let mut is_held = false;
        for control in controls {
            is_held |= control.dragged() || control.is_pointer_button_down_on();
            control.labelled_by(label.id).on_hover_ui(explain);
        }
        is_held
    });
    if is_held.inner {
        ui.data_mut(|data| data.insert_temp(draft, Some(value)));
        return None;
    }
    (value != *current).then_some(value)
}

fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let cell = ui.allocate_ui_with_layout(
        vec2(width, ui.spacing().interact_size.y),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_min_width(width);
            contents(ui)
        },
    );
    cell.inner
}

fn controls(
    ui: &mut Ui,
    setting: &Setting,
    value: &mut Value,
    ceiling: f64,
    width: f32,
) -> Vec<Response> {
    match (&setting.kind, &mut *value) {
        (Kind::Number(numbers), Value::Number(number)) => {
            ui.spacing_mut().slider_width = width - NUMBER_WIDTH - 4.0;
            let (low, high) = (*numbers.usual.start(), numbers.usual.end().min(ceiling));
            let mut slid = *number;
            let slider = Slider::new(&mut slid, low..=high)
                .show_value(false)
                .clamping(SliderClamping::Edits)
                .logarithmic(setting.is_logarithmic);
            let slider = ui.add(if numbers.whole {
                slider.integer()
            } else {
                slider.smallest_positive(1e-4)
            });
            if slider.changed() {
                *number = format!("{slid:.3e}")
                    .parse()
                    .map_or(slid, |rounded: f64| rounded.clamp(low, high));
            }
            let (field, doubtful) = number_box(ui, number, numbers, NUMBER_WIDTH);
            if let Some(text) = doubtful {
                *value = text.as_str().into();
            }
            vec![slider, field]
        }
        (Kind::Flag, Value::Flag(flag)) => vec![ui.checkbox(flag, "")],
        (Kind::Choice(names), Value::Text(chosen)) => {
            let menu = ComboBox::from_id_salt("choice")
                .width(width)
                .truncate()
                .selected_text(spelled_out(chosen));
            let menu = menu.show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for &name in names {
                    if ui.selectable_label(name == &**chosen, spelled_out(name)).clicked() {
                        *chosen = name.into();
                    }
                }
            });
            vec![menu.response]
        }
        (Kind::List { length, items }, Value::List(list)) => {
            let row = ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.spacing_mut().interact_size.x = 30.0;
                let width = if *length.end() == 1 { 90.0 } else { 30.0 };
                let boxes =
                    list.iter_mut().map(|item| number_box(ui, item, items, width).0).collect();
                if list.len() > *length.start()
                    && ui
                        .add(Button::new("−").min_size(vec2(22.0, 0.0)))
                        .on_hover_text("Remove the last")
                        .clicked()
                {
                    list.pop();
                }
                if list.len() < *length.end()
                    && ui
                        .add(Button::new("+").min_size(vec2(22.0, 0.0)))
                        .on_hover_text("Add one")
                        .clicked()
                {
                    list.push(list.last().copied().unwrap_or(if items.whole { 6.0 } else { 0.0 }));
                }
                boxes
            });
            row.inner
        }
        _ => Vec::new(),
    }
}

/// A comma groups the thousands of a whole number, and is the decimal mark of any other.
/// `None` where it could be either, as in `2.000` birds or a gap of `1,000`.
fn typed_number(text: &str, is_whole: bool) -> Option<f64> {
    match (is_whole, has_thousands(text)) {
        (true, true) if !text.contains('.') => text.replace([',', ' '], "").parse().ok(),
        (true, true) => None,
        (false, true) => text.parse().ok(),
        (_, false) => text.replace(',', ".").parse().ok(),
    }
}

/// Also returns text that was entered and is not plainly a number, for the setting to refuse.
fn number_box(
    ui: &mut Ui,
    number: &mut f64,
    numbers: &Numbers,
    width: f32,
) -> (Response, Option<String>) {
    let doubtful = std::cell::Cell::new(None);
    let (mut typed, span) = (*number, numbers.usual.end() - numbers.usual.start());
    let speed = if numbers.whole {
        (*number / 100.0).max(0.1)
    } else {
        (span / 400.0).min(number.abs().max(0.01) / 50.0)
    };
    ui.spacing_mut().button_padding.x = 2.0;
    let field = DragValue::new(&mut typed)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(|number, _| number.to_string())
        .custom_parser(|text| {
            let number = typed_number(text.trim(), numbers.whole);
            doubtful.set(number.is_none().then(|| text.trim().to_owned()));
            number
        });
    let response = ui.add_sized([width, 20.0], field.max_decimals(6));
    if response.changed() {
        // A drag stops at the limits; a typed number past them gets the setting's own message.
        let typed = if numbers.whole { typed.round() } else { typed };
        *number = if response.dragged() {
            typed.clamp(*numbers.allowed.start(), *numbers.allowed.end())
        } else {
            typed
        };
    }
    (response, doubtful.take().filter(|text| !text.is_empty()))
}
