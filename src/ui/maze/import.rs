//! The import view: a file as it is read, beside the legend that decides that.

use egui::{
    Align2, Color32, ColorImage, ComboBox, DragValue, FontId, Key, Painter, Popup, Pos2, RichText,
    ScrollArea, TextureHandle, TextureOptions, Ui, Vec2,
};

use super::camera::Camera;
use super::editor::cell_at;
use crate::error::Result;
use crate::mazes::formats::{Choices, MazeFile, Meaning, Reading, Symbol};
use crate::mazes::{Grid, Maze, MazeDraft, Point, Style};
use crate::settings::Choice;
use crate::ui::palette::{Fade, GOLD, INK, PINK, RED};
use crate::ui::widgets::{note, primary_button, section, spelled_out};
use crate::words::count;
use crate::work::Work;

/// In smaller cells a symbol could not be read.
const SMALLEST_LABELLED: f32 = 11.0;
/// Symbols that are in doubt are ringed, if they stand in no more places than this.
const MOST_RINGS: usize = 12;

/// A file, what has been said about it, and what follows from that.
#[derive(Clone)]
pub struct Imported {
    file: MazeFile,
    choices: Choices,
    pub reading: Reading,
}

pub struct Import {
    pub imported: Imported,
    /// What has been asked for since, and the work on it.
    wanted: Choices,
    work: Option<Work<(Choices, Result<Reading>)>>,
    refusal: Option<String>,
    places_goal: bool,
    thumbnail: Option<TextureHandle>,
    /// The cells of the symbols in doubt.
    ringed: Vec<Point>,
}

pub enum Decision {
    Open(Maze),
    Cancel,
}

impl Imported {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let (file, choices) = (MazeFile::of(bytes)?, Choices::default());
        Ok(Self { reading: file.read(&choices)?, file, choices })
    }

    /// The maze, if nothing is left for anyone to decide.
    pub fn evident(&self) -> Option<Maze> {
        let is_plain = self.reading.doubt.is_none() && self.reading.sheet.traced.is_none();
        self.reading.draft.clone().finish().ok().filter(|_| is_plain)
    }
}

impl Import {
    pub fn new(imported: Imported) -> Self {
        let wanted = imported.choices.clone();
        let places_goal = imported.reading.draft.start.is_some();
        let ringed = imported.reading.doubted_cells(MOST_RINGS);
        Self { imported, wanted, work: None, refusal: None, places_goal, thumbnail: None, ringed }
    }

    pub fn draft(&self) -> &MazeDraft {
        &self.imported.reading.draft
    }

    /// Reads the file again, off the frame, whenever the choices have changed. Says whether it has.
    pub fn poll(&mut self) -> bool {
        let done = Work::poll(&mut self.work)
            .unwrap_or_else(|fault| Some((self.wanted.clone(), Err(fault))));
        let has_news = done.is_some();
        if let Some((choices, outcome)) = done {
            self.imported.choices = choices;
            self.refusal = outcome
                .map(|reading| self.imported.reading = reading)
                .err()
                .map(|error| spelled_out(&error.to_string()));
            self.ringed = self.imported.reading.doubted_cells(MOST_RINGS);
        }
        if self.work.is_none() && self.wanted != self.imported.choices {
            let (file, choices) = (self.imported.file.clone(), self.wanted.clone());
            self.work = Some(Work::once(move |_| Some((choices.clone(), file.read(&choices)))));
        }
        has_news
    }

    /// Puts the start or the goal where the maze was clicked.
    pub fn mark(&mut self, click: Pos2, camera: Camera) {
        let Some(cell) = open_cell_near(self.draft(), camera.in_cells(click), camera) else {
            return;
        };
        *if self.places_goal { &mut self.wanted.goal } else { &mut self.wanted.start } = Some(cell);
        self.places_goal |= self.draft().goals.is_empty();
    }

    /// Writes the file's own symbols over the maze.
    pub fn annotate(&self, painter: &Painter, camera: Camera) {
        let Reading { sheet, draft, meanings, .. } = &self.imported.reading;
        let [columns, rows] = camera.in_view(&draft.grid);
        let rows = rows.filter(|_| camera.cell >= SMALLEST_LABELLED);
        for cell in rows.flat_map(|y| columns.clone().map(move |x| Point { x, y })) {
            let entry = sheet.at(sheet.square_of(cell));
            if let (Symbol::Text(text), Meaning::Wall | Meaning::Open) =
                (&sheet.entries[entry].symbol, meanings[entry])
            {
                let font = FontId::monospace((0.5 * camera.cell).clamp(8.0, 20.0).round());
                painter.text(
                    camera.centre(cell),
                    Align2::CENTER_CENTER,
                    text,
                    font,
                    INK.faded(0.8),
                );
            }
        }
        for &cell in &self.ringed {
            painter.circle_stroke(camera.centre(cell), (0.7 * camera.cell).max(13.0), (2.0, PINK));
        }
    }

    pub fn legend(&mut self, ui: &mut Ui) -> Option<Decision> {
        let (draft, mut decision) = (self.draft(), None);
        let is_ready = draft.start.is_some()
            && !draft.goals.is_empty()
            && self.wanted == self.imported.choices;
        ui.heading("Is this your maze?");
        ui.horizontal(|ui| {
            if ui
                .add_enabled_ui(is_ready, |ui| primary_button(ui, "Open this maze"))
                .inner
                .clicked()
            {
                match self.draft().clone().finish() {
                    Ok(maze) => decision = Some(Decision::Open(maze)),
                    Err(error) => self.refusal = Some(spelled_out(&error.to_string())),
                }
            }
            let is_escaped =
                !Popup::is_any_open(ui.ctx()) && ui.input(|input| input.key_pressed(Key::Escape));
            if ui.button("Cancel").on_hover_text("Esc").clicked() || is_escaped {
                decision = Some(Decision::Cancel);
            }
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.advice(ui);
            section(ui, "Legend");
            self.symbols(ui);
            section(ui, "A click places the");
            self.ends(ui);
            self.picture(ui);
        });
        decision
    }

    fn advice(&self, ui: &mut Ui) {
        let Reading { sheet, draft, doubted, doubt, .. } = &self.imported.reading;
        let walls = if draft.grid.style == Style::Walls { "thin walls" } else { "blocks" };
        note(ui, format!("{} x {} cells, with {walls}", draft.grid.width, draft.grid.height));
        let advice = [
            sheet.traced.map(
                |_| "This picture is traced, not read from a grid. Check that no path has closed.",
            ),
            (!doubted.is_empty()).then_some("The symbols in pink are a guess. Check them."),
            doubt
                .as_ref()
                .filter(|_| doubted.is_empty() && sheet.traced.is_none())
                .map(|_| "There is more than one start. Click the right one."),
            draft.start.is_none().then_some("Click where its start is."),
            (draft.start.is_some() && draft.goals.is_empty()).then_some("Click where its goal is."),
        ];
        advice
            .into_iter()
            .flatten()
            .for_each(|text| _ = ui.label(RichText::new(text).color(GOLD).size(13.0)));
        self.refusal.iter().for_each(|text| _ = ui.colored_label(RED, text));
    }

    fn symbols(&mut self, ui: &mut Ui) {
        let Reading { sheet, meanings, doubted, .. } = &self.imported.reading;
        egui::Grid::new("legend").min_col_width(20.0).show(ui, |ui| {
            for (index, entry) in sheet.entries.iter().enumerate() {
                let name = RichText::new(entry.symbol.to_string()).monospace();
                let label = ui.horizontal(|ui| {
                    if let Symbol::Colour([red, green, blue]) = entry.symbol {
                        let (swatch, _) =
                            ui.allocate_exact_size(Vec2::splat(14.0), egui::Sense::hover());
                        ui.painter().rect(
                            swatch,
                            3.0,
                            Color32::from_rgb(red, green, blue),
                            (1.0, INK),
                            egui::StrokeKind::Outside,
                        );
                    }
                    ui.label(name.color(if doubted.contains(&index) { PINK } else { INK }))
                });
                let label =
                    label.inner.on_hover_text(format!("In {} places", count(entry.count as u64)));
                let menu = ComboBox::from_id_salt(index)
                    .width(64.0)
                    .selected_text(spelled_out(meanings[index].name()));
                let menu = menu.show_ui(ui, |ui| {
                    for &meaning in Meaning::ALL {
                        if ui
                            .selectable_label(
                                meaning == meanings[index],
                                spelled_out(meaning.name()),
                            )
                            .clicked()
                        {
                            self.wanted.legend.set(&entry.symbol, meaning);
                            self.wanted.start.take_if(|_| meaning == Meaning::Start);
                            self.wanted.goal.take_if(|_| meaning == Meaning::Goal);
                        }
                    }
                });
                menu.response.labelled_by(label.id);
                ui.end_row();
            }
        });
    }

    fn ends(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.places_goal, false, "Start");
            ui.selectable_value(&mut self.places_goal, true, "Goal");
            let ends = self.draft().start.zip(self.draft().goals.first().copied());
            let swap = ui.add_enabled(ends.is_some(), egui::Button::new("Swap"));
            if let Some((start, goal)) =
                ends.filter(|_| swap.on_hover_text("Run the maze the other way").clicked())
            {
                (self.wanted.start, self.wanted.goal) = (Some(goal), Some(start));
            }
        });
    }

    fn picture(&mut self, ui: &mut Ui) {
        let Some(pixels) = self.imported.file.thumbnail() else { return };
        section(ui, "The picture");
        let (sheet, before) = (&self.imported.reading.sheet, self.wanted.trace);
        let mut is_traced = before.or(sheet.traced).is_some();
        let mut cells = before.unwrap_or(sheet.width);
        if before.is_some() || sheet.traced.is_none() {
            ui.checkbox(&mut is_traced, "Trace it")
                .on_hover_text("For a picture whose grid was not found rightly");
        }
        let field = is_traced.then(|| {
            ui.add(DragValue::new(&mut cells).range(2..=Grid::LONGEST_SIDE).suffix(" cells across"))
        });
        if is_traced != before.or(sheet.traced).is_some()
            || field.is_some_and(|field| field.changed())
        {
            self.wanted = Choices {
                trace: is_traced.then_some(cells),
                start: None,
                goal: None,
                ..self.wanted.clone()
            };
        }
        let texture = self.thumbnail.get_or_insert_with(|| {
            let size = [pixels.width(), pixels.height()].map(|side| side as usize);
            let options = TextureOptions {
                magnification: egui::TextureFilter::Nearest,
                ..TextureOptions::LINEAR
            };
            ui.ctx().load_texture(
                "maze picture",
                ColorImage::from_rgba_unmultiplied(size, pixels),
                options,
            )
        });
        ui.add(
            egui::Image::new(&*texture)
                .fit_to_exact_size(Vec2::splat(ui.available_width()))
                .bg_fill(Color32::GRAY),
        );
    }
}

/// The nearest open, unmarked cell, for mazes whose cells are smaller than a click is exact.
fn open_cell_near(sketch: &MazeDraft, pen: Vec2, camera: Camera) -> Option<Point> {
    let reach = (6.0 / camera.cell) as i32;
    let offsets = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
    let cells = offsets.filter_map(|(dx, dy)| {
        Some((dx * dx + dy * dy, cell_at(&sketch.grid, pen + Vec2::new(dx as f32, dy as f32))?))
    });
    let open = cells.filter(|&(_, point)| {
        !sketch.grid.is_solid(point)
            && sketch.start != Some(point)
            && !sketch.goals.contains(&point)
    });
    open.min_by_key(|&(distance, _)| distance).map(|(_, point)| point)
}
