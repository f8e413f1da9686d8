use std::borrow::Cow;
use std::sync::Arc;

use super::{Activation, Circuit, Shape, Size, graph};
use crate::error::{Result, ensure};

/// A feed-forward network with any number of inputs and outputs.
///
/// ```
/// use finchlab::{Activation, Network, Shape};
///
/// // No hidden layer: one output, with two weights and a bias.
/// let network = Network::new(Shape::new(2, &[], 1, Activation::Tanh), &[1.0, -1.0, 0.0])?;
/// assert!(network.think(&[3.0, 1.0])[0] > 0.5);
/// assert!(network.think(&[1.0, 3.0])[0] < 0.5);
/// # Ok::<(), finchlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    circuit: Circuit,
    genes: Arc<[f32]>,
    /// As the circuit takes them. Those of layers are the genes themselves.
    weights: Arc<[f32]>,
}

/// How one neuron is wired. Weights and the bias are given by their places among the genes.
#[derive(Clone)]
pub(crate) struct Neuron {
    /// Greater than that of all its sources. Inputs have 0, and outputs the greatest.
    pub depth: usize,
    pub bias: usize,
    /// Each a source and a weight. Sources count the inputs and then the neurons.
    pub links: Vec<(usize, usize)>,
}

impl Network {
    /// Takes [`Shape::gene_count`] finite genes, or a genome that [NEAT](crate::Strategy::Neat) has
    /// grown for this shape.
    pub fn new(shape: impl Into<Arc<Shape>>, genes: &[f32]) -> Result<Self> {
        let mut shape = shape.into();
        if !graph::is_graph(genes) {
            let needed = shape.gene_count();
            ensure!(genes.len() == needed, "this brain needs {needed} genes, not {}", genes.len());
        } else if !shape.hidden.is_empty() {
            Arc::make_mut(&mut shape).hidden.clear();
        }
        ensure!(shape.widths().all(|width| width > 0), "a layer of the brain has no neurons");
        ensure!(
            genes.iter().chain(&shape.input_scale).all(|number| number.is_finite()),
            "the brain holds a number that is not finite"
        );
        let (circuit, mut weights) = Circuit::of(shape, &[genes])?;
        let genes: Arc<[f32]> = genes.into();
        let weights = match weights.pop() {
            Some(Cow::Owned(own)) => own.into(),
            _ => genes.clone(),
        };
        Ok(Self { circuit, genes, weights })
    }

    /// The network's layers. A grown one has no hidden layers, whatever its hidden neurons.
    pub fn shape(&self) -> &Shape {
        self.circuit.shape()
    }

    /// The weights and biases in the order that [`Shape`] describes, or a grown network's genome.
    pub fn genes(&self) -> &[f32] {
        &self.genes
    }

    /// How many hidden neurons and links it has.
    pub fn size(&self) -> Size {
        let neurons = self.circuit.value_count() - self.shape().input_scale.len();
        Size { hidden: neurons - self.shape().outputs, links: self.weights.len() - neurons }
    }

    /// After how many generations a grown network last gained something, and the places of those
    /// weights among its genes.
    pub(crate) fn newest(&self) -> Option<(u64, Vec<usize>)> {
        let genes = self.is_grown().then(|| graph::read(&self.genes))?;
        let born = genes.clone().map(|gene| gene.born).max().filter(|&born| born > 0)?;
        let newest = genes.enumerate().filter(|(_, gene)| gene.born == born);
        Some((born.into(), newest.map(|(index, _)| graph::place_of_weight(index)).collect()))
    }

    pub(crate) fn weights(&self) -> &[f32] {
        &self.weights
    }

    pub(crate) fn is_grown(&self) -> bool {
        graph::is_graph(&self.genes)
    }

    /// The outputs, each between 0 and 1.
    ///
    /// # Panics
    /// If the number of inputs is not the shape's.
    pub fn think(&self, inputs: &[f32]) -> Vec<f32> {
        let mut values = self.activations(inputs);
        values.drain(..values.len() - self.shape().outputs);
        values
    }

    /// The outputs before their sigmoid, without allocating: `values` is room for the neurons.
    pub fn sums<'a>(&self, inputs: &[f32], values: &'a mut Vec<f32>) -> &'a [f32] {
        values.resize(self.circuit.value_count(), 0.0);
        self.circuit.forward(&self.weights, inputs, values)
    }

    /// The scaled inputs and then every neuron's value.
    pub(crate) fn activations(&self, inputs: &[f32]) -> Vec<f32> {
        assert_eq!(inputs.len(), self.shape().input_scale.len(), "wrong number of inputs");
        let mut values = vec![0.0; self.circuit.value_count()];
        for output in self.circuit.forward(&self.weights, inputs, &mut values) {
            *output = Activation::Sigmoid.apply(*output);
        }
        values
    }

    /// Every neuron but the inputs, in the order of [`Self::activations`].
    pub(crate) fn neurons(&self) -> Vec<Neuron> {
        match self.is_grown() {
            true => graph::neurons(&self.genes, self.shape()).expect("the genes have been checked"),
            false => self.shape().neurons(),
        }
    }

    /// For the neuron at this place among [`Self::neurons`].
    pub(crate) fn activation_of(&self, neuron: usize) -> Activation {
        if neuron < self.size().hidden { self.shape().activation } else { Activation::Sigmoid }
    }

    /// Each layer's neurons, where a neuron is its weights and then its bias. Not for a grown network.
    pub(crate) fn layers(&self) -> impl Iterator<Item = std::slice::ChunksExact<'_, f32>> {
        self.shape().layers().scan(&*self.genes, |genes, (fan_in, neurons)| {
            Some(genes.split_off(..(fan_in + 1) * neurons)?.chunks_exact(fan_in + 1))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn genes_are_each_neurons_weights_then_its_bias() {
        let shape =
            Shape { input_scale: vec![1.0, 2.0], ..Shape::new(2, &[2], 1, Activation::Relu) };
        let network =
            Network::new(shape, &[1.0, 2.0, 3.0, -1.0, -1.0, 0.5, 0.25, 9.0, -3.0]).unwrap();
        assert_eq!(network.activations(&[1.0, 2.0]), [1.0, 4.0, 12.0, 0.0, 0.5]);
    }

    #[test]
    fn the_textbook_brain_has_37_genes_within_xavier_bounds() {
        let shape = Shape::new(4, &[6], 1, Activation::Sigmoid);
        let bounds: Vec<f32> = shape.xavier_bounds().collect();
        assert_eq!((shape.gene_count(), bounds.len()), (37, 37));
        assert_eq!((bounds[29], bounds[30]), (0.6_f32.sqrt(), (6.0_f32 / 7.0).sqrt()));
    }
}
