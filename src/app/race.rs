//! A person against the ghosts of champions.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::autosave::{Autosave, ListedChampion, world_of};
use super::champion::ChosenChampion;
use super::layout::{Keyboard, Layout, RootUi};
use super::loading::{Loader, triggering};
use super::notices::Notices;
use super::screens::{Mode, Screen, Shown};
use super::session::Session;
use super::staging::{Clock, Replay, ReplayKind};
use super::views::{StagePressed, Views};
use super::{Files, Frame};
use crate::ecs::Stage;
use crate::error::{Result, invalid};
use crate::sim::{Champion, Environment};

const MOST_GHOSTS: usize = 3;
/// A key that was meant for the race just ended must not start the next.
const SECONDS_BEFORE_A_REMATCH: f32 = 0.8;

#[derive(Event, Clone, Debug)]
pub enum StartRace {
    Alone,
    /// Against the run's champion and the newest kept ones of its world.
    Champions,
    Against(PathBuf),
}

#[derive(Event)]
struct GhostsLoaded {
    scene: &'static str,
    ghosts: Vec<Champion>,
}

/// A race that waits for [`Mode::Race`] to begin.
#[derive(Resource)]
struct NextRace(Replay);

pub fn plugin(app: &mut App) {
    let begin = |world: &mut World| {
        world.remove_resource().into_iter().for_each(|NextRace(race)| world.insert_resource(race))
    };
    app.add_observer(load_ghosts)
        .add_observer(line_up)
        .add_systems(
            Update,
            begin.after(Frame::Poll).before(Frame::Stage).run_if(in_state(Mode::Race)),
        )
        .add_systems(
            EguiPrimaryContextPass,
            steer.in_set(Layout::Overlays).run_if(in_state(Mode::Race)),
        );
}

fn load_ghosts(
    event: On<StartRace>,
    session: Single<&Session, With<Shown>>,
    chosen: ChosenChampion,
    autosave: Res<Autosave>,
    files: Res<Files>,
    mut loader: ResMut<Loader>,
) {
    let (own, paths) = match event.event() {
        StartRace::Alone => (None, Vec::new()),
        StartRace::Against(path) => (None, vec![path.clone()]),
        StartRace::Champions => {
            let (settings, own_path) =
                (session.run().settings(), autosave.champion_path(&session.branch));
            let here = world_of(settings);
            let own = chosen
                .latest()
                .ok()
                .filter(|champion| world_of(&champion.environment.settings) == here);
            let is_rival = |kept: &&ListedChampion| {
                kept.scene == settings.schema().name && kept.world == here && kept.path != own_path
            };
            let rivals = autosave
                .champions
                .iter()
                .filter(is_rival)
                .take(MOST_GHOSTS - usize::from(own.is_some()));
            let paths = rivals.map(|kept| kept.path.clone()).collect();
            (own, paths)
        }
    };
    let (files, scene) = (files.clone(), session.run().settings().schema().name);
    loader.load(move |_| {
        let ghosts = own.map(Ok).into_iter().chain(paths.iter().map(|path| files.load(path)));
        Ok(triggering(GhostsLoaded { scene, ghosts: ghosts.collect::<Result<_>>()? }))
    });
}

fn line_up(
    event: On<GhostsLoaded>,
    mut commands: Commands,
    session: Single<&Session, With<Shown>>,
    views: NonSend<Views>,
    mut screen: Screen,
    mut notices: ResMut<Notices>,
) {
    let (run, schema) = (session.run(), session.run().settings().schema());
    // The scene may have been switched while the ghosts were loading.
    if event.scene != schema.name {
        return;
    }
    let race = || {
        let (_, pace) = views
            .of(run)
            .controls()
            .ok_or_else(|| invalid!("The {} scene cannot be played.", schema.title))?;

        Ok(Replay::race(
            Environment::build(run.settings())?,
            event.ghosts.clone(),
            run.seed(),
            pace,
        ))
    };
    if let Some(race) = notices.unless_refused(race()) {
        commands.insert_resource(NextRace(race));
        screen.set_mode(Mode::Race);
    }
}

/// Passes the frame's keys and clicks to the player.
fn steer(world: &mut World, shown: &mut QueryState<&Session, With<Shown>>) {
    let (context, stage) = (world.non_send::<RootUi>().borrow().ctx().clone(), Stage::of(world));
    let (Some(player), Ok(session)) =
        (stage.agents().next_back().map(|player| player.id()), shown.single(world))
    else {
        return;
    };
    // egui may run a frame twice, and a key must count once.
    if !world.resource::<Keyboard>().is_free || context.current_pass_index() > 0 {
        return;
    }
    let is_over = !Replay::is_player_alive(stage)
        && world.resource::<Clock>().afterwards > SECONDS_BEFORE_A_REMATCH;
    let (view, is_pressed) =
        (world.non_send::<Views>().shared(session.run()), world.resource::<StagePressed>().0);
    let has_steered = context
        .input(|input| view.borrow().steer(input, is_pressed, &mut world.entity_mut(player)));
    if let Some(replay) =
        world.get_resource_mut::<Replay>().filter(|_| has_steered).map(Mut::into_inner)
        && let ReplayKind::Race { has_started, .. } = &mut replay.kind
    {
        (*has_started, replay.starts_again) = (true, is_over);
    }
}
