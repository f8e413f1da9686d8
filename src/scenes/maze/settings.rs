use finchlab::scene::{Setting, Settings};
use finchlab::{Breeding, Strategy};

finchlab::choice! {
    pub enum FitnessKind {
        Manhattan = "manhattan",
        Novelty = "novelty",
        TrueDistance = "true_distance_using_outside_knowledge",
    }
}

finchlab::settings! {
    pub struct Search in "search" {
        /// The number of moves in a genome.
        moves: usize = Setting::whole("Genome length", 35, 1..=100_000)
            .usually(5.0..=2000.0).logarithmic().main().used_when(walks_from_the_start),
        /// What makes an agent fit: ending near the goal as the crow flies, ending where few have
        /// ended before, or the true distance, which is outside knowledge that no agent has.
        fitness: FitnessKind = Setting::choice("Fitness", FitnessKind::Manhattan).main().scoring().used_when(walks_from_the_start),
        /// Extra fitness for arriving, the more the shorter the route.
        short_route_reward: f32 = Setting::number("Reward short routes", 0.0, 0.0..=100.0)
            .usually(0.0..=10.0).scoring().used_when(walks_from_the_start),
        /// How many random moves genomes gain in every ten generations.
        growth: usize = Setting::whole("Genome growth", 0, 0..=1000).usually(0.0..=50.0).used_when(|settings| settings.uses(Breeding::KEYS.selection)),
        /// The length at which genomes stop growing.
        most_moves: usize = Setting::whole("Longest genome", 1000, 1..=100_000).usually(10.0..=10_000.0).logarithmic()
            .used_when(|settings| settings.effective(Search::KEYS.growth) > 0),
        /// How many random moves a child adds to its parent's route.
        tail: usize = Setting::whole("Tail length", 16, 1..=32).main().used_when(keeps_an_archive),
        /// The share of parents that are the newest or least tried elites; the rest are drawn at random.
        curiosity: f64 = Setting::number("Curiosity", 0.9, 0.0..=1.0).main().used_when(keeps_an_archive),
    }
}

finchlab::settings! {
    pub struct Goal in "goal" {
        /// Whether only the shortest route solves the maze, or any route does.
        shortest_route: bool = Setting::flag("Shortest route only", false).goal(),
    }
}

fn keeps_an_archive(settings: &Settings) -> bool {
    settings.get(Breeding::KEYS.strategy) == Strategy::MapElites
}

fn walks_from_the_start(settings: &Settings) -> bool {
    !keeps_an_archive(settings)
}
