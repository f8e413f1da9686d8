//! What is played for show and takes no part in evolution: champions and races.

use bevy::prelude::*;

use super::Clock;
use crate::app::Frame;
use crate::app::playback::{Playback, Step};
use crate::app::screens::{Mode, SceneShown};
use crate::ecs::{Alive, Genome, Ghost, Player, Stage, stage};
use crate::random::{Purpose, stream};
use crate::scenes;
use crate::sim::staging::{install_rules, open_round};
use crate::sim::{Champion, Environment};
use crate::trials::{Course, Test};

const PAUSE_BETWEEN_LOOPS: f32 = 1.2;
const SECONDS_BEFORE_A_FAILURE: f32 = 5.0;

/// While this is present it has the stage. Leaving a mode or a scene removes it.
#[derive(Resource)]
pub struct Replay {
    pub kind: ReplayKind,
    /// Whether it is to be staged from its beginning.
    pub starts_again: bool,
    environment: Environment,
    ticks_per_second: f32,
    /// How often it has started.
    attempt: u64,
}

pub enum ReplayKind {
    /// A champion's recorded test, in a loop.
    Champion { genes: Vec<f32> },
    /// The approach to a champion's failure, in a loop.
    Failure { genes: Vec<f32>, tick: u32 },
    /// The player, who is the last agent, against any ghosts.
    Race { ghosts: Vec<Champion>, seed: u64, has_started: bool },
}

pub fn plugin(app: &mut App) {
    for mode in [Mode::Evolving, Mode::Champion, Mode::Race] {
        app.add_systems(OnExit(mode), Replay::end);
    }
    for scene in 0..scenes::all().len() {
        app.add_systems(OnExit(SceneShown(scene)), Replay::end);
    }
    app.add_systems(Update, play.in_set(Frame::Play).run_if(resource_exists::<Replay>));
}

impl Replay {
    fn new(environment: Environment, kind: ReplayKind, pace: f32) -> Self {
        let ticks_per_second = pace * environment.scene.rounds().ticks_per_second;
        Self { kind, starts_again: true, environment, ticks_per_second, attempt: 0 }
    }

    pub fn of_champion(champion: &Champion) -> Self {
        let mut replay = Self::new(
            champion.environment.clone(),
            ReplayKind::Champion { genes: champion.genes().to_vec() },
            1.0,
        );
        if let Some(seconds) = champion.environment.scene.rounds().longest_replay {
            replay.ticks_per_second =
                replay.ticks_per_second.max(champion.replayed_rounds()[0].ticks as f32 / seconds);
        }
        replay
    }

    pub fn failure(champion: &Champion, course: &Course, tick: u32) -> Self {
        let mut environment = champion.environment.clone();
        environment.test = environment
            .scene
            .trials()
            .map(|trials| Test { ticks: trials.full_ticks(), courses: vec![course.clone()] });
        Self::new(environment, ReplayKind::Failure { genes: champion.genes().to_vec(), tick }, 1.0)
    }

    /// `pace` is relative to 1x.
    pub fn race(environment: Environment, ghosts: Vec<Champion>, seed: u64, pace: f32) -> Self {
        Self::new(environment, ReplayKind::Race { ghosts, seed, has_started: false }, pace)
    }

    pub fn end(world: &mut World) {
        if world.remove_resource::<Self>().is_some() {
            stage::clear(world);
        }
    }

    pub fn is_player_alive(stage: Stage<'_>) -> bool {
        stage.agents().next_back().is_some_and(|player| player.contains::<Alive>())
    }

    fn put_on_stage(&mut self, world: &mut World) {
        let Environment { scene, test, .. } = &mut self.environment;
        stage::clear(world);
        install_rules(world, &**scene);
        match &mut self.kind {
            ReplayKind::Champion { genes } | ReplayKind::Failure { genes, .. } => {
                scene.add_brain(&mut stage::enter(world, 0, Genome(genes[..].into())), genes);
            }
            ReplayKind::Race { ghosts, seed, has_started } => {
                // Counting down from the end keeps these courses apart from those of the run.
                let generation = u64::MAX - self.attempt;
                scene.begin(*seed, generation);
                *test = scene.trials().map(|trials| {
                    Test::fresh(
                        trials.full_ticks(),
                        1,
                        &mut stream(*seed, generation, Purpose::Courses),
                    )
                });
                for (id, ghost) in ghosts.iter().enumerate() {
                    let parts = (Genome(ghost.genes().into()), Ghost(format!("Ghost {}", id + 1)));
                    ghost
                        .environment
                        .scene
                        .add_brain(&mut stage::enter(world, id, parts), ghost.genes());
                }
                stage::enter(world, ghosts.len(), Player);
                *has_started = false;
            }
        }
        let round = self.attempt as usize % self.environment.rounds();
        open_round(world, &*self.environment.scene, self.environment.test.as_ref(), round);
        let skipped = match self.kind {
            ReplayKind::Failure { tick, .. } => {
                tick.saturating_sub((SECONDS_BEFORE_A_FAILURE * self.ticks_per_second) as u32)
            }
            _ => 0,
        };
        world.insert_resource(Clock::start(self.ticks_per_second, skipped));
        (self.starts_again, self.attempt) = (false, self.attempt + 1);
    }
}

fn play(world: &mut World) {
    let (playback, seconds) =
        (*world.resource::<Playback>(), world.resource::<Time>().delta_secs());
    let is_stepped = world.resource_mut::<Playback>().step.take() == Some(Step::Tick);
    world.resource_scope(|world, mut replay: Mut<Replay>| {
        let has_rested =
            world.resource::<Clock>().afterwards > PAUSE_BETWEEN_LOOPS * playback.speed();
        let loops = !matches!(replay.kind, ReplayKind::Race { .. })
            && (has_rested || is_stepped && Stage::of(world).alive() == 0);
        if replay.starts_again || loops {
            replay.put_on_stage(world);
        } else if is_stepped {
            Clock::tick(world);
        }
        match replay.kind {
            ReplayKind::Race { has_started, .. } => {
                Clock::run(world, if has_started { seconds } else { 0.0 }, Replay::is_player_alive)
            }
            _ => Clock::run(
                world,
                if playback.is_paused { 0.0 } else { seconds * playback.speed() },
                |_| true,
            ),
        }
    });
}
