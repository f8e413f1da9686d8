//! The figures in `docs/performance.md`. `cargo bench -- NAME` runs those whose name contains NAME.

mod engine;
mod features;
mod mice;
#[cfg(feature = "gui")]
mod window;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use finchlab::scene::Value;
use finchlab::{Run, Settings};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() {
    let benchmarks: &[(&str, fn())] = &[
        ("throughput", engine::throughput),
        ("scaling", engine::scaling),
        ("presets", engine::presets),
        ("mice", mice::moves),
        ("studies", features::studies),
        ("mazes", features::mazes),
        ("rewinding", features::rewinding),
        ("files", features::files),
        #[cfg(feature = "gui")]
        ("frames", window::frames),
        #[cfg(feature = "gui")]
        ("turbo", window::turbo),
    ];
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for (name, benchmark) in benchmarks.iter().filter(|(name, _)| name.contains(&filter)) {
        println!("\n{name}");
        benchmark();
    }
}

/// A run of a preset with changes as typed after `--set`, separated by spaces.
fn start(preset: &str, changes: &str, seed: u64) -> Run {
    let change = |settings: Settings, change: &str| {
        let (key, value) = change.split_once('=').unwrap();
        settings.with(key, Value::parse(value)).unwrap()
    };
    Run::new(changes.split_whitespace().fold(Settings::preset(preset).unwrap(), change), seed)
        .unwrap()
}

/// The preset `maze` on a generated maze.
fn start_maze(options: &str) -> Run {
    let maze = finchlab(Path::new("."), &format!("maze generate --seed 11 {options}"));
    Run::new(Settings::preset("maze").unwrap().with("world.maze", maze.as_str()).unwrap(), 1)
        .unwrap()
}

fn finish(run: &mut Run) {
    while !run.is_finished() {
        run.step();
    }
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64()
}

fn best_of_three<T>(mut work: impl FnMut() -> T) -> f64 {
    (0..3).map(|_| seconds(&mut work)).fold(f64::MAX, f64::min)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Runs the built program and returns what it printed.
fn finchlab(folder: &Path, line: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_finchlab"))
        .args(line.split_whitespace())
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
