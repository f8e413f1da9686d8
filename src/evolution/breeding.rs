use super::{Crossover, GeneSpace, Mutation, RateSchedule, Selection, Strategy};
use crate::error::{Result, ensure};
use crate::limits;
use crate::settings::{Setting, Settings};

crate::settings! {
    /// The operators and their rates. The defaults suit the weights of a small network.
    pub struct Breeding in "evolution" {
        /// How each new generation is made; random search shows whether evolution helps at all.
        strategy: Strategy = Setting::choice("Strategy", Strategy::Genetic),
        /// How many agents live in each generation. CMA-ES doubles it whenever it starts again.
        population: usize = Setting::whole("Population", 100, 2..=limits::POPULATION)
            .usually(2.0..=10_000.0).logarithmic().main(),
        /// The chance that each gene of a child changes (each bit, for bit flips).
        mutation_rate: f64 = Setting::number("Mutation rate", 0.15, 0.0..=1.0)
            .logarithmic().main().used_when(breeds),
        /// How far a mutated gene typically moves.
        mutation_size: f32 = Setting::number("Mutation size", 0.4, 0.0..=1e9)
            .usually(0.0..=2.0).main().used_when(is_gaussian),
        /// The chance that two parents mix their genes instead of being copied.
        crossover_rate: f64 = Setting::number("Crossover rate", 0.7, 0.0..=1.0).main().used_when(crosses),
        /// The chance that a child's network gains a link.
        link_rate: f64 = Setting::number("New link rate", 0.3, 0.0..=1.0).main().used_when(is_neat),
        /// The chance that a child's network gains a neuron, in the middle of a link.
        neuron_rate: f64 = Setting::number("New neuron rate", 0.1, 0.0..=1.0).main().used_when(is_neat),
        /// About how many species to keep. Networks compete within their own, which gives a new wiring time.
        species: usize = Setting::whole("Species", 6, 1..=100).usually(1.0..=30.0).main().used_when(is_neat),
        /// A network with this many hidden neurons gains no more.
        most_neurons: usize = Setting::whole("Most neurons", limits::GROWN_NEURONS, 0..=limits::GROWN_NEURONS)
            .used_when(is_neat),
        /// How many of the best pass into the next generation unchanged.
        elites: usize = Setting::whole("Elites", 5, 0..=limits::POPULATION)
            .usually(0.0..=50.0).below(Breeding::KEYS.population).main().used_when(is_genetic),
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
        mutation_schedule: RateSchedule = Setting::choice("Rate schedule", RateSchedule::Fixed).used_when(breeds),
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
        fresh_start: u64 = Setting::whole("Fresh start after", 0, 0..=1_000_000).usually(0.0..=500.0)
            .used_when(|settings| matches!(settings.get(Breeding::KEYS.strategy), Strategy::Genetic | Strategy::CmaEs | Strategy::Neat)),
    }
}

impl Breeding {
    /// Refuses operators that do not suit the genes.
    pub(crate) fn check_for(&self, space: &GeneSpace) -> Result<()> {
        let ((low, high), has_bits) = (space.bounds(), space.bits_per_gene().is_some());
        ensure!(space.length() > 0, "a genome needs at least one gene");
        ensure!(
            low <= high && (high - low).is_finite(),
            "genes cannot lie between {low} and {high}"
        );
        ensure!(
            has_bits || self.mutation != Mutation::BitFlip,
            "bit flips need whole-number genes"
        );
        ensure!(!has_bits || self.crossover != Crossover::Blend, "blending needs real genes");
        self.strategy.check_for(space)
    }
}

fn is_genetic(settings: &Settings) -> bool {
    settings.get(Breeding::KEYS.strategy) == Strategy::Genetic
}

fn is_neat(settings: &Settings) -> bool {
    settings.get(Breeding::KEYS.strategy) == Strategy::Neat
}

fn breeds(settings: &Settings) -> bool {
    is_genetic(settings) || is_neat(settings)
}

fn is_gaussian(settings: &Settings) -> bool {
    is_neat(settings)
        || is_genetic(settings) && settings.get(Breeding::KEYS.mutation) == Mutation::Gaussian
}

fn crosses(settings: &Settings) -> bool {
    is_neat(settings)
        || is_genetic(settings) && settings.get(Breeding::KEYS.crossover) != Crossover::None
}

fn selects_by(settings: &Settings, selection: Selection) -> bool {
    is_genetic(settings) && settings.get(Breeding::KEYS.selection) == selection
}

fn schedules(settings: &Settings, schedule: RateSchedule) -> bool {
    let keys = Breeding::KEYS;
    [keys.mutation_schedule, keys.size_schedule, keys.crossover_schedule]
        .into_iter()
        .any(|key| settings.effective(key) == schedule)
}

/// The evolution settings for a scene whose genes are real numbers, such as the weights of its
/// [network](crate::scene::Scene::brain).
pub fn real_genes() -> Vec<Setting> {
    real_genes_under(&[Strategy::Genetic, Strategy::Neat, Strategy::CmaEs, Strategy::Random])
}

/// The same for a scene with no network, where NEAT has nothing to grow.
pub fn coordinate_genes() -> Vec<Setting> {
    real_genes_under(&[Strategy::Genetic, Strategy::CmaEs, Strategy::Random])
}

fn real_genes_under(strategies: &[Strategy]) -> Vec<Setting> {
    let (keys, all) = (Breeding::KEYS, Breeding::declared().into_iter());
    all.map(|setting| setting.offering(keys.strategy, strategies))
        .map(|setting| {
            setting.offering(keys.mutation, &[Mutation::Gaussian, Mutation::UniformReset])
        })
        .collect()
}

/// The evolution settings for a scene whose genes are whole numbers that lead through
/// [cells](GeneSpace::with_cells).
pub fn bit_genes() -> Vec<Setting> {
    use Crossover::{None, OnePoint, TwoPoint, Uniform};
    let (keys, all) = (Breeding::KEYS, Breeding::declared().into_iter());
    // An archive's genomes are tails of routes, which no other strategy could go on with.
    all.map(
        |setting| {
            if setting.key == keys.strategy.name() { setting.restarts().main() } else { setting }
        },
    )
    .map(|setting| {
        setting.offering(keys.strategy, &[Strategy::Genetic, Strategy::Random, Strategy::MapElites])
    })
    .map(|setting| setting.offering(keys.crossover, &[OnePoint, TwoPoint, Uniform, None]))
    .map(|setting| setting.offering(keys.mutation, &[Mutation::BitFlip, Mutation::UniformReset]))
    .collect()
}
