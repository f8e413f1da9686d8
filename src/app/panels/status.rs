//! The right-hand panel: the leading figure, the inspector and the champions.

use bevy::prelude::*;
use egui::{RichText, TextEdit, Ui};

use super::champion::Card;
use super::kept;
use crate::app::autosave::Autosave;
use crate::app::champion::{ChampionOnShow, RunChampion};
use crate::app::layout::{RootUi, Side, fixed_panel, status_panel};
use crate::app::notices::ShowError;
use crate::app::preferences::Preferences;
use crate::app::runs::Restart;
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::app::tour::Tour;
use crate::app::views::{self, Focus, ToggleFollowing, Views};
use crate::ecs::{Fitness, Player};
use crate::random::fresh_seed;
use crate::sim::{Canvas, Run, Shot, View};
use crate::ui::palette::{GOLD, MUTED};
use crate::ui::widgets::{card, note, section};
use crate::words::{count, excerpt, number, spelled_out};

pub fn status(
    mut commands: Commands,
    world: &World,
    ui: NonSend<RootUi>,
    views: NonSend<Views>,
    shown: Single<(&Session, &Focus, &RunChampion), With<Shown>>,
) {
    let (session, &focus, best) = *shown;
    let ui = &mut *ui.borrow_mut();
    let canvas = Canvas::default();
    let shot = views::shot(world, session, &canvas);
    let mut view = views.of(session.run());
    let autosave = world.resource::<Autosave>();
    let is_playable = view.controls().is_some();
    let contents = |ui: &mut Ui| {
        let mut requests = Vec::new();
        let on_show = world.get_resource::<ChampionOnShow>();
        if let Some(on_show) = on_show {
            section(ui, "Champion");
            Card::on_show(on_show, is_playable).show(ui, &mut commands);
            inspector(ui, &shot, &mut **view, focus, &mut commands);
            view.panel(ui, &shot, &mut requests);
        } else {
            headline(ui, shot.run, best, 1.0);
            seed_field(ui, shot.run, &mut commands);
            inspector(ui, &shot, &mut **view, focus, &mut commands);
            view.panel(ui, &shot, &mut requests);
            if let Some(carded) = &best.carded {
                section(ui, "Champion");
                Card::of_run(carded, &autosave.champions).show(ui, &mut commands);
            }
        }
        views::pass_on(&mut commands, shot.run, requests);
        kept::show(ui, shot.run.settings().schema().name, is_playable, autosave, &mut commands);
    };
    let width = status_panel(&mut *ui, world.resource(), contents);
    commands
        .queue(move |world: &mut World| world.resource_mut::<Preferences>().status_width = width);
}

/// The leading figure and a large brain, for a projector and for the tour.
pub fn showcase(
    world: &World,
    ui: NonSend<RootUi>,
    views: NonSend<Views>,
    shown: Single<(&Session, &RunChampion), With<Shown>>,
) {
    let (session, best) = *shown;
    let ui = &mut *ui.borrow_mut();
    let canvas = Canvas::default();
    let shot = views::shot(world, session, &canvas);
    let mut view = views.of(session.run());
    let has_left_panel =
        world.contains_resource::<Tour>() || super::keeps_sliders(world.resource(), session);
    let width = ui.available_width() * if has_left_panel { 0.3 } else { 0.48 };
    fixed_panel(ui, Side::Right, width.round(), |ui| {
        if shot.is_own_world {
            headline(ui, shot.run, best, 1.2);
        }
        ui.add_space(8.0);
        look_inside(ui, &shot, &mut **view, shot.focus.unwrap_or(shot.leader));
    });
}

/// How good the champion is. Its height stays the same, so that nothing below it jumps.
fn headline(ui: &mut Ui, run: &Run, best: &RunChampion, scale: f32) {
    let report = best.champion().and_then(|champion| champion.report.as_ref());
    let (figure, caption) = match (
        &best.carded,
        report.and_then(|report| Some((report.means.first()?, report.courses))),
    ) {
        (_, Some(((unit, mean), courses))) => (
            RichText::new(format!("{mean:.1} {unit}")).size(30.0 * scale).color(GOLD),
            format!(
                "The champion's average on {} unseen {}s",
                count(courses as u64),
                run.environment().course()
            ),
        ),
        (Some(carded), None) => (
            RichText::new(spelled_out(&carded.achievement)).size(16.0).color(GOLD),
            format!("The champion: the best {} so far", run.agent()),
        ),
        (None, _) => (
            RichText::new("No champion yet").size(18.0).color(MUTED),
            format!("The best {} so far will be the champion", run.agent()),
        ),
    };
    let size = egui::vec2(ui.available_width(), 40.0 * scale);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(egui::Label::new(figure).wrap());
    });
    ui.add_space(-4.0);
    note(ui, caption);
    ui.add_space(2.0);
}

fn inspector(
    ui: &mut Ui,
    shot: &Shot<'_>,
    view: &mut dyn View,
    focus: Focus,
    commands: &mut Commands,
) {
    let has_brain = shot.run.scene().brain().is_some();
    section(ui, if has_brain { "Brain" } else { "Inspector" });
    if let Some(id) = shot.focus.or(has_brain.then_some(shot.leader)) {
        look_inside(ui, shot, view, id);
    }
    let text = match (has_brain, shot.is_own_world) {
        (true, _) => "Show what it senses",
        (false, true) => "Follow the leader",
        (false, false) => "Look inside",
    };
    let hint = format!("Or click any {} (L)", shot.run.agent());
    if ui.checkbox(&mut (focus != Focus::Nobody), text).on_hover_text(hint).changed() {
        commands.trigger(ToggleFollowing);
    }
}

fn look_inside(ui: &mut Ui, shot: &Shot<'_>, view: &mut dyn View, id: usize) {
    let Some(agent) = shot.stage.agent(id) else { return };
    let noun = shot.run.agent();
    let name = match () {
        () if agent.contains::<Player>() => format!("What your {noun} senses"),
        () if !shot.is_live => format!("Inside this {noun}"),
        () if id == shot.leader => "The leader".to_owned(),
        () => format!("{} {id}", spelled_out(noun)),
    };
    let species =
        shot.species(id).map(|species| format!(", of species {}", u64::from(species) + 1));
    let fitness = agent.get::<Fitness>().map_or(0.0, |fitness| fitness.score.into());
    card(ui, |ui| {
        let title =
            if shot.is_live { format!("{name}: {}", view.result(shot.stage, agent)) } else { name };
        ui.add(egui::Label::new(title).truncate()).on_hover_text(format!(
            "Number {id}{}, with a fitness of {} so far",
            species.unwrap_or_default(),
            number(fitness)
        ));
        view.inspect(ui, shot, agent);
    });
}

fn seed_field(ui: &mut Ui, run: &Run, commands: &mut Commands) {
    ui.horizontal(|ui| {
        let (label, id) = (ui.label("Seed"), ui.id().with("typed seed"));
        let mut text = ui
            .data_mut(|data| data.remove_temp::<String>(id))
            .unwrap_or_else(|| run.seed().to_string());
        let field =
            ui.add(TextEdit::singleline(&mut text).desired_width(86.0)).labelled_by(label.id);
        let field = field.on_hover_text(
            "The same seed and settings always give the same run. Changing it restarts.",
        );
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
        } else if field.lost_focus() && text != run.seed().to_string() {
            match text.trim().parse() {
                Ok(seed) => commands.trigger(Restart { settings: None, seed: Some(seed) }),
                Err(_) => commands.trigger(ShowError(format!(
                    "The seed must be a whole number of up to 19 digits, not “{}”.",
                    excerpt(&text)
                ))),
            }
        }
        if ui.button("New").on_hover_text("Restart with a random seed").clicked() {
            commands.trigger(Restart { settings: None, seed: Some(fresh_seed()) });
        }
    });
}
