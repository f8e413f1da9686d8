use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::network::Neuron;
use super::{Shape, graph};
use crate::error::Result;
use crate::lanes::{Lanes, Stored};

/// The wiring that some networks share, so that they can think side by side in [`Lanes`].
///
/// Grown networks get every link that any of them has. One that a network lacks has the weight
/// zero there, which leaves its sums as they were.
#[derive(Clone, Debug, PartialEq)]
pub struct Circuit {
    shape: Arc<Shape>,
    /// For each neuron of a graph, the values that it adds up. Empty for the shape's own layers.
    sources: Vec<Vec<usize>>,
    /// The graph's neurons in rows, none of which needs another of its own row. The last is the outputs.
    rows: Vec<Range<usize>>,
}

impl Circuit {
    /// For genomes that are all layers or all graphs. Also gives each one's weights in the circuit.
    pub(crate) fn of<'a>(
        shape: Arc<Shape>,
        genomes: &[&'a [f32]],
    ) -> Result<(Self, Vec<Cow<'a, [f32]>>)> {
        if !genomes.first().is_some_and(|genes| graph::is_graph(genes)) {
            let weights = genomes.iter().copied().map(Cow::Borrowed).collect();
            return Ok((Self { shape, sources: Vec::new(), rows: Vec::new() }, weights));
        }
        let graphs = genomes.iter().map(|genes| graph::neurons(genes, &shape));
        let graphs: Vec<Vec<Neuron>> = graphs.collect::<Result<_>>()?;
        let count = graphs.iter().map(Vec::len).max().unwrap_or(0);
        let outputs = shape.outputs;
        let slots = |own: usize| (0..own - outputs).chain(count - outputs..count);
        let mut sources = vec![Vec::new(); count];
        for (slot, neuron) in graphs.iter().flat_map(|own| slots(own.len()).zip(own)) {
            for (source, _) in &neuron.links {
                if let Err(place) = sources[slot].binary_search(source) {
                    sources[slot].insert(place, *source);
                }
            }
        }
        let mut starts = vec![0];
        sources.iter().for_each(|own| starts.push(starts[starts.len() - 1] + own.len() + 1));
        let weights = genomes.iter().zip(&graphs).map(|(genes, neurons)| {
            let mut weights = vec![0.0; starts[count]];
            for (slot, neuron) in slots(neurons.len()).zip(neurons) {
                for &(source, gene) in &neuron.links {
                    let link = sources[slot].partition_point(|&other| other < source);
                    weights[starts[slot] + link] = genes[gene];
                }
                weights[starts[slot + 1] - 1] = genes[neuron.bias];
            }
            Cow::Owned(weights)
        });
        let weights = weights.collect();
        let rows = rows(&sources, shape.input_scale.len(), outputs);
        Ok((Self { shape, sources, rows }, weights))
    }

    pub(super) fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Inputs and neurons together: the room that [`Self::forward`] needs.
    pub fn value_count(&self) -> usize {
        match self.sources.len() {
            0 => self.shape.widths().sum(),
            neurons => self.shape.input_scale.len() + neurons,
        }
    }

    /// Thinks for one agent or for many [`Lanes`] of them. Fills `values` neuron by neuron, and
    /// returns the outputs before their sigmoid.
    #[inline(always)]
    pub fn forward<'a, L: Lanes>(
        &self,
        weights: &[impl Stored<L>],
        inputs: &[L],
        values: &'a mut [L],
    ) -> &'a mut [L] {
        let scales = &self.shape.input_scale[..inputs.len()];
        for ((value, &input), &scale) in values[..inputs.len()].iter_mut().zip(inputs).zip(scales) {
            *value = input * input.filled(scale);
        }
        if self.sources.is_empty() {
            self.shape.through_layers(weights, inputs.len(), values)
        } else {
            self.through_graph(weights, inputs.len(), values)
        }
    }

    #[inline(always)]
    fn through_graph<'a, L: Lanes>(
        &self,
        mut weights: &[impl Stored<L>],
        inputs: usize,
        values: &'a mut [L],
    ) -> &'a mut [L] {
        let first_output = values.len() - self.shape.outputs;
        for row in &self.rows {
            let (known, later) = values.split_at_mut(inputs + row.start);
            let sums = &mut later[..row.len()];
            for (value, sources) in sums.iter_mut().zip(&self.sources[row.clone()]) {
                let (neuron, later) = weights.split_at(sources.len() + 1);
                weights = later;
                let mut sum = neuron[sources.len()].load();
                for (weight, &source) in neuron.iter().zip(sources) {
                    sum = sum + weight.load() * known[source];
                }
                *value = sum;
            }
            if known.len() < first_output {
                self.shape.activation.apply_to_all(sums);
            }
        }
        &mut values[first_output..]
    }
}

fn rows(sources: &[Vec<usize>], inputs: usize, outputs: usize) -> Vec<Range<usize>> {
    let hidden = sources.len() - outputs;
    let mut rows: Vec<Range<usize>> = Vec::new();
    for (neuron, own) in sources[..hidden].iter().enumerate() {
        match rows.last_mut() {
            Some(row) if own.iter().all(|&source| source < inputs + row.start) => row.end += 1,
            _ => rows.push(neuron..neuron + 1),
        }
    }
    rows.push(hidden..sources.len());
    rows
}
