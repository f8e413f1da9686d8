use std::sync::Arc;

use crate::evolution::{Strategy, is_genetic};
use crate::settings::{Setting, Settings};

pub const LAYOUT: &str = "world.maze";

crate::settings! {
    pub struct Layout in "world" {
        /// The maze, as the text of a maze file.
        maze: Arc<str> = Setting::document("Maze", "S.G").replays(),
    }
}

crate::choice! {
    pub enum Guide {
        Manhattan = "manhattan",
        Novelty = "novelty",
        TrueDistance = "true_distance_using_outside_knowledge",
    }
}

crate::settings! {
    pub struct Search in "search" {
        /// The number of moves in a genome.
        moves: usize = Setting::whole("Genome length", 35, 1..=100_000)
            .usually(5.0..=2000.0).logarithmic().main().used_when(walks_from_the_start),
        /// What makes an agent fit: ending near the goal as the crow flies, ending where few have
        /// ended before, or the true distance, which is outside knowledge that no agent has.
        fitness: Guide = Setting::choice("Fitness", Guide::Manhattan).main().replays().used_when(walks_from_the_start),
        /// Extra fitness for arriving, the more the shorter the route.
        short_route_reward: f32 = Setting::number("Reward short routes", 0.0, 0.0..=100.0)
            .usually(0.0..=10.0).replays().used_when(walks_from_the_start),
        /// How many random moves genomes gain in every ten generations.
        growth: usize = Setting::whole("Genome growth", 0, 0..=1000).usually(0.0..=50.0).used_when(is_genetic),
        /// The length at which genomes stop growing.
        most_moves: usize = Setting::whole("Longest genome", 1000, 1..=100_000).usually(10.0..=10_000.0).logarithmic()
            .used_when(|settings| is_genetic(settings) && settings.get::<usize>("search.growth") > 0),
        /// How many random moves a child adds to its parent's route.
        tail: usize = Setting::whole("Tail length", 16, 1..=32).main().used_when(keeps_an_archive),
        /// The share of parents that are the newest or least tried elites; the rest are drawn at random.
        curiosity: f64 = Setting::number("Curiosity", 0.9, 0.0..=1.0).main().used_when(keeps_an_archive),
    }
}

crate::settings! {
    pub struct Goal in "goal" {
        /// Whether only the shortest route solves the maze, or any route does.
        shortest_route: bool = Setting::flag("Shortest route only", false).replays(),
    }
}

pub fn keeps_an_archive(settings: &Settings) -> bool {
    settings.get::<Strategy>("evolution.strategy") == Strategy::MapElites
}

fn walks_from_the_start(settings: &Settings) -> bool {
    !keeps_an_archive(settings)
}
