//! Many champions ranked in one world.

mod table;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::autosave::Autosave;
use super::layout::Layout;
use super::loading::{Loaded, Loader, triggering};
use super::notices::Notices;
use super::screens::{Mode, Screen, Shown, place_of};
use super::session::Session;
use super::worlds::SetWorld;
use super::{Files, Frame};
use crate::error::Result;
use crate::league::{Entries, League, Table};
use crate::random::fresh_seed;
use crate::settings::Settings;
use crate::sim::Champion;
use crate::work::Work;

/// Ranks what is in these files and folders.
#[derive(Event)]
pub struct RankFiles(pub Vec<PathBuf>);

/// Ranks the kept champions of the scene on show.
#[derive(Event)]
pub struct RankKept;

#[derive(Event)]
pub struct Rank(pub Arc<Entries>);

/// Goes back to the last ranking.
#[derive(Event)]
pub struct ShowLeague;

/// The last ranking, which stays while other things are on show.
#[derive(Resource)]
pub struct LeagueOnShow {
    entries: Arc<Entries>,
    league: League,
    pub usual_world: Settings,
    /// How many entrants are done.
    progress: usize,
    pub table: Option<Table>,
    work: Option<Work<Ranking>>,
}

enum Ranking {
    Begun(usize),
    Done(Result<Table>),
}

pub fn plugin(app: &mut App) {
    let has_league = resource_exists::<LeagueOnShow>;
    app.add_observer(rank_files)
        .add_observer(rank_kept)
        .add_observer(rank)
        .add_observer(set_world)
        .add_observer(|_: On<ShowLeague>, league: Option<Res<LeagueOnShow>>, mut screen: Screen| {
            if let Some(league) = league {
                screen.show(place_of(league.world()), Mode::League);
            }
        })
        .add_systems(Update, poll.in_set(Frame::Poll).run_if(has_league))
        .add_systems(
            EguiPrimaryContextPass,
            table::show.in_set(Layout::Centre).run_if(in_state(Mode::League)),
        );
}

impl LeagueOnShow {
    fn new(entries: Arc<Entries>, league: League) -> Self {
        let (own_entries, own_league) = (entries.clone(), league.clone());
        let work = Work::in_slices(|slices, publisher| async move {
            own_league
                .rank(&own_entries, &slices, |done| publisher.publish(Ranking::Begun(done)))
                .await
                .map(Ranking::Done)
        });
        let usual_world = League::usual_world(&entries).unwrap_or_else(|_| league.world.base());
        Self { entries, league, usual_world, progress: 0, table: None, work: Some(work) }
    }

    pub fn world(&self) -> &Settings {
        &self.league.world
    }
}

pub fn read(paths: &[PathBuf]) -> Result<Loaded> {
    Ok(triggering(Rank(Entries::read(paths)?.into())))
}

fn rank_files(event: On<RankFiles>, mut loader: ResMut<Loader>) {
    let paths = event.0.clone();
    loader.load(move || read(&paths));
}

fn rank_kept(
    _: On<RankKept>,
    session: Single<&Session, With<Shown>>,
    autosave: Res<Autosave>,
    files: Res<Files>,
    mut loader: ResMut<Loader>,
) {
    let kept: Vec<_> =
        autosave.champions.of(session.run().settings().schema().name).cloned().collect();
    let files = files.clone();
    loader.load(move || {
        let load =
            |path| files.load(path).map(|own: Champion| Champion { label: own.title(), ..own });
        let entries: Entries =
            kept.iter().map(|kept| (kept.path.clone(), load(&kept.path))).collect();
        Ok(triggering(Rank(entries.into())))
    });
}

/// A world that the teacher has set up stays. A new one is the scene's usual, with its run's maze.
fn rank(
    event: On<Rank>,
    mut commands: Commands,
    earlier: Option<Res<LeagueOnShow>>,
    sessions: Query<&Session>,
    mut notices: ResMut<Notices>,
) {
    let league = event.0.scene().and_then(|scene| {
        if let Some(earlier) = earlier.filter(|earlier| earlier.world().schema().name == scene.name)
        {
            return Ok(earlier.league.clone());
        }
        let runs = sessions
            .iter()
            .map(|session| session.run().settings())
            .filter(|run| run.schema().name == scene.name);
        let documents = runs
            .flat_map(Settings::documents)
            .map(|(setting, value)| (setting.key.to_owned(), value.clone()));
        let world = League::usual_world(&event.0)?.changed(&documents.collect())?;
        Ok(League { world, mazes: None, courses: League::COURSES, seed: fresh_seed() })
    });
    notices.clear_errors();
    if let Some(league) = notices.unless_refused(league) {
        commands.insert_resource(LeagueOnShow::new(event.0.clone(), league));
        commands.trigger(ShowLeague);
    }
}

fn set_world(
    event: On<SetWorld>,
    on_show: Option<ResMut<LeagueOnShow>>,
    mode: Res<State<Mode>>,
    mut notices: ResMut<Notices>,
) {
    if let Some(mut on_show) = on_show.filter(|_| **mode == Mode::League) {
        *on_show = LeagueOnShow::new(
            on_show.entries.clone(),
            League { world: event.0.clone(), ..on_show.league.clone() },
        );
        notices.clear_errors();
    }
}

fn poll(mut on_show: ResMut<LeagueOnShow>, mut notices: ResMut<Notices>) {
    match notices.poll(&mut on_show.work) {
        Some(Ranking::Begun(done)) => on_show.progress = done,
        Some(Ranking::Done(table)) => on_show.table = notices.unless_refused(table),
        None => {}
    }
}
