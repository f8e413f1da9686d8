//! What is played for show and takes no part in evolution: champions and races.

use super::clock::{Clock, Playback};
use crate::ecs::{Alive, Ghost, Player};
use crate::error::Result;
use crate::random::{Purpose, stream};
use crate::sim::{Champion, Environment, Run, Stage};
use crate::trials::{Course, Test};

const PAUSE_BETWEEN_LOOPS: f32 = 1.2;
const SECONDS_BEFORE_A_FAILURE: f32 = 5.0;

pub struct Replay {
    pub stage: Stage,
    pub clock: Clock,
    pub kind: ReplayKind,
    environment: Environment,
    ticks_per_second: f32,
    /// How often it has started.
    pub attempt: u64,
}

pub enum ReplayKind {
    /// A champion's recorded test, in a loop.
    Champion { genes: Vec<f32> },
    /// The approach to a champion's failure, in a loop.
    Failure { genes: Vec<f32>, tick: u32 },
    /// The player, who is the last agent, against any ghosts.
    Race { ghosts: Vec<(String, Champion)>, seed: u64, pace: f32, has_started: bool },
}

impl Replay {
    fn new(environment: Environment, kind: ReplayKind) -> Self {
        let (stage, ticks_per_second) =
            (Stage::new(&*environment.scene), environment.scene.rounds().ticks_per_second);
        let mut replay = Self {
            stage,
            clock: Clock::default(),
            kind,
            environment,
            ticks_per_second,
            attempt: 0,
        };
        replay.start_again();
        replay
    }

    pub fn of_champion(champion: &Champion) -> Self {
        let mut replay = Self::new(
            champion.environment.clone(),
            ReplayKind::Champion { genes: champion.genes().to_vec() },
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
        Self::new(environment, ReplayKind::Failure { genes: champion.genes().to_vec(), tick })
    }

    /// A race in the run's world.
    pub fn race(run: &Run, ghosts: Vec<(String, Champion)>, pace: f32) -> Result<Self> {
        Ok(Self::new(
            Environment::build(run.settings())?,
            ReplayKind::Race { ghosts, seed: run.seed(), pace, has_started: false },
        ))
    }

    pub fn start_again(&mut self) {
        self.stage.clear();
        let Environment { scene, test, .. } = &mut self.environment;
        match &mut self.kind {
            ReplayKind::Champion { genes } | ReplayKind::Failure { genes, .. } => {
                self.stage.enter_with_genes(0, &**scene, genes);
            }
            ReplayKind::Race { ghosts, seed, has_started, .. } => {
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
                for (id, (name, ghost)) in ghosts.iter().enumerate() {
                    self.stage
                        .enter_with_genes(id, &*ghost.environment.scene, ghost.genes())
                        .insert(Ghost(name.clone()));
                }
                self.stage.enter(ghosts.len(), Player);
                *has_started = false;
            }
        }
        let round = self.attempt as usize % self.environment.rounds();
        self.stage.open(&*self.environment.scene, self.environment.test.as_ref(), round);
        if let ReplayKind::Failure { tick, .. } = self.kind {
            (0..tick.saturating_sub((SECONDS_BEFORE_A_FAILURE * self.ticks_per_second) as u32))
                .for_each(|_| self.stage.tick());
        }
        (self.clock, self.attempt) = (Clock::default(), self.attempt + 1);
    }

    pub fn is_race(&self) -> bool {
        matches!(self.kind, ReplayKind::Race { .. })
    }

    pub fn is_player_alive(stage: &Stage) -> bool {
        stage.agents().next_back().is_some_and(|player| player.contains::<Alive>())
    }

    pub fn seconds_shown(&self) -> f32 {
        self.stage.ticks() as f32 / self.ticks_per_second
    }

    pub fn advance(&mut self, seconds: f32, playback: Playback) {
        let ticks_per_second = self.ticks_per_second;
        match self.kind {
            ReplayKind::Race { has_started: false, .. } => {}
            ReplayKind::Race { pace, .. } => self.clock.run(
                &mut self.stage,
                seconds,
                pace * ticks_per_second,
                Self::is_player_alive,
            ),
            _ if playback.is_paused => {}
            _ if self.clock.afterwards > PAUSE_BETWEEN_LOOPS * playback.speed() => {
                self.start_again()
            }
            _ => self.clock.run(
                &mut self.stage,
                seconds * playback.speed(),
                ticks_per_second,
                |stage| stage.alive() > 0,
            ),
        }
    }
}
