//! Starting, changing and rewinding each scene's run.

use std::sync::Arc;

use bevy::prelude::*;

use super::Frame;
use super::notices::Notices;
use super::playback::Playback;
use super::screens::{Mode, Screen, Shown, place_of};
use super::session::{Gesture, Session, WantedEdit};
use super::staging::Replay;
use super::worlds::SetWorld;
use crate::error::Result;
use crate::scenes;
use crate::settings::{Changes, Settings};
use crate::sim::{Run, RunSpec};
use crate::store::{Lesson, SettingsFile};

/// Shows a run in its scene, in place of the one that was there.
#[derive(Event)]
pub struct StartRun {
    pub run: Run,
    pub lesson: Option<Arc<Lesson>>,
    /// Whether it comes from a file, and so need not be kept until it changes.
    pub is_saved: bool,
}

impl From<Run> for StartRun {
    fn from(run: Run) -> Self {
        Self { run, lesson: None, is_saved: false }
    }
}

/// Starts a run that has nothing to do with the one on show but its seed, unless they have one.
/// Beside a champion or a league of their scene, the settings become its world instead.
#[derive(Event)]
pub struct OpenSettings(pub SettingsFile);

/// Starts again within any lesson, with other settings or another seed if they are given.
/// While a champion or a race is on show, it is that which starts again.
#[derive(Event, Default)]
pub struct Restart {
    pub settings: Option<Settings>,
    pub seed: Option<u64>,
}

#[derive(Event)]
pub struct EditSettings {
    /// The scene on show, unless one is given.
    pub scene: Option<usize>,
    pub wanted: WantedEdit,
}

impl From<Changes> for EditSettings {
    fn from(changes: Changes) -> Self {
        let changes = Arc::new(move || Ok(changes.clone()));
        Self {
            scene: None,
            wanted: WantedEdit { changes, gesture: Gesture::Single, is_slow: false },
        }
    }
}

#[derive(Event)]
pub struct Rewind(pub u64);

#[derive(Event)]
pub struct ReturnToBranch(pub usize);

pub fn plugin(app: &mut App) {
    app.add_observer(start_run)
        .add_observer(open_settings)
        .add_observer(restart)
        .add_observer(edit_settings)
        .add_observer(rewind)
        .add_observer(
            |event: On<ReturnToBranch>, mut session: Single<&mut Session, With<Shown>>| {
                session.return_to(event.0)
            },
        )
        .add_systems(Update, poll_sessions.in_set(Frame::Poll));
}

/// One entity for each scene. Features add what else they keep for it.
pub fn spawn_sessions(world: &mut World, seed: u64) -> Result<()> {
    for known in scenes::all() {
        let mut session =
            Session::new(Run::new(Settings::preset(known.schema.presets[0].name)?, seed)?);
        // A preset that nobody has touched is not worth keeping.
        session.branch.mark_kept();
        world.spawn(session);
    }
    Ok(())
}

/// Gives every scene's entity a `C`.
pub fn keep_for_each_scene<C: Component + Default>(app: &mut App) {
    let world = app.world_mut();
    for scene in world.query_filtered::<Entity, With<Session>>().iter(world).collect::<Vec<_>>() {
        world.entity_mut(scene).insert(C::default());
    }
}

fn start_run(event: On<StartRun>, mut sessions: Query<&mut Session>, mut screen: Screen) {
    let scene = place_of(event.run.settings());
    for mut session in
        sessions.iter_mut().filter(|session| place_of(session.run().settings()) == scene)
    {
        session.replace(event.run.clone());
        session.branch.lesson = event.lesson.clone();
        if event.is_saved {
            session.branch.mark_kept();
        }
    }
    screen.show(scene, Mode::Evolving);
}

fn open_settings(
    event: On<OpenSettings>,
    mut commands: Commands,
    session: Single<&Session, With<Shown>>,
    mode: Res<State<Mode>>,
    mut notices: ResMut<Notices>,
) {
    let OpenSettings(SettingsFile { settings, seed }) = event.event();
    if mode.has_own_world() && place_of(settings) == place_of(session.run().settings()) {
        return commands.trigger(SetWorld(settings.clone()));
    }
    for remark in settings.explain_lowered(&settings.base()) {
        notices.report(Ok(settings.relabel(&remark)));
    }
    if let Some(run) =
        notices.unless_refused(Run::new(settings.clone(), seed.unwrap_or(session.run().seed())))
    {
        commands.trigger(StartRun::from(run));
    }
}

fn restart(
    event: On<Restart>,
    mut commands: Commands,
    session: Single<&Session, With<Shown>>,
    mode: Res<State<Mode>>,
    replay: Option<ResMut<Replay>>,
    mut notices: ResMut<Notices>,
) {
    if !mode.is_about_the_run() {
        if let Some(mut replay) = replay {
            replay.starts_again = true;
        }
        return;
    }
    let (run, lesson) = (session.run(), session.branch.lesson.clone());
    let spec = RunSpec::new(
        event.settings.as_ref().unwrap_or(run.settings()).clone(),
        event.seed.unwrap_or(run.seed()),
    );
    let ancestor = run.spec().ancestor.clone().filter(|_| event.settings.is_none());
    if let Some(run) = notices.unless_refused(Run::start(RunSpec { ancestor, ..spec })) {
        commands.trigger(StartRun { lesson, ..run.into() });
    }
}

fn edit_settings(
    event: On<EditSettings>,
    mut sessions: Query<(&mut Session, Has<Shown>)>,
    mode: Res<State<Mode>>,
    mut screen: Screen,
    mut notices: ResMut<Notices>,
) {
    for (mut session, is_shown) in &mut sessions {
        if event.scene.map_or(is_shown, |scene| scene == place_of(session.run().settings())) {
            session.ask_for_edit(event.wanted.clone());
            make_edits(&mut session, &mut notices);
            if is_shown && !mode.is_about_the_run() {
                screen.set_mode(Mode::Evolving);
            }
        }
    }
}

fn make_edits(session: &mut Session, notices: &mut Notices) {
    while let Some(outcome) = session.make_next_edit() {
        if let Some(remarks) = notices.unless_refused(outcome) {
            notices.clear_errors();
            for remark in remarks {
                notices.report(Ok(remark));
            }
        }
    }
}

fn rewind(event: On<Rewind>, mut session: Single<&mut Session, With<Shown>>, mut screen: Screen) {
    session.rewind(event.0);
    screen.set_mode(Mode::Evolving);
}

fn poll_sessions(
    mut sessions: Query<&mut Session>,
    mut playback: ResMut<Playback>,
    mut notices: ResMut<Notices>,
) {
    for mut session in &mut sessions {
        if let Err(fault) = session.poll() {
            playback.is_paused = true;
            notices.report_standing(fault);
        }
        make_edits(&mut session, &mut notices);
    }
}
