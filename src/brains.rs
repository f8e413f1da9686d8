//! What every scene whose agents think with a network needs: its settings and its export.

use bevy_ecs::component::Component;
use serde_json::{Value, json};

use crate::error::{Result, ensure};
use crate::evolution::{Breeding, GeneSpace, Strategy};
use crate::neural::{Activation, Network, Neuron, Shape};
use crate::settings::{Setting, Settings};

crate::choice! {
    /// How a first generation's weights are drawn.
    pub enum FirstWeights {
        /// Scaled to each layer's size.
        Xavier = "xavier",
        /// From -1 to 1.
        Uniform = "uniform",
    }
}

crate::settings! {
    /// A network's layers and the range of its weights. Add them with [`Self::declared_for`].
    pub struct BrainSettings in "brain" {
        /// The number of neurons in each hidden layer.
        hidden: Vec<usize> = Setting::list("Layer sizes", &[6.0], 0..=4, 1.0..=64.0, true).restarts()
            .used_when(has_layers),
        /// What each hidden neuron does to its weighted sum.
        activation: Activation = Setting::choice("Activation", Activation::Sigmoid).restarts(),
        /// How first weights are drawn: scaled to each layer's size (Xavier), or from -1 to 1.
        start: FirstWeights = Setting::choice("First weights", FirstWeights::Xavier).restarts().used_when(has_layers),
        /// The factor on each input.
        input_scale: Vec<f32> = input_scale(1, 1),
        /// How far from zero a mutation may take a weight.
        weight_limit: f32 = Setting::number("Weight limit", 3.0, 0.1..=100.0).usually(0.5..=12.0),
    }
}

fn has_layers(settings: &Settings) -> bool {
    settings.get(Breeding::KEYS.strategy) != Strategy::Neat
}

fn input_scale(inputs: usize, most: usize) -> Setting {
    Setting::list("Input scale", &vec![1.0; inputs], inputs..=most, -100.0..=100.0, false)
        .restarts()
}

impl BrainSettings {
    /// The settings for a network whose inputs have these names.
    pub fn declared_for(inputs: &[&str]) -> Vec<Setting> {
        Self::declared_for_some(inputs, inputs.len())
    }

    /// The same, where only the first `usual` inputs need a factor to be given. The others have 1.
    pub fn declared_for_some(inputs: &[&str], usual: usize) -> Vec<Setting> {
        let key = Self::KEYS.input_scale.name();
        let help = format!("The factors on the inputs: {}.", inputs.join(", ")).leak();
        let scale = input_scale(usual, inputs.len()).named(key, help);
        Self::declared()
            .into_iter()
            .map(|setting| if setting.key == key { scale.clone() } else { setting })
            .collect()
    }

    /// For a brain that has only those of its possible inputs which are switched on.
    pub fn sensing(mut self, switches: &[bool]) -> Result<Self> {
        ensure!(switches.contains(&true), "a brain needs at least one sense");
        self.input_scale.resize(switches.len(), 1.0);
        let mut switches = switches.iter();
        self.input_scale.retain(|_| switches.next() == Some(&true));
        Ok(self)
    }

    /// The network with this many outputs, and the genes that are its weights.
    pub fn network(self, outputs: usize) -> (Shape, GeneSpace) {
        let Self { hidden, activation, start, input_scale, weight_limit } = self;
        let shape = Shape { input_scale, hidden, outputs, activation };
        let genes = match start {
            FirstWeights::Xavier => GeneSpace::weights(shape.xavier_bounds(), weight_limit),
            FirstWeights::Uniform => {
                GeneSpace::weights(vec![1.0; shape.gene_count()], weight_limit)
            }
        };
        (shape, genes)
    }
}

/// Which of a scene's senses an agent's network gets. Champions that race may differ in this.
#[derive(Component, Clone, Copy, Debug)]
pub struct Wiring<const N: usize>(pub [bool; N]);

/// Those of `all` senses that are switched on, moved to the front, and how many they are.
#[inline(always)]
pub fn switched_on<T: Copy, const N: usize>(
    mut all: [T; N],
    switches: [bool; N],
) -> ([T; N], usize) {
    let mut count = 0;
    for sense in 0..N {
        all[count] = all[sense];
        count += usize::from(switches[sense]);
    }
    (all, count)
}

/// The `input_scale` and the `layers`, or a grown network's `neurons`, which are enough to think
/// with it in any language.
pub(crate) fn to_json(network: &Network) -> Value {
    let (shape, genes) = (network.shape(), network.genes());
    if network.is_grown() {
        let neuron = |(index, Neuron { bias, links, .. }): (usize, Neuron)| {
            let links: Vec<_> =
                links.into_iter().map(|(source, gene)| (source, genes[gene])).collect();
            json!({ "activation": network.activation_of(index), "bias": genes[bias], "links": links })
        };
        let neurons: Value = network.neurons().into_iter().enumerate().map(neuron).collect();
        return json!({ "input_scale": shape.input_scale, "neurons": neurons });
    }
    let layer = |(index, neurons): (usize, std::slice::ChunksExact<'_, f32>)| {
        let (biases, weights): (Vec<&f32>, Vec<&[f32]>) =
            neurons.filter_map(<[f32]>::split_last).unzip();

        json!({ "activation": shape.activation_of(index), "weights": weights, "biases": biases })
    };
    json!({ "input_scale": shape.input_scale, "layers": network.layers().enumerate().map(layer).collect::<Value>() })
}
