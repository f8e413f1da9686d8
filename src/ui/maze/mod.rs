//! A maze on stage, for any scene that is set in one: its picture, its camera, its editor and its files.

mod camera;
mod editor;
mod garden;
mod generator;
mod import;
mod opened;
mod reshape;

use std::any::Any;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use egui::{
    Event, Frame, InputState, Key, Margin, Painter, Panel, Pos2, Response, Sense, Ui, Vec2, vec2,
};

pub use self::camera::Camera;
use self::camera::Viewport;
use self::editor::Editor;
pub use self::garden::Prize;
use self::garden::{Garden, Source};
use self::generator::Generator;
use self::import::{Decision, Import, Imported};
use self::opened::{Answer, Opened};
use super::palette::{BACKDROP, PANEL};
use crate::error::Result;
use crate::mazes::{Layout, Maze, Move, Taps, Terrain, formats};
use crate::settings::Settings;
use crate::sim::{Request, Shot};

const LEGEND_WIDTH: f32 = 250.0;
const LAYOUT: &str = Layout::KEYS.maze.name();

/// A move as a direction on screen.
pub fn way(direction: Move) -> Vec2 {
    let (dx, dy) = direction.offset();
    vec2(dx as f32, dy as f32)
}

/// What a view of a maze keeps. It edits the scene's [`Layout`].
pub struct MazeBoard {
    prize: Prize,
    /// What to ask for when a maze has been opened.
    take: fn(Maze) -> Request,
    viewport: Viewport,
    editor: Editor,
    garden: Garden,
    generator: Generator,
    /// A file that waits for a decision, and the last that was opened.
    import: Option<Import>,
    opened: Option<Opened>,
    /// The maze and the run's settings, as last drawn.
    terrain: Option<Arc<Terrain>>,
    settings: Option<Settings>,
    /// In a race, the way to the pointer or finger that is held on the maze.
    pointed_way: Option<Move>,
}

/// The maze on this frame.
pub struct Backdrop {
    /// From cells to the screen.
    pub camera: Camera,
    /// For what lies over the whole picture, such as text.
    pub painter: Painter,
    response: Response,
}

impl MazeBoard {
    /// `take` gives the request for a maze that the user has opened.
    pub fn new(prize: Prize, take: fn(Maze) -> Request) -> Self {
        Self {
            prize,
            take,
            viewport: Viewport::default(),
            editor: Editor::default(),
            garden: Garden::default(),
            generator: Generator::default(),
            import: None,
            opened: None,
            terrain: None,
            settings: None,
            pointed_way: None,
        }
    }

    /// Takes the run to have these settings until it is first drawn, for a maze that is opened before then.
    pub fn assuming(self, settings: Option<Settings>) -> Self {
        Self { settings, ..self }
    }

    /// Draws the tools, the ground, what lies `on_the_ground` and the hedges. `None` while a
    /// drawing is shown instead of the stage. Otherwise draw the rest, and [`finish`](Self::finish).
    pub fn begin(
        &mut self,
        ui: &mut Ui,
        shot: &Shot<'_>,
        terrain: &Arc<Terrain>,
        requests: &mut Vec<Request>,
        on_the_ground: impl FnOnce(&Ui, Camera),
    ) -> Option<Backdrop> {
        self.terrain = Some(terrain.clone());
        self.settings = Some(shot.run.settings().clone());
        if self.import.is_some() && shot.settings.is_some() {
            self.show_import(ui, shot, requests);
            return None;
        }
        if let Some(settings) = shot.settings {
            // Where runs have no maze of their own, there is only the champion's to go back to.
            let is_apart =
                !shot.is_own_world && !shot.run.settings().get(Layout::KEYS.maze).is_empty();
            self.editor.follow(settings, is_apart, shot.is_waiting);
            let margin = Margin { left: 10, right: 10, top: 0, bottom: 5 };
            Frame::new().fill(BACKDROP).inner_margin(margin).show(ui, |ui| {
                ui.set_width(ui.available_width());
                self.editor.toolbar(ui, &mut self.viewport, terrain, requests);
                let opened = self.opened.as_ref().filter(|opened| opened.maze == terrain.maze);
                match opened.and_then(|opened| Some((opened, opened.show(ui, shot, requests)?))) {
                    Some((opened, Answer::ChangeReading)) => {
                        self.receive(Box::new(opened.imported.clone()))
                    }
                    Some((_, Answer::Dismiss)) => self.opened = None,
                    None => {}
                }
            });
            ui.add_space(-ui.spacing().item_spacing.y);
        }
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let (maze, can_edit) = (&terrain.maze, shot.settings.is_some());
        let size =
            self.editor.draft().filter(|_| can_edit).map_or(&maze.grid, |(sketch, _)| &sketch.grid);
        let is_left_free =
            if can_edit { self.editor.is_looking() } else { shot.player().is_none() };
        let camera = self.viewport.steer(ui, &response, size, is_left_free);
        if can_edit {
            self.editor.handle(&response, camera, maze, requests);
        }
        shot.canvas.fit_camera(camera.bounds.min, camera.cell);
        if let Some((draft, revision)) = self.editor.draft().filter(|_| can_edit) {
            self.garden.draw(ui, shot, camera, (&draft.grid, Source::Draft(revision)), || {});
            garden::ends(ui, shot, camera, draft.start, &draft.goals, self.prize);
            return None;
        }
        self.garden.draw(ui, shot, camera, (&maze.grid, Source::Terrain(terrain.clone())), || {
            on_the_ground(ui, camera)
        });
        Some(Backdrop { camera, painter, response })
    }

    /// In place of the stage.
    fn show_import(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        let Some(import) = &mut self.import else { return };
        if import.poll() {
            self.editor.count_a_change();
        }
        let frame = Frame::new().fill(PANEL).inner_margin(10);
        let legend = Panel::left("legend").frame(frame).resizable(false).exact_size(LEGEND_WIDTH);
        let decision = legend.show(ui, |ui| import.legend(ui)).inner;
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let camera = self.viewport.steer(ui, &response, &import.draft().grid, true);
        if let Some(click) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            import.mark(click, camera);
        }
        ui.shrink_clip_rect(response.rect);
        shot.canvas.fit_camera(camera.bounds.min, camera.cell);
        let draft = import.draft();
        self.garden.draw(
            ui,
            shot,
            camera,
            (&draft.grid, Source::Draft(self.editor.revision())),
            || {},
        );
        garden::ends(ui, shot, camera, draft.start, &draft.goals, self.prize);
        import.annotate(&painter, camera);

        let import = self.import.take_if(|_| decision.is_some());
        if let (Some(import), Some(Decision::Open(maze))) = (import, decision) {
            self.editor.show_meanwhile(maze.clone());
            requests.push(self.opening(import.imported, maze));
        }
    }

    fn opening(&self, imported: Imported, maze: Maze) -> Request {
        Request::Noting((self.take)(maze.clone()).into(), Box::new(Opened::new(imported, maze)))
    }

    /// Draws the start and the goals.
    pub fn ends(&self, ui: &Ui, shot: &Shot<'_>, camera: Camera, maze: &Maze) {
        garden::ends(ui, shot, camera, Some(maze.start), &maze.goals, self.prize);
    }

    /// Takes the agents' places, back to front, and the number of any player's cell. Returns what a click asks for.
    pub fn finish(
        &mut self,
        Backdrop { camera, painter, response }: Backdrop,
        shot: &Shot<'_>,
        terrain: &Terrain,
        places: &[(usize, Pos2)],
        player: Option<u32>,
    ) -> Option<Request> {
        self.pointed_way =
            response.interact_pointer_pos().zip(player).and_then(|(pointer, cell)| {
                let offset = (pointer - camera.centre(terrain.point(cell))) / camera.cell;
                let gain = |direction: &Move| offset.dot(way(*direction));
                let open = Move::ALL
                    .into_iter()
                    .filter(|&direction| terrain.next(cell, direction) != cell);
                open.filter(|direction| gain(direction) > 0.5)
                    .max_by(|a, b| gain(a).total_cmp(&gain(b)))
            });
        if shot.settings.is_some() {
            self.editor.cursor(&painter, &response, camera, &terrain.maze.grid);
        }
        Request::select(&response, places, camera.cell.max(12.0))
            .filter(|_| self.editor.is_looking())
    }

    /// For [`View::panel`](crate::sim::View::panel): the generator.
    pub fn panel(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        self.generator.show(ui, requests);
    }

    /// For [`View::file_item`](crate::sim::View::file_item): saving the maze on stage.
    pub fn file_item(&self) -> Option<(&'static str, Request)> {
        let terrain = self.terrain.clone()?;
        let save = move || Request::Save("maze.txt", formats::write(&terrain.maze).into_bytes());
        Some(("Save maze…", Request::Later(Box::new(save))))
    }

    /// For [`View::steer`](crate::sim::View::steer): turns arrow keys and pointing into the player's [`Taps`].
    pub fn steer(&self, input: &InputState, player: &mut EntityWorldMut<'_>) -> bool {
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

    /// For [`View::holds_the_run`](crate::sim::View::holds_the_run).
    pub fn is_asking(&self) -> bool {
        self.import.is_some()
    }

    /// For [`View::open_file`](crate::sim::View::open_file).
    pub fn open_file(&self, bytes: &[u8]) -> Result<Request> {
        let imported = Imported::of(bytes)?;
        Ok(match imported.evident() {
            Some(maze) => self.opening(imported, maze),
            None => Request::Deliver(Box::new(imported)),
        })
    }

    /// For [`View::receive`](crate::sim::View::receive).
    pub fn receive(&mut self, delivery: Box<dyn Any>) {
        self.editor.count_a_change();
        match delivery.downcast::<Imported>() {
            Ok(imported) => self.import = Some(Import::new(*imported)),
            Err(other) => {
                let before = self.settings.clone();
                self.opened = other.downcast::<Opened>().ok().map(|opened| opened.after(before));
                self.import = None;
            }
        }
    }
}
