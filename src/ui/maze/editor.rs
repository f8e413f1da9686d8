//! Drawing with the mouse, and undo and redo.

use std::sync::Arc;

use crate::mazes::{Grid, Layout, Maze, MazeDraft, Move, Point, Style, Terrain, formats};
use crate::settings::{Settings, Value};
use crate::sim::Request;
use crate::ui::palette::INK;
use egui::{Button, Event, Key, Modifiers, Painter, PointerButton, Response, Ui, Vec2};

use super::LAYOUT;
use super::camera::{Camera, Viewport};
use super::reshape::Reshape;

const UNDO_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Look,
    Wall,
    Erase,
    Start,
    Goal,
}

enum Draft {
    /// The maze under the pen, and where the pen last was. One stroke is one edit.
    Stroke(MazeDraft, Vec2),
    /// What the last stroke drew, until the run has taken it in.
    Sent(MazeDraft),
}

#[derive(Default)]
pub struct Editor {
    tool: Tool,
    reshape: Reshape,
    draft: Option<Draft>,
    /// Counts changes to the draft.
    revision: u64,
    /// Every maze that the run has had, and the place of the present one among them.
    layouts: Vec<Arc<str>>,
    present: usize,
    /// The same for the world that is not on show: the run's, or a champion's.
    other: (Vec<Arc<str>>, usize),
    is_of_champion: bool,
    /// The generated maze that a stroke began on, for Undo to go back to.
    generated: Option<Arc<str>>,
    /// Whether the run has yet to take in what was asked of it.
    is_waiting: bool,
    /// Whether that is only to go back or forward among `layouts`.
    is_undoing: bool,
}

impl Editor {
    pub fn is_looking(&self) -> bool {
        self.tool == Tool::Look
    }

    pub fn draft(&self) -> Option<(&MazeDraft, u64)> {
        self.draft
            .as_ref()
            .map(|(Draft::Stroke(sketch, _) | Draft::Sent(sketch))| (sketch, self.revision))
    }

    /// Tells each drawing from the last.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn count_a_change(&mut self) {
        self.revision += 1;
    }

    /// Shows an opened maze until the run has taken it in.
    pub fn show_meanwhile(&mut self, maze: Maze) {
        (self.draft, self.tool) = (Some(Draft::Sent(maze.into())), Tool::Look);
    }

    /// Notices any change of maze, whatever made it, so that all can be undone.
    pub fn follow(&mut self, settings: &Settings, is_of_champion: bool, is_waiting: bool) {
        if std::mem::replace(&mut self.is_of_champion, is_of_champion) != is_of_champion {
            std::mem::swap(&mut self.layouts, &mut self.other.0);
            std::mem::swap(&mut self.present, &mut self.other.1);
        }
        self.draft.take_if(|draft| matches!(draft, Draft::Sent(_)) && !is_waiting);
        self.is_waiting = is_waiting;
        self.is_undoing = self.is_undoing && is_waiting;
        if self.is_undoing {
            return;
        }
        let layout = settings.get(Layout::KEYS.maze);
        match self.layouts.get_mut(self.present) {
            Some(present) if Arc::ptr_eq(present, &layout) || *present == layout => {
                *present = layout
            }
            _ => {
                self.layouts.truncate(self.present + 1);
                self.layouts.extend(self.generated.take().filter(|_| !layout.is_empty()));
                self.layouts.push(layout);
                while self.layouts.iter().map(|layout| layout.len()).sum::<usize>() > UNDO_BYTES {
                    self.layouts.remove(0);
                }
                self.present = self.layouts.len() - 1;
            }
        }
    }

    pub fn toolbar(
        &mut self,
        ui: &mut Ui,
        viewport: &mut Viewport,
        terrain: &Arc<Terrain>,
        requests: &mut Vec<Request>,
    ) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (tool, name, hint) in [
                (
                    Tool::Look,
                    "Look",
                    "Click an agent to inspect it, drag to pan, and scroll to zoom",
                ),
                (Tool::Wall, "Draw", "Drag to draw walls; the right button pans"),
                (Tool::Erase, "Erase", "Drag to erase walls; the right button pans"),
                (Tool::Start, "Start", "Click to move the start"),
                (Tool::Goal, "Goal", "Click to move the goal; Shift-click adds or removes one"),
            ] {
                ui.selectable_value(&mut self.tool, tool, name).on_hover_text(hint);
            }
            ui.separator();
            let has_keys = !ui.ctx().text_edit_focused();
            let is_typed = |modifiers, key| {
                has_keys && ui.input_mut(|input| input.consume_key(modifiers, key))
            };
            let typed_redo = is_typed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
                || is_typed(Modifiers::COMMAND, Key::Y);
            let typed_undo = is_typed(Modifiers::COMMAND, Key::Z);
            for (name, hint, step, is_typed) in
                [("Undo", "Ctrl+Z", -1, typed_undo), ("Redo", "Ctrl+Y", 1, typed_redo)]
            {
                let target = self
                    .present
                    .checked_add_signed(step)
                    .filter(|&target| target < self.layouts.len());
                let is_clicked = ui
                    .add_enabled(target.is_some(), Button::new(name))
                    .on_hover_text(hint)
                    .clicked();
                if let Some(target) = target
                    .filter(|_| (is_clicked || is_typed) && (self.is_undoing || !self.is_waiting))
                {
                    (self.present, self.is_undoing) = (target, true);
                    let layout = Value::Text(self.layouts[target].clone());
                    requests.push(Request::Stroke(LAYOUT, Arc::new(move || Ok(layout.clone()))));
                }
            }
            self.reshape.show(ui, terrain, requests);
            if !viewport.is_fitted() && ui.button("Fit").clicked() {
                viewport.fit();
            }
        });
    }

    pub fn handle(
        &mut self,
        response: &Response,
        camera: Camera,
        maze: &Maze,
        requests: &mut Vec<Request>,
    ) {
        // The first finger of a pinch was not meant to draw.
        if response.ctx.multi_touch().is_some() {
            self.draft.take_if(|draft| matches!(draft, Draft::Stroke(..)));
            return;
        }
        let is_on_stage = |place| {
            response.interact_rect.contains(place)
                && response.ctx.layer_id_at(place).is_none_or(|layer| layer == response.layer_id)
        };
        // A whole stroke may fall between two frames, so every movement of the pointer counts.
        let (events, is_down) =
            response.ctx.input(|input| (input.events.clone(), input.pointer.primary_down()));
        for event in events {
            match event {
                Event::PointerButton {
                    button: PointerButton::Primary,
                    pressed: true,
                    pos,
                    modifiers,
                } if !self.is_looking() && is_on_stage(pos) => {
                    if self.layouts.get(self.present).is_some_and(|layout| layout.is_empty()) {
                        self.generated = Some(formats::write(maze).into());
                    }
                    let mut sketch = match self.draft.take() {
                        Some(Draft::Stroke(sketch, _) | Draft::Sent(sketch)) => sketch,
                        _ => maze.clone().into(),
                    };
                    self.apply(&mut sketch, None, camera.in_cells(pos), modifiers.shift);
                    self.draft = Some(Draft::Stroke(sketch, camera.in_cells(pos)));
                }
                Event::PointerMoved(place) => {
                    let adds_goal = self.tool == Tool::Goal
                        && response.ctx.input(|input| input.modifiers.shift);
                    let stroke = self
                        .draft
                        .take_if(|draft| matches!(draft, Draft::Stroke(..)) && !adds_goal);
                    if let Some(Draft::Stroke(mut sketch, from)) = stroke {
                        let to = camera.in_cells(place);
                        if to != from {
                            self.apply(&mut sketch, Some(from), to, false);
                        }
                        self.draft = Some(Draft::Stroke(sketch, to));
                    }
                }
                Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                    requests.extend(self.lift_pen(maze))
                }
                _ => {}
            }
        }
        if !is_down {
            requests.extend(self.lift_pen(maze));
        }
    }

    /// Ends any stroke, and asks for what it has changed.
    fn lift_pen(&mut self, maze: &Maze) -> Option<Request> {
        let Draft::Stroke(sketch, _) =
            self.draft.take_if(|draft| matches!(draft, Draft::Stroke(..)))?
        else {
            return None;
        };
        let is_news = self.is_waiting || sketch != maze.clone().into();
        let drawn = is_news.then(|| sketch.clone().finish().ok())??;
        self.draft = Some(Draft::Sent(sketch));
        self.is_waiting = true;
        self.is_undoing = false;
        Some(Request::Stroke(LAYOUT, Arc::new(move || Ok(formats::write(&drawn).as_str().into()))))
    }

    fn apply(&mut self, sketch: &mut MazeDraft, from: Option<Vec2>, to: Vec2, adds_goal: bool) {
        self.revision += 1;
        let is_free = |sketch: &MazeDraft, point: Point| {
            sketch.start != Some(point) && !sketch.goals.contains(&point)
        };
        let under_pen = cell_at(&sketch.grid, to).filter(|&point| !sketch.grid.is_solid(point));
        match (self.tool, under_pen) {
            (Tool::Start, Some(point)) if is_free(sketch, point) => sketch.start = Some(point),
            (Tool::Goal, Some(point)) if is_free(sketch, point) => {
                sketch.goals.retain(|_| adds_goal);
                sketch.goals.push(point);
            }
            (Tool::Goal, Some(point)) if adds_goal && sketch.goals.len() > 1 => {
                sketch.goals.retain(|&goal| goal != point)
            }
            (Tool::Wall | Tool::Erase, _) => {
                let start = from.unwrap_or(to);
                let steps = (8.0 * (to - start).length()) as usize + 1;
                for pen in (0..=steps).map(|step| start + (to - start) * step as f32 / steps as f32)
                {
                    match (sketch.grid.style, cell_at(&sketch.grid, pen)) {
                        (Style::Blocks, Some(point)) if is_free(sketch, point) => {
                            sketch.grid.set_solid(point, self.tool == Tool::Wall)
                        }
                        (Style::Walls, Some(point)) => {
                            if let Some(side) =
                                side_under(pen, from.map(|from| to - from), self.tool)
                            {
                                sketch.grid.set_wall(point, side, self.tool == Tool::Wall);
                            }
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// Outlines what a click would change.
    pub fn cursor(&self, painter: &Painter, response: &Response, camera: Camera, grid: &Grid) {
        let Some(pen) = response
            .hover_pos()
            .filter(|_| !self.is_looking())
            .map(|pointer| camera.in_cells(pointer))
        else {
            return;
        };
        let Some(mut rect) = cell_at(grid, pen).map(|point| camera.rect(point)) else { return };
        if let Some(side) = side_under(pen, None, self.tool)
            .filter(|_| grid.style == Style::Walls && matches!(self.tool, Tool::Wall | Tool::Erase))
        {
            let outwards = Vec2::new(side.offset().0 as f32, side.offset().1 as f32);
            rect = rect
                .intersect(rect.translate(outwards * 0.999 * camera.cell))
                .expand(0.1 * camera.cell);
        }
        painter.rect_stroke(rect, 2.0, (1.5, INK), egui::StrokeKind::Middle);
    }
}

pub fn cell_at(grid: &Grid, pen: Vec2) -> Option<Point> {
    Some(Point { x: pen.x as usize, y: pen.y as usize })
        .filter(|&point| pen.min_elem() >= 0.0 && grid.contains(point))
}

/// The side of its cell that the pen is nearest. A moving pen draws only along its way, and erases
/// only what it touches, away from corners.
fn side_under(pen: Vec2, movement: Option<Vec2>, tool: Tool) -> Option<Move> {
    let offset = pen - pen.floor() - Vec2::splat(0.5);
    let upright = if offset.x > 0.0 { Move::East } else { Move::West };
    let level = if offset.y > 0.0 { Move::South } else { Move::North };
    let nearest = if offset.x.abs() > offset.y.abs() { upright } else { level };
    match movement {
        None => Some(nearest),
        Some(movement) if tool == Tool::Wall => {
            let (side, along) = if movement.y.abs() > movement.x.abs() {
                (upright, offset.y)
            } else {
                (level, offset.x)
            };
            (along.abs() < 0.15).then_some(side)
        }
        Some(_) => {
            (offset.abs().max_elem() > 0.35 && offset.abs().min_elem() < 0.3).then_some(nearest)
        }
    }
}
