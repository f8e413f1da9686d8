//! The panel that generates a maze.

use std::sync::Arc;

use egui::{CollapsingHeader, ComboBox, DragValue, Ui};

use super::LAYOUT;
use crate::mazes::{Grid, Pattern, formats, generate};
use crate::settings::Choice;
use crate::sim::Request;
use crate::ui::widgets::{section_title, spelled_out};

pub struct Generator {
    pattern: Pattern,
    size: [usize; 2],
    seed: u32,
}

impl Default for Generator {
    fn default() -> Self {
        Self { pattern: Pattern::Braided, size: [24, 16], seed: 1 }
    }
}

impl Generator {
    pub fn show(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        CollapsingHeader::new(section_title("Generate a maze")).show_unindented(ui, |ui| {
            ui.horizontal(|ui| {
                ComboBox::from_id_salt("pattern")
                    .width(84.0)
                    .selected_text(spelled_out(self.pattern.name()))
                    .show_ui(ui, |ui| {
                        for &pattern in Pattern::ALL {
                            ui.selectable_value(
                                &mut self.pattern,
                                pattern,
                                spelled_out(pattern.name()),
                            );
                        }
                    });
                size_fields(ui, &mut self.size);
            });
            ui.horizontal(|ui| {
                ui.add(DragValue::new(&mut self.seed).prefix("seed "));
                if ui.button("Generate").on_hover_text("Undo brings this maze back").clicked() {
                    let Self { pattern, size: [width, height], seed } = *self;
                    let layout = move || {
                        Ok(formats::write(&generate(pattern, width, height, seed.into())?)
                            .as_str()
                            .into())
                    };
                    requests.push(Request::EditLater(LAYOUT, Arc::new(layout)));
                    self.seed = self.seed.wrapping_add(1);
                }
            });
        });
    }
}

pub fn size_fields(ui: &mut Ui, size: &mut [usize; 2]) {
    for (side, name) in size.iter_mut().zip(["w ", "h "]) {
        ui.add(DragValue::new(side).range(2..=Grid::LONGEST_SIDE).prefix(name))
            .on_hover_text("In cells");
    }
}
