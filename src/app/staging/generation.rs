//! The run's own generation on stage, on the [`EvolutionPlugin`].

use std::time::Duration;

use bevy::prelude::*;

use super::{Clock, Replay};
use crate::app::Frame;
use crate::app::notices::Notices;
use crate::app::playback::{Playback, Step};
use crate::app::preferences::Preferences;
use crate::app::runs::keep_for_each_scene;
use crate::app::screens::{Mode, Shown};
use crate::app::session::Session;
use crate::app::views::Views;
use crate::ecs::{
    EvolutionPlugin, EvolutionSystems, Fitness, GenerationManager, RoundStarted, Stage, stage,
};
use crate::error::Result;
use crate::evolution::Lineage;
use crate::sim::Run;
use crate::sim::staging::{StagedRun, install_rules};
use crate::work::Work;

/// At 1x and faster, a round is watched for at most this long.
pub const PATIENCE_SECONDS: f32 = 8.0;
const LINGER_SECONDS: f32 = 0.35;
/// A small breeding ends within this, and so costs no extra frame.
const BREEDING_WAIT: Duration = Duration::from_millis(1);

/// Present while the run's generation is on stage.
pub type Manager = GenerationManager<WatchedRun>;

/// A session's run, which breeds off the frame.
pub struct WatchedRun {
    run: Run,
    /// The session, and its counts of stagings and revisions when this was taken from it.
    origin: (Entity, u64, u64),
    /// The tick at which the next round to be spawned was left.
    resumes_at: u32,
    /// Set when the round has been watched for long enough.
    ending: Option<Ending>,
    pub breeding: Option<Work<(Run, Option<Lineage>)>>,
    /// How the last breeding went, until the session has followed it.
    bred: Option<Result<Option<Lineage>>>,
}

#[derive(Clone, Copy)]
struct Ending {
    is_last_round: bool,
    shows_breeding: bool,
}

/// Where a scene's generation was left. With the run, this is enough to stage it again.
#[derive(Component, Default)]
struct Parked {
    /// The session's count of stagings, and its run's generations.
    valid_for: (u64, u64),
    earned: Vec<Option<Fitness>>,
    tick: u32,
}

pub fn plugin(app: &mut App) {
    use EvolutionSystems::{Breed, Gather, Spawn};
    keep_for_each_scene::<Parked>(app);
    let may_go_on = |manager: Option<Res<Manager>>, session: Single<&Session, With<Shown>>| {
        manager.is_some_and(|manager| manager.source.ending.is_some()) && !session.is_busy()
    };
    app.add_plugins(EvolutionPlugin::<WatchedRun>::with_source(None, Update))
        .configure_sets(
            Update,
            (
                (Gather, Breed).run_if(may_go_on),
                (Gather, Breed, Spawn).after(Frame::Play).before(Frame::Follow),
            ),
        )
        .add_observer(start_clock)
        .add_systems(
            Update,
            (
                (leave_stage, enter_stage).chain().in_set(Frame::Stage),
                play.in_set(Frame::Play),
                follow_breeding.after(Breed).before(Spawn),
            ),
        );
}

impl StagedRun for WatchedRun {
    fn run(&self) -> &Run {
        &self.run
    }

    fn rounds_on_stage(&self) -> usize {
        if self.ending.is_some_and(|ending| ending.is_last_round) {
            1
        } else {
            self.run.environment().rounds()
        }
    }

    fn finish_generation(&mut self, earned: &[Option<Fitness>]) -> bool {
        self.breeding.get_or_insert_with(|| {
            let (mut run, earned) = (self.run.clone(), earned.to_vec());
            let mut lineage =
                self.ending.is_some_and(|ending| ending.shows_breeding).then(Lineage::default);
            Work::piece(move |compute| {
                run.finish_generation(&earned, compute, lineage.as_mut())
                    .then(|| (run.clone(), lineage.take()))
            })
        });
        let Some(outcome) = Work::poll_within(&mut self.breeding, BREEDING_WAIT).transpose() else {
            return false;
        };
        self.bred = Some(outcome.map(|(run, lineage)| {
            self.run = run;
            lineage
        }));
        true
    }
}

fn is_wanted(world: &World) -> bool {
    **world.resource::<State<Mode>>() == Mode::Evolving && !world.contains_resource::<Replay>()
}

/// Takes the generation off the stage if something else is to be there, or passes on an edit.
fn leave_stage(world: &mut World) {
    let Some(&(scene, staging, revision)) =
        world.get_resource::<Manager>().map(|manager| &manager.source.origin)
    else {
        return;
    };
    let (Some(session), manager) = (world.get::<Session>(scene), world.resource::<Manager>())
    else {
        return;
    };
    let is_current =
        session.staging == staging && (session.revision == revision || !manager.is_breeding());
    if is_current && is_wanted(world) && world.entity(scene).contains::<Shown>() {
        if session.revision != revision {
            let (run, origin) = (session.run().clone(), (scene, staging, session.revision));
            let source = &mut world.resource_mut::<Manager>().into_inner().source;
            (source.run, source.origin) = (run, origin);
        }
        return;
    }
    let played = manager.round() * manager.source.run.population().size();
    let generations = manager.source.run.generations();
    let tick = Stage::of(world).ticks().max(world.resource::<Clock>().resumes_at);
    let parked = Parked {
        valid_for: (staging, generations),
        earned: manager.earned[..played].to_vec(),
        tick,
    };
    world.entity_mut(scene).insert(parked);
    world.remove_resource::<Manager>();
    stage::clear(world);
}

fn enter_stage(
    world: &mut World,
    shown: &mut QueryState<(Entity, &Session, &mut Parked), With<Shown>>,
) {
    if !is_wanted(world) || world.contains_resource::<Manager>() {
        return;
    }
    let Ok((scene, session, mut parked)) = shown.single_mut(world) else { return };
    let run = session.run().clone();
    let origin = (scene, session.staging, session.revision);
    let parked = Some(std::mem::take(&mut *parked))
        .filter(|parked| parked.valid_for == (session.staging, run.generations()))
        .unwrap_or_default();
    stage::clear(world);
    install_rules(world, run.scene());
    world.insert_resource(Manager::new(
        WatchedRun {
            run,
            origin,
            resumes_at: parked.tick,
            ending: None,
            breeding: None,
            bred: None,
        },
        parked.earned,
    ));
}

fn start_clock(_: On<RoundStarted>, mut manager: ResMut<Manager>, mut clock: ResMut<Clock>) {
    let source = &mut manager.source;
    *clock = Clock::start(
        source.run.scene().rounds().ticks_per_second,
        std::mem::take(&mut source.resumes_at),
    );
    source.ending = None;
}

/// Lets time pass, and ends the round once it has been watched for long enough.
fn play(world: &mut World, shown: &mut QueryState<&Session, With<Shown>>) {
    let (Some(manager), Ok(session)) = (world.get_resource::<Manager>(), shown.single(world))
    else {
        return;
    };
    if Stage::of(world).agents().len() == 0 || manager.source.ending.is_some() {
        return;
    }
    let playback = *world.resource::<Playback>();
    let preferences = world.resource::<Preferences>().clone();
    let run = session.run();
    let is_held = session.is_busy()
        || session.has_stopped()
        || session.breeding_show.is_some()
        || world.non_send::<Views>().of(run).holds_the_run();
    let is_last_round =
        !preferences.shows_every_round || manager.round() + 1 == run.environment().rounds();
    let is_slow = playback.speed() < 1.0 || playback.speed() == 1.0 && run.generations() == 0;
    let ticks_per_second = run.scene().rounds().ticks_per_second;
    let may_step = !session.is_busy() && !session.has_stopped();

    world.resource_mut::<Clock>().ticks_per_second = ticks_per_second;
    let step = world.resource_mut::<Playback>().step.take().filter(|_| may_step);
    let was_over = Stage::of(world).alive() == 0;
    if step == Some(Step::Tick) {
        Clock::tick(world);
    }
    let patience = if preferences.moves_on {
        PATIENCE_SECONDS * playback.speed().max(1.0) * ticks_per_second
    } else {
        f32::INFINITY
    };
    let seconds = if playback.is_paused || is_held {
        0.0
    } else {
        world.resource::<Time>().delta_secs() * playback.speed()
    };
    Clock::run(world, seconds, |stage| (stage.ticks() as f32) < patience);

    let has_lingered = seconds > 0.0 && world.resource::<Clock>().afterwards >= LINGER_SECONDS;
    let ending = match step {
        Some(Step::Generation) => Ending { is_last_round: true, shows_breeding: false },
        Some(Step::Tick) if was_over => Ending { is_last_round, shows_breeding: false },
        _ if has_lingered && !playback.stays => {
            Ending { is_last_round, shows_breeding: is_slow && preferences.shows_breeding }
        }
        _ => return,
    };
    stage::cut_short(world);
    world.resource_mut::<Manager>().source.ending = Some(ending);
}

fn follow_breeding(
    manager: Option<ResMut<Manager>>,
    mut session: Single<&mut Session, With<Shown>>,
    mut playback: ResMut<Playback>,
    mut notices: ResMut<Notices>,
) {
    let Some(source) = manager.map(|manager| &mut manager.into_inner().source) else { return };
    match source.bred.take() {
        Some(Ok(lineage)) => session.follow(source.run.clone(), lineage),
        Some(Err(fault)) => {
            // Otherwise the same work would fail again and again.
            playback.is_paused = true;
            notices.report_standing(fault);
        }
        None => {}
    }
}
