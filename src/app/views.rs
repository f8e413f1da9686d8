//! Each scene's [`View`]: what it is shown, and carrying out what it asks for.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use bevy::prelude::*;

use super::Frame;
use super::files::{AskFor, Output};
use super::loading::{Loaded, Loader, triggering};
use super::notices::ShowError;
use super::playback::Playback;
use super::preferences::Preferences;
use super::runs::{EditSettings, StartRun, keep_for_each_scene};
use super::screens::{Mode, SceneShown, Screen, Shown, place_of};
use super::session::{Gesture, Session, WantedEdit};
use super::staging::{Clock, Manager, Race, Replay};
use super::tour::Tour;
use super::worlds::{self, EditWorld};
use crate::ecs::stage::Round;
use crate::ecs::{Agent, Alive, Fitness, Player, Stage};
use crate::scenes;
use crate::settings::{Changes, Settings};
use crate::sim::{Canvas, Deferred, Environment, Request, Run, Shot, View};

/// In the order of [`scenes::all`].
pub struct Views(Vec<Rc<RefCell<Box<dyn View>>>>);

impl Views {
    pub fn of(&self, run: &Run) -> RefMut<'_, Box<dyn View>> {
        self.0[place_of(run.settings())].borrow_mut()
    }

    /// For a view that is to be used while the world changes.
    pub fn shared(&self, run: &Run) -> Rc<RefCell<Box<dyn View>>> {
        self.0[place_of(run.settings())].clone()
    }
}

/// Who is marked on the stage. The inspector shows them, or else the leader's brain.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub enum Focus {
    #[default]
    Nobody,
    Leader,
    Agent(usize),
}

#[derive(Event)]
pub struct SetFocus(pub Focus);

#[derive(Event)]
pub struct ToggleFollowing;

/// The ids of the agents that stand out on this frame.
#[derive(Resource, Default)]
pub struct Highlights {
    pub leader: usize,
    pub focus: Option<usize>,
}

/// Whether the pointer went down on the stage on this frame.
#[derive(Resource, Default)]
pub struct StagePressed(pub bool);

/// Whether the view shows something of its own in the run's place, and so gets the whole window.
#[derive(Resource, Default)]
pub struct StageHeld(pub bool);

pub fn plugin(app: &mut App) {
    keep_for_each_scene::<Focus>(app);
    let toggle = |_: On<ToggleFollowing>, mut focus: Single<&mut Focus, With<Shown>>| {
        **focus = if **focus == Focus::Nobody { Focus::Leader } else { Focus::Nobody }
    };
    app.insert_non_send(Views(
        scenes::all().iter().map(|known| Rc::new(RefCell::new((known.view)()))).collect(),
    ))
    .init_resource::<Highlights>()
    .init_resource::<StagePressed>()
    .init_resource::<StageHeld>()
    .add_observer(|event: On<SetFocus>, mut focus: Single<&mut Focus, With<Shown>>| {
        **focus = event.0
    })
    .add_observer(toggle)
    .add_systems(Update, (find_highlights, ask_whether_held).in_set(Frame::Follow));
}

fn ask_whether_held(
    mut held: ResMut<StageHeld>,
    views: NonSend<Views>,
    session: Single<&Session, With<Shown>>,
    mode: Res<State<Mode>>,
) {
    held.0 = matches!(**mode, Mode::Evolving | Mode::Champion)
        && views.of(session.run()).holds_the_run();
}

/// The leader is the player, or the fittest living agent, or the fittest of all when none lives.
fn find_highlights(
    mut highlights: ResMut<Highlights>,
    round: Res<Round>,
    agents: Query<(&Agent, &Fitness, Has<Alive>)>,
    focus: Single<&Focus, With<Shown>>,
    players: Query<(), With<Player>>,
    mode: Res<State<Mode>>,
    tour: Option<Res<Tour>>,
) {
    let count = round.agents.len();
    let standings = agents.iter().map(|(agent, fitness, is_alive)| {
        (
            is_alive,
            Some(fitness.score).filter(|score| score.is_finite()),
            std::cmp::Reverse(agent.id),
        )
    });
    let fittest = standings
        .reduce(|best, next| if next > best { next } else { best })
        .map_or(0, |(.., id)| id.0);
    let leader = if !players.is_empty() { count.saturating_sub(1) } else { fittest };
    let focus = match **focus {
        Focus::Nobody => None,
        Focus::Agent(id) if id < count => Some(id),
        Focus::Agent(_) | Focus::Leader => Some(leader),
    };
    // The tour's lone birds are there to be looked into.
    let focus = if **mode == Mode::Race { tour.map(|_| leader) } else { focus };
    *highlights = Highlights { leader, focus };
}

/// What is on show.
pub fn shot<'a>(world: &'a World, session: &'a Session, canvas: &'a Canvas) -> Shot<'a> {
    let clock = world.resource::<Clock>();
    let &Highlights { leader, focus } = world.resource();
    let is_still = world.resource::<Playback>().is_paused
        && !Replay::race_in(world).is_some_and(Race::has_player);
    let is_own_world = **world.resource::<State<Mode>>() == Mode::Evolving;
    Shot {
        stage: Stage::of(world),
        canvas,
        run: session.run(),
        is_live: world.contains_resource::<Manager>(),
        is_own_world,
        settings: worlds::on_show(world).or(is_own_world.then(|| session.run().settings())),
        blend: if is_still { 1.0 } else { clock.fraction },
        overtime: clock.afterwards * clock.ticks_per_second,
        is_waiting: session.is_editing() || world.resource::<Loader>().is_busy(),
        leader,
        focus,
        gene: world.get_resource().and_then(Tour::gene),
        boldness: world.resource::<Preferences>().boldness(),
    }
}

/// Has the requests of the view of `run` carried out.
pub fn pass_on(commands: &mut Commands, run: &Run, requests: impl IntoIterator<Item = Request>) {
    for request in requests {
        let (scene, seed) = (place_of(run.settings()), run.seed());
        commands.queue(move |world: &mut World| carry_out(world, scene, seed, request));
    }
}

/// Does the slow part of a request, and returns the rest. `seed` is that of any new run.
pub fn work_out(scene: usize, seed: u64, request: Request) -> crate::Result<Loaded> {
    match request {
        Request::Later(work) => work_out(scene, seed, work()),
        Request::Start(preset, key, value) => {
            let run = Run::new(Settings::preset(preset)?.with(key, value.clone())?, seed)?;
            // A maze that is opened beside a champion or a league is for them.
            Ok(Box::new(move |world| match worlds::on_show(world).map(place_of) == Some(scene) {
                true => world.trigger(EditWorld(Changes::from([(key.to_owned(), value)]))),
                false => world.trigger(StartRun::from(run)),
            }))
        }
        Request::StartWith(settings) => Ok(triggering(StartRun::from(Run::new(settings, seed)?))),
        Request::Noting(request, delivery) => {
            let rest = work_out(scene, seed, *request)?;
            Ok(Box::new(move |world| {
                rest(world);
                world.non_send::<Views>().0[scene].borrow_mut().receive(delivery);
            }))
        }
        quick => Ok(Box::new(move |world| carry_out(world, scene, seed, quick))),
    }
}

/// Returns `false` if the edit is one for the run: no champion is on show, and a run can have this setting.
fn edit_champions_world(
    world: &mut World,
    scene: usize,
    key: &'static str,
    value: Deferred,
) -> bool {
    let schema = &scenes::all()[scene].schema;
    let is_for_champions =
        schema.setting(key).is_ok_and(|setting| setting.only_for_champions.is_some());
    if !is_for_champions && worlds::on_show(world).map(place_of) != Some(scene) {
        return false;
    }
    world.resource_mut::<Loader>().load(move || {
        let changes = Changes::from([(key.to_owned(), value()?)]);
        // While this lives, what was slow to build is shared and not built again on the frame.
        let built =
            Environment::build(&Settings::preset(schema.presets[0].name)?.changed(&changes)?);
        Ok(Box::new(move |world| {
            if world.resource::<State<SceneShown>>().0 == scene {
                world.trigger(EditWorld(changes));
                world.flush();
            }
            drop(built);
        }))
    });
    true
}

fn carry_out(world: &mut World, scene: usize, seed: u64, request: Request) {
    let slow_edit = |key: &'static str, value: Deferred, gesture| {
        let changes = Arc::new(move || Ok(Changes::from([(key.to_owned(), value()?)])));
        EditSettings { scene: Some(scene), wanted: WantedEdit { changes, gesture, is_slow: true } }
    };
    let edited = match &request {
        Request::Edit(key, value) => {
            let value = value.clone();
            Some((*key, Arc::new(move || Ok(value.clone())) as Deferred))
        }
        Request::EditLater(key, value) | Request::Stroke(key, value) => Some((*key, value.clone())),
        _ => None,
    };
    if edited.is_some_and(|(key, value)| edit_champions_world(world, scene, key, value)) {
        return;
    }
    match request {
        Request::Edit(key, value) => world.trigger(EditSettings {
            scene: Some(scene),
            ..Changes::from([(key.to_owned(), value)]).into()
        }),
        Request::EditLater(key, value) => world.trigger(slow_edit(key, value, Gesture::Single)),
        Request::Stroke(key, value) => world.trigger(slow_edit(key, value, Gesture::Stroke)),
        Request::Start(..) | Request::StartWith(_) | Request::Later(_) | Request::Noting(..) => {
            world.resource_mut::<Loader>().load(move || work_out(scene, seed, request))
        }
        Request::Select(id) => world.trigger(SetFocus(id.map_or(Focus::Nobody, Focus::Agent))),
        Request::Save(name, bytes) => {
            world.trigger(AskFor::PathOf(name, Output::Bytes(bytes.into())))
        }
        Request::Deliver(delivery) => {
            world.non_send::<Views>().0[scene].borrow_mut().receive(delivery);
            let is_in_sight = world.resource::<State<SceneShown>>().0 == scene
                && **world.resource::<State<Mode>>() == Mode::Champion;
            if !is_in_sight {
                let show = |In(scene), mut screen: Screen| screen.show(scene, Mode::Evolving);
                world.run_system_cached_with(show, scene).ok();
            }
        }
        Request::ShowError(message) => world.trigger(ShowError(message)),
    }
}
