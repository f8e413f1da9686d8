//! A champion that has the window to itself, in a world that the sliders change.

use bevy::prelude::*;

use super::{ChosenChampion, Examine, RunChampion};
use crate::app::Frame;
use crate::app::notices::Notices;
use crate::app::playback::Playback;
use crate::app::screens::{Mode, SceneShown, Screen, Shown, place_of};
use crate::app::staging::Replay;
use crate::app::worlds::{EditWorld, SetWorld};
use crate::error::Result;
use crate::settings::Settings;
use crate::sim::{Assessment, Champion, Environment};
use crate::trials::Report;
use crate::work::Work;

const COURSES_REPLAYED: usize = 20;

/// What [`Mode::Champion`] shows. It outlasts a race that starts there.
#[derive(Resource)]
pub struct ChampionOnShow {
    pub champion: Champion,
    /// What it scored when its record was checked, if it comes from a file.
    pub replayed: Option<f32>,
    pub is_from_league: bool,
    /// In the present world, once it has been worked out.
    pub assessment: Option<Assessment>,
    environment: Environment,
    work: Option<Work<Result<Assessment>>>,
    /// Counts the failures that have been asked for in this world.
    failures_watched: usize,
    /// Whether the replay on stage is the one that is wanted.
    is_staged: bool,
}

#[derive(Event)]
pub struct ShowChampion {
    pub champion: Champion,
    pub replayed: Option<f32>,
    /// The world of the league that it is picked from, in place of its own.
    pub league: Option<Settings>,
}

pub fn plugin(app: &mut App) {
    let leave = |mut commands: Commands| commands.remove_resource::<ChampionOnShow>();
    let has_left = |mode: Res<State<Mode>>,
                    scene: Res<State<SceneShown>>,
                    on_show: Option<Res<ChampionOnShow>>| {
        !matches!(**mode, Mode::Champion | Mode::Race)
            || on_show.is_some_and(|own| place_of(own.world()) != scene.0)
    };
    app.add_observer(show)
        .add_observer(examine)
        .add_observer(examine_elsewhere)
        .add_observer(set_world)
        .add_systems(
            Update,
            (poll, replay.run_if(in_state(Mode::Champion)), leave.run_if(has_left))
                .chain()
                .after(Frame::Poll)
                .before(Frame::Stage)
                .run_if(resource_exists::<ChampionOnShow>),
        );
}

impl ChampionOnShow {
    fn new(champion: Champion, world: &Settings) -> Result<Self> {
        let environment = champion.environment_in(world)?;
        let (tested, world) = (champion.clone(), world.clone());
        let work = Some(Work::piece(move |compute| {
            let (courses, seed) = (Report::COURSES, tested.spec.seed);
            Some(
                tested
                    .assess(&world, courses, seed, compute)
                    .map(|known| known.with_baselines(courses, seed, compute)),
            )
        }));
        Ok(Self {
            champion,
            replayed: None,
            is_from_league: false,
            assessment: None,
            environment,
            work,
            failures_watched: 0,
            is_staged: false,
        })
    }

    pub fn course(&self) -> &'static str {
        self.environment.course()
    }

    pub fn world(&self) -> &Settings {
        &self.environment.settings
    }
}

fn show(
    event: On<ShowChampion>,
    mut commands: Commands,
    mut screen: Screen,
    mut playback: ResMut<Playback>,
    mut notices: ResMut<Notices>,
) {
    let ShowChampion { champion, replayed, league } = event.event();
    let on_show =
        ChampionOnShow::new(champion.clone(), league.as_ref().unwrap_or(champion.settings()));
    let Some(on_show) = notices.unless_refused(on_show) else { return };
    commands.insert_resource(ChampionOnShow {
        replayed: *replayed,
        is_from_league: league.is_some(),
        ..on_show
    });
    screen.show(place_of(champion.settings()), Mode::Champion);
    playback.is_paused = false;
}

fn examine(
    event: On<Examine>,
    mut commands: Commands,
    chosen: ChosenChampion,
    best: Single<&RunChampion, With<Shown>>,
) {
    if chosen.on_show.is_none() {
        // The one on the card, which during Turbo may not be the latest.
        let Some(best) = best.champion().cloned() else { return };
        let champion = Champion { label: chosen.autosave.label_of(&best), ..best };
        commands.trigger(ShowChampion { champion, replayed: None, league: None });
    }
    let failures = usize::from(event.failure);
    commands.queue(move |world: &mut World| {
        if let Some(mut on_show) = world.get_resource_mut::<ChampionOnShow>() {
            on_show.failures_watched += failures;
            on_show.is_staged = false;
        }
        world.resource_mut::<Playback>().is_paused = false;
    });
}

fn examine_elsewhere(
    event: On<EditWorld>,
    mut commands: Commands,
    chosen: ChosenChampion,
    mode: Res<State<Mode>>,
    mut screen: Screen,
    mut playback: ResMut<Playback>,
    mut notices: ResMut<Notices>,
) {
    if mode.has_own_world() {
        return;
    }
    let on_show = chosen
        .latest()
        .and_then(|champion| ChampionOnShow::new(champion, &chosen.world().changed(&event.0)?));
    if let Some(on_show) = notices.unless_refused(on_show) {
        commands.insert_resource(on_show);
        screen.set_mode(Mode::Champion);
        playback.is_paused = false;
    }
}

fn set_world(
    event: On<SetWorld>,
    mut commands: Commands,
    on_show: Option<ResMut<ChampionOnShow>>,
    mode: Res<State<Mode>>,
    mut notices: ResMut<Notices>,
) {
    let Some(mut on_show) = on_show.filter(|_| **mode == Mode::Champion) else { return };
    if let Some(moved) =
        notices.unless_refused(ChampionOnShow::new(on_show.champion.clone(), &event.0))
    {
        *on_show = ChampionOnShow {
            replayed: on_show.replayed,
            is_from_league: on_show.is_from_league,
            ..moved
        };
        notices.clear_errors();
        let environment = on_show.environment.clone();
        commands.queue(move |world: &mut World| {
            let goes_on = Replay::move_to(world, environment);
            if let Some(mut on_show) = world.get_resource_mut::<ChampionOnShow>() {
                on_show.is_staged = goes_on;
            }
        });
    }
}

fn poll(mut on_show: ResMut<ChampionOnShow>, mut notices: ResMut<Notices>) {
    if let Some(Some(assessment)) =
        notices.unless_refused(Work::poll(&mut on_show.work).and_then(Option::transpose))
    {
        on_show.assessment = Some(assessment);
        on_show.is_staged &= on_show.failures_watched == 0;
    }
}

/// It plays the first courses of its report card, or one that it has failed there.
fn replay(
    mut commands: Commands,
    mut on_show: ResMut<ChampionOnShow>,
    staged: Option<Res<Replay>>,
) {
    if std::mem::replace(&mut on_show.is_staged, true) && staged.is_some() {
        return;
    }
    let ChampionOnShow { champion, assessment, environment, failures_watched, .. } = &*on_show;
    let failed =
        assessment.iter().flat_map(|known| &known.report).flat_map(|report| &report.failed_courses);
    let mut environment = environment.clone();
    environment.test = environment
        .scene
        .trials()
        .map(|trials| Report::test(trials, COURSES_REPLAYED, champion.spec.seed));
    commands.insert_resource(
        match failures_watched.checked_sub(1).and_then(|watched| failed.cycle().nth(watched)) {
            Some((course, tick)) => Replay::failure(environment, champion.genes(), course, *tick),
            None => Replay::of_champion(environment, champion.genes()),
        },
    );
}
