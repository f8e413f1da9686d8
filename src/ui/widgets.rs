//! Small pieces that several panels share.

use egui::{
    Align, Align2, Button, Color32, FontId, Frame, InnerResponse, Layout, Painter, Pos2, Rect,
    Response, RichText, Sense, Ui, UiBuilder, vec2,
};

use super::palette::{BACKDROP, Fade, GOLD, MUTED};
pub use crate::words::spelled_out;

/// A heading, with room above it.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(section_title(title));
}

/// The text of a heading.
pub fn section_title(title: &str) -> RichText {
    RichText::new(title.to_uppercase()).small().extra_letter_spacing(1.2).color(MUTED)
}

/// Small text that explains.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(egui::Label::new(RichText::new(text).small().color(MUTED)).wrap())
}

/// The one button that a view most wants pressed.
pub(crate) fn primary_button(ui: &mut Ui, text: &str) -> Response {
    if !ui.is_enabled() {
        return ui.button(text);
    }
    ui.add(Button::new(RichText::new(text).color(BACKDROP)).fill(GOLD))
}

pub(crate) fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    Frame::new().fill(BACKDROP).corner_radius(8).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    })
}

/// A coloured square and what it stands for.
pub fn key(ui: &mut Ui, colour: Color32, meaning: &str) {
    let mut text = egui::text::LayoutJob::default();
    let font = egui::TextStyle::Small.resolve(ui.style());
    text.append("⏹ ", 0.0, egui::TextFormat::simple(font.clone(), colour));
    text.append(meaning, 0.0, egui::TextFormat::simple(font, MUTED));
    ui.add(egui::Label::new(text).extend());
}

/// Room of the full width and this height, to paint in.
pub fn canvas(ui: &mut Ui, height: f32) -> (Rect, Response) {
    ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click())
}

/// egui turns the letters of Hebrew and Arabic words around, but not the order of such words.
pub(crate) fn as_read(text: &str) -> String {
    let runs_left =
        |word: &str| word.starts_with(|letter| ('\u{590}'..='\u{8ff}').contains(&letter));
    let mut words: Vec<&str> = text.split(' ').collect();
    words.chunk_by_mut(|a, b| runs_left(a) && runs_left(b)).for_each(<[&str]>::reverse);
    words.join(" ")
}

/// One line of text in `place`, cut short if need be.
pub(crate) fn put_text(ui: &mut Ui, place: Rect, align: Align, text: RichText) -> Response {
    let layout = if align == Align::Max {
        Layout::right_to_left(Align::Center)
    } else {
        Layout::left_to_right(Align::Center)
    };
    ui.new_child(UiBuilder::new().max_rect(place).layout(layout))
        .add(egui::Label::new(text).truncate())
}

/// Text on a dark plate, which can be read over any picture.
pub fn plate(
    painter: &Painter,
    place: Pos2,
    anchor: Align2,
    text: &str,
    size: f32,
    colour: Color32,
) {
    let text = painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), colour);
    let room = painter.clip_rect();
    let rect = anchor.anchor_size(place, text.size() + vec2(10.0, 4.0));
    let rect = rect.translate(vec2(
        (room.left() - rect.left()).max(0.0) + (room.right() - rect.right()).min(0.0),
        0.0,
    ));
    painter.rect_filled(rect, 5.0, BACKDROP.faded(0.94));
    painter.galley(rect.center() - text.size() / 2.0, text, colour);
}
