//! Fitting, panning and zooming.

use std::ops::Range;

use crate::mazes::{Grid, Point};
use egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2, vec2};

const MARGIN: f32 = 14.0;
const LARGEST_CELL: f32 = 140.0;

/// From cells to the screen, for one frame.
#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    /// The stage.
    pub area: Rect,
    /// The whole maze on screen.
    pub bounds: Rect,
    /// The side of a cell.
    pub cell: f32,
}

impl Camera {
    /// A cell on screen.
    pub fn rect(self, point: Point) -> Rect {
        Rect::from_min_size(
            self.bounds.min + vec2(point.x as f32, point.y as f32) * self.cell,
            Vec2::splat(self.cell),
        )
    }

    /// The middle of a cell.
    pub fn centre(self, point: Point) -> Pos2 {
        self.rect(point).center()
    }

    /// The columns and rows of the cells that are in view.
    pub fn in_view(self, grid: &Grid) -> [Range<usize>; 2] {
        let (from, to) = (self.in_cells(self.area.min), self.in_cells(self.area.max));
        [
            (from.x - 1.0) as usize..(to.x as usize + 2).min(grid.width),
            (from.y - 1.0) as usize..(to.y as usize + 2).min(grid.height),
        ]
    }

    /// A place on screen in cells from the top left corner.
    pub fn in_cells(self, place: Pos2) -> Vec2 {
        (place - self.bounds.min) / self.cell
    }
}

#[derive(Default)]
pub struct Viewport {
    /// Zero when the whole maze fits; each unit doubles the size.
    zoom: f32,
    /// From the maze's centre to the view's, in cells.
    pan: Vec2,
    size: Vec2,
}

impl Viewport {
    pub fn is_fitted(&self) -> bool {
        self.zoom == 0.0
    }

    pub fn fit(&mut self) {
        (self.zoom, self.pan) = (0.0, Vec2::ZERO);
    }

    /// The wheel or a pinch zooms. Two fingers and the other buttons drag, and so does the left if it is free.
    pub fn steer(
        &mut self,
        ui: &Ui,
        response: &Response,
        grid: &Grid,
        is_left_free: bool,
    ) -> Camera {
        let (area, size) = (response.rect, vec2(grid.width as f32, grid.height as f32));
        if std::mem::replace(&mut self.size, size) != size {
            self.fit();
        }
        let fitted =
            ((area.size() - Vec2::splat(2.0 * MARGIN)) / size).min_elem().clamp(0.01, LARGEST_CELL);
        let cell = |zoom: f32| fitted * libm::exp2f(zoom);
        let pinch = ui.multi_touch().filter(|pinch| area.contains(pinch.start_pos));
        if let Some(pointer) = pinch.map(|pinch| pinch.center_pos).or(response.hover_pos()) {
            let turn = ui.input(|input| {
                input.smooth_scroll_delta.y / 120.0 + libm::log2f(input.zoom_delta())
            });
            let zoom = (self.zoom + turn).min(libm::log2f(LARGEST_CELL / fitted)).max(0.0);
            self.pan += (pointer - area.center()) * (1.0 / cell(self.zoom) - 1.0 / cell(zoom));
            self.zoom = zoom;
        }
        let cell = cell(self.zoom);
        if let Some(pinch) = pinch {
            self.pan -= pinch.translation_delta / cell;
        } else if response.dragged()
            && (is_left_free || !response.dragged_by(PointerButton::Primary))
        {
            self.pan -= response.drag_delta() / cell;
        }
        let reach = (size / 2.0 - (area.size() / 2.0 - Vec2::splat(MARGIN)) / cell).max(Vec2::ZERO);
        self.pan = self.pan.clamp(-reach, reach);
        Camera {
            area,
            bounds: Rect::from_center_size(area.center() - self.pan * cell, size * cell),
            cell,
        }
    }
}
