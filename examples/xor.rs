//! NEAT's classic test. No network without a hidden neuron can tell whether two bits differ, so one
//! has to grow. Run it with `cargo run --release --example xor`.

use finchlab::{Activation, Breeding, Evolution, GeneSpace, Network, Shape, Strategy};

const CASES: [([f32; 2], f32); 4] =
    [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)];
const SEEDS: u64 = 100;
const POPULATION: usize = 150;
const MOST_GENERATIONS: usize = 100;
/// The mean that Stanley and Miikkulainen (2002) needed.
const PAPERS_EVALUATIONS: f64 = 4755.0;

/// The first network that has all four answers on the right side of one half, and how many
/// networks there have been by the end of its generation.
fn solve(seed: u64) -> finchlab::Result<Option<(Network, usize)>> {
    let shape = Shape::new(2, &[], 1, Activation::Tanh);
    let breeding =
        Breeding { strategy: Strategy::Neat, population: POPULATION, ..Breeding::default() };
    let mut evolution = Evolution::new(GeneSpace::network(&shape, 8.0), breeding, seed)?;
    for generation in 1..=MOST_GENERATIONS {
        let mut fitness = Vec::new();
        for genes in evolution.ask() {
            let network = Network::new(shape.clone(), genes)?;
            let errors = CASES.map(|(bits, answer)| (network.think(&bits)[0] - answer).abs());
            if errors.iter().all(|&error| error < 0.5) {
                return Ok(Some((network, generation * POPULATION)));
            }
            fitness.push(-errors.iter().map(|error| error * error).sum::<f32>());
        }
        evolution.tell(&fitness)?;
    }
    Ok(None)
}

fn main() -> finchlab::Result<()> {
    let runs: Vec<_> = (1..=SEEDS).map(solve).collect::<finchlab::Result<_>>()?;
    let (networks, evaluations): (Vec<Network>, Vec<usize>) = runs.into_iter().flatten().unzip();
    let mean = |total: usize| total as f64 / networks.len() as f64;
    let needed = mean(evaluations.iter().sum());
    println!(
        "{} of {SEEDS} runs solved XOR, after a mean of {needed:.0} evaluations (at worst {}), with {:.2} hidden neurons.",
        networks.len(),
        evaluations.iter().max().unwrap_or(&0),
        mean(networks.iter().map(|network| network.size().hidden).sum())
    );
    assert!(networks.len() as u64 == SEEDS && needed < PAPERS_EVALUATIONS);
    Ok(())
}
