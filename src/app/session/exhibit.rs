//! Shows that take no part in evolution: replays and races.

use super::clock::{Clock, Playback};
use crate::error::Result;
use crate::scenes::registry;
use crate::sim::{Alive, Champion, Failure, Ghost, Player, Run, Scene, Stage};

const PAUSE_BETWEEN_LOOPS: f32 = 1.2;
const SECONDS_BEFORE_A_CRASH: f32 = 5.0;

pub struct Exhibit {
    pub stage: Stage,
    pub clock: Clock,
    pub show: Show,
    scene: Box<dyn Scene>,
    /// How often it has started.
    pub attempt: u64,
}

pub enum Show {
    /// A champion's recorded test, in a loop.
    Replay { genes: Vec<f32> },
    /// The approach to a champion's crash, in a loop.
    Crash { genes: Vec<f32>, tick: u32 },
    /// The player, who is the last agent, against any ghosts.
    Race { ghosts: Vec<(String, Champion)>, seed: u64, pace: f32, has_started: bool },
}

impl Exhibit {
    fn new(scene: Box<dyn Scene>, show: Show) -> Self {
        let mut exhibit =
            Self { stage: Stage::new(&*scene), clock: Clock::default(), show, scene, attempt: 0 };
        exhibit.start_again();
        exhibit
    }

    pub fn replay(champion: &Champion) -> Self {
        Self::new(champion.scene.clone(), Show::Replay { genes: champion.genes.clone() })
    }

    pub fn crash(champion: &Champion, failure: &Failure) -> Result<Self> {
        let mut scene = champion.scene.clone();
        scene.rehearse(&champion.genes, Some(&failure.test))?;
        Ok(Self::new(scene, Show::Crash { genes: champion.genes.clone(), tick: failure.tick }))
    }

    /// A race in the run's world.
    pub fn race(run: &Run, ghosts: Vec<(String, Champion)>, pace: f32) -> Result<Self> {
        let mut scene = registry::build(run.settings())?;
        scene.rehearse(run.population().genome(0), None)?;
        Ok(Self::new(scene, Show::Race { ghosts, seed: run.seed(), pace, has_started: false }))
    }

    pub fn start_again(&mut self) {
        self.stage.clear();
        match &mut self.show {
            Show::Replay { genes } | Show::Crash { genes, .. } => {
                self.stage.enter_with_genes(&*self.scene, genes);
            }
            Show::Race { ghosts, seed, has_started, .. } => {
                // Counting down from the end keeps these courses apart from those of the run.
                self.scene.begin(*seed, u64::MAX - self.attempt);
                for (name, ghost) in ghosts {
                    self.stage
                        .enter_with_genes(&*ghost.scene, &ghost.genes)
                        .insert(Ghost(name.clone()));
                }
                self.stage.enter(Player);
                *has_started = false;
            }
        }
        self.stage.open(&*self.scene, self.attempt as usize % self.scene.rounds());
        if let Show::Crash { tick, .. } = self.show {
            for _ in 0..tick
                .saturating_sub((SECONDS_BEFORE_A_CRASH * self.scene.ticks_per_second()) as u32)
            {
                self.stage.tick();
            }
        }
        (self.clock, self.attempt) = (Clock::default(), self.attempt + 1);
    }

    pub fn is_race(&self) -> bool {
        matches!(self.show, Show::Race { .. })
    }

    pub fn is_player_alive(stage: &Stage) -> bool {
        stage.agents().next_back().is_some_and(|player| player.contains::<Alive>())
    }

    pub fn seconds_shown(&self) -> f32 {
        self.stage.ticks() as f32 / self.scene.ticks_per_second()
    }

    pub fn advance(&mut self, seconds: f32, playback: Playback) {
        let ticks_per_second = self.scene.ticks_per_second();
        match self.show {
            Show::Race { has_started: false, .. } => {}
            Show::Race { pace, .. } => self.clock.run(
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
