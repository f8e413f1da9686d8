//! Evolves a two-output controller for a game that Finch Lab knows nothing about: a drone that
//! has to fly to a target and hover there. Run it with `cargo run --example ask_and_tell`.

use finchlab::{Activation, Breeding, Evolution, GeneSpace, Network, Shape};

/// Plays the game, and returns how far from its target the drone ends.
fn miss(brain: &Network, target: [f32; 2]) -> f32 {
    let (mut offset, mut velocity) = (target, [0.0; 2]);
    for _ in 0..80 {
        let thrust = brain.think(&[offset[0], offset[1], velocity[0], velocity[1]]);
        for (axis, gravity) in [0.0, 0.02].into_iter().enumerate() {
            velocity[axis] += 0.2 * (thrust[axis] - 0.5) - gravity;
            offset[axis] -= 0.1 * velocity[axis];
        }
    }
    offset[0].abs() + offset[1].abs()
}

fn main() -> finchlab::Result<()> {
    let shape = Shape::new(4, &[6], 2, Activation::Tanh);
    let genes = GeneSpace::weights(shape.xavier_bounds(), 4.0);
    let mut evolution = Evolution::new(genes, Breeding::default(), 1)?;
    let targets = [[1.0, 1.0], [-1.0, 0.5], [0.3, -1.0], [-0.6, -0.4]];

    for _ in 0..80 {
        let mut fitness = Vec::new();
        for genes in evolution.ask() {
            let brain = Network::new(shape.clone(), genes)?;
            fitness.push(-targets.iter().map(|&target| miss(&brain, target)).sum::<f32>());
        }
        evolution.tell(&fitness)?;
    }

    let (genes, _) = evolution.best().expect("generations have been told");
    let unseen = miss(&Network::new(shape, genes)?, [0.8, -0.7]);
    println!("The champion ends {unseen:.3} from a target that it has never seen.");
    assert!(unseen < 0.15);
    Ok(())
}
