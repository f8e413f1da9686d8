//! What a [`Scene`](super::Scene) may take on besides its rules, its trials and its view.

#![allow(unused_variables, reason = "defaults name their parameters for the documentation")]

use std::any::Any;

use bevy_ecs::world::EntityWorldMut;

use super::ChampionRecord;
use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::error::Result;
use crate::evolution::{Archive, Population};
use crate::files::SavedState;
use crate::settings::Value;
use crate::trials::{Outcome, Test};

/// Evaluates a generation without entities, to the same bits as the systems.
pub trait Batch {
    /// Fills `rounds` genome by genome, with one item for each of a genome's rounds.
    fn evaluate(&self, population: &Population, rounds: &mut [Fitness], compute: Compute);
}

/// Crowns champions and declares the goal reached.
pub trait Judge {
    /// What follows from one generation.
    fn judge(&self, results: &Results<'_>) -> Judgement;
}

/// A generation that has been evaluated.
#[derive(Clone, Copy)]
pub struct Results<'a> {
    /// The genomes.
    pub population: &'a Population,
    /// Each genome's mean score over its rounds.
    pub fitness: &'a [f32],
    /// The id of the fittest; the lowest among equals.
    pub best: usize,
    /// Under MAP-Elites, the elites with this generation taken in.
    pub archive: Option<&'a Archive>,
    pub(super) champion: Option<&'a ChampionRecord>,
    /// Counted from 1.
    pub(super) generation: u64,
    pub(super) edits: usize,
}

impl Results<'_> {
    /// Whether `merit` takes the title. A tie leaves it with the earlier champion.
    pub fn is_record(&self, merit: f64) -> bool {
        self.champion.is_none_or(|champion| merit > champion.merit)
    }

    /// A champion of this generation, which earns `fitness` when it plays alone.
    pub fn new_champion(&self, genes: Vec<f32>, fitness: f32, merit: f64) -> ChampionRecord {
        ChampionRecord {
            generation: self.generation,
            edits: self.edits,
            fitness,
            merit,
            genes,
            test: None,
        }
    }
}

/// A [`Judge`]'s conclusions.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// The new champion, if there is one.
    pub champion: Option<ChampionRecord>,
    /// Whether the goal has been reached.
    pub is_solved: bool,
    /// Replaces the generation's best fitness in the history, where an archive holds the best.
    pub best: Option<f32>,
}

/// Scores champions in a league, where their fitness or their report card's figure will not do.
pub trait Contest {
    /// Changes to the first preset that make the usual world of a league: one in which good agents differ.
    fn handicap(&self) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// The score's name, and what `genes` score with one round's `fitness`.
    fn score(&self, genes: &[f32], fitness: Fitness) -> (&'static str, f64);

    /// Whether a lower score is the better one.
    fn is_cost(&self) -> bool {
        false
    }

    /// Whether a round of one fixed test was a success, if that can be said.
    fn succeeds(&self, fitness: Fitness) -> Option<bool> {
        None
    }
}

/// Methods that people have thought of, for evolved agents to be set against on report cards and in races.
pub trait Baselines {
    /// Those that can take on this world.
    fn names(&self) -> Vec<&'static str>;

    /// Gives an agent the method in place of an evolved brain.
    fn add_brain(&self, method: usize, agent: &mut EntityWorldMut<'_>);

    /// How the method does on each course of the test, or once where there is none.
    fn run(&self, method: usize, test: Option<&Test>, compute: Compute) -> Vec<Outcome>;
}

/// What a scene learns during a run. A scene that only replays a champion is never started.
pub trait SceneState {
    /// Begins a run, which may descend from a champion's genes.
    fn start(&mut self, ancestor: Option<&[f32]>);

    /// Takes in a generation that has been evaluated.
    fn learn(&mut self, population: &Population);

    /// Takes over from the scene, of the same type, as it was before a setting changed.
    fn inherit(&mut self, previous: &dyn Any);

    /// All that it has learnt, for a checkpoint.
    fn save(&self) -> SavedState;

    /// Takes back what [`Self::save`] gave.
    fn restore(&mut self, state: &SavedState) -> Result<()>;

    /// Roughly how many bytes a clone keeps alive, which bounds the snapshots for rewinding.
    fn bytes(&self) -> usize {
        0
    }
}

/// A scene's own words. `None` leaves it to the app.
pub trait Describe {
    /// What one agent is called.
    fn agent(&self) -> &'static str {
        "agent"
    }

    /// What one course of its trials is called.
    fn course(&self) -> &'static str {
        "course"
    }

    /// The goal, to follow "to".
    fn goal(&self) -> Option<String> {
        None
    }

    /// A champion's achievement in a few words.
    fn achievement(&self, genes: &[f32], fitness: f32) -> Option<String> {
        None
    }

    /// A JSON object for other programs, in place of `genes`. Any network's layers are added to it.
    fn export(&self, genes: &[f32]) -> Option<serde_json::Value> {
        None
    }

    /// What the network's inputs and outputs are, in lines that become a comment in exported code.
    fn usage(&self) -> Option<String> {
        None
    }

    /// Whether outputs are only compared, so that exported code must leave out the sigmoid, which can make ties.
    fn compares_outputs(&self) -> bool {
        false
    }

    /// Why the run cannot succeed, if that is plain from the settings.
    fn obstacle(&self) -> Option<Obstacle> {
        None
    }

    /// Why a population that has long made no progress is stuck.
    fn trap(&self, population: &Population) -> Option<String> {
        None
    }
}

impl Describe for () {}

/// Why a run cannot succeed.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// In a sentence or two.
    pub reason: String,
    /// Whether there is nothing to learn either, so that no search is made.
    pub is_hopeless: bool,
}
