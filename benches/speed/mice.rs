//! The mouse's batch engine against plain scalar code.

#[path = "../../src/scenes/mouse/plain.rs"]
mod plain;

use finchlab::Network;
use finchlab::scene::Random;
use finchlab::scene::mazes::{Terrain, contest};
use rand::SeedableRng;

use crate::{best_of_three, on_threads, start};

/// Ours is whole generations, with making their mazes, breeding and play-offs. The plain code only runs the same mice.
pub fn moves() {
    for (stage, generations) in [("new", 0), ("trained", 40)] {
        let mut run = start("mouse", "goal.exam_courses=0", 7001);
        (0..=generations).for_each(|_| run.step());
        let rates = [1, 2].map(|threads| {
            let mut moves = 0;
            let seconds = on_threads(threads, || {
                best_of_three(|| {
                    let mut run = run.clone();
                    let before = run.steps();
                    (0..if generations == 0 { 2 } else { 20 }).for_each(|_| run.step());
                    moves = run.steps() - before;
                })
            });
            moves as f64 / seconds / 1e6
        });
        let shape = run.champion().unwrap().network().unwrap().shape().clone();
        let random = &mut Random::seed_from_u64(1);
        let mazes: Vec<_> =
            (0..32).map(|_| Terrain::new(contest(16, 16, 0.16, random).unwrap())).collect();
        let mice: Vec<_> = run
            .population()
            .genomes()
            .map(|genes| Network::new(shape.clone(), genes).unwrap())
            .collect();
        let mut moves = 0;
        let seconds = best_of_three(|| {
            moves = mice
                .iter()
                .flat_map(|mouse| mazes.iter().map(|maze| plain::explore(mouse, maze).0))
                .sum();
        });
        let plain = f64::from(moves) / seconds / 1e6;
        println!(
            "  {stage} mice: {:.0} M moves/s on one thread and {:.0} M on two; plain code {plain:.1} M, so {:.1}x",
            rates[0],
            rates[1],
            rates[0] / plain
        );
    }
}
