use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::evolution::{Breeding, Evolution, Strategy};
use crate::limits;
use crate::neural::{Activation, Circuit, Network, Shape};
use crate::testing::{random, seeded};

fn shape() -> Shape {
    Shape::new(3, &[4], 2, Activation::Tanh)
}

fn neat() -> Breeding {
    Breeding { strategy: Strategy::Neat, population: 60, ..Breeding::default() }
}

fn evolution(breeding: Breeding, seed: u64) -> Evolution {
    Evolution::new(GeneSpace::network(&shape(), 3.0), breeding, seed).unwrap()
}

fn networks(evolution: &Evolution) -> Vec<Network> {
    evolution.ask().map(|genes| Network::new(shape(), genes).unwrap()).collect()
}

fn evolve(evolution: &mut Evolution, generations: usize, mut score: impl FnMut(&Network) -> f32) {
    for _ in 0..generations {
        let fitness: Vec<f32> = networks(evolution).iter().map(&mut score).collect();
        evolution.tell(&fitness).unwrap();
    }
}

fn genome(genes: &[(u32, u32, f32, u32)]) -> Vec<f32> {
    let genes: Vec<_> =
        genes.iter().map(|&(to, from, weight, born)| Gene { to, from, weight, born }).collect();
    graph::write(&genes).collect()
}

#[test]
fn networks_start_with_no_hidden_neuron_and_grow_up_to_the_limit() {
    let mut evolution =
        evolution(Breeding { neuron_rate: 1.0, link_rate: 1.0, population: 10, ..neat() }, 1);
    assert!(networks(&evolution).iter().all(|own| (own.size().hidden, own.size().links) == (0, 6)));
    evolve(&mut evolution, 330, |network| network.size().links as f32);
    let largest = networks(&evolution).iter().map(Network::size).max().unwrap();
    assert_eq!((largest.hidden, largest.links), (limits::GROWN_NEURONS, 6 + limits::GROWN_LINKS));
    assert!(evolution.ask().all(|genes| genes.len() <= Strategy::Neat.longest(evolution.space())));
}

#[test]
fn species_keep_near_the_wanted_number_and_come_and_go() {
    for wanted in [1, 4, 12] {
        let mut evolution = evolution(Breeding { species: wanted, ..neat() }, 2);
        let mut random = random(3);
        evolve(&mut evolution, 250, |network| network.think(&[1.0; 3])[0] + random.random::<f32>());
        let censuses = evolution.species().unwrap().censuses();
        assert_eq!((censuses.len(), censuses[199].generation), (200, 251));
        for census in censuses {
            assert!(
                (wanted..=wanted + wanted.div_ceil(3)).contains(&census.sizes.len()),
                "{census:?}"
            );
            assert_eq!(census.sizes.iter().map(|&(_, size)| size).sum::<u32>(), 60);
        }
        assert_eq!(censuses[199].sizes.last().unwrap().0 > 2 * wanted as u32, wanted > 1);
    }
}

#[test]
fn the_best_is_never_lost() {
    let mut evolution = evolution(Breeding { species: 30, ..neat() }, 4);
    let mut record = f32::MIN;
    for _ in 0..60 {
        evolve(&mut evolution, 1, |own| -(own.think(&[1.0, -1.0, 0.5])[1] - 0.123).abs());
        let (_, best) = evolution.best().unwrap();
        assert!(best >= std::mem::replace(&mut record, best));
    }
}

#[test]
fn a_child_has_the_fitter_parents_wiring_and_shared_weights_from_either() {
    let fitter = genome(&[(1, 0, 1.0, 0), (1, 1, 1.0, 0), (1, 9, 1.0, 7), (9, 9, 1.0, 7)]);
    let other = genome(&[(1, 0, 2.0, 0), (1, 1, 2.0, 0), (1, 5, 2.0, 3), (5, 5, 2.0, 3)]);
    let mut children: Vec<Vec<u8>> = (0..40)
        .map(|seed| innovations::cross(&fitter, &other, &mut random(seed)))
        .map(|child| child.iter().map(|gene| gene.weight as u8).collect())
        .collect();
    children.sort();
    children.dedup();
    assert_eq!(children, [[1, 1, 1, 1], [1, 2, 1, 1], [2, 1, 1, 1], [2, 2, 1, 1]]);
    assert_eq!(innovations::distance([&fitter, &other]), 4.4);
    assert_eq!(
        format!("{:?}", align(&[&fitter, &other])),
        "[[1.0, 1.0, NaN, NaN, 1.0, 1.0], [2.0, 2.0, 2.0, 2.0, NaN, NaN]]"
    );
}

#[test]
fn a_lineage_tells_the_truth_and_changes_nothing() {
    let mut watched = evolution(Breeding { neuron_rate: 0.4, ..neat() }, 5);
    evolve(&mut watched, 12, |network| network.think(&[1.0; 3])[0]);
    let mut unwatched = watched.clone();
    let mut lineage = Lineage::default();
    let space = watched.space().clone();
    let fitness: Vec<f32> = (0..60).map(|id| (id * 7 % 60) as f32).collect();
    unwatched.tell(&fitness).unwrap();
    watched.record(&fitness, Some(59.0));
    watched.breed(space.clone(), true, Some(&mut lineage));
    assert!(watched.ask().eq(unwatched.ask()));
    assert!((lineage.chances.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    assert!((0..60).any(|id| lineage.growth(id, &space) == Some("a new neuron")));
    for (id, birth) in lineage.births.iter().enumerate() {
        let Birth::Child { share_of_second, mutated, .. } = birth else { continue };
        let family = lineage.family(id, &space);
        for (gene, &share) in share_of_second.iter().enumerate() {
            let inherited = family[1 + share as usize][gene];
            assert_eq!(family[0][gene].to_bits() != inherited.to_bits(), mutated.contains(&gene));
        }
    }
}

#[test]
fn a_change_to_or_from_neat_begins_with_new_genomes() {
    let mut evolution = evolution(Breeding { strategy: Strategy::Genetic, ..neat() }, 6);
    for strategy in [Strategy::Neat, Strategy::CmaEs, Strategy::Neat, Strategy::Genetic] {
        evolution.set_breeding(Breeding { strategy, ..neat() }).unwrap();
        evolve(&mut evolution, 3, |network| network.think(&[1.0; 3])[0]);
        assert!(
            networks(&evolution).iter().all(|own| own.is_grown() == (strategy == Strategy::Neat))
        );
    }
    assert!(Evolution::new(GeneSpace::real(3, 0.0..=1.0), neat(), 1).is_err());
}

#[test]
fn layers_become_a_graph_that_thinks_the_same() {
    let layered = networks(&evolution(Breeding::default(), 7)).remove(0);
    let space = GeneSpace::network(&shape(), 3.0);
    let heirs =
        Evolution::descending_from(Some(layered.genes()), space.clone(), neat(), 1).unwrap();
    let grown = networks(&heirs).remove(0);
    assert!(grown.is_grown() && grown.size() == layered.size());
    assert_eq!(grown.think(&[0.3, -1.0, 2.0]), layered.think(&[0.3, -1.0, 2.0]));
    assert!(
        Evolution::descending_from(Some(grown.genes()), space, Breeding::default(), 1).is_err()
    );
}

#[test]
fn genes_that_are_no_network_are_refused_with_the_cause() {
    let output = (1, 1, 0.0, 0);
    for (genes, cause) in [
        (genome(&[]), "1 inputs and 1 outputs"),
        (genome(&[output, (1, 0, 1.0, 0)]), "out of order"),
        (genome(&[output, (1, 7, 1.0, 0)]), "no neuron 7"),
        (genome(&[output, (7, 1, 1.0, 0), (7, 7, 0.0, 0)]), "leaves an output"),
        (
            genome(&[output, (7, 7, 0.0, 0), (7, 8, 1.0, 0), (8, 7, 1.0, 0), (8, 8, 0.0, 0)]),
            "circle",
        ),
        (genome(&(1..40).map(|own| (own, own, 0.0, 0)).collect::<Vec<_>>()), "up to 32 hidden"),
        ([genome(&[output]), vec![1.0]].concat(), "damaged"),
    ] {
        let error = Network::new(Shape::new(1, &[], 1, Activation::Relu), &genes).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn networks_think_the_same_in_a_shared_circuit(seed: u64) {
        let mut evolution = evolution(Breeding { neuron_rate: 0.5, link_rate: 0.9, ..neat() }, seed);
        let mut random = random(seed);
        evolve(&mut evolution, 15, |_| random.random());
        let (circuit, weights) = Circuit::of(shape().into(), &evolution.ask().collect::<Vec<_>>()).unwrap();
        let (mut shared, mut own) = (vec![0.0; circuit.value_count()], Vec::new());
        for (network, weights) in networks(&evolution).iter().zip(weights) {
            let inputs = [(); 3].map(|()| random.random_range(-2.0..2.0));
            prop_assert_eq!(&*circuit.forward(&weights, &inputs, &mut shared), network.sums(&inputs, &mut own));
        }
    }
}
