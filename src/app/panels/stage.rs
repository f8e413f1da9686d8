//! The middle of the window: a line that says what is on show, and the scene's own picture.

use bevy::prelude::*;
use egui::{CentralPanel, Frame, Margin, UiBuilder};

use super::banner::Diagnosis;
use super::genes::GeneStyle;
use super::{banner, breeding};
use crate::app::champion::RunChampion;
use crate::app::layout::RootUi;
use crate::app::renderer::Drawing;
use crate::app::screens::{Mode, Shown};
use crate::app::session::Session;
use crate::app::tour::{self, Tour};
use crate::app::views::{self, StagePressed, Views};
use crate::sim::Canvas;
use crate::ui::palette::BACKDROP;

const BANNER_HEIGHT: f32 = 49.0;

pub fn stage(
    mut commands: Commands,
    world: &World,
    ui: NonSend<RootUi>,
    views: NonSend<Views>,
    shown: Single<(&Session, &RunChampion, &Diagnosis), With<Shown>>,
    mode: Res<State<Mode>>,
) {
    let (session, ..) = *shown;
    let mut view = views.of(session.run());
    let canvas = Canvas::default();
    let mut requests = Vec::new();
    CentralPanel::no_frame().show(&mut ui.borrow_mut(), |ui| {
        let is_held = **mode == Mode::Evolving && view.holds_the_run();
        if world.get_resource().is_none_or(Tour::shows_the_run) && !is_held {
            let margin = Margin { left: 10, right: 10, top: 4, bottom: 9 };
            Frame::new().fill(BACKDROP).inner_margin(margin).show(ui, |ui| {
                // Always room for two lines, so that the stage does not move under the pointer.
                ui.set_min_size(egui::vec2(ui.available_width(), BANNER_HEIGHT));
                ui.horizontal_wrapped(|ui| banner::show(ui, world, *shown, &**view, &mut commands))
            });
            ui.add_space(-ui.spacing().item_spacing.y);
        }
        let area = ui.available_rect_before_wrap();
        commands.insert_resource(StagePressed(
            ui.rect_contains_pointer(area) && ui.input(|input| input.pointer.primary_pressed()),
        ));
        ui.scope_builder(UiBuilder::new().max_rect(area), |ui| {
            ui.shrink_clip_rect(area);
            view.draw(ui, &views::shot(world, session, &canvas), &mut requests);
        });
        commands.insert_resource(Drawing::of(
            canvas,
            ui.ctx(),
            session.run().environment().agents_interact,
        ));
        if **mode == Mode::Evolving {
            let style = GeneStyle { space: session.run().gene_space(), view: &**view };
            breeding::show(ui, area, session, style, &mut commands);
        }
        tour::offer(ui, area, world, &mut commands);
    });
    views::pass_on(
        &mut commands,
        session.run(),
        requests.into_iter().filter(|_| **mode != Mode::Race),
    );
}
