use egui::{Color32, TextEdit, Ui};

use crate::settings::Settings;

/// An arm's name. Once it has been run it stands for those settings, and for no others.
pub struct ArmName {
    letter: &'static str,
    text: String,
    stands_for: Option<Settings>,
}

impl ArmName {
    pub fn new(letter: &'static str) -> Self {
        Self { letter, text: letter.to_owned(), stands_for: None }
    }

    fn fits(&self, settings: &Settings) -> bool {
        self.stands_for.as_ref().is_none_or(|named| named == settings)
    }

    pub fn set(&mut self, text: &str, settings: &Settings) {
        self.text = text.to_owned();
        self.stands_for = Some(settings.clone());
    }

    /// The name under which `settings` are run.
    pub fn claim(&mut self, settings: &Settings) -> &str {
        if !self.fits(settings) || self.text.trim().is_empty() {
            return self.letter;
        }
        self.stands_for = Some(settings.clone());
        &self.text
    }

    pub fn field(&mut self, ui: &mut Ui, settings: &Settings, colour: Color32) {
        let mut text = if self.fits(settings) { &self.text } else { self.letter }.to_owned();
        let field =
            TextEdit::singleline(&mut text).char_limit(40).desired_width(96.0).text_color(colour);
        if ui.add(field).on_hover_text("Its name in the results").changed() {
            (self.text, self.stands_for) = (text, None);
        }
    }
}
