//! The maze's part of the right-hand panel.

use egui::{RichText, Ui};
use finchlab::Run;
use finchlab::scene::palette::{self, GOLD, GREEN, PINK};
use finchlab::scene::ui::widgets::{key, section};
use finchlab::scene::words::counted;

use super::super::MazeScene;
use super::overlays::Overlays;

pub fn routes(ui: &mut Ui, scene: &MazeScene, run: &Run, overlays: &mut Overlays) {
    section(ui, "Routes");
    let terrain = &scene.terrain;
    let best = match overlays.best_route(scene, run).map(|best| best.walk) {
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
