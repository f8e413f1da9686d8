use std::borrow::Cow;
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
}

impl Circuit {
    /// For genomes that are all layers or all graphs. Also gives each one's weights in the circuit.
    pub(crate) fn of<'a>(
        shape: Arc<Shape>,
        genomes: &[&'a [f32]],
    ) -> Result<(Self, Vec<Cow<'a, [f32]>>)> {
        if !genomes.first().is_some_and(|genes| graph::is_graph(genes)) {
            let weights = genomes.iter().copied().map(Cow::Borrowed).collect();
            return Ok((Self { shape, sources: Vec::new() }, weights));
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
        Ok((Self { shape, sources }, weights))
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
        for (place, sources) in (inputs..).zip(&self.sources) {
            let (neuron, later) = weights.split_at(sources.len() + 1);
            weights = later;
            let mut sum = neuron[sources.len()].load();
            for (weight, &source) in neuron.iter().zip(sources) {
                sum = sum + weight.load() * values[source];
            }
            values[place] =
                if place < first_output { self.shape.activation.apply(sum) } else { sum };
        }
        &mut values[first_output..]
    }
}
