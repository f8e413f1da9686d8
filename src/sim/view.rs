use std::any::Any;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use egui::{Color32, InputState, Painter, Pos2, Rect, Ui};

use super::{Canvas, Run};
use crate::ecs::{Alive, Fitness, Player, Stage};
use crate::error::Result;
use crate::settings::{Settings, Value};
use crate::words::number;

/// Steps of this length pass every id once.
const PRIME: usize = 1009;

/// Draws one scene. Drawing only reads; whatever should change is asked for with a [`Request`].
#[allow(unused_variables, reason = "defaults name their parameters for the documentation")]
pub trait View {
    /// Fills the middle of the window with the stage. What is put on [`Shot::canvas`] is drawn by Bevy,
    /// and what is painted in `ui` lies over that.
    fn draw(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>);

    /// Adds the scene's own figures and tools to the right-hand panel.
    fn panel(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {}

    /// Shows the inner workings of one agent.
    fn inspect(&mut self, ui: &mut Ui, shot: &Shot<'_>, agent: EntityRef<'_>) {}

    /// Paints one agent off the stage, as among the parents of a generation.
    fn portrait(&self, painter: &Painter, rect: Rect, colour: Color32) {
        painter.circle_filled(rect.center(), 0.35 * rect.height(), colour);
    }

    /// Paints what a gene means over its coloured cell, where there is room.
    fn mark_gene(&self, painter: &Painter, cell: Rect, gene: f32) {}

    /// Where these genes stand on the stage as last drawn, if genes are a place. Breeding is then shown there.
    fn locate(&self, genes: &[f32]) -> Option<Pos2> {
        None
    }

    /// A button's text and what it asks for, when the run is stuck and one click would help.
    fn remedy(&self, run: &Run) -> Option<(&'static str, Request)> {
        None
    }

    /// What to try once the run is solved: a button's text, a setting's key and its new value.
    fn challenge(&self, run: &Run) -> Option<(&'static str, &'static str, Value)> {
        None
    }

    /// How a person plays, and the pace of a race relative to 1x. `None` if nobody can.
    fn controls(&self) -> Option<(&'static str, f32)> {
        None
    }

    /// Turns a frame's input into the player's intent, and says whether there was any.
    fn steer(
        &self,
        input: &InputState,
        is_stage_pressed: bool,
        player: &mut EntityWorldMut<'_>,
    ) -> bool {
        false
    }

    /// How an agent has done in a race, in a few words.
    fn result(&self, stage: Stage<'_>, agent: EntityRef<'_>) -> String {
        number(self.standing(stage, agent))
    }

    /// What orders a race while it is under way. Higher is ahead.
    fn standing(&self, stage: Stage<'_>, agent: EntityRef<'_>) -> f64 {
        agent.get::<Fitness>().map_or(0.0, |fitness| fitness.score.into())
    }

    /// Whether the view shows something else in the run's place, so that the run should wait and
    /// the panels make way.
    fn holds_the_run(&self) -> bool {
        false
    }

    /// Reads a file that is none of the app's own. `None` if the scene has no files. It is called
    /// off the frame, on a view of its own.
    fn open_file(&self, bytes: &[u8]) -> Option<Result<Request>> {
        None
    }

    /// An item for the File menu: its text, and what it asks for.
    fn file_item(&self) -> Option<(&'static str, Request)> {
        None
    }

    /// Takes what a [`Request::Deliver`] or a [`Request::Noting`] holds.
    fn receive(&mut self, delivery: Box<dyn Any>) {}
}

pub(super) struct NoView;

impl View for NoView {
    fn draw(&mut self, ui: &mut Ui, _shot: &Shot<'_>, _requests: &mut Vec<Request>) {
        ui.centered_and_justified(|ui| {
            ui.weak("This scene has no picture. The plot shows how its run is going.")
        });
    }
}

/// A value that takes a while to work out.
pub type Deferred = Arc<dyn Fn() -> Result<Value> + Send + Sync>;

/// What a [`View`] can ask of the app.
#[non_exhaustive]
pub enum Request {
    /// Change one of [`Shot::settings`].
    Edit(&'static str, Value),
    /// The same, with a value that is worked out off the frame.
    EditLater(&'static str, Deferred),
    /// The same, as one of the many strokes that make up a drawing.
    Stroke(&'static str, Deferred),
    /// Start a new run from the preset of this name, with one setting changed.
    Start(&'static str, &'static str, Value),
    /// Start a new run with these settings.
    StartWith(Settings),
    /// Inspect the agent with this id, or nobody.
    Select(Option<usize>),
    /// Ask where to save these bytes, suggesting this file name.
    Save(&'static str, Vec<u8>),
    /// Work out a request off the frame. It is carried out whatever is on show by then.
    Later(Box<dyn FnOnce() -> Request + Send>),
    /// Show the scene, and pass this to [`View::receive`].
    Deliver(Box<dyn Any + Send>),
    /// Carry out the request, and then pass this to [`View::receive`], whatever is on show.
    Noting(Box<Request>, Box<dyn Any + Send>),
    /// Show an error.
    ShowError(String),
}

/// Everything that a [`View`] may look at in one frame.
#[non_exhaustive]
pub struct Shot<'a> {
    /// The entities on show: the population, or a champion's replay, or a race.
    pub stage: Stage<'a>,
    /// Where to put what Bevy is to draw.
    pub canvas: &'a Canvas,
    /// The scene's run, whatever is on show.
    pub run: &'a Run,
    /// Whether `stage` is the run's own generation.
    pub is_live: bool,
    /// Whether `stage` is set in the run's world, and not in that of a champion or a race.
    pub is_own_world: bool,
    /// What a request to edit would change: the run's settings, or the world of a champion. A race has none.
    pub settings: Option<&'a Settings>,
    /// How far to draw things from where they were a tick ago (0) to where they are (1).
    pub blend: f32,
    /// The ticks that would have passed since the round ended, for last effects to play out.
    pub overtime: f32,
    /// Whether a request is still being worked out.
    pub is_waiting: bool,
    /// The id of the fittest living agent.
    pub leader: usize,
    /// The id of the agent under inspection.
    pub focus: Option<usize>,
    /// The gene of that agent which is being pointed out.
    pub gene: Option<usize>,
    /// The factor on line widths: more than 1 on a projector.
    pub boldness: f32,
}

impl<'a> Shot<'a> {
    /// The moment to draw, in ticks from the start of the round.
    pub fn time(&self) -> f32 {
        (self.stage.ticks() as f32 - 1.0 + self.blend).max(0.0) + self.overtime
    }

    /// The agent that a person steers, if there is one.
    pub fn player(&self) -> Option<EntityRef<'a>> {
        self.stage.agents().next_back().filter(EntityRef::contains::<Player>)
    }

    /// About `most` agents that pass `filter`, back to front: the crowd with the living preferred,
    /// then the leader and the one under inspection.
    pub fn cast(
        &self,
        most: usize,
        filter: impl Fn(&EntityRef<'a>) -> bool,
    ) -> Vec<(usize, EntityRef<'a>)> {
        let stars: Vec<usize> =
            [self.leader].into_iter().chain(self.focus.filter(|&id| id != self.leader)).collect();
        // Those of one species have ids in a row, and would hide the others.
        let count = self.stage.agents().len();
        let is_mixed = self.run.species().is_some() && !count.is_multiple_of(PRIME);
        let stride = if is_mixed { PRIME } else { 1 };
        let crowd = |is_alive: bool| {
            let ids = (0..count).map(move |place| place * stride % count);
            let others = ids
                .filter(|id| !stars.contains(id))
                .filter_map(|id| Some((id, self.stage.agent(id)?)));
            others
                .filter(move |(_, agent)| agent.contains::<Alive>() == is_alive)
                .filter(|(_, agent)| filter(agent))
        };
        let mut cast: Vec<_> = crowd(true).chain(crowd(false)).take(most).collect();
        cast.reverse();
        cast.extend(
            stars.iter().filter_map(|&id| Some((id, self.stage.agent(id).filter(&filter)?))),
        );
        cast
    }
}
