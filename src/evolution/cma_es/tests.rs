use crate::evolution::{Breeding, Evolution, GeneSpace, Strategy};

fn start(length: usize, population: usize, seed: u64) -> Evolution {
    let breeding =
        Breeding { strategy: Strategy::CmaEs, population, elites: 0, ..Breeding::default() };
    Evolution::new(GeneSpace::real(length, -5.0..=5.0), breeding, seed).unwrap()
}

/// The evaluations until the cost is below 0.0001, if that is within `most`.
fn minimise(evolution: &mut Evolution, most: usize, cost: impl Fn(&[f32]) -> f32) -> Option<usize> {
    let mut evaluations = 0;
    while evaluations < most {
        let fitness: Vec<f32> = evolution.ask().map(|genes| -cost(genes)).collect();
        assert!(evolution.ask().flatten().all(|gene| gene.abs() <= 5.0));
        evaluations += fitness.len();
        evolution.tell(&fitness).unwrap();
        if evolution.best().unwrap().1 > -1e-4 {
            return Some(evaluations);
        }
    }
    None
}

#[test]
fn a_narrow_valley_at_any_angle_is_learnt() {
    let valley = |genes: &[f32]| {
        let sum: f32 = genes.iter().sum();
        (sum - 3.0).powi(2)
            + 1e5 * genes.iter().map(|gene| (gene - sum / 10.0).powi(2)).sum::<f32>()
    };
    for seed in 0..5 {
        let evolution = &mut start(10, 10, seed);
        assert!(minimise(evolution, 5000, valley).is_some());
        let [[first, both], [_, last]] = evolution.spread([0, 9]).unwrap().covariance;
        assert!(both / (first * last).sqrt() > 0.9);
    }
}

#[test]
fn the_best_may_lie_on_the_bounds() {
    let slope = |genes: &[f32]| {
        genes[..3].iter().map(|gene| 5.0 - gene).sum::<f32>()
            + genes[3..].iter().map(|gene| gene * gene).sum::<f32>()
    };
    assert!((0..5).all(|seed| minimise(&mut start(6, 9, seed), 3000, slope).is_some()));
}

#[test]
fn a_long_genome_learns_a_scale_for_each_gene() {
    let bowl = |genes: &[f32]| {
        genes
            .iter()
            .zip(0..)
            .map(|(gene, place)| [1.0, 1000.0][place % 2] * (gene - 1.0).powi(2))
            .sum()
    };
    let evolution = &mut start(300, 20, 1);
    assert!(minimise(evolution, 80_000, bowl).is_some() && evolution.bytes() < 100_000);
}

#[test]
fn a_search_that_is_stuck_starts_again_with_twice_as_many() {
    for population in [2, 3, 8] {
        let (mut evolution, mut sizes) = (start(2, population, 1), Vec::new());
        while sizes.last() != Some(&(4 * population)) {
            let fitness: Vec<f32> =
                evolution.ask().map(|genes| 7.0 - genes[0].abs() - genes[1].abs()).collect();
            sizes.push(fitness.len());
            evolution.tell(&fitness).unwrap();
            assert!(sizes.len() < 3000);
        }
        sizes.dedup();
        assert_eq!(sizes, [population, 2 * population, 4 * population]);
    }
}
