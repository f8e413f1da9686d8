//! Lessons: a run to watch, a question to predict, and a comparison that answers it.

mod card;
mod writing;

use std::sync::Arc;

use bevy::prelude::*;

pub use self::card::Prediction;
pub use self::writing::WriteLesson;
use super::compare::Compare;
use super::notices::Notices;
use super::playback::Playback;
use super::runs::{StartRun, keep_for_each_scene};
use super::screens::{Mode, Screen, Shown};
use super::session::Session;
use crate::sim::Run;
use crate::store::Lesson;

/// Those in the menu.
#[derive(Resource)]
pub struct Lessons(pub Vec<Arc<Lesson>>);

#[derive(Event)]
pub struct OpenLesson(pub Arc<Lesson>);

#[derive(Event)]
pub struct CloseLesson;

#[derive(Event)]
pub struct AnswerLesson;

pub fn plugin(app: &mut App) {
    keep_for_each_scene::<Prediction>(app);
    app.add_plugins(writing::plugin)
        .insert_resource(Lessons(Lesson::built_in().into_iter().map(Arc::new).collect()))
        .add_observer(open)
        .add_observer(close)
        .add_observer(answer);
}

fn open(
    event: On<OpenLesson>,
    mut commands: Commands,
    mut scenes: Query<(&Session, &mut Compare, &mut Prediction)>,
    mut playback: ResMut<Playback>,
    mut notices: ResMut<Notices>,
) {
    let OpenLesson(lesson) = event.event();
    let Some(run) = notices.unless_refused(Run::new(lesson.settings.clone(), lesson.seed)) else {
        return;
    };
    for (_, mut compare, mut prediction) in scenes.iter_mut().filter(|(session, ..)| {
        session.run().settings().schema().name == lesson.settings.schema().name
    }) {
        (*compare, *prediction) = default();
    }
    playback.is_paused = false;
    commands.trigger(StartRun { lesson: Some(lesson.clone()), ..run.into() });
}

fn close(_: On<CloseLesson>, mut session: Single<&mut Session, With<Shown>>) {
    session.branch.lesson = None;
    session.branch.mark_unkept();
}

fn answer(
    _: On<AnswerLesson>,
    shown: Single<(&Session, &mut Compare), With<Shown>>,
    mut screen: Screen,
    mut notices: ResMut<Notices>,
) {
    let (session, mut compare) = shown.into_inner();
    let lesson = session.branch.lesson.as_ref().filter(|lesson| lesson.comparison.is_some());
    if lesson.and_then(|lesson| notices.unless_refused(compare.run_lesson(lesson))).is_some() {
        screen.set_mode(Mode::Compare);
    }
}
