//! Where an agent came from, and who could have been a parent. Both are found by replay.

use bevy::prelude::{App, Component, IntoScheduleConfigs, Query, ResMut, Update};
use egui::{Ui, vec2};

use super::genes::{GeneStyle, Tile, mark_mutations};
use crate::app::Frame;
use crate::app::notices::Notices;
use crate::app::runs::keep_for_each_scene;
use crate::app::session::Session;
use crate::evolution::{Birth, Lineage};
use crate::figure::{Axis, Chart, Ink, Mark, Scale};
use crate::ui::palette::PINK;
use crate::ui::widgets::{canvas, key};
use crate::words::{count, counted, number, percent, plural, spelled_out};
use crate::work::Work;

#[derive(Component, Default)]
pub struct Ancestry {
    /// The ancestors stepped back through, each a generation and an id. Empty at the agent itself.
    trail: Vec<(u64, usize)>,
    /// The session's revision and the generation that were last asked for.
    asked: Option<(u64, u64)>,
    lineage: Option<Lineage>,
    work: Option<Work<Lineage>>,
}

pub fn plugin(app: &mut App) {
    keep_for_each_scene::<Ancestry>(app);
    app.add_systems(Update, poll.in_set(Frame::Poll));
}

fn poll(mut ancestries: Query<&mut Ancestry>, mut notices: ResMut<Notices>) {
    for mut ancestry in &mut ancestries {
        if let Some(lineage) = notices.poll(&mut ancestry.work) {
            ancestry.lineage = Some(lineage);
        }
    }
}

impl Ancestry {
    /// How `generation` was bred or, until that is known, the breeding that was last found.
    fn lineage(&mut self, session: &Session, generation: u64) -> Option<&Lineage> {
        if self.asked.is_some_and(|(revision, _)| revision != session.revision) {
            *self = Self::default();
        }
        let wanted = Some((session.revision, generation));
        if self.asked != wanted && self.work.is_none() {
            let mut timeline = session.branch.timeline.clone();
            self.work = Some(Work::in_slices(|slices, _| async move {
                timeline.lineage(generation, &slices).await
            }));
            self.asked = wanted;
        }
        self.lineage.as_ref()
    }

    /// The family of the agent `id` of the generation on stage or, without one, of the champion.
    pub fn show_family(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        id: Option<usize>,
        style: GeneStyle<'_>,
    ) {
        let run = session.run();
        let champion = run.progress().champion.as_ref();
        let start = match (id, champion) {
            (None, Some(best)) => (best.generation, None),
            _ => (run.current_generation(), id),
        };
        let (generation, id) =
            self.trail.last().map_or(start, |&(generation, id)| (generation, Some(id)));
        let has_trail = !self.trail.is_empty();
        let mut step = None;
        let lineage = if generation > 1 {
            self.lineage(session, generation).filter(|lineage| lineage.generation == generation)
        } else {
            None
        };
        let id = id.or_else(|| {
            lineage?
                .children
                .genomes()
                .position(|genes| champion.is_some_and(|best| best.genes == genes))
        });
        let goes_forward = ui.horizontal(|ui| {
            let name = id.map_or("The champion".to_owned(), |id| {
                format!("{} {id}", spelled_out(run.agent()))
            });
            let origin = match lineage.map(|lineage| lineage.births.get(id?)) {
                _ if generation == 1 => {
                    "is of the first generation, and has no parents.".to_owned()
                }
                None => "is being traced…".to_owned(),
                Some(None) => {
                    "continues a route from the archive; the inspector shows which.".to_owned()
                }
                Some(Some(Birth::Newcomer)) => "was drawn at random.".to_owned(),
                Some(Some(Birth::Elite { .. })) => "is an elite, copied unchanged.".to_owned(),
                Some(Some(Birth::Child { mutated, .. })) => format!(
                    "has the bright genes of each parent, and {}.",
                    (lineage.zip(id))
                        .and_then(|(lineage, id)| lineage.growth(id, style.space))
                        .map_or(counted(mutated.len() as u64, "mutation"), str::to_owned)
                ),
            };
            ui.label(format!("{name} of generation {} {origin}", count(generation)));
            has_trail && ui.small_button("Forward again").clicked()
        });
        if let (Some(lineage), Some(id)) = (lineage, id) {
            step = family(ui, lineage, id, style);
        }
        self.trail.extend(step.map(|parent| (generation - 1, parent)));
        if goes_forward.inner {
            self.trail.pop();
        }
    }

    pub fn forget_trail(&mut self) {
        self.trail.clear();
    }

    /// Each agent's chance of being picked as a parent of the generation on show, once that is known.
    pub fn chances(&mut self, session: &Session) -> Option<Chart> {
        const MOST_BARS: usize = 400;
        let generation =
            Some(session.run().current_generation()).filter(|&generation| generation > 1)?;
        let lineage =
            self.lineage(session, generation).filter(|lineage| !lineage.chances.is_empty())?;
        let order = lineage.ranking();
        let (even, step) = (1.0 / order.len() as f64, order.len().div_ceil(MOST_BARS));
        let bars = order.iter().enumerate().step_by(step).map(|(rank, &id)| {
            [[rank as f64 + 0.5, 0.0], [(rank + step) as f64 + 0.5, lineage.chances[id]]]
        });
        let (more, less) = bars.partition(|[_, [_, chance]]| *chance > even * 1.000_001);
        let title = format!(
            "Chances of being picked in generation {}: the best had {}",
            count(generation - 1),
            percent(lineage.chances[order[0]])
        );
        let y = Axis::new("Chance at each pick", Scale::Percent).including(&[0.0, 2.0 * even]);
        let x = format!("{}, from the fittest", spelled_out(&plural(session.run().agent())));
        let mut chart = Chart::new(title, Axis::new(&x, Scale::Whole), y);
        chart.add("more than an equal share", Ink::Gold, Mark::Boxes(more));
        chart.add("less", Ink::Blue, Mark::Boxes(less));
        chart.add("", Ink::Muted, Mark::Level(even));
        Some(chart)
    }
}

/// The parents' genes above the child's. Returns a parent that was clicked.
fn family(ui: &mut Ui, lineage: &Lineage, id: usize, style: GeneStyle<'_>) -> Option<usize> {
    let birth = lineage.births.get(id)?;
    let (shares, mutated): (&[f32], &[usize]) = match birth {
        Birth::Child { share_of_second, mutated, .. } => (share_of_second, mutated),
        _ => (&[], &[]),
    };
    let (parents, genomes) = (birth.parents(), lineage.family(id, style.space));
    let (child, mut clicked) = (&*genomes[0], None);
    let height = (ui.available_height() / 3.0 - 5.0).clamp(14.0, 30.0);
    ui.spacing_mut().interact_size.y = height;
    ui.spacing_mut().button_padding.y = 0.0;
    for (side, &parent) in parents.iter().enumerate() {
        ui.horizontal(|ui| {
            let button = egui::Button::new(format!(
                "⏴ Parent {parent}, fitness {}",
                number(lineage.parent_fitness[parent].into())
            ));
            if ui
                .add_sized([190.0, height], button)
                .on_hover_text("Step back to this parent's own parents")
                .clicked()
            {
                clicked = Some(parent);
            }
            let (rect, genes) = (canvas(ui, height).0, &genomes[1 + side]);
            style.strip(ui.painter(), rect, child.len(), |gene, place| {
                let second = shares.get(gene).copied().unwrap_or_default();
                let given = if side == 0 { 1.0 - second } else { second };
                Some(Tile { place, gene: *genes.get(gene)?, opacity: 0.15 + 0.85 * given })
            });
        });
    }
    ui.horizontal(|ui| {
        ui.allocate_ui(vec2(190.0, height), |ui| {
            ui.set_min_width(190.0);
            ui.label("Child");
            key(ui, PINK, "mutated");
        });
        let (rect, _) = canvas(ui, height);
        style.genome(ui.painter(), rect, child);
        mark_mutations(ui.painter(), rect, child.len(), mutated, 1.0);
    });
    clicked
}
