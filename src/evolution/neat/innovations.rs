//! Genomes side by side, matched by innovation.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;

use crate::evolution::Birth;
use crate::neural::graph::{self, Gene};
use crate::random::Random;

/// What a difference of 1 in the shared weights counts for, where a gene that is not shared counts 1.
const WORTH_OF_WEIGHTS: f32 = 0.4;

/// Each gene of `own`, with its weight in `other` if that has it too.
fn matched(own: &[f32], other: &[f32]) -> impl Iterator<Item = (Gene, Option<f32>)> {
    let mut others = graph::read(other).peekable();
    graph::read(own).map(move |gene| {
        while others.next_if(|other| other.innovation() < gene.innovation()).is_some() {}
        let twin = others.next_if(|other| other.innovation() == gene.innovation());
        (gene, twin.map(|twin| twin.weight))
    })
}

/// How many genes only one of two genomes has, and the mean difference of the weights that both have.
fn compare([own, other]: [&[f32]; 2]) -> (usize, f32) {
    let differences =
        matched(own, other).filter_map(|(gene, twin)| Some((gene.weight - twin?).abs()));
    let (shared, sum) = differences.fold((0, 0.0), |(count, sum), next| (count + 1, sum + next));
    let unshared = graph::read(own).len() + graph::read(other).len() - 2 * shared;
    (unshared, sum / shared.max(1) as f32)
}

/// What decides whether two genomes are of one species.
pub fn distance(genomes: [&[f32]; 2]) -> f32 {
    let (unshared, weights) = compare(genomes);
    unshared as f32 + WORTH_OF_WEIGHTS * weights
}

/// The mean difference of the weights that both have.
pub fn difference(genomes: [&[f32]; 2]) -> f32 {
    compare(genomes).1
}

/// The wiring of the fitter parent, with each shared weight from either.
pub fn cross(fitter: &[f32], other: &[f32], random: &mut Random) -> Vec<Gene> {
    let inherit = |(gene, twin): (Gene, Option<f32>)| Gene {
        weight: twin.filter(|_| random.random()).unwrap_or(gene.weight),
        ..gene
    };
    matched(fitter, other).map(inherit).collect()
}

/// Each genome's weights, with a place for every innovation of any. The oldest come first, and one
/// that a genome lacks is NaN.
pub fn align(genomes: &[&[f32]]) -> Vec<Vec<f32>> {
    let mut ages = BTreeMap::new();
    for gene in genomes.iter().flat_map(|genes| graph::read(genes)) {
        let born = ages.entry(gene.innovation()).or_insert(gene.born);
        *born = gene.born.min(*born);
    }
    let order: BTreeSet<_> =
        ages.into_iter().map(|(innovation, born)| (born, innovation)).collect();
    let places: BTreeMap<_, usize> =
        order.iter().map(|&(_, innovation)| innovation).zip(0..).collect();
    let row = |genes: &&[f32]| {
        let mut row = vec![f32::NAN; places.len()];
        graph::read(genes).for_each(|gene| row[places[&gene.innovation()]] = gene.weight);
        row
    };
    genomes.iter().map(row).collect()
}

/// How `child` came about, in the places that [`align`] gives it and its parents.
pub fn birth(parents: [usize; 2], genomes: [&[f32]; 2], crossed: &[Gene], child: &[Gene]) -> Birth {
    let [crossed, child] = [crossed, child].map(|genes| graph::write(genes).collect::<Vec<_>>());
    let rows = align(&[genomes[0], genomes[1], &crossed, &child]);
    let differ =
        |a: usize, b: usize, place: usize| rows[a][place].to_bits() != rows[b][place].to_bits();
    let places = 0..rows[0].len();
    Birth::Child {
        parents,
        share_of_second: places.clone().map(|place| f32::from(differ(0, 2, place))).collect(),
        mutated: places.filter(|&place| differ(2, 3, place)).collect(),
    }
}
