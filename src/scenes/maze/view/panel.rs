//! The maze's part of the right-hand panel.

use std::sync::Arc;

use egui::{CollapsingHeader, ComboBox, DragValue, RichText, Ui};
use finchlab::Run;
use finchlab::scene::mazes::{Grid, Maze, Pattern, formats, generate, moves};
use finchlab::scene::palette::{self, GOLD, GREEN, PINK};
use finchlab::scene::ui::widgets::{key, section, section_title, spelled_out};
use finchlab::scene::words::counted;
use finchlab::scene::{Choice, Request};

use super::super::MazeScene;
use super::LAYOUT;
use super::overlays::Overlays;

pub fn routes(ui: &mut Ui, scene: &MazeScene, run: &Run, overlays: &mut Overlays) {
    section(ui, "Routes");
    let terrain = &scene.terrain;
    let best = match run.champion_genes().map(|best| terrain.walk(terrain.start, moves(best))) {
        Some(walk) if terrain.is_goal(walk.cell) => counted(walk.moves_made.into(), "move"),
        Some(walk) => format!("{} so far", counted(walk.moves_made.into(), "move")),
        None => "none yet".to_owned(),
    };
    let shortest =
        terrain.shortest().map_or("none".to_owned(), |length| counted(length.into(), "move"));
    ui.spacing_mut().interact_size.y = 18.0;
    ui.checkbox(&mut overlays.shows_best, RichText::new(format!("Best: {best}")).color(GOLD))
        .on_hover_text("The best route so far, without its blocked moves");
    ui.checkbox(
        &mut overlays.shows_shortest,
        RichText::new(format!("Shortest: {shortest}")).color(GREEN),
    )
    .on_hover_text("Found by breadth-first search, which the agents know nothing of");
    ui.checkbox(&mut overlays.shows_visits, "Heat map of visits")
        .on_hover_text("Where the generations that were shown have walked; lighter is more often");
    if overlays.shows_visits {
        ui.horizontal(|ui| {
            [(0.1, "seldom"), (0.55, "often"), (1.0, "most")]
                .map(|(heat, meaning)| key(ui, palette::heat(heat), meaning))
        });
    }
    if run.archive().is_some() {
        ui.checkbox(
            &mut overlays.shows_frontier,
            RichText::new("Archive and its frontier").color(PINK),
        )
        .on_hover_text(
            "Blue cells have an elite. Pink ones are new or seldom tried, and breed next",
        );
    }
    ui.spacing_mut().interact_size.y = 22.0;
}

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
    pub fn show(&mut self, ui: &mut Ui, maze: &Maze, requests: &mut Vec<Request>) {
        CollapsingHeader::new(section_title("Generate or save a maze")).show_unindented(ui, |ui| {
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
                for (side, name) in self.size.iter_mut().zip(["w ", "h "]) {
                    ui.add(DragValue::new(side).range(2..=Grid::LONGEST_SIDE).prefix(name))
                        .on_hover_text("In cells");
                }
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
            if ui.button("Save this maze…").clicked() {
                let maze = maze.clone();
                requests.push(Request::Later(Box::new(move || {
                    Request::Save("maze.txt", formats::write(&maze).into_bytes())
                })));
            }
        });
    }
}
