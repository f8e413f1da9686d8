//! The menu with New, Clear and Resize.

use std::sync::Arc;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, PopupCloseBehavior, Ui};

use super::LAYOUT;
use super::generator::size_fields;
use crate::error::Result;
use crate::mazes::{Maze, Style, Terrain, formats};
use crate::sim::Request;
use crate::ui::palette::BACKDROP;
use crate::ui::widgets::note;

#[derive(Default)]
pub struct Reshape {
    /// What has been typed while the menu is open.
    size: Option<[usize; 2]>,
}

type Change = fn(&Maze, [usize; 2]) -> Result<Maze>;

const CHANGES: [(&str, Change); 4] = [
    ("Resize", |maze, [width, height]| maze.resized(width, height)),
    ("New, with blocks", |_, [width, height]| Maze::empty(width, height, Style::Blocks)),
    ("New, with thin walls", |_, [width, height]| Maze::empty(width, height, Style::Walls)),
    ("Clear the walls", |maze, _| maze.cleared()),
];

impl Reshape {
    pub fn show(&mut self, ui: &mut Ui, terrain: &Arc<Terrain>, requests: &mut Vec<Request>) {
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (grid, typed) = (&terrain.maze.grid, self.size.take());
        MenuButton::new("New, clear, resize").config(config).ui(ui, |ui| {
            let size = self.size.insert(typed.unwrap_or([grid.width, grid.height]));
            ui.horizontal(|ui| {
                ui.visuals_mut().widgets.inactive.weak_bg_fill = BACKDROP;
                ui.label("Size");
                size_fields(ui, size);
            });
            for (text, change) in CHANGES {
                if ui.add(Button::new(text)).clicked() {
                    let (terrain, size) = (terrain.clone(), *size);
                    let layout =
                        move || Ok(formats::write(&change(&terrain.maze, size)?).as_str().into());
                    requests.push(Request::EditLater(LAYOUT, Arc::new(layout)));
                    ui.close();
                }
            }
            note(ui, "Undo brings this maze back.");
        });
    }
}
