use super::{Crossover, Mutation, RateSchedule, Selection};
use crate::limits;
use crate::settings::{Setting, Settings};

crate::choice! {
    /// How each new generation is made.
    pub enum Strategy {
        /// Selection, crossover and mutation.
        Genetic = "genetic",
        /// Every generation is drawn afresh: the baseline that evolution has to beat.
        Random = "random",
        /// An archive of elites, which only a scene that keeps one can offer.
        MapElites = "map_elites",
    }
}

crate::settings! {
    /// The operators and their rates. The defaults suit the weights of a small network.
    pub struct Breeding in "evolution" {
        /// How each new generation is made; random search shows whether evolution helps at all.
        strategy: Strategy = Setting::choice("Strategy", Strategy::Genetic),
        /// How many agents live in each generation.
        population: usize = Setting::whole("Population", 100, 2..=limits::POPULATION)
            .usually(2.0..=10_000.0).logarithmic().main(),
        /// The chance that each gene of a child changes (each bit, for bit flips).
        mutation_rate: f64 = Setting::number("Mutation rate", 0.15, 0.0..=1.0)
            .logarithmic().main().used_when(is_genetic),
        /// How far a mutated gene typically moves.
        mutation_size: f32 = Setting::number("Mutation size", 0.4, 0.0..=1e9)
            .usually(0.0..=2.0).main().used_when(is_gaussian),
        /// The chance that two parents mix their genes instead of being copied.
        crossover_rate: f64 = Setting::number("Crossover rate", 0.7, 0.0..=1.0).main().used_when(crosses),
        /// How many of the best pass into the next generation unchanged.
        elites: usize = Setting::whole("Elites", 5, 0..=limits::POPULATION)
            .usually(0.0..=50.0).below("evolution.population").main().used_when(is_genetic),
        /// How parents are chosen from the generation that has just ended.
        selection: Selection = Setting::choice("Selection", Selection::Tournament).used_when(is_genetic),
        /// How many compete to be each parent; more favours the best more strongly.
        tournament_size: usize = Setting::whole("Tournament size", 5, 1..=1000)
            .usually(1.0..=100.0).logarithmic().used_when(|settings| selects_by(settings, Selection::Tournament)),
        /// The best share of the population, from which all parents come.
        truncation_share: f64 = Setting::number("Share kept", 0.2, 0.001..=1.0)
            .used_when(|settings| selects_by(settings, Selection::Truncation)),
        /// How two parents' genes are mixed.
        crossover: Crossover = Setting::choice("Crossover", Crossover::OnePoint).used_when(is_genetic),
        /// How a gene changes when it mutates.
        mutation: Mutation = Setting::choice("Mutation", Mutation::Gaussian).used_when(is_genetic),
        /// Whether the mutation rate stays fixed, decays, or rises while progress stalls.
        mutation_schedule: RateSchedule = Setting::choice("Rate schedule", RateSchedule::Fixed).used_when(is_genetic),
        /// Whether the mutation size stays fixed, decays, or rises while progress stalls.
        size_schedule: RateSchedule = Setting::choice("Size schedule", RateSchedule::Fixed).used_when(is_gaussian),
        /// Whether the crossover rate stays fixed, decays, or rises while progress stalls.
        crossover_schedule: RateSchedule = Setting::choice("Crossover schedule", RateSchedule::Fixed).used_when(crosses),
        /// The generations that a decaying rate takes to halve.
        half_life: f64 = Setting::number("Half-life", 20.0, 1.0..=100_000.0)
            .usually(1.0..=500.0).logarithmic().used_when(|settings| schedules(settings, RateSchedule::Decay)),
        /// The generations without progress after which a rising rate has doubled.
        patience: f64 = Setting::number("Patience", 10.0, 1.0..=100_000.0)
            .usually(1.0..=500.0).logarithmic().used_when(|settings| schedules(settings, RateSchedule::RiseOnStall)),
        /// The generations without progress after which an unsolved run draws a new population; 0 means never.
        fresh_start: u64 = Setting::whole("Fresh start after", 0, 0..=1_000_000).usually(0.0..=500.0).used_when(is_genetic),
    }
}

pub(crate) fn is_genetic(settings: &Settings) -> bool {
    settings.get::<Strategy>("evolution.strategy") == Strategy::Genetic
}

fn is_gaussian(settings: &Settings) -> bool {
    is_genetic(settings) && settings.get::<Mutation>("evolution.mutation") == Mutation::Gaussian
}

fn crosses(settings: &Settings) -> bool {
    is_genetic(settings) && settings.get::<Crossover>("evolution.crossover") != Crossover::None
}

fn selects_by(settings: &Settings, selection: Selection) -> bool {
    is_genetic(settings) && settings.get::<Selection>("evolution.selection") == selection
}

fn schedules(settings: &Settings, schedule: RateSchedule) -> bool {
    ["evolution.mutation_schedule", "evolution.size_schedule", "evolution.crossover_schedule"]
        .into_iter()
        .any(|key| settings.uses(key) && settings.get::<RateSchedule>(key) == schedule)
}

/// The evolution settings for a scene whose genes are real numbers.
pub fn real_genes() -> Vec<Setting> {
    let suit = |setting: Setting| match setting.key {
        "evolution.strategy" => setting.offering(&[Strategy::Genetic, Strategy::Random]),
        "evolution.mutation" => setting.offering(&[Mutation::Gaussian, Mutation::UniformReset]),
        _ => setting,
    };
    Breeding::declared().into_iter().map(suit).collect()
}

/// The evolution settings for a scene with whole-number genes and an archive of its own.
pub(crate) fn bit_genes() -> Vec<Setting> {
    use Crossover::{None, OnePoint, TwoPoint, Uniform};
    let suit = |setting: Setting| match setting.key {
        "evolution.strategy" => setting.restarts().main(),
        "evolution.crossover" => setting.offering(&[OnePoint, TwoPoint, Uniform, None]),
        "evolution.mutation" => setting.offering(&[Mutation::BitFlip, Mutation::UniformReset]),
        _ => setting,
    };
    Breeding::declared().into_iter().map(suit).collect()
}
