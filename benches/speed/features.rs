use std::path::Path;

use bevy_tasks::block_on;
use finchlab::Run;
use finchlab::internals::{Slices, Timeline};
use image::RgbImage;

use super::{HEAP, best_of_three, finchlab, finish, seconds, start, start_maze};

pub fn studies() {
    for preset in ["flappy-textbook", "maze-textbook"] {
        for runs in [100, 2000] {
            let line = |threads| {
                format!(
                    "compare {preset} --vary evolution.crossover_rate=0.7,0.5 --seed 21 --runs {runs} --threads {threads}"
                )
            };
            let [one, two] =
                [1, 2].map(|threads| best_of_three(|| finchlab(Path::new("."), &line(threads))));
            println!(
                "  2 x {runs} runs of {preset}: {one:.3} s on one thread, {two:.3} s on two, {:.2}x",
                one / two
            );
        }
    }
}

pub fn mazes() {
    for size in ["512x512", "1024x1024"] {
        for style in ["perfect", "braided", "rooms"] {
            HEAP.reset_peak_usage();
            let mut run = start_maze(&format!("--size {size} --style {style}"));
            let seconds = seconds(|| finish(&mut run));
            println!(
                "  {size} {style}: solved {} in {seconds:.2} s, {} evaluations, {:.0} MB",
                run.is_solved(),
                run.evaluations(),
                HEAP.peak_usage_as_mb()
            );
        }
    }
}

pub fn rewinding() {
    for preset in ["flappy", "flappy-arcade", "flappy-textbook", "maze", "maze-textbook", "peaks"] {
        HEAP.reset_peak_usage();
        let mut run = start(preset, "", 21);
        let mut timeline = Timeline::new(run.clone());
        for _ in 0..10_000 {
            run.step();
            timeline.pass(&run);
        }
        timeline.reach(&run);
        // Each of these is the last before a snapshot, and so the longest to replay.
        let slowest = [128, 2560, 9984]
            .map(|generation| {
                seconds(|| block_on(timeline.seek(generation, &Slices::whole(|| false))))
            })
            .into_iter()
            .fold(0.0, f64::max);
        let file = tempfile::NamedTempFile::new().unwrap();
        run.save(file.path()).unwrap();
        let run = Run::load(file.path()).unwrap();
        let reopened =
            seconds(|| block_on(Timeline::new(run).seek(9728, &Slices::whole(|| false))));
        println!(
            "  {preset}, 10,000 generations: {slowest:.3} s at worst, {:.0} MB; {reopened:.2} s when just opened",
            HEAP.peak_usage_as_mb()
        );
    }
}

/// A maze of thin walls, with eight pixels to a cell.
fn picture_of(text: &str) -> RgbImage {
    let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
    let side = 4 * rows.len() as u32 - 2;
    RgbImage::from_fn(side, side, |x, y| {
        let row = y / 8 * 2 + u32::from(y % 8 >= 2);
        let is_wall = b"+-|".contains(&rows[row as usize][x as usize / 2]);
        [if is_wall { 0 } else { 255 }; 3].into()
    })
}

pub fn files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ron");
    let birds = |population: u32| {
        start("flappy-textbook", &format!("evolution.population={population}"), 21)
    };
    let mut explored = start_maze("--size 1024x1024");
    finish(&mut explored);
    for (name, run) in [
        ("100 birds", birds(100)),
        ("10,000 birds", birds(10_000)),
        ("100,000 birds", birds(100_000)),
        ("a solved 1024 x 1024 maze", explored),
    ] {
        let saving = seconds(|| run.save(&path).unwrap());
        let opening = seconds(|| Run::load(&path).unwrap());
        println!(
            "  checkpoint of {name}: {:.1} MB, saved in {saving:.3} s, opened in {opening:.3} s",
            path.metadata().unwrap().len() as f64 / 1e6
        );
    }
    finchlab(folder.path(), "train flappy --seed 21 --out bird.ron");
    std::fs::create_dir(folder.path().join("class")).unwrap();
    for seed in 100..300 {
        finchlab(folder.path(), &format!("train flappy --seed {seed} --out class/{seed}.ron"));
    }
    finchlab(folder.path(), "train mouse --seed 21 --out mouse.ron");
    picture_of(&finchlab(folder.path(), "maze generate --size 256x256 --seed 1"))
        .save(folder.path().join("maze.png"))
        .unwrap();
    for line in [
        "presets",
        "rank class --seed 1",
        "eval bird.ron --vary world.gap=80,100,120,140,160 --vary world.pipe_speed=1,3,5,7,9",
        "eval bird.ron",
        "eval bird.ron --courses 100000",
        "maze generate --size 1024x1024 --seed 1 --out maze.txt",
        "maze info maze.txt",
        "maze info maze.png --start 0,255 --goal 255,0",
        "eval mouse.ron",
    ] {
        println!("  finchlab {line}: {:.3} s", best_of_three(|| finchlab(folder.path(), line)));
    }
}
