//! Which scene is on show, and in which mode.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::champion::ChampionOnShow;
use super::session::Session;
use super::shortcuts::Help;
use super::staging::{Replay, Rivals};
use super::views::Focus;
use crate::scenes;
use crate::settings::Settings;

/// The scene's place among [`scenes::all`].
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SceneShown(pub usize);

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The scene's run, or its best so far.
    #[default]
    Evolving,
    /// One champion, in any world.
    Champion,
    League,
    /// A race, or one of the tour's lone birds.
    Race,
    Compare,
}

impl Mode {
    pub fn has_stage(self) -> bool {
        matches!(self, Self::Evolving | Self::Champion | Self::Race)
    }

    /// Whether the sliders set a world for champions to be tested in.
    pub fn has_own_world(self) -> bool {
        matches!(self, Self::Champion | Self::League)
    }

    /// Whether the panels are about the scene's run. Otherwise no button or key may change it.
    pub fn is_about_the_run(self) -> bool {
        matches!(self, Self::Evolving | Self::Compare)
    }
}

/// Marks the entity with the [`Session`] of the scene on show, and all else that a scene keeps.
#[derive(Component)]
pub struct Shown;

#[derive(Event)]
pub struct ShowScene(pub usize);

/// Leaves whatever has taken the run's place in the window, for what was there before.
#[derive(Event)]
pub struct Back;

pub fn plugin(app: &mut App) {
    app.init_state::<SceneShown>().init_state::<Mode>().add_observer(show_scene).add_observer(
        |_: On<Back>, world: &World, mut commands: Commands| {
            commands.run_system_cached_with(go_back, way_back(world).0)
        },
    );
    for index in 0..scenes::all().len() {
        let mark = move |mut commands: Commands, sessions: Query<(Entity, &Session)>| {
            for (scene, _) in
                sessions.iter().filter(|(_, session)| place_of(session.run().settings()) == index)
            {
                commands.entity(scene).insert(Shown);
            }
        };
        app.add_systems(OnEnter(SceneShown(index)), mark)
            .add_systems(OnExit(SceneShown(index)), leave_scene);
    }
}

/// The place of the settings' scene among [`scenes::all`].
pub fn place_of(settings: &Settings) -> usize {
    scenes::all()
        .iter()
        .position(|known| known.schema.name == settings.schema().name)
        .unwrap_or_default()
}

/// Changes what is on show, from the next frame on.
#[derive(SystemParam)]
pub struct Screen<'w> {
    scene: ResMut<'w, NextState<SceneShown>>,
    mode: ResMut<'w, NextState<Mode>>,
}

impl Screen<'_> {
    pub fn show(&mut self, scene: usize, mode: Mode) {
        NextState::set_if_different(&mut self.scene, SceneShown(scene));
        self.set_mode(mode);
    }

    pub fn set_mode(&mut self, mode: Mode) {
        NextState::set_if_different(&mut self.mode, mode);
    }
}

fn show_scene(event: On<ShowScene>, shown: Res<State<SceneShown>>, mut screen: Screen) {
    if event.0 != shown.0 && event.0 < scenes::all().len() {
        screen.show(event.0, Mode::Evolving);
    }
}

fn leave_scene(mut commands: Commands, shown: Single<(Entity, &mut Session), With<Shown>>) {
    let (scene, mut session) = shown.into_inner();
    session.stop_turbo();
    commands.entity(scene).remove::<Shown>();
}

/// Where [`Back`] leads, and what that is called.
pub fn way_back(world: &World) -> (Mode, &'static str) {
    let champion = world.get_resource::<ChampionOnShow>();
    match (**world.resource::<State<Mode>>(), champion) {
        (Mode::Race, Some(_)) => (Mode::Champion, "Back to the champion"),
        (Mode::Race, _)
            if Replay::race_in(world).is_some_and(|race| race.rivals == Rivals::None) =>
        {
            (Mode::League, "Back to the league")
        }
        (Mode::Champion, Some(champion)) if champion.is_from_league => {
            (Mode::League, "Back to the league")
        }
        _ => (Mode::Evolving, "Back to the run"),
    }
}

fn go_back(
    In(way_back): In<Mode>,
    mut help: ResMut<Help>,
    mode: Res<State<Mode>>,
    mut screen: Screen,
    shown: Single<(&mut Session, &mut Focus), With<Shown>>,
) {
    let (mut session, mut focus) = shown.into_inner();
    if std::mem::take(&mut help.is_open) {
        return;
    }
    if **mode != Mode::Evolving {
        screen.set_mode(way_back);
    } else if session.breeding_show.take().is_none() {
        *focus = Focus::Nobody;
    }
}
