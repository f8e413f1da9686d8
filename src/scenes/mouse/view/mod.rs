//! The mice in the window.

mod chalk;
mod mice;

use std::any::Any;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use egui::{Color32, InputState, Painter, Rect, Ui};
use finchlab::scene::mazes::{Layout, Maze, formats};
use finchlab::scene::ui::maze::{MazeBoard, Prize};
use finchlab::scene::ui::network_diagram;
use finchlab::scene::ui::widgets::note;
use finchlab::scene::words::counted;
use finchlab::scene::{Alive, Brain, Request, Shot, Stage, Value, View, Wiring, switched_on};
use finchlab::{Network, Result, Run};

use super::rules::favourite;
use super::settings::Mazes;
use super::systems::{Choice, Explorer, Floor};

const SENSES: [&str; 7] =
    ["left or right", "behind", "to cheese", "been there", "times out", "times in", "first way in"];
const SIDES: [&str; 4] = ["ahead", "right", "back", "left"];

pub struct MouseView {
    board: MazeBoard,
}

impl Default for MouseView {
    fn default() -> Self {
        Self { board: MazeBoard::new(Prize::Cheese, give_to_the_champion) }
    }
}

fn give_to_the_champion(maze: Maze) -> Request {
    Request::EditLater(
        Layout::KEYS.maze.name(),
        Arc::new(move || Ok(formats::write(&maze).as_str().into())),
    )
}

impl View for MouseView {
    fn draw(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        let Some(floor) = shot.stage.world().get_resource::<Floor>() else { return };
        // In a race of ghosts the first is the champion.
        let followed = shot.stage.agent(shot.focus.unwrap_or(
            if shot.settings.is_some() || shot.player().is_some() { shot.leader } else { 0 },
        ));
        let on_the_ground = |ui: &Ui, camera| {
            if let Some(mouse) = followed {
                chalk::marks(&shot.canvas.layer(ui), camera, floor, mouse, shot.boldness);
            }
        };
        let Some(backdrop) = self.board.begin(ui, shot, &floor.terrain, requests, on_the_ground)
        else {
            return;
        };
        let (camera, player) = (backdrop.camera, shot.player());
        let lost_player =
            player.filter(EntityRef::contains::<Alive>).and_then(|player| player.get::<Explorer>());
        if let Some(player) = lost_player {
            chalk::fog(&shot.canvas.layer(ui), camera, floor, &player.chalk);
        }
        self.board.ends(ui, shot, camera, &floor.terrain.maze);
        let is_in_sight = |cell: usize| {
            lost_player.is_none_or(|player| player.chalk.has_visited(&floor.plan, cell))
        };
        if let Some(mouse) =
            followed.filter(|mouse| mouse.contains::<Brain<Network>>() && mouse.contains::<Alive>())
        {
            mice::likings(&shot.canvas.layer(ui), camera, floor, mouse);
        }
        let places = mice::draw(&backdrop.painter, camera, floor, shot, is_in_sight);
        let cell = player
            .and_then(|player| Some(player.get::<Explorer>()?.mouse.cell(&floor.plan) as u32));
        requests.extend(self.board.finish(backdrop, shot, &floor.terrain, &places, cell));
    }

    fn panel(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        self.board.panel(ui, requests);
        if shot.is_own_world {
            note(ui, "A maze that you draw, generate or open goes to the champion.");
        }
    }

    fn inspect(&mut self, ui: &mut Ui, shot: &Shot<'_>, agent: EntityRef<'_>) {
        let (Some(Brain(network)), Some(&Wiring(switches)), Some(choice)) =
            (agent.get::<Brain<Network>>(), agent.get(), agent.get::<Choice>())
        else {
            return;
        };
        let side = favourite(choice.likings).unwrap_or_default();
        let (senses, count) = switched_on(choice.sights[side].senses(), switches);
        let (names, _) = switched_on(SENSES, switches);
        network_diagram(ui, shot, network, (&senses[..count], &names[..count]), |_, _| "liking");
        note(ui, format!("It rates each open way. The best: {}.", SIDES[side]));
    }

    fn portrait(&self, painter: &Painter, rect: Rect, colour: Color32) {
        mice::MOUSE.paint(painter, 0, rect, colour);
        mice::MOUSE.paint(painter, 2, rect, Color32::WHITE);
    }

    fn challenge(&self, run: &Run) -> Option<(&'static str, &'static str, Value)> {
        let key = Mazes::KEYS.size;
        (run.settings().get(key) < 24).then(|| ("Larger mazes", key.name(), 24.0.into()))
    }

    fn controls(&self) -> Option<(&'static str, f32)> {
        Some((
            "You are the pink mouse. Find the cheese in the fewest moves, by arrow keys or by pointing.",
            0.6,
        ))
    }

    fn steer(
        &self,
        input: &InputState,
        _is_stage_pressed: bool,
        player: &mut EntityWorldMut<'_>,
    ) -> bool {
        self.board.steer(input, player)
    }

    fn result(&self, stage: Stage<'_>, agent: EntityRef<'_>) -> String {
        let Some((floor, explorer)) =
            stage.world().get_resource::<Floor>().zip(agent.get::<Explorer>())
        else {
            return String::new();
        };
        let moves = counted(explorer.mouse.moves.into(), "move");
        match (explorer.mouse.has_arrived(&floor.plan), agent.contains::<Alive>()) {
            (true, _) => format!("arrived in {moves}"),
            (false, true) => moves,
            (false, false) => "gave up".to_owned(),
        }
    }

    fn standing(&self, stage: Stage<'_>, agent: EntityRef<'_>) -> f64 {
        // How near each is would give the way away, so only arriving counts.
        let explorer = stage.world().get_resource::<Floor>().zip(agent.get::<Explorer>());
        let arrived = explorer.filter(|(floor, explorer)| explorer.mouse.has_arrived(&floor.plan));
        arrived.map_or(0.0, |(_, explorer)| 1.0 / f64::from(explorer.mouse.moves))
    }

    fn holds_the_run(&self) -> bool {
        self.board.is_asking()
    }

    fn open_file(&self, bytes: &[u8]) -> Option<Result<Request>> {
        Some(self.board.open_file(bytes))
    }

    fn file_item(&self) -> Option<(&'static str, Request)> {
        self.board.file_item()
    }

    fn receive(&mut self, delivery: Box<dyn Any>) {
        self.board.receive(delivery);
    }
}
