//! The maze in the window.

mod overlays;
mod panel;
mod walkers;

use std::any::Any;

use bevy_ecs::prelude::*;
use egui::{Color32, InputState, Painter, Rect, Ui};
use finchlab::scene::mazes::{Layout, Maze, formats, moves};
use finchlab::scene::palette::BACKDROP;
use finchlab::scene::ui::art::arrow;
use finchlab::scene::ui::maze::{MazeBoard, Prize, way};
use finchlab::scene::words::counted;
use finchlab::scene::{Request, Shot, Stage, Value, View};
use finchlab::{Result, Run, Settings};

use self::overlays::Overlays;
use super::MazeScene;
use super::settings::Search;
use super::systems::Walker;

const LAYOUT: &str = Layout::KEYS.maze.name();

pub struct MazeView {
    board: MazeBoard,
    overlays: Overlays,
}

impl Default for MazeView {
    fn default() -> Self {
        let first = Settings::preset("maze-textbook").ok();
        Self {
            board: MazeBoard::new(Prize::Flower, solve).assuming(first),
            overlays: Overlays::default(),
        }
    }
}

/// A new run of the preset that can solve any maze.
fn solve(maze: Maze) -> Request {
    Request::Later(Box::new(move || {
        Request::Start("maze", LAYOUT, formats::write(&maze).as_str().into())
    }))
}

impl View for MazeView {
    fn draw(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        let Some(staged) = shot.stage.world().get_resource::<MazeScene>() else { return };
        let own = shot.run.scene_as::<MazeScene>().filter(|_| shot.is_own_world);
        let terrain = &staged.terrain;
        let on_the_ground = |ui: &Ui, camera| {
            if let Some(scene) = own {
                self.overlays.on_the_ground(ui, camera, scene, shot);
            }
        };
        let Some(backdrop) = self.board.begin(ui, shot, terrain, requests, on_the_ground) else {
            return;
        };
        if let Some(scene) = own {
            self.overlays.routes(&shot.canvas.layer(ui), backdrop.camera, scene, shot);
        }
        self.board.ends(ui, shot, backdrop.camera, &terrain.maze);
        let places = walkers::draw(ui, &backdrop.painter, backdrop.camera, terrain, shot);
        let player = shot.player().and_then(|player| Some(player.get::<Walker>()?.walk.cell));
        requests.extend(self.board.finish(backdrop, shot, terrain, &places, player));
    }

    fn panel(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        if let Some(scene) = shot.run.scene_as::<MazeScene>().filter(|_| shot.is_own_world) {
            panel::routes(ui, scene, shot.run, &mut self.overlays);
        }
        self.board.panel(ui, requests);
    }

    fn inspect(&mut self, ui: &mut Ui, shot: &Shot<'_>, agent: EntityRef<'_>) {
        if let Some(scene) = shot.stage.world().get_resource::<MazeScene>() {
            walkers::inspect(ui, scene, shot.run.archive().filter(|_| shot.is_live), agent);
        }
    }

    fn portrait(&self, painter: &Painter, rect: Rect, colour: Color32) {
        walkers::BEETLE.paint(painter, 0, rect, colour);
    }

    fn mark_gene(&self, painter: &Painter, cell: Rect, gene: f32) {
        moves(&[gene]).for_each(|step| arrow(painter, cell, way(step), BACKDROP));
    }

    fn remedy(&self, run: &Run) -> Option<(&'static str, Request)> {
        let scene = run.scene_as::<MazeScene>()?;
        (scene.terrain.shortest().is_some() && !scene.breeds_tails).then(|| {
            (
                "Switch to MAP-Elites",
                Request::Start("maze", LAYOUT, Value::Text(run.settings().get(Layout::KEYS.maze))),
            )
        })
    }

    fn challenge(&self, run: &Run) -> Option<(&'static str, &'static str, Value)> {
        let (settings, reward) = (run.settings(), Search::KEYS.short_route_reward);
        (settings.uses(reward) && settings.get(reward) == 0.0)
            .then(|| ("Reward short routes", reward.name(), 3.0.into()))
    }

    fn controls(&self) -> Option<(&'static str, f32)> {
        Some((
            "You are the pink beetle. Walk to the flower with the arrow keys, or point the way.",
            0.3,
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
        let (Some(walker), Some(scene)) =
            (agent.get::<Walker>(), stage.world().get_resource::<MazeScene>())
        else {
            return String::new();
        };
        let moves = counted(walker.walk.moves_made.into(), "move");
        match scene.terrain.true_distance(walker.walk.cell) {
            0 => format!("arrived in {moves}"),
            u32::MAX => moves,
            to_go => format!("{} to go", counted(to_go.into(), "move")),
        }
    }

    fn standing(&self, stage: Stage<'_>, agent: EntityRef<'_>) -> f64 {
        let walk = stage.world().get_resource::<MazeScene>().zip(agent.get::<Walker>());
        walk.map_or(0.0, |(scene, walker)| scene.points(walker.walk))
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
