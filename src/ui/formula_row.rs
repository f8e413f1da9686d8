//! A formula's field, which marks a mistake while the last good formula stays in force.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align, FontId, Key, Layout, RichText, Stroke, TextBuffer, TextEdit, TextFormat, Ui};

use super::palette::{BACKDROP, INK, PINK, RED};
use super::widgets::{note, spelled_out};
use crate::formula::Formula;
use crate::limits;
use crate::settings::{Changes, Example, Setting, Settings, Value};

use crate::words::excerpt;

const MOST_REMEMBERED: usize = 8;

/// What has been typed over a formula, and that formula.
#[derive(Clone, Default)]
struct Draft {
    typed: String,
    over: String,
}

pub fn formula_row(
    ui: &mut Ui,
    setting: &Setting,
    settings: &Settings,
    names: &[&str],
    examples: &[Example],
) -> Option<Changes> {
    let Value::Text(current) = settings.value(setting) else { return None };
    let (id, mut changes) = (ui.id().with("draft"), None);
    let draft =
        ui.data_mut(|data| data.remove_temp::<Draft>(id)).filter(|draft| draft.over == **current);
    let mut typed = draft.map_or_else(|| current.to_string(), |draft| draft.typed);
    let earlier = earlier_formulas(ui, current, examples);
    let label = ui.horizontal(|ui| {
        let colour =
            if settings.value(setting) == settings.base().value(setting) { INK } else { PINK };
        let label =
            ui.label(RichText::new(setting.label).color(colour)).on_hover_text(setting.help);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.menu_button("Examples", |ui| {
                for (_, values) in examples.iter().filter(|(name, _)| ui.button(*name).clicked()) {
                    changes = Some(
                        values
                            .iter()
                            .map(|&(key, value)| (key.to_owned(), Value::parse(value)))
                            .collect(),
                    );
                    typed = current.to_string();
                }
                for formula in earlier.iter().rev().filter(|formula| *formula != current) {
                    if ui.button(format!("Yours: {}", excerpt(formula))).clicked() {
                        changes = Some(Changes::from([(
                            setting.key.to_owned(),
                            Value::Text(formula.clone()),
                        )]));
                    }
                }
            })
        });
        label
    });
    let mut mark = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let (text, mut job) = (text.as_str(), LayoutJob::default());
        let mistake = if text == &**current { None } else { Formula::parse(text, names).err() };
        let place = mistake.map_or(0..0, |mistake| mistake.place);
        let plain = TextFormat::simple(FontId::monospace(12.5), INK);
        job.append(&text[..place.start], 0.0, plain.clone());
        let marked = TextFormat {
            color: BACKDROP,
            background: RED,
            underline: Stroke::new(1.0, INK),
            ..plain.clone()
        };
        job.append(&text[place.clone()], 0.0, marked);
        job.append(&text[place.end..], 0.0, plain);
        job.wrap.max_width = width;
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    // One more than the limit, so that a longer paste is refused and not cut short.
    let field = TextEdit::multiline(&mut typed)
        .desired_rows(2)
        .desired_width(f32::INFINITY)
        .char_limit(limits::FORMULA_LETTERS + 1);
    let field = egui::ScrollArea::vertical()
        .max_height(130.0)
        .show(ui, |ui| ui.add(field.return_key(None).layouter(&mut mark)))
        .inner;
    let field = field.labelled_by(label.inner.id);
    if typed == **current {
        return changes;
    }
    let is_entered =
        field.lost_focus() || field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    match Formula::parse(&typed, names) {
        Err(mistake) => _ = ui.colored_label(RED, format!("{}.", as_sentence(&mistake.message))),
        Ok(_) if is_entered => {
            return Some(Changes::from([(setting.key.to_owned(), typed.as_str().into())]));
        }
        Ok(_) => _ = note(ui, "Press Enter to use it."),
    }
    ui.data_mut(|data| data.insert_temp(id, Draft { typed, over: current.to_string() }));
    changes
}

/// The user's own that have been in force, so that picking an example loses none.
fn earlier_formulas(ui: &Ui, current: &Arc<str>, examples: &[Example]) -> Vec<Arc<str>> {
    let id = ui.id().with("earlier");
    ui.data_mut(|data| {
        let earlier = data.get_temp_mut_or_default::<Vec<Arc<str>>>(id);
        if !earlier.contains(current)
            && examples.iter().all(|(_, values)| values[0].1 != &**current)
        {
            earlier.drain(..earlier.len().saturating_sub(MOST_REMEMBERED - 1));
            earlier.push(current.clone());
        }
        earlier.clone()
    })
}

/// As a sentence, with what is to be typed in quotes.
fn as_sentence(message: &str) -> String {
    let quoted: String = message
        .split('`')
        .zip([""].into_iter().chain(["“", "”"].into_iter().cycle()))
        .flat_map(|(part, mark)| [mark, part])
        .collect();
    let (first, rest) = quoted.split_at(quoted.chars().next().map_or(0, char::len_utf8));
    spelled_out(first) + rest
}
