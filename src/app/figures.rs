//! The dialog that exports charts.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{DragValue, Grid, Id, Modal, TextEdit, Ui};

use super::files::{Output, Pick};
use super::layout::{Layout, RootUi, take_keyboard};
use crate::figure::{Figure, Format};
use crate::limits;
use crate::ui::palette::RED;
use crate::ui::widgets::{note, primary_button};

const SIZES: [(&str, [u32; 2]); 3] =
    [("Slide", Figure::SLIDE), ("Half a slide", [1200, 1200]), ("Page", [1600, 2000])];

#[derive(Event)]
pub struct ExportFigure(pub Figure);

/// Its choices stay for the next figure.
#[derive(Resource)]
struct Export {
    figure: Option<Figure>,
    format: Format,
    size: [u32; 2],
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Export { figure: None, format: Format::Png, size: Figure::SLIDE })
        .add_observer(|event: On<ExportFigure>, mut export: ResMut<Export>| {
            export.figure = Some(event.0.clone())
        })
        .add_systems(
            EguiPrimaryContextPass,
            (take_keyboard(), show.in_set(Layout::Overlays))
                .run_if(|export: Res<Export>| export.figure.is_some()),
        );
}

impl Export {
    /// Whether it is confirmed, once the user has answered.
    fn ask(&mut self, ui: &mut Ui) -> Option<bool> {
        let title = &mut self.figure.as_mut()?.title;
        ui.set_width(400.0);
        ui.heading("Export the figure");
        note(ui, "On white, with its axes, its legend and what was run.");
        Grid::new("figure").num_columns(2).show(ui, |ui| {
            let label = ui.label("Title");
            ui.add(TextEdit::singleline(title).desired_width(f32::INFINITY)).labelled_by(label.id);
            ui.end_row();
            ui.label("Format");
            ui.horizontal(|ui| {
                [(Format::Png, "PNG"), (Format::Svg, "SVG")]
                    .map(|(format, name)| ui.radio_value(&mut self.format, format, name))
            });
            ui.end_row();
            ui.label("Size");
            ui.horizontal(|ui| {
                SIZES.map(|(name, size)| ui.radio_value(&mut self.size, size, name))
            });
            ui.end_row();
            ui.label("Pixels");
            ui.horizontal(|ui| {
                for (side, prefix) in self.size.iter_mut().zip(["width ", "height "]) {
                    ui.add(
                        DragValue::new(side)
                            .range(limits::FIGURE_SIDES)
                            .update_while_editing(false)
                            .speed(5)
                            .prefix(prefix),
                    );
                }
            });
        });
        let refusal = Figure::check_size(self.size)
            .err()
            .map(|error| ui.colored_label(RED, error.to_string()));
        ui.add_space(6.0);
        let buttons = ui.horizontal(|ui| {
            [
                ui.add_enabled_ui(refusal.is_none(), |ui| primary_button(ui, "Save")).inner,
                ui.button("Cancel"),
            ]
        });
        buttons.inner.iter().position(egui::Response::clicked).map(|index| index == 0)
    }
}

fn show(mut commands: Commands, ui: NonSend<RootUi>, mut export: ResMut<Export>) {
    let modal = Modal::new(Id::new("export")).show(ui.borrow().ctx(), |ui| export.ask(ui));
    let Some(is_confirmed) = modal.inner.or(modal.should_close().then_some(false)) else { return };
    if let Some(figure) = export.figure.take().filter(|_| is_confirmed) {
        let name = format!("figure.{}", export.format.extension());
        commands.trigger(Pick::Place(
            name,
            Output::Figure(Arc::new(figure), export.format, export.size),
        ));
    }
}
