//! The tour: what a gene, fitness, selection, crossover and mutation are, on a real run.

mod invitation;
mod pages;
mod staging;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align, Key, Modifiers, Panel, RichText};

pub use self::invitation::offer;
use super::Frame;
use super::layout::{self, Layout, RootUi, panel_frame};
use super::playback::Playback;
use super::runs::StartRun;
use super::screens::{Mode, SceneShown, Screen, Shown};
use super::session::Session;
use crate::sim::Champion;
use crate::ui::palette::{GOLD, LINE, MUTED};
use crate::work::Work;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Senses,
    Genes,
    Flock,
    Selection,
    Offspring,
    Generations,
    /// What to do next, which is not one of the steps.
    Farewell,
}

impl Page {
    const ALL: [Self; 7] = [
        Self::Senses,
        Self::Genes,
        Self::Flock,
        Self::Selection,
        Self::Offspring,
        Self::Generations,
        Self::Farewell,
    ];
    const STEPS: usize = Self::ALL.len() - 1;
}

/// Present during the tour.
#[derive(Resource, Default)]
pub struct Tour {
    page: Page,
    /// The page that the stage has been set for.
    staged: Option<Page>,
    /// How many of the page's tasks the user has done.
    deeds: u32,
    /// A bird that can fly, once it has been bred.
    bird: Option<Champion>,
    breeding: Option<Work<Champion>>,
    /// Its genes as the user has changed them, and the one in hand.
    genes: Vec<f32>,
    gene: usize,
}

impl Tour {
    /// The gene to point out in the brain.
    pub fn gene(&self) -> Option<usize> {
        (self.page == Page::Genes).then_some(self.gene)
    }

    pub fn shows_the_run(&self) -> bool {
        matches!(self.page, Page::Generations | Page::Farewell)
    }

    /// Whether one bird's senses or brain have a panel.
    pub fn shows_a_bird(&self) -> bool {
        matches!(self.page, Page::Senses | Page::Genes) || self.shows_the_run()
    }
}

#[derive(Event)]
pub struct StartTour;

#[derive(Event)]
struct LeaveTour;

pub fn plugin(app: &mut App) {
    let is_touring = resource_exists::<Tour>;
    app.add_plugins(invitation::plugin)
        .add_observer(|_: On<StartTour>, mut commands: Commands| {
            commands.insert_resource(staging::prepare())
        })
        .add_observer(|_: On<LeaveTour>, mut commands: Commands, mut screen: Screen| {
            screen.set_mode(Mode::Evolving);
            commands.run_system_cached(end);
        })
        .add_observer(|_: On<StartRun>, mut commands: Commands| commands.run_system_cached(end))
        .add_systems(PreUpdate, staging::set_stage.run_if(is_touring))
        .add_systems(Update, staging::poll.in_set(Frame::Poll).run_if(is_touring))
        .add_systems(
            EguiPrimaryContextPass,
            (bar.in_set(Layout::Top), pages::show.in_set(Layout::Left))
                .run_if(is_touring)
                .after(layout::prepare),
        );
    // A file that is dropped on the window takes over.
    for mode in [Mode::Champion, Mode::League] {
        app.add_systems(OnEnter(mode), end);
    }
    app.add_systems(OnExit(SceneShown(staging::scene())), end);
}

/// Leaves the run to go on as any other.
fn end(
    mut commands: Commands,
    tour: Option<Res<Tour>>,
    mut session: Single<&mut Session, With<Shown>>,
) {
    if tour.is_some() {
        session.breeding_show = None;
        commands.remove_resource::<Tour>();
        commands.insert_resource(Playback::default());
    }
}

fn bar(mut commands: Commands, ui: NonSend<RootUi>, mut tour: ResMut<Tour>) {
    Panel::top("tour").frame(panel_frame()).show(&mut ui.borrow_mut(), |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new("How birds evolve to fly").size(15.0));
            ui.add_space(8.0);
            for (page, number) in Page::ALL.into_iter().zip(1..=Page::STEPS) {
                let is_here = page == tour.page;
                let dot = egui::Button::new(RichText::new(number.to_string()).color(if is_here {
                    GOLD
                } else {
                    MUTED
                }));
                let dot =
                    ui.add(dot.corner_radius(11).stroke((1.0, if is_here { GOLD } else { LINE })));
                if dot.on_hover_text(page.title()).clicked() {
                    tour.page = page;
                }
            }
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                let leave =
                    ui.button("Leave the tour").on_hover_text("It stays in the Lessons menu (Esc)");
                if leave.clicked()
                    || ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
                {
                    commands.trigger(LeaveTour);
                }
            });
        })
    });
}
