//! What each page says, and what there is to do on it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Commands, NonSend, Query, Res, ResMut, Single, With, World};
use egui::text::LayoutJob;
use egui::{Color32, FontId, Rect, RichText, Slider, TextFormat, Ui, vec2};

use super::{LeaveTour, Page, Tour};
use crate::app::layout::{RootUi, Side, fixed_panel};
use crate::app::lessons::{Lessons, OpenLesson};
use crate::app::panels::genes::{GeneStyle, slot};
use crate::app::playback::{Control, Playback, Step};
use crate::app::screens::Shown;
use crate::app::session::{BreedingShow, Session};
use crate::app::staging::{Clock, Replay};
use crate::app::views::Views;
use crate::ecs::{Alive, Fitness};
use crate::ui::palette::{BLUE, GOLD, GREEN, INK};
use crate::ui::widgets::{canvas, card, note, primary_button};
use crate::words::count;

const GENE_KEY: &str = "Each square is a gene: gold for plus, blue for minus.";

impl Page {
    pub fn title(self) -> &'static str {
        match self {
            Self::Senses => "One bird, four senses",
            Self::Genes => "Its brain and its genes",
            Self::Flock => "A flock that fails",
            Self::Selection => "Fitness and selection",
            Self::Offspring => "Crossover and mutation",
            Self::Generations => "The generations improve",
            Self::Farewell => "Now you are in charge",
        }
    }

    /// The terms to be learnt stand between asterisks.
    fn text(self) -> &'static [&'static str] {
        match self {
            Self::Senses => &[
                "A bird has one choice, again and again: flap, or glide.",
                "It cannot see the picture. All that it knows is four numbers, its *senses*: where the gap's top and bottom are, how far the pipe is, and how fast it is falling.",
            ],
            Self::Genes => &[
                "This bird flies by itself. Its *brain* passes the senses along lines to circles called neurons, which add them up. It flaps when the last one is above 0.5.",
                "Each line and each neuron has one number that sets its strength. Such a number is a *gene*. Birds differ only in their genes.",
            ],
            Self::Flock => &[
                "Nobody knows good genes beforehand. The bird that you just saw had to evolve them.",
                "Evolution begins with a flock whose genes are all drawn at random. This is the first *generation*.",
            ],
            Self::Selection => &[
                "All failed, but some lasted longer. A bird's *fitness* is its score: points for time in the air, and a bonus for each pipe.",
                "*Selection* picks the parents of the next generation by lottery. The fitter a bird, the better its chance.",
            ],
            Self::Offspring => &[
                "*Crossover* cuts both parents' genes at one place. The child gets the first part from one, and the rest from the other.",
                "*Mutation* then changes a few of the child's genes at random. This is where new ideas come from.",
            ],
            Self::Generations => &[
                "The children are the next generation. They fly, the fitter become parents, and it all repeats. That is a *genetic algorithm*.",
                "No bird learns anything in its life. Yet the best so far, the *champion*, passes more and more pipes on courses that it has never seen.",
            ],
            Self::Farewell => &[
                "This world is so easy that almost any settings work. The *arcade* world has the real game's physics, and there they matter.",
                "A lesson there gives you the sliders. To undo a choice, click an earlier generation on the plot, and choose again.",
            ],
        }
    }
}

#[derive(SystemParam)]
pub struct Guide<'w, 's> {
    commands: Commands<'w, 's>,
    tour: ResMut<'w, Tour>,
    session: Single<'w, 's, &'static mut Session, With<Shown>>,
    playback: ResMut<'w, Playback>,
    clock: Res<'w, Clock>,
    lessons: Res<'w, Lessons>,
    views: NonSend<'w, Views>,
    birds: Query<'w, 's, &'static Fitness>,
    living: Query<'w, 's, (), With<Alive>>,
}

pub fn show(ui: NonSend<RootUi>, mut guide: Guide) {
    let (ui, page) = (&mut *ui.borrow_mut(), guide.tour.page);
    let width = (0.27 * ui.ctx().viewport_rect().width()).clamp(310.0, 400.0).round();
    let size = if ui.ctx().viewport_rect().height() > 630.0 { 15.5 } else { 14.0 };
    fixed_panel(ui, Side::Left, width, |ui| {
        ui.spacing_mut().item_spacing.y = size - 7.0;
        ui.add_space(4.0);
        ui.label(RichText::new(page.title()).size(size + 6.0));
        page.text().iter().for_each(|text| paragraph(ui, text, size));
        if guide.tour.staged == Some(page) {
            card(ui, |ui| guide.task(ui));
        } else {
            ui.spinner();
        }
        ui.horizontal(|ui| guide.turn_pages(ui));
    });
}

fn paragraph(ui: &mut Ui, text: &str, size: f32) {
    let mut job = LayoutJob::default();
    for (part, colour) in text.split('*').zip([INK, GOLD].into_iter().cycle()) {
        let format = TextFormat::simple(FontId::proportional(size), colour);
        job.append(part, 0.0, TextFormat { line_height: Some((1.32 * size).round()), ..format });
    }
    ui.label(job);
}

/// Gold while it is the thing to do.
fn is_chosen(ui: &mut Ui, text: &str, is_due: bool) -> bool {
    if is_due { primary_button(ui, text) } else { ui.button(text) }.clicked()
}

impl Guide<'_, '_> {
    fn turn_pages(&mut self, ui: &mut Ui) {
        let (place, deeds) = (self.tour.page as usize, self.tour.deeds);
        if place > 0 && ui.button("Back").clicked() {
            self.tour.page = Page::ALL[place - 1];
        }
        let is_due = deeds > u32::from(self.tour.page == Page::Offspring);
        if place < Page::STEPS {
            if is_chosen(ui, if place + 1 < Page::STEPS { "Next step" } else { "Finish" }, is_due) {
                self.tour.page = Page::ALL[place + 1];
            }
            note(ui, format!("Step {} of {}", place + 1, Page::STEPS));
        }
    }

    fn task(&mut self, ui: &mut Ui) {
        match self.tour.page {
            Page::Senses => {
                ui.colored_label(
                    GREEN,
                    "Be the brain: press Space or click the sky to flap, and watch the numbers.",
                );
                self.tour.deeds |= u32::from(self.birds.iter().any(|bird| bird.ticks > 0));
            }
            Page::Genes => self.change_a_gene(ui),
            Page::Flock => self.release_the_flock(ui),
            Page::Selection => self.pick_parents(ui),
            Page::Offspring => self.make_a_child(ui),
            Page::Generations => self.evolve(ui),
            Page::Farewell => {
                if primary_button(ui, "Open the arcade world").clicked() {
                    self.commands.trigger(OpenLesson(self.lessons.0[0].clone()));
                }
                if ui.button("Stay with this flock").clicked() {
                    self.commands.trigger(LeaveTour);
                }
            }
        }
    }

    fn change_a_gene(&mut self, ui: &mut Ui) {
        let Tour { genes, gene, bird, deeds, .. } = &mut *self.tour;
        let run = self.session.run();
        let (before, (low, high)) = (genes.clone(), run.gene_space().bounds());
        ui.colored_label(
            GREEN,
            format!(
                "These are its {} genes. Pick one and change it. Can you make it crash?",
                genes.len()
            ),
        );
        let (rect, response) = canvas(ui, 24.0);
        GeneStyle { space: run.gene_space(), view: &**self.views.of(run) }.genome(
            ui.painter(),
            rect,
            genes,
        );
        ui.painter().rect_stroke(
            slot(rect, *gene, genes.len()),
            1.0,
            (2.0, Color32::WHITE),
            egui::StrokeKind::Outside,
        );
        if let Some(pointer) = response.interact_pointer_pos() {
            let along = (pointer.x - rect.left()) / rect.width();
            *gene = ((along * genes.len() as f32) as usize).min(genes.len() - 1);
        }
        note(ui, GENE_KEY);
        ui.horizontal(|ui| {
            let label = ui.label(format!("Gene {}", *gene + 1));
            ui.spacing_mut().slider_width = ui.available_width() - 110.0;
            let mut value = genes[*gene];
            if ui
                .add(
                    Slider::new(&mut value, low..=high)
                        .clamping(egui::SliderClamping::Edits)
                        .fixed_decimals(1),
                )
                .labelled_by(label.id)
                .changed()
            {
                genes[*gene] = value;
            }
            if let Some(bird) = bird.as_ref().filter(|bird| bird.genes() != *genes)
                && ui.button("⟲").on_hover_text("Give it its own genes back").clicked()
            {
                bird.genes().clone_into(genes);
            }
        });
        if *genes != before {
            let genes = genes.clone();
            self.commands.queue(move |world: &mut World| Replay::change_genes(world, &genes));
            *deeds = 1;
        }
    }

    fn release_the_flock(&mut self, ui: &mut Ui) {
        let run = self.session.run();
        let is_over = !self.birds.is_empty() && self.living.is_empty();
        let (view, size) = (self.views.of(run), count(run.population().size() as u64));
        for genes in run.population().genomes().take(3) {
            let (rect, _) = canvas(ui, 18.0);
            view.portrait(
                ui.painter(),
                Rect::from_center_size(rect.left_center() + vec2(11.0, 0.0), vec2(26.0, 26.0)),
                BLUE,
            );
            GeneStyle { space: run.gene_space(), view: &**view }.genome(
                ui.painter(),
                rect.with_min_x(rect.left() + 30.0),
                genes,
            );
        }
        note(ui, format!("The genes of three of the {size} birds, which all start on one spot"));
        if is_over {
            let seconds = self.birds.iter().map(|bird| bird.ticks).max().unwrap_or_default() as f32
                / self.clock.ticks_per_second;
            ui.colored_label(
                GREEN,
                format!("All {size} have crashed. The best lasted {seconds:.1} seconds."),
            );
            self.tour.deeds = 1;
        }
        let is_waiting = self.playback.is_paused;
        if is_chosen(
            ui,
            if is_waiting { "Release the flock" } else { "Watch it again" },
            is_waiting,
        ) {
            self.playback.is_paused = false;
            self.session.restage();
        }
    }

    fn pick_parents(&mut self, ui: &mut Ui) {
        let Some(show) = &mut self.session.breeding_show else { return };
        ui.colored_label(GREEN, "Hold the lottery a few times. Which end of the row tends to win?");
        if is_chosen(ui, "Pick two parents", self.tour.deeds == 0) {
            if self.tour.deeds > 0 {
                show.take_next_child();
            }
            show.play(BreedingShow::LINED_UP, BreedingShow::SELECTED);
            self.tour.deeds += 1;
        }
        if self.tour.deeds > 0 {
            let [picked, all] = show.mean_fitness();
            ui.label(format!(
                "The parents so far have an average fitness of {picked:.0}. The flock has {all:.0}."
            ));
        }
    }

    fn make_a_child(&mut self, ui: &mut Ui) {
        let Some(show) = &mut self.session.breeding_show else { return };
        ui.colored_label(GREEN, "Make a child of these two parents.");
        note(ui, GENE_KEY);
        let (text, from, to) = match show.waits_at {
            Some(BreedingShow::PAIRED) => {
                ("Cross their genes", BreedingShow::PAIRED, BreedingShow::CROSSED)
            }
            Some(BreedingShow::CROSSED) => {
                ("Mutate the child", BreedingShow::CROSSED, BreedingShow::MUTATED)
            }
            _ => ("Take two other parents", BreedingShow::PAIRED, BreedingShow::PAIRED),
        };
        if is_chosen(ui, text, self.tour.deeds < 2) {
            if from == to {
                show.take_next_child();
            }
            show.play(from, to);
            self.tour.deeds += 1;
        }
    }

    fn evolve(&mut self, ui: &mut Ui) {
        if self.session.has_stopped() {
            let generations = count(self.session.run().generations());
            ui.colored_label(GREEN, format!("From random genes to a champion that passes every pipe of its course, in {generations} generations. Other flocks take more, or fewer."));
            return self.tour.deeds = 1;
        }
        ui.colored_label(GREEN, "Breed a few generations, and watch the curve below.");
        ui.horizontal_wrapped(|ui| {
            if is_chosen(ui, "Next generation", true) {
                self.commands.trigger(Control::Step(Step::Generation));
            }
            if ui.button("Fast forward").clicked() && !self.session.is_turbo() {
                self.commands.trigger(Control::ToggleTurbo);
            }
        });
    }
}
