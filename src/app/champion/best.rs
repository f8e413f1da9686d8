//! The run's best so far: its report card, and its replay.

use bevy::prelude::*;

use crate::app::Frame;
use crate::app::autosave::fingerprint;
use crate::app::notices::Notices;
use crate::app::playback::Playback;
use crate::app::runs::keep_for_each_scene;
use crate::app::screens::{Mode, Shown};
use crate::app::session::Session;
use crate::app::staging::{Clock, Replay, ReplayKind};
use crate::ecs::Stage;
use crate::sim::{Baseline, Champion};
use crate::trials::Report;
use crate::work::Work;

/// During Turbo the champion changes faster than anyone can read its report card.
const SECONDS_BETWEEN_REPORTS: f32 = 1.0;
const SECONDS_PER_TURBO_REPLAY: f32 = 4.0;

/// A champion with all that its card says. That is slow to work out in a large maze, so it is kept.
pub struct Carded {
    pub champion: Champion,
    pub baselines: Vec<Baseline>,
    pub achievement: String,
    pub fingerprint: u64,
}

/// The run's champion, a moment behind the run.
#[derive(Component, Default)]
pub struct RunChampion {
    pub carded: Option<Carded>,
    /// The session's revision that it belongs to.
    revision: u64,
    work: Option<Work<(Carded, u64)>>,
    /// The revision and the champion's generation that were last asked for.
    asked: Option<(u64, u64)>,
    cooldown: f32,
}

impl RunChampion {
    pub fn champion(&self) -> Option<&Champion> {
        Some(&self.carded.as_ref()?.champion)
    }

    /// The champion, unless the session has been changed since.
    pub fn of_revision(&self, revision: u64) -> Option<&Champion> {
        self.champion().filter(|_| self.revision == revision)
    }
}

pub fn plugin(app: &mut App) {
    keep_for_each_scene::<RunChampion>(app);
    app.add_systems(
        Update,
        (update_card, replay_the_best)
            .chain()
            .after(Frame::Poll)
            .before(Frame::Stage)
            .run_if(in_state(Mode::Evolving)),
    );
}

fn update_card(
    time: Res<Time<Real>>,
    shown: Single<(&Session, &mut RunChampion), With<Shown>>,
    mut notices: ResMut<Notices>,
) {
    let (session, mut card) = shown.into_inner();
    if let Some((carded, revision)) = notices.poll(&mut card.work) {
        card.carded = Some(carded);
        card.revision = revision;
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
        // They change only with the world.
        let known = card
            .carded
            .as_ref()
            .filter(|last| {
                last.champion.settings() == run.settings() && last.champion.spec.seed == run.seed()
            })
            .map(|last| last.baselines.clone());
        card.work = Some(Work::piece(move |compute| {
            let champion = run.champion()?.with_report(compute);
            let baselines = known.clone().unwrap_or_else(|| {
                champion.environment.baselines(Report::COURSES, run.seed(), compute)
            });
            let (achievement, fingerprint) = (champion.describe(), fingerprint(&champion));
            Some((Carded { champion, baselines, achievement, fingerprint }, revision))
        }));
        (card.asked, card.cooldown) = (wanted, SECONDS_BETWEEN_REPORTS);
    }
}

/// During Turbo, and once the run has stopped, its best takes the stage.
fn replay_the_best(
    world: &mut World,
    shown: &mut QueryState<(&Session, &RunChampion), With<Shown>>,
    mut staging: Local<u64>,
) {
    let Ok((session, card)) = shown.single(world) else { return };
    let best = card.of_revision(session.revision);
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
    } else if let Some(replay) =
        next.map(|best| Replay::of_champion(best.environment.clone(), best.genes()))
    {
        *staging = session.staging;
        world.insert_resource(replay);
    }
}
