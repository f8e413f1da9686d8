//! The right-hand panel: the run's figures, the inspector and the champions.

use bevy::prelude::*;
use egui::{RichText, TextEdit, Ui};

use super::champion::Card;
use super::kept;
use crate::app::autosave::Autosave;
use crate::app::champion::{ChampionOnShow, RunChampion};
use crate::app::layout::{RootUi, status_panel};
use crate::app::notices::ShowError;
use crate::app::preferences::Preferences;
use crate::app::runs::Restart;
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::app::views::{self, Focus, ToggleFollowing, Views};
use crate::ecs::Fitness;
use crate::random::fresh_seed;
use crate::sim::{Canvas, Run, Shot, View};
use crate::ui::palette::{GOLD, INK};
use crate::ui::widgets::{card, note, section};
use crate::words::{count, excerpt, number};

pub fn status(
    mut commands: Commands,
    world: &World,
    ui: NonSend<RootUi>,
    views: NonSend<Views>,
    shown: Single<(&Session, &Focus, &RunChampion), With<Shown>>,
) {
    let ((session, &focus, best), ui, canvas) = (*shown, &mut *ui.borrow_mut(), Canvas::default());
    let (shot, mut view) = (views::shot(world, session, &canvas), views.of(session.run()));
    let (autosave, is_playable) = (world.resource::<Autosave>(), view.controls().is_some());
    let contents = |ui: &mut Ui| {
        let on_show = world.get_resource::<ChampionOnShow>();
        if let Some(on_show) = on_show {
            section(ui, "Champion");
            Card::on_show(on_show, is_playable).show(ui, &mut commands);
            inspector(ui, &shot, &mut **view, focus, &mut commands);
        } else {
            figures(ui, &shot, session.has_stopped());
            seed_field(ui, shot.run, &mut commands);
            inspector(ui, &shot, &mut **view, focus, &mut commands);
            let mut requests = Vec::new();
            view.panel(ui, &shot, &mut requests);
            views::pass_on(&mut commands, shot.run, requests);
            section(ui, "Champion");
            match &best.champion {
                Some(champion) => {
                    Card::of_run(champion, autosave.label_of(champion)).show(ui, &mut commands)
                }
                None => {
                    drop(note(ui, "The best so far appears here when a generation has finished."))
                }
            }
        }
        kept::show(ui, shot.run.settings().schema().name, is_playable, autosave, &mut commands);
    };
    let width = status_panel(&mut *ui, world.resource(), contents);
    commands
        .queue(move |world: &mut World| world.resource_mut::<Preferences>().status_width = width);
}

fn score(shot: &Shot<'_>, id: usize) -> f32 {
    shot.stage.agent(id).and_then(|agent| agent.get::<Fitness>().copied()).unwrap_or_default().score
}

fn figures(ui: &mut Ui, shot: &Shot<'_>, has_stopped: bool) {
    let best = if shot.stage.ticks() == 0 && shot.is_live {
        shot.run
            .history()
            .rows()
            .last()
            .filter(|_| shot.run.progress().champion.is_some())
            .map_or(0.0, |row| row.best)
    } else if shot.is_live {
        (0..shot.stage.agents().len()).map(|id| score(shot, id)).fold(f32::MIN, f32::max)
    } else {
        score(shot, shot.leader)
    };
    let figures = [
        ("Generation", count(shot.run.generations() + u64::from(!has_stopped)), INK),
        ("Alive", count(shot.stage.alive() as u64), INK),
        (if shot.is_live { "Best score" } else { "Score" }, short(best), GOLD),
    ];
    ui.add_space(4.0);
    ui.columns(3, |columns| {
        for (ui, (name, figure, colour)) in columns.iter_mut().zip(figures) {
            ui.spacing_mut().item_spacing.y = 0.0;
            let size = (1.55 * ui.available_width() / figure.len() as f32).min(22.0);
            ui.add(
                egui::Label::new(
                    RichText::new(figure).size(size).line_height(Some(28.0)).color(colour),
                )
                .extend(),
            );
            note(ui, name);
        }
    });
    ui.add_space(4.0);
}

fn inspector(
    ui: &mut Ui,
    shot: &Shot<'_>,
    view: &mut dyn View,
    focus: Focus,
    commands: &mut Commands,
) {
    section(ui, "Inspector");
    if ui
        .checkbox(
            &mut (focus == Focus::Leader),
            if shot.is_own_world { "Follow the leader" } else { "Look inside" },
        )
        .on_hover_text("Or click any agent (L)")
        .changed()
    {
        commands.trigger(ToggleFollowing);
    }
    if let Some((id, agent)) = shot.focus.and_then(|id| Some((id, shot.stage.agent(id)?))) {
        card(ui, |ui| {
            ui.label(format!(
                "{}: {} so far",
                if shot.is_live { format!("Agent {id}") } else { "Champion".to_owned() },
                number(score(shot, id).into())
            ));
            view.inspect(ui, shot, agent);
        });
    }
}

fn short(score: f32) -> String {
    if score.abs() < 10.0 && score.fract() != 0.0 {
        format!("{score:.3}")
    } else {
        number(score.into())
    }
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
