//! Champions on show: the run's best so far, one from a file, and their failures.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Frame;
use super::notices::Notices;
use super::playback::Playback;
use super::runs::{StartRun, keep_for_each_scene};
use super::screens::{Mode, Screen, Shown, place_of};
use super::session::Session;
use super::staging::{Clock, Replay, ReplayKind};
use crate::ecs::Stage;
use crate::error::{Result, invalid};
use crate::random::fresh_seed;
use crate::sim::{Champion, Run, RunSpec};
use crate::work::Work;

/// During Turbo the champion changes faster than anyone can read its report card.
const SECONDS_BETWEEN_REPORTS: f32 = 1.0;
const SECONDS_PER_TURBO_REPLAY: f32 = 4.0;

/// The run's champion with its report card, a moment behind the run.
#[derive(Component, Default)]
pub struct ChampionCard {
    pub champion: Option<Champion>,
    /// The session's revision that `champion` belongs to.
    revision: u64,
    work: Option<Work<(Champion, u64)>>,
    /// The revision and the champion's generation that were last asked for.
    asked: Option<(u64, u64)>,
    cooldown: f32,
}

/// What [`Mode::Champion`] shows.
#[derive(Resource)]
pub struct ChampionOnShow {
    pub champion: Champion,
    /// What its replay confirmed, if it comes from a file.
    pub confirmation: Option<String>,
    /// Counts the failures that have been asked for.
    failures_watched: usize,
}

/// Shows a champion from a file, with what its replay confirmed.
#[derive(Event)]
pub struct ShowChampion(pub Champion, pub String);

#[derive(Event)]
pub struct WatchFailure;

#[derive(Event)]
pub struct BreedFromChampion;

pub fn plugin(app: &mut App) {
    keep_for_each_scene::<ChampionCard>(app);
    app.add_observer(show_champion)
        .add_observer(watch_failure)
        .add_observer(breed_from_champion)
        .add_systems(OnExit(Mode::Champion), |mut commands: Commands| {
            commands.remove_resource::<ChampionOnShow>()
        })
        .add_systems(
            Update,
            (
                update_card,
                replay_the_best.run_if(in_state(Mode::Evolving)),
                replay_on_request.run_if(in_state(Mode::Champion)),
            )
                .chain()
                .after(Frame::Poll)
                .before(Frame::Stage),
        );
}

/// The champion that the user means: one from a file if that is on show, or else the run's.
#[derive(SystemParam)]
pub struct ChosenChampion<'w, 's> {
    on_show: Option<Res<'w, ChampionOnShow>>,
    shown: Single<'w, 's, (&'static Session, &'static ChampionCard), With<Shown>>,
}

impl ChosenChampion<'_, '_> {
    pub fn opened(&self) -> Option<&Champion> {
        self.on_show
            .as_ref()
            .filter(|on_show| on_show.confirmation.is_some())
            .map(|on_show| &on_show.champion)
    }

    /// With its report card, and so perhaps a moment behind the run.
    pub fn reported(&self) -> Option<&Champion> {
        self.opened().or(self.shown.1.champion.as_ref())
    }

    pub fn latest(&self) -> Result<Champion> {
        self.opened()
            .cloned()
            .or_else(|| self.shown.0.run().champion())
            .ok_or_else(|| invalid!("There is no champion yet: let a generation finish first."))
    }

    pub fn exists(&self) -> bool {
        self.opened().is_some() || self.shown.0.run().champion_genes().is_some()
    }
}

fn show_champion(
    event: On<ShowChampion>,
    mut commands: Commands,
    mut screen: Screen,
    mut playback: ResMut<Playback>,
) {
    let ShowChampion(champion, confirmation) = event.event();
    commands.insert_resource(ChampionOnShow {
        champion: champion.clone(),
        confirmation: Some(confirmation.clone()),
        failures_watched: 0,
    });
    screen.show(place_of(&champion.environment.settings), Mode::Champion);
    playback.is_paused = false;
}

fn watch_failure(
    _: On<WatchFailure>,
    mut commands: Commands,
    chosen: ChosenChampion,
    mut screen: Screen,
    mut playback: ResMut<Playback>,
) {
    let has_failed = |champion: &&Champion| {
        champion.report.as_ref().is_some_and(|report| !report.failed_courses.is_empty())
    };
    let Some(champion) = chosen.reported().filter(has_failed).cloned() else { return };
    let (confirmation, watched) = chosen
        .on_show
        .map_or((None, 0), |on_show| (on_show.confirmation.clone(), on_show.failures_watched));
    commands.insert_resource(ChampionOnShow {
        champion,
        confirmation,
        failures_watched: watched + 1,
    });
    screen.set_mode(Mode::Champion);
    playback.is_paused = false;
}

fn breed_from_champion(
    _: On<BreedFromChampion>,
    mut commands: Commands,
    chosen: ChosenChampion,
    mut notices: ResMut<Notices>,
) {
    let descend = |Champion { record, environment, .. }| {
        Run::start(RunSpec {
            ancestor: Some(record.genes.into()),
            ..RunSpec::new(environment.settings, fresh_seed())
        })
    };
    if let Some(run) = notices.unless_refused(chosen.latest().and_then(descend)) {
        commands.trigger(StartRun::from(run));
    }
}

fn update_card(
    time: Res<Time<Real>>,
    shown: Single<(&Session, &mut ChampionCard), With<Shown>>,
    mut notices: ResMut<Notices>,
) {
    let (session, mut card) = shown.into_inner();
    match Work::poll(&mut card.work) {
        Ok(Some((champion, revision))) => {
            (card.champion, card.revision) = (Some(champion), revision)
        }
        Ok(None) => {}
        Err(fault) => notices.report_standing(fault),
    }
    card.cooldown -= time.delta_secs();
    let wanted =
        session.run().progress().champion.as_ref().map(|best| (session.revision, best.generation));
    let may_ask = card.work.is_none()
        && (card.cooldown <= 0.0 || session.has_stopped() || card.revision != session.revision);
    if wanted.is_none() {
        *card = default();
    } else if wanted != card.asked && may_ask {
        let (run, revision) = (session.run().clone(), session.revision);
        card.work = Some(Work::piece(move |compute| {
            Some((run.champion()?.with_report(compute), revision))
        }));
        (card.asked, card.cooldown) = (wanted, SECONDS_BETWEEN_REPORTS);
    }
}

/// During Turbo, and once the run has stopped, its best takes the stage.
fn replay_the_best(
    world: &mut World,
    shown: &mut QueryState<(&Session, &ChampionCard), With<Shown>>,
    mut staging: Local<u64>,
) {
    let Ok((session, card)) = shown.single(world) else { return };
    let best = card.champion.as_ref().filter(|_| card.revision == session.revision);
    let replayed = match world.get_resource::<Replay>() {
        Some(Replay { kind: ReplayKind::Champion { genes }, .. })
            if *staging == session.staging =>
        {
            Some(genes)
        }
        _ => None,
    };
    let stage = Stage::of(world);
    let seconds_shown = stage.ticks() as f32 / world.resource::<Clock>().ticks_per_second;
    let may_change = session.has_stopped()
        || stage.alive() == 0
        || seconds_shown > SECONDS_PER_TURBO_REPLAY * world.resource::<Playback>().speed();
    let next = best.filter(|best| replayed.is_none_or(|genes| may_change && genes != best.genes()));
    if !session.is_turbo() && !session.has_stopped() || next.is_none() && replayed.is_none() {
        Replay::end(world);
    } else if let Some(replay) = next.map(Replay::of_champion) {
        *staging = session.staging;
        world.insert_resource(replay);
    }
}

fn replay_on_request(mut commands: Commands, on_show: Res<ChampionOnShow>) {
    if on_show.is_changed() {
        let failed = on_show.champion.report.iter().flat_map(|report| &report.failed_courses);
        commands.insert_resource(
            match on_show
                .failures_watched
                .checked_sub(1)
                .and_then(|watched| failed.cycle().nth(watched))
            {
                Some((course, tick)) => Replay::failure(&on_show.champion, course, *tick),
                None => Replay::of_champion(&on_show.champion),
            },
        );
    }
}
