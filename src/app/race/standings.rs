//! The order of a race, while it is under way and at its end.

use bevy::prelude::{Commands, NonSend, Single, With, World};
use egui::{Align, Color32, Panel, Rect, RichText, ScrollArea, Sense, Ui, pos2, vec2};

use crate::app::layout::{RootUi, panel_frame};
use crate::app::runs::Restart;
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::app::views::Views;
use crate::ecs::{Alive, Ghost, Stage};
use crate::sim::View;
use crate::ui::palette::{self, GOLD, INK, MUTED, PINK, RAISED};
use crate::ui::widgets::{as_read, card, note, primary_button, put_text, section};
use crate::words::count;

const SECONDS_TO_CHANGE_PLACES: f32 = 0.35;

struct Standing {
    id: usize,
    /// From 1. Those who are level share one.
    rank: usize,
    merit: f64,
    /// `None` for the player.
    name: Option<String>,
    result: String,
    is_alive: bool,
}

impl Standing {
    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("You")
    }

    fn colour(&self) -> Color32 {
        if self.name.is_some() { palette::nth(self.id) } else { PINK }
    }
}

fn in_order(stage: Stage<'_>, view: &dyn View) -> Vec<Standing> {
    let mut all: Vec<_> = (stage.agents().enumerate())
        .map(|(id, agent)| Standing {
            id,
            rank: 1,
            merit: view.standing(stage, agent),
            name: agent.get().map(|Ghost(name)| as_read(name)),
            result: view.result(stage, agent),
            is_alive: agent.contains::<Alive>(),
        })
        .collect();
    all.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    for index in 1..all.len() {
        all[index].rank =
            if all[index].merit == all[index - 1].merit { all[index - 1].rank } else { index + 1 };
    }
    all
}

pub fn show(
    mut commands: Commands,
    world: &World,
    ui: NonSend<RootUi>,
    views: NonSend<Views>,
    session: Single<&Session, With<Shown>>,
) {
    let (ui, stage) = (&mut *ui.borrow_mut(), Stage::of(world));
    let standings = in_order(stage, &**views.of(session.run()));
    let window = ui.ctx().viewport_rect();
    let panel = match window.width() >= window.height() {
        true => Panel::right("standings").exact_size((0.26 * window.width()).clamp(280.0, 420.0)),
        false => Panel::bottom("standings below").exact_size(0.35 * window.height()),
    };
    panel.frame(panel_frame()).resizable(false).show(ui, |ui| {
        if stage.alive() > 0 || standings.is_empty() {
            section(
                ui,
                &format!(
                    "Standings: {} of {} going",
                    count(stage.alive() as u64),
                    count(standings.len() as u64)
                ),
            );
        } else {
            section(ui, "Result");
            card(ui, |ui| {
                result(ui, &standings, session.run().scene().trials().is_some(), &mut commands)
            });
        }
        let height = (ui.available_height() / standings.len() as f32).floor().clamp(19.0, 36.0);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let (area, _) = ui.allocate_exact_size(
                vec2(ui.available_width(), height * standings.len() as f32),
                Sense::hover(),
            );
            for (index, standing) in standings.iter().enumerate() {
                let place = ui.ctx().animate_value_with_time(
                    ui.id().with(standing.id),
                    index as f32,
                    SECONDS_TO_CHANGE_PLACES,
                );
                let area = Rect::from_min_size(
                    area.min + vec2(0.0, place * height),
                    vec2(area.width(), height),
                );
                if ui.is_rect_visible(area) {
                    row(ui, area, standing, standing.is_alive || stage.alive() == 0);
                }
            }
        });
    });
}

fn result(ui: &mut Ui, standings: &[Standing], has_luck: bool, commands: &mut Commands) {
    let winners: Vec<_> = standings.iter().take_while(|standing| standing.rank == 1).collect();
    let headline = match &*winners {
        [alone] if standings.len() == 1 => format!("{}: {}", alone.name(), alone.result),
        [Standing { name: None, .. }] => "You win!".to_owned(),
        [winner] => format!("{} wins!", winner.name()),
        [one, other] => format!("{} and {} tie!", one.name(), other.name()),
        several => format!("{} tie for first place!", several.len()),
    };
    ui.label(RichText::new(headline).size(24.0).color(GOLD));
    if has_luck && standings.iter().all(|standing| standing.name.is_some()) {
        note(ui, "One race can be luck. The average over many is what counts.");
    }
    if primary_button(ui, "Race again").clicked() {
        commands.trigger(Restart::default());
    }
}

fn row(ui: &mut Ui, area: Rect, standing: &Standing, is_bright: bool) {
    let size = (0.5 * area.height()).clamp(12.5, 17.0);
    let ink = if is_bright { INK } else { MUTED };
    if standing.name.is_none() {
        ui.painter().rect_filled(area.shrink2(vec2(0.0, 1.0)), 5.0, RAISED);
    }
    let (rank, rest) = area.split_left_right_at_x(area.left() + 1.9 * size);
    let (name, result) =
        rest.with_min_x(rest.left() + 1.6 * size).split_left_right_at_x(area.right() - 140.0);
    let dot = pos2(rest.left() + 0.85 * size, area.center().y);
    match is_bright {
        true => ui.painter().circle_filled(dot, 0.38 * size, standing.colour()),
        false => ui.painter().circle_stroke(dot, 0.32 * size, (1.5, standing.colour())),
    };
    put_text(
        ui,
        rank,
        Align::Max,
        RichText::new(standing.rank.to_string()).size(size).color(MUTED),
    );
    put_text(ui, name, Align::Min, RichText::new(standing.name()).size(size).color(ink));
    put_text(
        ui,
        result.shrink2(vec2(6.0, 0.0)),
        Align::Max,
        RichText::new(&standing.result).size(12.5).color(MUTED),
    );
}
