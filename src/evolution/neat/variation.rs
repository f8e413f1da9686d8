//! First genomes, and the ways in which a genome changes.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;

use crate::evolution::optimizer::Context;
use crate::neural::graph::{self, Gene, NUMBERS};
use crate::neural::{Shape, Size};
use crate::random::{Random, mix};

/// How often two ends are drawn in search of a link that is new and closes no circle.
const TRIES: usize = 20;

pub struct Variation<'a> {
    context: Context<'a>,
    shape: &'a Shape,
    inputs: u32,
    first_hidden: u32,
    largest: Size,
}

impl<'a> Variation<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let shape =
            context.space.network.as_deref().expect("the strategy was checked for its genes");
        let inputs = shape.input_scale.len() as u32;
        let largest = Size { hidden: context.breeding.most_neurons, ..graph::largest(shape) };
        Self { context, shape, inputs, first_hidden: inputs + shape.outputs as u32, largest }
    }

    pub fn crossover_rate(&self) -> f64 {
        self.context.rates.crossover
    }

    /// One of a first generation: the ancestor or a mutant of it, or else inputs linked straight to outputs.
    pub fn founder(&self, id: usize, random: &mut Random) -> Vec<Gene> {
        let Some(ancestor) = self.context.ancestor else {
            let outputs = self.inputs..self.first_hidden;
            let ends =
                outputs.flat_map(|to| (0..self.inputs).chain([to]).map(move |from| (to, from)));
            let gene = |(to, from)| Gene { to, from, weight: self.any_weight(random), born: 0 };
            return ends.map(gene).collect();
        };
        let mut genes = graph::of(self.shape, ancestor);
        if id > 0 {
            self.mutate(&mut genes, random);
        }
        genes
    }

    pub fn mutate(&self, genes: &mut Vec<Gene>, random: &mut Random) {
        let Context { breeding, rates, space, .. } = self.context;
        for gene in genes.iter_mut() {
            if random.random::<f64>() < rates.mutation {
                // Rounding hides what a platform's own `exp` and `ln` could change in the last bit.
                let step = random.sample::<f64, _>(StandardNormal) as f32;
                gene.weight = space.nearest(gene.weight + rates.mutation_size * step);
            }
        }
        if random.random::<f64>() < breeding.neuron_rate {
            self.add_neuron(genes, random);
        }
        if random.random::<f64>() < breeding.link_rate {
            self.add_link(genes, random);
        }
    }

    fn any_weight(&self, random: &mut Random) -> f32 {
        self.context.space.nearest(2.0 * random.random::<f32>() - 1.0)
    }

    /// Splits a link. The first half has the weight 1, so the network thinks much as before.
    fn add_neuron(&self, genes: &mut Vec<Gene>, random: &mut Random) {
        let size = graph::size(genes.iter().copied(), self.shape);
        let links: Vec<Gene> = genes.iter().copied().filter(|gene| !gene.is_neuron()).collect();
        let has_room = size.hidden < self.largest.hidden && size.links < self.largest.links;
        let Some(&Gene { to, from, weight, .. }) = links.choose(random).filter(|_| has_room) else {
            return;
        };
        // Named after the link, so that the same split gives the same neuron in any genome.
        let key = mix(to.into(), from.into());
        let names = (0..).map(|again| mix(key, again) as u32 % NUMBERS);
        let mut free =
            names.filter(|&name| name >= self.first_hidden && find(genes, name, name).is_err());
        let neuron = free.next().expect("there is no end of names");
        genes.retain(|gene| gene.innovation() != (to, from));
        let first = self.context.space.nearest(1.0);
        for (to, from, weight) in
            [(neuron, neuron, 0.0), (neuron, from, first), (to, neuron, weight)]
        {
            self.insert(genes, to, from, weight);
        }
    }

    fn add_link(&self, genes: &mut Vec<Gene>, random: &mut Random) {
        let Size { hidden, links } = graph::size(genes.iter().copied(), self.shape);
        if hidden == 0 || links >= self.largest.links {
            return;
        }
        let neurons: Vec<u32> =
            genes.iter().filter(|gene| gene.is_neuron()).map(|gene| gene.to).collect();
        let sources: Vec<u32> =
            (0..self.inputs).chain(neurons[self.shape.outputs..].iter().copied()).collect();
        let mut ends =
            (0..TRIES).filter_map(|_| Some((*neurons.choose(random)?, *sources.choose(random)?)));
        if let Some((to, from)) =
            ends.find(|&(to, from)| find(genes, to, from).is_err() && !feeds(genes, to, from))
        {
            self.insert(genes, to, from, self.any_weight(random));
        }
    }

    fn insert(&self, genes: &mut Vec<Gene>, to: u32, from: u32, weight: f32) {
        let born = self.context.generation.min(NUMBERS.into()) as u32;
        let (Ok(place) | Err(place)) = find(genes, to, from);
        genes.insert(place, Gene { to, from, weight, born });
    }
}

fn find(genes: &[Gene], to: u32, from: u32) -> Result<usize, usize> {
    genes.binary_search_by_key(&(to, from), Gene::innovation)
}

/// Whether links lead from `source` to `target`.
fn feeds(genes: &[Gene], source: u32, target: u32) -> bool {
    let (mut upstream, mut next) = (vec![target], 0);
    while let Some(&neuron) = upstream.get(next) {
        let (Ok(first) | Err(first)) = find(genes, neuron, 0);
        for gene in genes[first..].iter().take_while(|gene| gene.to == neuron) {
            if !upstream.contains(&gene.from) {
                upstream.push(gene.from);
            }
        }
        next += 1;
    }
    upstream.contains(&source)
}
