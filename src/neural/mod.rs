//! Feed-forward networks. This module knows nothing of evolution.

mod activation;
mod network;
mod shape;

pub use activation::Activation;
pub use network::Network;
pub use shape::Shape;
