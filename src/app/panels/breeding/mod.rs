//! The animation between generations: two real parents among their flock, and the making of their child.

mod flock;
mod in_place;
mod strips;

use bevy::prelude::{
    App, Commands, Event, IntoScheduleConfigs, On, Res, Single, Time, Update, With, in_state,
};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Ui, emath::easing, vec2};

use super::genes::GeneStyle;
use crate::app::Frame;
use crate::app::playback::Playback;
use crate::app::screens::{Mode, Shown};
use crate::app::session::{BreedingShow, Session};
use crate::evolution::{Birth, Lineage};
use crate::ui::palette::{BACKDROP, Fade, GOLD, GREEN, INK, LINE, MUTED, PANEL, PINK};
use crate::ui::widgets::plate;
use crate::words::{counted, number, percent, plural};

const PARENT_COLOURS: [Color32; 2] = [GREEN, GOLD];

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
    session.breeding_show.take_if(|show| {
        if let Some(stop) = show.waits_at {
            show.seconds = (show.seconds + time.delta_secs()).min(stop);
            return false;
        }
        show.seconds += if playback.is_paused { 0.0 } else { time.delta_secs() };
        show.seconds > BreedingShow::MUTATED || playback.speed() > 1.0 || playback.step.is_some()
    });
}

/// One child's making, at one moment.
struct Family<'a> {
    painter: Painter,
    style: GeneStyle<'a>,
    agent: &'static str,
    lineage: &'a Lineage,
    parents: [usize; 2],
    share_of_second: &'a [f32],
    mutated: &'a [usize],
    child: &'a [f32],
    /// The parents', lined up with the child's.
    genomes: [&'a [f32]; 2],
    /// Whether genes are the innovations of a network that grows, and what it has gained.
    is_grown: bool,
    growth: Option<&'static str>,
    seconds: f32,
}

pub fn show(
    ui: &mut Ui,
    area: Rect,
    session: &Session,
    style: GeneStyle<'_>,
    commands: &mut Commands,
) {
    let Some(show) = &session.breeding_show else { return };
    let (lineage, child) = (&show.lineage, show.child());
    let Birth::Child { parents, share_of_second, mutated } = &lineage.births[child] else { return };
    let genomes = lineage.family(child, style.space);
    let family = Family {
        painter: ui.painter_at(area),
        style,
        agent: session.run().agent(),
        lineage,
        parents: *parents,
        share_of_second,
        mutated,
        child: &genomes[0],
        genomes: [&genomes[1], &genomes[2]],
        is_grown: style.space.grown_for(lineage.children.genome(child)).is_some(),
        growth: lineage.growth(child, style.space),
        seconds: show.seconds,
    };
    let (painter, (step, tint)) = (&family.painter, family.step());
    let response = ui.interact(area, ui.id().with("breeding"), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, &step));
    let corner = if style.view.locate(family.child).is_some() {
        family.show_in_place(area);
        plate(painter, area.center_top() + vec2(0.0, 8.0), Align2::CENTER_TOP, &step, 16.0, tint);
        area.right_bottom()
    } else {
        let size = (area.size() - vec2(20.0, 8.0)).min(vec2(780.0, 300.0));
        let card = Rect::from_center_size(area.center(), size);
        painter.rect_filled(area, 0.0, BACKDROP.faded(0.85 * family.phase(0.0, 0.25)));
        painter.rect(card, 10.0, PANEL, (1.0, LINE), egui::StrokeKind::Inside);
        let inner = card.shrink2(vec2(16.0, 12.0));
        let title = painter.layout(step, FontId::proportional(17.0), tint, inner.width());
        let body =
            inner.with_min_y(inner.top() + title.size().y + 8.0).with_max_y(inner.bottom() - 12.0);
        painter.galley(inner.min, title, tint);
        if show.seconds > BreedingShow::SELECTED {
            family.show_strips(body)
        } else {
            family.show_flock(body)
        }
        card.right_bottom()
    };
    if show.waits_at.is_none() {
        family.text(corner - vec2(16.0, 8.0), Align2::RIGHT_BOTTOM, "Click to skip", MUTED);
        if response.clicked() {
            commands.trigger(Skip);
        }
    }
}

impl Family<'_> {
    /// From 0 to 1 between two moments.
    fn phase(&self, from: f32, to: f32) -> f32 {
        easing::cubic_in_out(((self.seconds - from) / (to - from)).clamp(0.0, 1.0))
    }

    fn picking(&self, side: usize) -> f32 {
        let from = BreedingShow::LINED_UP + 0.5 * side as f32;
        self.phase(from, from + 0.35)
    }

    fn cutting(&self) -> f32 {
        self.phase(BreedingShow::PAIRED, BreedingShow::PAIRED + 0.7)
    }

    fn merging(&self) -> f32 {
        self.phase(BreedingShow::PAIRED + 0.8, BreedingShow::CROSSED - 0.5)
    }

    fn mutating(&self) -> f32 {
        self.phase(BreedingShow::CROSSED, BreedingShow::CROSSED + 0.7)
    }

    fn step(&self) -> (String, Color32) {
        let shares = || self.share_of_second.iter();
        let chances = &self.lineage.chances;
        match self.mutated.len() as u64 {
            _ if self.mutating() > 0.0
                && let Some(growth) = self.growth =>
            {
                (format!("Mutation: the child grows {growth}"), PINK)
            }
            0 if self.mutating() > 0.0 => ("Mutation: no gene changes this time".to_owned(), PINK),
            genes if self.mutating() > 0.0 => {
                (format!("Mutation: {} changed at random", counted(genes, "gene")), PINK)
            }
            _ if self.seconds <= BreedingShow::SELECTED && self.is_grown => (
                format!(
                    "Selection: only the fittest {} of each species are parents",
                    plural(self.agent)
                ),
                INK,
            ),
            _ if self.seconds <= BreedingShow::SELECTED
                && chances.iter().all(|chance| *chance == chances[0]) =>
            {
                (
                    format!("Selection: all {} have the same chance this time", plural(self.agent)),
                    INK,
                )
            }
            _ if self.seconds <= BreedingShow::SELECTED => (
                format!("Selection: fitter {} are likelier to be parents", plural(self.agent)),
                INK,
            ),
            _ if self.is_grown && self.parents[0] != self.parents[1] => (
                "Crossover: genes are lined up by innovation, and the wiring is parent 1's"
                    .to_owned(),
                INK,
            ),
            _ if shares().any(|share| share.fract() > 0.0) => {
                ("Crossover: the child is a blend of its parents".to_owned(), INK)
            }
            _ if shares().any(|&share| share > 0.0) => {
                ("Crossover: the child gets genes from both parents".to_owned(), INK)
            }
            _ => ("No crossover this time: the child is a copy of parent 1".to_owned(), INK),
        }
    }

    fn describe_parent(&self, side: usize) -> String {
        let id = self.parents[side];
        let fitness = self.lineage.parent_fitness[id];
        let chance = self.lineage.chances[id];
        format!(
            "Parent {}: fitness {}, chance {}",
            side + 1,
            number(fitness.into()),
            percent(chance)
        )
    }

    /// A genome that has grown takes its new genes from neither parent.
    fn inherited(&self, side: usize, gene: usize) -> f32 {
        self.genomes[side].get(gene).copied().unwrap_or(self.child[gene])
    }

    /// The child's gene before any mutation.
    fn crossed(&self, gene: usize) -> f32 {
        match self.share_of_second[gene] {
            // The second parent may lack it.
            0.0 => self.inherited(0, gene),
            share => egui::lerp(self.inherited(0, gene)..=self.inherited(1, gene), share),
        }
    }

    fn text(&self, place: Pos2, anchor: Align2, text: &str, colour: Color32) {
        self.painter.text(place, anchor, text, FontId::proportional(12.5), colour);
    }

    fn portrait(&self, centre: Pos2, size: f32, colour: Color32) {
        self.style.view.portrait(
            &self.painter,
            Rect::from_center_size(centre, egui::Vec2::splat(size)),
            colour,
        );
    }
}
