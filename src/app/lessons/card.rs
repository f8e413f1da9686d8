//! A lesson as a student meets it: predict first, then find out.

use std::sync::Arc;

use bevy::prelude::{Commands, Component};
use egui::{RichText, TextEdit, Ui};

use super::{AnswerLesson, CloseLesson, Lessons, OpenLesson};
use crate::app::compare::Compare;
use crate::store::Lesson;
use crate::ui::palette::{GOLD, GREEN};
use crate::ui::widgets::{card, note, primary_button};

#[derive(Component, Default)]
pub struct Prediction {
    lesson: Option<Arc<Lesson>>,
    picked: Option<String>,
    typed: String,
    /// Once the answer has been asked for, it cannot be changed.
    is_final: bool,
    is_answered: bool,
}

impl Prediction {
    fn text(&self) -> &str {
        self.picked.as_deref().unwrap_or(self.typed.trim())
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        lesson: &Arc<Lesson>,
        compare: &Compare,
        all: &Lessons,
        commands: &mut Commands,
    ) {
        if self.lesson.as_ref() != Some(lesson) {
            *self = Self { lesson: Some(lesson.clone()), ..Self::default() };
        }
        self.is_answered |=
            self.is_final && (lesson.comparison.is_none() || compare.has_answered(lesson));
        let is_answered = self.is_answered;
        let place = all.0.iter().position(|other| other == lesson);
        card(ui, |ui| {
            if let Some(place) = place {
                note(ui, format!("Lesson {} of {}", place + 1, all.0.len()));
            }
            ui.heading(&lesson.title);
            if !lesson.text.is_empty() && !is_answered {
                ui.label(&lesson.text);
            }
            ui.colored_label(GOLD, format!("Predict: {}", lesson.question));
            if self.is_final {
                ui.label(format!("You said: {}", self.text()));
            } else {
                self.ask(ui, lesson);
            }
            if is_answered && !lesson.answer.is_empty() {
                ui.label(RichText::new(format!("Answer: {}", lesson.answer)).color(GREEN));
            }
            ui.horizontal_wrapped(|ui| {
                if !is_answered {
                    self.offer_answer(ui, lesson, commands);
                } else if let Some(next) = place.and_then(|place| all.0.get(place + 1))
                    && primary_button(ui, "Next lesson").on_hover_text(&next.title).clicked()
                {
                    commands.trigger(OpenLesson(next.clone()));
                }
                if ui.button("Close lesson").clicked() {
                    commands.trigger(CloseLesson);
                }
            });
        });
    }

    fn ask(&mut self, ui: &mut Ui, lesson: &Lesson) {
        let choices = lesson.predictions();
        let hint = if choices.is_empty() { "Your prediction" } else { "Or in your own words" };
        for choice in choices {
            ui.radio_value(&mut self.picked, Some(choice.clone()), choice);
        }
        let field = ui.add(
            TextEdit::singleline(&mut self.typed)
                .hint_text(hint)
                .char_limit(200)
                .desired_width(f32::INFINITY),
        );
        field.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Your prediction")
        });
        if field.changed() {
            self.picked = None;
        }
    }

    fn offer_answer(&mut self, ui: &mut Ui, lesson: &Lesson, commands: &mut Commands) {
        let (text, hint) = match (&lesson.comparison, lesson.answer.is_empty()) {
            (Some(_), _) => ("Find out", "Run the lesson's comparison over 100 seeds"),
            (None, false) => ("Show the answer", "Try the sliders first"),
            (None, true) => ("Keep my prediction", "Then try it with the sliders"),
        };
        let button =
            ui.add_enabled_ui(!self.text().is_empty(), |ui| primary_button(ui, text)).inner;
        if button.on_hover_text(hint).on_disabled_hover_text("Make a prediction first").clicked() {
            self.is_final = true;
            commands.trigger(AnswerLesson);
        }
    }
}
