//! Feed-forward networks. This module knows nothing of evolution.

mod activation;
mod circuit;
pub(crate) mod graph;
mod network;
mod shape;

pub use activation::Activation;
pub use circuit::Circuit;
pub use graph::Size;
pub use network::Network;
pub(crate) use network::Neuron;
pub use shape::Shape;
