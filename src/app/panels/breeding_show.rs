//! The short animation between generations: two real parents, the cut, the mutations, the child.

use bevy::prelude::{
    App, Commands, Event, IntoScheduleConfigs, On, Res, Single, Time, Update, With, in_state,
};
use egui::{Align2, FontId, Rect, Sense, Ui, emath::easing, pos2, vec2};

use super::genes::{colour, mark_mutations, strip};
use crate::app::Frame;
use crate::app::playback::Playback;
use crate::app::screens::{Mode, Shown};
use crate::app::session::Session;
use crate::evolution::{Birth, GeneSpace, Lineage};
use crate::ui::palette::{BACKDROP, Fade, GREEN, INK, LINE, MUTED, PANEL, PINK};
use crate::words::{counted, number};

const STRIP_HEIGHT: f32 = 22.0;
const SECONDS: f32 = 4.5;

#[derive(Event)]
struct Skip;

pub fn plugin(app: &mut App) {
    app.add_observer(|_: On<Skip>, mut session: Single<&mut Session, With<Shown>>| {
        session.breeding_show = None
    })
    .add_systems(Update, advance.in_set(Frame::Poll).run_if(in_state(Mode::Evolving)));
}

fn advance(
    mut session: Single<&mut Session, With<Shown>>,
    playback: Res<Playback>,
    time: Res<Time>,
) {
    session.breeding_show.take_if(|(_, shown)| {
        *shown += if playback.is_paused { 0.0 } else { time.delta_secs() };
        *shown > SECONDS || playback.speed() > 1.0 || playback.step.is_some()
    });
}

/// The first child that shows the most: two different parents, a cut near the middle and a mutation.
fn best_example(lineage: &Lineage) -> Option<usize> {
    let interest = |birth: &Birth| match birth {
        Birth::Child { parents: [a, b], share_of_second, mutated } => {
            let share = share_of_second.iter().sum::<f32>() / share_of_second.len() as f32;
            let is_mixed = a != b && (0.25..=0.75).contains(&share);
            Some(2 * u8::from(is_mixed) + u8::from(!mutated.is_empty()))
        }
        _ => None,
    };
    let children = lineage
        .births
        .iter()
        .take(200)
        .enumerate()
        .filter_map(|(id, birth)| Some((id, interest(birth)?)));
    children.rev().max_by_key(|&(_, interest)| interest).map(|(id, _)| id)
}

/// A genome's numbers, if it is short enough to read.
fn listed(genes: &[f32]) -> String {
    if genes.len() > 3 { String::new() } else { format!(", genes {genes:.3?}") }
}

pub fn show(
    ui: &mut Ui,
    area: Rect,
    lineage: &Lineage,
    space: &GeneSpace,
    seconds: f32,
    commands: &mut Commands,
) {
    let example = best_example(lineage).map(|child| (child, &lineage.births[child]));
    let Some((child, Birth::Child { parents, share_of_second, mutated })) = example else {
        return commands.trigger(Skip);
    };
    if ui.interact(area, ui.id().with("breeding"), Sense::click()).clicked() {
        commands.trigger(Skip);
    }
    let phase = |from: f32, to: f32| {
        easing::cubic_in_out(((seconds / SECONDS - from) / (to - from)).clamp(0.0, 1.0))
    };
    let (cutting, merging, mutating) = (phase(0.15, 0.3), phase(0.35, 0.6), phase(0.68, 0.8));
    let painter = ui.painter_at(area);
    let card = Rect::from_center_size(area.center(), vec2((area.width() - 24.0).min(620.0), 236.0));
    painter.rect_filled(area, 0.0, BACKDROP.faded(0.85 * phase(0.0, 0.05)));
    painter.rect(card, 10.0, PANEL, (1.0, LINE), egui::StrokeKind::Inside);

    let inner = card.shrink(16.0);
    let row = |index: f32| {
        Rect::from_min_size(
            pos2(inner.left(), inner.top() + 48.0 + 54.0 * index),
            vec2(inner.width(), STRIP_HEIGHT),
        )
    };
    let caption = |rect: Rect, text: String| {
        painter.text(
            rect.left_top() - vec2(0.0, 4.0),
            Align2::LEFT_BOTTOM,
            text,
            FontId::proportional(12.5),
            MUTED,
        )
    };
    let is_crossed = share_of_second.iter().any(|&share| share > 0.0);
    let (step, tint) = match () {
        () if mutating > 0.0 => (
            match mutated.len() {
                0 => "3. No gene mutates this time".to_owned(),
                genes => format!("3. Mutation changes {}", counted(genes as u64, "gene")),
            },
            PINK,
        ),
        () if cutting > 0.0 && share_of_second.iter().any(|share| share.fract() > 0.0) => {
            ("2. Crossover blends their genes".to_owned(), GREEN)
        }
        () if cutting > 0.0 && is_crossed => {
            ("2. Crossover takes genes from each".to_owned(), GREEN)
        }
        () if cutting > 0.0 => ("2. No crossover this time: the child is a copy".to_owned(), GREEN),
        () => ("1. Selection picks two parents".to_owned(), INK),
    };
    painter.text(inner.left_top(), Align2::LEFT_TOP, step, FontId::proportional(17.0), tint);
    painter.text(
        card.right_bottom() - vec2(16.0, 8.0),
        Align2::RIGHT_BOTTOM,
        "Click to skip",
        FontId::proportional(11.5),
        MUTED,
    );

    let (genes, length) = (lineage.children.genome(child), share_of_second.len());
    let inherited = |side: usize, gene: usize| {
        lineage.parents.genome(parents[side]).get(gene).copied().unwrap_or(genes[gene])
    };
    for (side, &parent) in parents.iter().enumerate() {
        let fitness = number(lineage.parent_fitness[parent].into());
        caption(
            row(side as f32),
            format!("Agent {parent}, fitness {fitness}{}", listed(lineage.parents.genome(parent))),
        );
        strip(&painter, row(side as f32), length, |gene, cell| {
            let given = if side == 0 { 1.0 - share_of_second[gene] } else { share_of_second[gene] };
            (cell, colour(inherited(side, gene), space).faded(1.0 - 0.85 * cutting * (1.0 - given)))
        });
    }
    let cuts = (1..length)
        .filter(|&gene| (share_of_second[gene] - share_of_second[gene - 1]).abs() == 1.0);
    for x in cuts.take(40).map(|gene| inner.left() + inner.width() * gene as f32 / length as f32) {
        painter.vline(
            x,
            row(0.0).top() - 2.0
                ..=row(0.0).top() + cutting * (row(1.0).bottom() + 4.0 - row(0.0).top()),
            (2.0, GREEN.faded(cutting)),
        );
    }
    caption(
        row(2.0),
        format!(
            "Their child, agent {child}{}",
            if mutating > 0.0 { listed(genes) } else { String::new() }
        ),
    );
    painter.rect_filled(row(2.0), 2.0, BACKDROP);
    if merging > 0.0 {
        strip(&painter, row(2.0), length, |gene, cell| {
            let share = share_of_second[gene];
            let mixed = inherited(0, gene) * (1.0 - share) + inherited(1, gene) * share;
            let place =
                cell.translate(vec2(0.0, (1.0 - merging) * (row(share).top() - row(2.0).top())));
            (place, colour(mixed, space).lerp_to_gamma(colour(genes[gene], space), mutating))
        });
    }
    mark_mutations(&painter, row(2.0), length, mutated, mutating);
}
