//! What is played for show and takes no part in evolution: champions and races.

use std::sync::Arc;

use bevy::prelude::*;

use super::Clock;
use crate::app::Frame;
use crate::app::playback::{Playback, Step};
use crate::app::screens::{Mode, SceneShown};
use crate::compute::Compute;
use crate::ecs::{Alive, Genome, Ghost, Player, Stage, stage};
use crate::random::{Purpose, stream};
use crate::scenes;
use crate::settings::Settings;
use crate::sim::staging::{install_rules, open_round};
use crate::sim::{Champion, Environment};
use crate::trials::{Course, Test};

const PAUSE_BETWEEN_LOOPS: f32 = 1.2;
const SECONDS_BEFORE_A_FAILURE: f32 = 5.0;
/// Once the player is out, ghosts go on at their pace for this long, and then twice as fast each second.
const SECONDS_BEFORE_HURRYING: f32 = 3.0;
const MOST_DOUBLINGS: f32 = 7.0;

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
    /// A champion's test, in a loop.
    Champion {
        genes: Vec<f32>,
    },
    /// The approach to a champion's failure, in a loop.
    Failure {
        genes: Vec<f32>,
        tick: u32,
    },
    Race(Race),
}

pub struct Race {
    ghosts: Vec<Arc<Champion>>,
    seed: u64,
    pub rivals: Rivals,
    pub has_started: bool,
    pub seconds_without_player: f32,
}

/// Who races the ghosts, and comes after them among the agents.
#[derive(Clone, Copy, PartialEq)]
pub enum Rivals {
    /// Only each other, as in a league.
    None,
    /// At this pace, relative to 1x.
    Player(f32),
    Baselines,
}

impl Race {
    pub fn has_player(&self) -> bool {
        matches!(self.rivals, Rivals::Player(_))
    }

    /// The factor on the pace, which grows once the one whom the user cares about is out.
    fn hurry(&mut self, is_out: bool, seconds: f32) -> f32 {
        self.seconds_without_player += if is_out { seconds } else { 0.0 };
        libm::exp2f(
            (self.seconds_without_player - SECONDS_BEFORE_HURRYING).clamp(0.0, MOST_DOUBLINGS),
        )
    }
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

    pub fn of_champion(environment: Environment, genes: &[f32]) -> Self {
        Self::new(environment, ReplayKind::Champion { genes: genes.to_vec() }, 1.0)
            .brief_enough_for(genes)
    }

    fn brief_enough_for(mut self, genes: &[f32]) -> Self {
        if let Some(seconds) = self.environment.scene.rounds().longest_replay {
            let ticks = self.environment.rounds_of(genes, Compute::one_thread())[0].ticks;
            self.ticks_per_second = self.ticks_per_second.max(ticks as f32 / seconds);
        }
        self
    }

    pub fn failure(
        mut environment: Environment,
        genes: &[f32],
        course: &Course,
        tick: u32,
    ) -> Self {
        environment.test = environment
            .scene
            .trials()
            .map(|trials| Test { ticks: trials.full_ticks(), courses: vec![course.clone()] });
        Self::new(environment, ReplayKind::Failure { genes: genes.to_vec(), tick }, 1.0)
    }

    pub fn race(
        environment: Environment,
        ghosts: Vec<Arc<Champion>>,
        seed: u64,
        rivals: Rivals,
    ) -> Self {
        let player_pace = if let Rivals::Player(pace) = rivals { Some(pace) } else { None };
        let is_paced = player_pace.is_none() && environment.scene.trials().is_none();
        let pacemakers = ghosts.iter().filter(|_| is_paced).cloned().collect::<Vec<_>>();
        let race = Race { ghosts, seed, rivals, has_started: false, seconds_without_player: 0.0 };
        let replay = Self::new(environment, ReplayKind::Race(race), player_pace.unwrap_or(1.0));
        pacemakers.iter().fold(replay, |replay, ghost| replay.brief_enough_for(ghost.genes()))
    }

    /// The race on stage, if there is one.
    pub fn race_in(world: &World) -> Option<&Race> {
        match &world.get_resource::<Self>()?.kind {
            ReplayKind::Race(race) => Some(race),
            _ => None,
        }
    }

    pub fn world(&self) -> &Settings {
        &self.environment.settings
    }

    /// Changes the world under the champion on stage. Returns `false` if it has to start again instead.
    pub fn move_to(world: &mut World, environment: Environment) -> bool {
        let moved = world.try_resource_scope(|world, mut replay: Mut<Self>| {
            let goes_on = matches!(replay.kind, ReplayKind::Champion { .. })
                && environment.scene.take_over(world);
            goes_on.then(|| replay.environment = environment)
        });
        moved.flatten().is_some()
    }

    /// Gives the champion on stage other genes, in mid-flight.
    pub fn change_genes(world: &mut World, changed: &[f32]) {
        let agent = Stage::of(world).agent(0).map(|agent| agent.id());
        world.try_resource_scope(|world, mut replay: Mut<Self>| {
            if let (ReplayKind::Champion { genes }, Some(agent)) = (&mut replay.kind, agent) {
                changed.clone_into(genes);
                replay
                    .environment
                    .scene
                    .add_brain(world.entity_mut(agent).insert(Genome(changed.into())), changed);
            }
        });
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
            ReplayKind::Race(Race {
                ghosts,
                seed,
                rivals,
                has_started,
                seconds_without_player,
            }) => {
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
                    let parts =
                        (Genome(ghost.genes().into()), Ghost(ghost.title().name().to_owned()));
                    ghost
                        .environment
                        .scene
                        .add_brain(&mut stage::enter(world, id, parts), ghost.genes());
                }
                let has_player = matches!(rivals, Rivals::Player(_));
                if has_player {
                    stage::enter(world, ghosts.len(), Player);
                }
                if let Some(baselines) = scene.baselines().filter(|_| *rivals == Rivals::Baselines)
                {
                    for (method, name) in baselines.names().into_iter().enumerate() {
                        baselines.add_brain(
                            method,
                            &mut stage::enter(world, ghosts.len() + method, Ghost(name.to_owned())),
                        );
                    }
                }
                (*has_started, *seconds_without_player) = (!has_player, 0.0);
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
    let playback = *world.resource::<Playback>();
    let seconds = world.resource::<Time>().delta_secs();
    let is_stepped = world.resource_mut::<Playback>().step.take() == Some(Step::Tick);
    world.resource_scope(|world, mut replay: Mut<Replay>| {
        let has_rested =
            world.resource::<Clock>().afterwards > PAUSE_BETWEEN_LOOPS * playback.speed();
        let loops = !matches!(replay.kind, ReplayKind::Race(_))
            && (has_rested || is_stepped && Stage::of(world).alive() == 0);
        if replay.starts_again || loops {
            replay.put_on_stage(world);
        } else if is_stepped {
            Clock::tick(world);
        }
        let pace = match &mut replay.kind {
            ReplayKind::Race(race) if race.has_player() => {
                let is_out = !Replay::is_player_alive(Stage::of(world));
                if race.has_started { race.hurry(is_out, seconds) } else { 0.0 }
            }
            _ if playback.is_paused => 0.0,
            ReplayKind::Race(race) if race.rivals == Rivals::Baselines => {
                let is_out =
                    !Stage::of(world).agent(0).is_some_and(|champion| champion.contains::<Alive>());
                playback.speed() * race.hurry(is_out, seconds)
            }
            _ => playback.speed(),
        };
        Clock::run(world, pace * seconds, |_| true);
    });
}
