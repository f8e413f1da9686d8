use serde::{Deserialize, Serialize};

use super::{Activation, Neuron};
use crate::lanes::{Lanes, Stored};

/// A network's layers, without its weights.
///
/// Weights are laid out neuron by neuron: each neuron's weights, then its bias. A network that
/// [NEAT](crate::Strategy::Neat) has grown keeps all of its shape but `hidden`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    /// One factor for each input, applied before the first layer.
    pub input_scale: Vec<f32>,
    /// The number of neurons in each hidden layer.
    pub hidden: Vec<usize>,
    /// The number of outputs. They always use the sigmoid.
    pub outputs: usize,
    /// The activation of the hidden layers.
    pub activation: Activation,
}

impl Shape {
    /// A shape whose inputs are not scaled.
    pub fn new(inputs: usize, hidden: &[usize], outputs: usize, activation: Activation) -> Self {
        Self { input_scale: vec![1.0; inputs], hidden: hidden.to_vec(), outputs, activation }
    }

    /// How many weights and biases a network of this shape has.
    pub fn gene_count(&self) -> usize {
        (self.layers().map(|(fan_in, neurons)| fan_in.saturating_add(1).saturating_mul(neurons)))
            .fold(0, usize::saturating_add)
    }

    /// For each gene, the Xavier bound `sqrt(6 / (fan_in + fan_out))` of its layer.
    pub fn xavier_bounds(&self) -> impl Iterator<Item = f32> {
        self.layers().flat_map(|(fan_in, neurons)| {
            std::iter::repeat_n((6.0 / (fan_in + neurons) as f32).sqrt(), (fan_in + 1) * neurons)
        })
    }

    /// The width of each layer, inputs first.
    pub(crate) fn widths(&self) -> impl Iterator<Item = usize> {
        [self.input_scale.len()]
            .into_iter()
            .chain(self.hidden.iter().copied())
            .chain([self.outputs])
    }

    /// Each layer's fan-in and number of neurons.
    pub(crate) fn layers(&self) -> impl Iterator<Item = (usize, usize)> {
        self.widths().zip(self.widths().skip(1))
    }

    pub(crate) fn activation_of(&self, layer: usize) -> Activation {
        if layer < self.hidden.len() { self.activation } else { Activation::Sigmoid }
    }

    /// Every neuron but the inputs, layer by layer.
    pub(super) fn neurons(&self) -> Vec<Neuron> {
        let (mut neurons, mut source, mut gene) = (Vec::new(), 0, 0);
        for (layer, (fan_in, width)) in self.layers().enumerate() {
            for _ in 0..width {
                let links = (source..source + fan_in).zip(gene..).collect();
                neurons.push(Neuron { depth: layer + 1, bias: gene + fan_in, links });
                gene += fan_in + 1;
            }
            source += fan_in;
        }
        neurons
    }

    /// Fills `values` after the first `inputs`, and returns the outputs before their sigmoid.
    #[inline(always)]
    pub(super) fn through_layers<'a, L: Lanes>(
        &self,
        mut weights: &[impl Stored<L>],
        inputs: usize,
        values: &'a mut [L],
    ) -> &'a mut [L] {
        let (mut previous, mut rest) = values.split_at_mut(inputs);
        // The first layer stands apart so that the compiler knows its fan-in and unrolls it.
        if let Some((&first, others)) = self.hidden.split_first() {
            (previous, rest) = sums(&mut weights, previous, rest, first);
            self.activation.apply_to_all(previous);
            for &neurons in others {
                (previous, rest) = sums(&mut weights, previous, rest, neurons);
                self.activation.apply_to_all(previous);
            }
        }
        sums(&mut weights, previous, rest, self.outputs).0
    }
}

/// Adds up a layer into the front of `room`. Returns that layer and the room that is left.
#[inline(always)]
fn sums<'a, L: Lanes>(
    weights: &mut &[impl Stored<L>],
    inputs: &[L],
    room: &'a mut [L],
    neurons: usize,
) -> (&'a mut [L], &'a mut [L]) {
    let (outputs, rest) = room.split_at_mut(neurons);
    for output in outputs.iter_mut() {
        let (neuron, later) = weights.split_at(inputs.len() + 1);
        *weights = later;
        let mut sum = neuron[inputs.len()].load();
        for (weight, &input) in neuron.iter().zip(inputs) {
            sum = sum + weight.load() * input;
        }
        *output = sum;
    }
    (outputs, rest)
}
