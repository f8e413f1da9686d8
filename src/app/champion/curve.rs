//! How each of a run's champions does on unseen courses, worked out behind the run.

use bevy::prelude::*;

use super::RunChampion;
use crate::app::Frame;
use crate::app::notices::Notices;
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::sim::{Champion, Run};
use crate::work::Work;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, extend.in_set(Frame::Follow));
}

fn crowning(run: &Run) -> Option<u64> {
    Some(run.progress().champion.as_ref()?.generation)
}

fn point(champion: &Champion) -> Option<(u64, f64)> {
    Some((champion.record.generation, champion.report.as_ref()?.means.first()?.1))
}

/// Earlier champions come from the snapshots, so a long run's curve is an even sample.
fn extend(
    shown: Single<(&mut Session, &RunChampion), With<Shown>>,
    mut notices: ResMut<Notices>,
    mut work: Local<Option<Work<Champion>>>,
    mut works_for: Local<String>,
    mut has_failed: Local<bool>,
) {
    let (mut session, best) = shown.into_inner();
    if *works_for != session.branch.name {
        *work = None;
        *works_for = session.branch.name.clone();
        *has_failed = false;
    }
    let tested = Work::poll(&mut work).unwrap_or_else(|fault| {
        notices.report_standing(fault);
        *has_failed = true;
        None
    });
    let reigning = best.of_revision(session.revision).and_then(point);
    session.branch.curve.extend(tested.as_ref().and_then(point).into_iter().chain(reigning));
    if work.is_some()
        || *has_failed
        || session.is_turbo()
        || session.run().scene().trials().is_none()
    {
        return;
    }
    let is_missing = |generation: u64| {
        Some(generation) != crowning(session.run())
            && !session.branch.curve.contains_key(&generation)
    };
    let missing =
        session.branch.timeline.states().find(|run| crowning(run).is_some_and(is_missing));
    *work = missing
        .cloned()
        .map(|run| Work::piece(move |compute| Some(run.champion()?.with_report(compute))));
}
