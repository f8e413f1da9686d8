//! The maze in the window.

mod camera;
mod editor;
mod garden;
mod overlays;
mod panel;
mod walkers;

use std::any::Any;

use bevy_ecs::prelude::*;
use egui::{Color32, Event, Frame, InputState, Key, Margin, Painter, Rect, Sense, Ui, Vec2};
use finchlab::scene::mazes::{Layout, Maze, MazeDraft, Move, formats, moves};
use finchlab::scene::palette::BACKDROP;
use finchlab::scene::ui::art::arrow;
use finchlab::scene::words::counted;
use finchlab::scene::{Player, Request, Shot, Stage, Value, View};
use finchlab::{Result, Run};

use self::camera::Viewport;
use self::editor::Editor;
use self::garden::{Garden, Source};
use self::overlays::Overlays;
use self::panel::Generator;
use super::MazeScene;
use super::settings::Search;
use super::systems::{Taps, Walker};

const LAYOUT: &str = Layout::KEYS.maze.name();

#[derive(Default)]
pub struct MazeView {
    viewport: Viewport,
    editor: Editor,
    garden: Garden,
    overlays: Overlays,
    generator: Generator,
    /// In a race, the way to the pointer or finger that is held on the maze.
    pointed_way: Option<Move>,
}

/// A new run of the preset that can solve any maze.
fn solve(maze: Maze) -> Request {
    Request::Later(Box::new(move || {
        Request::Start("maze", LAYOUT, formats::write(&maze).as_str().into())
    }))
}

/// The open move that best follows an offset in cells. `None` within the walker's own cell.
fn way_along(offset: Vec2, is_open: impl Fn(Move) -> bool) -> Option<Move> {
    let gain = |way: &Move| offset.dot(Vec2::new(way.offset().0 as f32, way.offset().1 as f32));
    Move::ALL
        .into_iter()
        .filter(|way| gain(way) > 0.5 && is_open(*way))
        .max_by(|a, b| gain(a).total_cmp(&gain(b)))
}

impl View for MazeView {
    fn draw(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        let Some(staged) = shot.stage.world().get_resource::<MazeScene>() else { return };
        let is_race = shot.stage.agent(shot.leader).is_some_and(|agent| agent.contains::<Player>());
        let own = shot.run.scene_as::<MazeScene>().filter(|_| shot.is_own_world && !is_race);
        if own.is_some() {
            self.editor.follow(shot.run.settings(), shot.is_waiting);
            Frame::new()
                .fill(BACKDROP)
                .inner_margin(Margin { left: 10, right: 10, top: 0, bottom: 5 })
                .show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    self.editor.toolbar(ui, &mut self.viewport, requests);
                });
            ui.add_space(-ui.spacing().item_spacing.y);
        }
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let maze = &staged.terrain.maze;
        let size = self
            .editor
            .draft()
            .filter(|_| own.is_some())
            .map_or(&maze.grid, |(sketch, _)| &sketch.grid);
        let camera = self.viewport.steer(
            ui,
            &response,
            size,
            !is_race && (own.is_none() || self.editor.is_looking()),
        );
        if own.is_some() {
            self.editor.handle(&response, camera, maze, requests);
        }
        shot.canvas.fit_camera(camera.bounds.min, camera.cell);
        if let Some((draft, revision)) = self.editor.draft().filter(|_| own.is_some()) {
            self.garden.draw(ui, shot, camera, (&draft.grid, Source::Draft(revision)), || {});
            return garden::ends(ui, shot, camera, draft.start, &draft.goals);
        }
        self.garden.draw(
            ui,
            shot,
            camera,
            (&maze.grid, Source::Terrain(staged.terrain.clone())),
            || {
                own.into_iter()
                    .for_each(|scene| self.overlays.on_the_ground(ui, camera, scene, shot));
            },
        );
        if let Some(scene) = own {
            self.overlays.routes(&shot.canvas.layer(ui), camera, scene, shot);
        }
        garden::ends(ui, shot, camera, Some(maze.start), &maze.goals);
        let places = walkers::draw(ui, &painter, camera, &staged.terrain, shot);
        let pointer = response.interact_pointer_pos().filter(|_| is_race);
        let player = shot.stage.agent(shot.leader).and_then(|agent| agent.get::<Walker>());
        self.pointed_way = pointer.zip(player).and_then(|(pointer, player)| {
            let here = camera.centre(staged.terrain.point(player.walk.cell));
            way_along((pointer - here) / camera.cell, |way| {
                staged.terrain.next(player.walk.cell, way) != player.walk.cell
            })
        });
        if own.is_some() {
            self.editor.cursor(&painter, &response, camera, &maze.grid);
        }
        requests.extend(
            Request::select(&response, &places, camera.cell.max(12.0))
                .filter(|_| self.editor.is_looking()),
        );
    }

    fn panel(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        if let Some(scene) = shot.run.scene_as::<MazeScene>().filter(|_| shot.is_own_world) {
            panel::routes(ui, scene, shot.run, &mut self.overlays);
            self.generator.show(ui, &scene.terrain.maze, requests);
        }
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
        moves(&[gene]).for_each(|step| arrow(painter, cell, walkers::way(step), BACKDROP));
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
        let keys = [Key::ArrowUp, Key::ArrowDown, Key::ArrowRight, Key::ArrowLeft];
        let mut taps = player.entry::<Taps>().or_default().into_mut();
        let waiting = taps.0.len();
        for event in &input.events {
            // A held key must not run ahead of the walker.
            if let Event::Key { key, pressed: true, repeat, .. } = event
                && (!repeat || taps.0.is_empty())
            {
                taps.0.extend(keys.iter().position(|own| own == key).map(|index| Move::ALL[index]));
            }
        }
        if taps.0.is_empty() {
            taps.0.extend(self.pointed_way);
        }
        taps.0.len() > waiting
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
        self.editor.is_asking_for_marks()
    }

    fn open_file(&self, bytes: &[u8]) -> Option<Result<Request>> {
        Some(formats::read(bytes).and_then(|draft| {
            match draft.start.is_some() && !draft.goals.is_empty() {
                true => draft.finish().map(solve),
                false => Ok(Request::Deliver(Box::new(draft))),
            }
        }))
    }

    fn receive(&mut self, delivery: Box<dyn Any>) {
        if let Ok(draft) = delivery.downcast::<MazeDraft>() {
            self.editor.ask_for_marks(*draft);
        }
    }
}
