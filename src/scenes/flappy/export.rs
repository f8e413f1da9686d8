//! A bird as JSON that is enough to fly it in any language.

use serde_json::{Value, json};

use super::settings::Physics;
use crate::neural::{Activation, Network};

const INPUTS: [&str; 4] =
    ["(gap_top - y) / height", "(y - gap_bottom) / height", "pipe_left / width", "velocity / 10"];
const SAMPLE_INPUTS: [[f32; 4]; 3] =
    [[-0.125, -0.0625, 1.0, 0.0], [-0.25, 0.0625, 0.5, 0.5], [0.0625, -0.25, 0.25, -0.5]];

pub fn bird(network: &Network, physics: &Physics) -> Value {
    let shape = network.shape();
    let layer = |(index, neurons): (usize, std::slice::ChunksExact<'_, f32>)| {
        let (biases, weights): (Vec<&f32>, Vec<&[f32]>) =
            neurons.filter_map(<[f32]>::split_last).unzip();
        let activation =
            if index < shape.hidden.len() { shape.activation } else { Activation::Sigmoid };
        json!({ "activation": activation, "weights": weights, "biases": biases })
    };
    json!({
        "inputs": INPUTS,
        "input_scale": shape.input_scale,
        "layers": network.layers().enumerate().map(layer).collect::<Value>(),
        "flap_above": 0.5,
        "world": physics,
        "samples": SAMPLE_INPUTS.map(|inputs| json!({ "inputs": inputs, "output": network.think(&inputs)[0] })),
    })
}
