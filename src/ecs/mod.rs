//! Evolution as entities and systems, for any Bevy app.

mod networks;
mod plugin;
pub(crate) mod stage;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy_ecs::prelude::*;

pub use self::networks::Networks;
pub(crate) use self::plugin::Generations;
pub use self::plugin::{EvolutionPlugin, EvolutionSystems, GenerationManager, RoundStarted};
pub use self::stage::Stage;

/// The parts of one tick, in order.
///
/// In a scene, commands take effect after `Score`, so an agent that dies in `Collide` is still scored.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Agents read the world.
    Sense,
    /// Brains decide.
    Think,
    /// Agents and the world move.
    Move,
    /// Agents die or arrive.
    Collide,
    /// [`Fitness`] is brought up to date.
    Score,
}

/// Anyone on the stage: a member of the population, a ghost or the player.
#[derive(Component, Clone, Copy, Debug)]
#[require(Fitness, Alive)]
pub struct Agent {
    /// The place in the cast. For the population, this is the genome's id.
    pub id: usize,
}

/// Present until the agent's round is over. The game's systems remove it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Alive;

/// The genes that an agent was made from.
#[derive(Component, Clone, Debug)]
pub struct Genome(pub Arc<[f32]>);

/// Under MAP-Elites, the cell of the elite whose route an agent's [`Genome`] goes on from.
#[derive(Component, Clone, Copy, Debug)]
pub struct ParentCell(pub u32);

/// What a scene makes of a genome: a network, a list of moves, or anything else.
#[derive(Component, Clone, Debug)]
pub struct Brain<T: Send + Sync + 'static>(pub T);

/// How one agent has done in one round.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Fitness {
    /// Higher is better. The game's systems keep it up to date.
    pub score: f32,
    /// The ticks lived, the present one included. The stage counts them.
    pub ticks: u32,
}

/// An agent that a person steers. It has no [`Brain`] and takes no part in evolution.
#[derive(Component, Clone, Copy, Debug)]
pub struct Player;

/// A saved champion that races the player, and its name.
#[derive(Component, Clone, Debug)]
pub struct Ghost(pub String);
