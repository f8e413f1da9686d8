//! A network of any wiring, spelled out in a genome.
//!
//! The genome is [`MARK`] and then four numbers for each [`Gene`], in order of innovation. Inputs
//! are numbered from 0 and the outputs follow them. Any higher number names a hidden neuron.

use super::Shape;
use super::network::Neuron;
use crate::error::{Result, ensure, invalid};
use crate::limits;

/// Opens every graph. No weight is this large, so genes say by themselves how they are to be read.
const MARK: f32 = 1e30;
/// An `f32` holds every whole number below this.
pub const NUMBERS: u32 = 1 << 24;

/// A link or, where both ends are the same, a neuron and its bias.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gene {
    pub to: u32,
    pub from: u32,
    pub weight: f32,
    /// How many generations had passed when it arose.
    pub born: u32,
}

/// How large a network is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Size {
    /// The neurons that are neither inputs nor outputs.
    pub hidden: usize,
    /// The weighted connections. Biases are not counted.
    pub links: usize,
}

impl Gene {
    /// Genes are named by what they join, so an innovation has one name wherever it arises.
    pub fn innovation(&self) -> (u32, u32) {
        (self.to, self.from)
    }

    pub fn is_neuron(&self) -> bool {
        self.to == self.from
    }
}

pub fn is_graph(genome: &[f32]) -> bool {
    genome.first() == Some(&MARK)
}

pub fn read(genome: &[f32]) -> impl ExactSizeIterator<Item = Gene> + Clone {
    let (genes, _) = genome.get(1..).unwrap_or_default().as_chunks();
    genes.iter().map(|&[to, from, weight, born]| Gene {
        to: to as u32,
        from: from as u32,
        weight,
        born: born as u32,
    })
}

pub fn write(genes: &[Gene]) -> impl Iterator<Item = f32> {
    let numbers = |gene: &Gene| [gene.to as f32, gene.from as f32, gene.weight, gene.born as f32];
    [MARK].into_iter().chain(genes.iter().flat_map(numbers))
}

/// Where in the genome the weight of the gene with this index is.
pub fn place_of_weight(index: usize) -> usize {
    4 * index + 3
}

pub fn size(genes: impl ExactSizeIterator<Item = Gene>, shape: &Shape) -> Size {
    let (count, neurons) = (genes.len(), genes.filter(Gene::is_neuron).count());
    Size { hidden: neurons.saturating_sub(shape.outputs), links: count - neurons }
}

pub fn largest(shape: &Shape) -> Size {
    let first_links = shape.input_scale.len() * shape.outputs;
    Size { hidden: limits::GROWN_NEURONS, links: first_links + limits::GROWN_LINKS }
}

/// The numbers in the largest genome.
pub fn longest(shape: &Shape) -> usize {
    let Size { hidden, links } = largest(shape);
    1 + 4 * (shape.outputs + hidden + links)
}

/// The genes of any network. Layers become a graph that thinks the same.
pub fn of(shape: &Shape, genome: &[f32]) -> Vec<Gene> {
    if is_graph(genome) {
        return read(genome).collect();
    }
    let inputs = shape.input_scale.len();
    let hidden = shape.hidden.iter().sum::<usize>();
    let number = |place: usize| match place.checked_sub(inputs) {
        None => place,
        Some(neuron) if neuron < hidden => place + shape.outputs,
        Some(_) => place - hidden,
    } as u32;
    let mut genes = Vec::new();
    for (place, neuron) in (inputs..).zip(shape.neurons()) {
        genes.extend(neuron.links.into_iter().chain([(place, neuron.bias)]).map(|(from, gene)| {
            Gene { to: number(place), from: number(from), weight: genome[gene], born: 0 }
        }));
    }
    genes.sort_unstable_by_key(Gene::innovation);
    genes
}

/// The neurons in the order in which they think. Refuses numbers that are no feed-forward network.
pub fn neurons(genome: &[f32], shape: &Shape) -> Result<Vec<Neuron>> {
    let genes: Vec<Gene> = read(genome).collect();
    let inputs = shape.input_scale.len();
    check(genome, &genes, shape)?;
    // The outputs come first here, and last in the answer.
    let numbers: Vec<u32> =
        genes.iter().filter(|gene| gene.is_neuron()).map(|gene| gene.to).collect();
    let find = |number: u32| {
        numbers.binary_search(&number).map_err(|_| invalid!("the brain has no neuron {number}"))
    };
    let mut neurons = vec![Neuron { depth: 1, bias: 0, links: Vec::new() }; numbers.len()];
    for (index, gene) in genes.iter().enumerate() {
        let (neuron, weight) = (&mut neurons[find(gene.to)?], place_of_weight(index));
        if gene.is_neuron() {
            neuron.bias = weight;
        } else if (gene.from as usize) < inputs {
            neuron.links.push((gene.from as usize, weight));
        } else {
            let source = find(gene.from)?;
            ensure!(source >= shape.outputs, "a link of the brain leaves an output");
            neuron.links.push((inputs + source, weight));
        }
    }
    find_depths(&mut neurons, inputs, shape.outputs)?;

    let mut order: Vec<usize> = (0..neurons.len()).collect();
    order.sort_by_key(|&neuron| neurons[neuron].depth);
    let mut places: Vec<usize> = (0..inputs + neurons.len()).collect();
    for (place, neuron) in order.into_iter().enumerate() {
        places[inputs + neuron] = inputs + place;
    }
    for neuron in &mut neurons {
        neuron.links.iter_mut().for_each(|(source, _)| *source = places[*source]);
        neuron.links.sort_unstable();
    }
    neurons.sort_by_key(|neuron| neuron.depth);
    Ok(neurons)
}

fn check(genome: &[f32], genes: &[Gene], shape: &Shape) -> Result<()> {
    let (own, most) = (size(genes.iter().copied(), shape), largest(shape));
    ensure!(
        own.hidden <= most.hidden && own.links <= most.links,
        "a grown brain may have up to {} hidden neurons and {} links, not {} and {}",
        most.hidden,
        most.links,
        own.hidden,
        own.links
    );
    ensure!(
        write(genes).eq(genome.iter().copied())
            && genes.is_sorted_by(|a, b| a.innovation() < b.innovation()),
        "the genes of the grown brain are damaged or out of order"
    );
    let inputs = shape.input_scale.len();
    let neurons = genes.iter().filter(|gene| gene.is_neuron());
    let outputs = neurons.take(shape.outputs).map(|gene| gene.to as usize);
    ensure!(
        outputs.eq(inputs..inputs + shape.outputs),
        "the grown brain does not have {inputs} inputs and {} outputs",
        shape.outputs
    );
    Ok(())
}

fn find_depths(neurons: &mut [Neuron], inputs: usize, outputs: usize) -> Result<()> {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for own in outputs..neurons.len() {
            let sources = neurons[own].links.iter().filter_map(|link| link.0.checked_sub(inputs));
            let depth = 1 + sources.map(|source| neurons[source].depth).max().unwrap_or(0);
            ensure!(depth <= neurons.len(), "the brain's links run in a circle");
            has_changed |= std::mem::replace(&mut neurons[own].depth, depth) != depth;
        }
    }
    let deepest = neurons[outputs..].iter().map(|neuron| neuron.depth).max().unwrap_or(0);
    neurons[..outputs].iter_mut().for_each(|output| output.depth = deepest + 1);
    Ok(())
}
