//! Races: a person against the ghosts of champions, or a whole league.

mod standings;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::autosave::{Autosave, ListedChampion, fingerprint, world_of};
use super::champion::ChosenChampion;
use super::layout::{Keyboard, Layout, RootUi};
use super::league::LeagueOnShow;
use super::loading::{Loader, triggering};
use super::notices::Notices;
use super::playback::Playback;
use super::screens::{Mode, Screen, Shown, place_of};
use super::session::Session;
use super::staging::{Replay, ReplayKind, Rivals};
use super::tour::Tour;
use super::views::{StagePressed, Views};
use super::{Files, Frame};
use crate::ecs::{Player, Stage};
use crate::error::{Result, invalid};
use crate::settings::Settings;
use crate::sim::{Champion, Environment};

const MOST_GHOSTS: usize = 3;
const MOST_IN_A_LEAGUE_RACE: usize = 250;
/// A key that was meant for the race just ended must not start the next.
const SECONDS_BEFORE_A_REMATCH: f32 = 0.8;

#[derive(Event, Clone, Debug)]
pub enum StartRace {
    Alone,
    /// Against the chosen champion, and the newest kept ones of the world on show.
    Champions,
    Against(PathBuf),
    /// The chosen champion against the scene's known methods, with no player.
    Baselines,
    /// The league's champions, with no player.
    League,
}

#[derive(Event)]
struct LineUp {
    world: Settings,
    ghosts: Vec<Arc<Champion>>,
    /// `None` for a player.
    rivals: Option<Rivals>,
}

/// What takes the stage once [`Mode::Race`] has begun.
#[derive(Resource)]
pub struct NextRace(pub Replay);

pub fn plugin(app: &mut App) {
    let begin = |world: &mut World| {
        if let Some(NextRace(race)) = world.remove_resource() {
            world.insert_resource(race);
        }
    };
    app.add_observer(load_ghosts)
        .add_observer(line_up)
        .add_systems(
            Update,
            begin.after(Frame::Poll).before(Frame::Stage).run_if(in_state(Mode::Race)),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (
                standings::show.in_set(Layout::Right).run_if(not(resource_exists::<Tour>)),
                steer.in_set(Layout::Overlays),
            )
                .run_if(in_state(Mode::Race)),
        );
}

fn load_ghosts(
    event: On<StartRace>,
    mut commands: Commands,
    session: Single<&Session, With<Shown>>,
    chosen: ChosenChampion,
    league: Option<Res<LeagueOnShow>>,
    (autosave, files): (Res<Autosave>, Res<Files>),
    mut loader: ResMut<Loader>,
) {
    let (world, files) = (chosen.world().clone(), files.clone());
    let (own, paths) = match event.event() {
        StartRace::Alone => (None, Vec::new()),
        StartRace::Against(path) => (None, vec![path.clone()]),
        StartRace::Champions => {
            let own = chosen.latest().ok();
            let own_path = autosave.champion_path(&session.branch);
            let here = world_of(&world);
            let own_print = own.as_ref().map(fingerprint);
            let is_rival = |kept: &&ListedChampion| {
                kept.world == here && kept.path != own_path && Some(kept.fingerprint) != own_print
            };
            let rivals = autosave.champions.of(world.schema().name).filter(is_rival);
            let paths = rivals
                .take(MOST_GHOSTS - usize::from(own.is_some()))
                .map(|kept| kept.path.clone())
                .collect();
            (own, paths)
        }
        StartRace::Baselines => {
            let named = |own: Champion| Champion { label: own.label.or_named("Champion"), ..own };
            let Ok(own) = chosen.latest() else { return };
            return commands.trigger(LineUp {
                world,
                ghosts: vec![named(own).into()],
                rivals: Some(Rivals::Baselines),
            });
        }
        StartRace::League => {
            let Some(table) = league.as_ref().and_then(|league| league.table.as_ref()) else {
                return;
            };
            let mut places: Vec<_> = table.places.iter().take(MOST_IN_A_LEAGUE_RACE).collect();
            // This gives each the colour that it has in the table.
            places.sort_by_key(|place| place.number);
            let ghosts = places.iter().map(|place| place.entrant.champion.clone());
            return commands.trigger(LineUp {
                world: table.league.world.clone(),
                ghosts: ghosts.collect(),
                rivals: Some(Rivals::None),
            });
        }
    };
    loader.load(move || {
        let ghosts = own.map(Ok).into_iter().chain(paths.iter().map(|path| files.load(path)));
        let ghosts = ghosts.map(|ghost| ghost.map(Arc::new)).collect::<Result<_>>()?;
        Ok(triggering(LineUp { world, ghosts, rivals: None }))
    });
}

fn line_up(
    event: On<LineUp>,
    mut commands: Commands,
    session: Single<&Session, With<Shown>>,
    views: NonSend<Views>,
    mut screen: Screen,
    mut playback: ResMut<Playback>,
    mut notices: ResMut<Notices>,
) {
    let (run, LineUp { world, ghosts, rivals }) = (session.run(), event.event());
    // The scene may have been switched while the ghosts were loading.
    if world.schema().name != run.settings().schema().name {
        return;
    }
    let race = || {
        let controls = views
            .of(run)
            .controls()
            .ok_or_else(|| invalid!("The {} scene cannot be played.", world.schema().title));
        let rivals = rivals.map_or_else(|| controls.map(|(_, pace)| Rivals::Player(pace)), Ok)?;
        Ok(Replay::race(Environment::build(world)?, ghosts.clone(), run.seed(), rivals))
    };
    if let Some(race) = notices.unless_refused(race()) {
        commands.insert_resource(NextRace(race));
        screen.show(place_of(world), Mode::Race);
        playback.is_paused &= rivals.is_none();
    }
}

/// Passes the frame's keys and clicks to the player.
fn steer(world: &mut World, shown: &mut QueryState<&Session, With<Shown>>) {
    let context = world.non_send::<RootUi>().borrow().ctx().clone();
    let last = Stage::of(world).agents().next_back();
    let (Some(player), Ok(session)) =
        (last.filter(EntityRef::contains::<Player>).map(|player| player.id()), shown.single(world))
    else {
        return;
    };
    // egui may run a frame twice, and a key must count once.
    if !world.resource::<Keyboard>().is_free || context.current_pass_index() > 0 {
        return;
    }
    let view = world.non_send::<Views>().shared(session.run());
    let is_pressed = world.resource::<StagePressed>().0;
    let has_steered = context
        .input(|input| view.borrow().steer(input, is_pressed, &mut world.entity_mut(player)));
    if let Some(replay) =
        world.get_resource_mut::<Replay>().filter(|_| has_steered).map(Mut::into_inner)
        && let ReplayKind::Race(race) = &mut replay.kind
    {
        race.has_started = true;
        replay.starts_again = race.seconds_without_player > SECONDS_BEFORE_A_REMATCH;
    }
}
