use finchlab::scene::Compute;

use super::{HEAP, best_of_three, finish, median, on_threads, seconds, start};

/// Living-bird ticks a second over `generations`, from a flock that has learnt for `warm_up`.
fn ticks_per_second(
    changes: &str,
    warm_up: u32,
    generations: u32,
    compute: Compute,
    threads: usize,
) -> f64 {
    let mut first = start("flappy-textbook", changes, 21);
    (0..warm_up).for_each(|_| first.step());
    let mut steps = 0;
    let seconds = on_threads(threads, || {
        best_of_three(|| {
            let mut run = first.clone();
            (0..generations).for_each(|_| assert!(run.step_with(compute)));
            steps = run.steps() - first.steps();
        })
    });
    steps as f64 / seconds
}

pub fn throughput() {
    for (name, compute) in Compute::every_width() {
        println!(
            "  4,096 birds, {name}, one thread: {:.0} M ticks/s",
            ticks_per_second("evolution.population=4096", 12, 3, compute, 1) / 1e6
        );
    }
    for (population, generations) in [(20, 500), (100, 200), (4096, 20)] {
        let [one, two] = [1, 2].map(|threads| {
            ticks_per_second(
                &format!("evolution.population={population}"),
                0,
                generations,
                Compute::default(),
                threads,
            ) / 1e6
        });
        println!("  {population} birds: {one:.0} M ticks/s on one thread, {two:.0} on two");
    }
    for (hidden, weights) in [("[6]", 37.0), ("[32,32]", 1249.0)] {
        let rate = ticks_per_second(
            &format!("evolution.population=1000 brain.hidden={hidden}"),
            30,
            3,
            Compute::default(),
            2,
        );
        println!("  1,000 birds, hidden layers {hidden}: {:.1} G weights/s", weights * rate / 1e9);
    }
    let mut grown = start("flappy-neat", "", 21);
    for generations in [100, 300] {
        let before = grown.steps();
        let seconds = on_threads(2, || seconds(|| (0..generations).for_each(|_| grown.step())));
        let rate = (grown.steps() - before) as f64 / seconds / 1e6;
        println!("  NEAT, up to generation {}: {rate:.0} M ticks/s", grown.generations());
    }
    let seconds = best_of_three(|| {
        let mut run = start("maze-textbook", "", 21);
        (0..20_000).for_each(|_| run.step());
    });
    println!("  textbook maze: {:.1} M genomes/s", 140.0 * 20_000.0 / seconds / 1e6);
}

pub fn scaling() {
    for population in [1000, 10_000, 100_000] {
        HEAP.reset_peak_usage();
        let mut run = start("flappy-textbook", &format!("evolution.population={population}"), 21);
        let seconds = on_threads(2, || seconds(|| (0..15).for_each(|_| run.step())));
        println!(
            "  {population} birds, 15 generations: {seconds:.2} s, {:.2} ns a tick, {:.1} MB",
            1e9 * seconds / run.steps() as f64,
            HEAP.peak_usage_as_mb()
        );
    }
}

pub fn presets() {
    for preset in [
        "flappy",
        "flappy-arcade",
        "flappy-textbook",
        "maze",
        "maze-textbook",
        "peaks",
        "mouse",
        "flappy-neat",
        "mouse-neat",
    ] {
        let mut times = Vec::new();
        let mut generations = Vec::new();
        let mut solved = 0;
        for seed in 7001..=7100 {
            let mut run = start(preset, "", seed);
            times.push(on_threads(1, || seconds(|| finish(&mut run))));
            generations.push(run.generations() as f64);
            solved += u32::from(run.is_solved());
        }
        let slowest = times.iter().copied().fold(0.0, f64::max);
        println!(
            "  {preset}, one thread: {solved} of 100 solved, median {} generations and {:.4} s, slowest {slowest:.3} s",
            median(generations),
            median(times)
        );
    }
}
