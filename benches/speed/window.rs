//! The window's own work in a frame: simulation, panels, sprites and meshes, but not the renderer.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, RawInput, Rect, pos2};
use finchlab::Run;
use finchlab::internals::headless;

use super::{HEAP, finchlab, finish, median, seconds, start, start_maze};

const FRAME: f32 = 1.0 / 60.0;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Presses `keys`, shows the run at 60 frames a second, and prints what the frames took.
fn watch(name: &str, run: Run, keys: &[Key], duration: Duration) {
    let press = |&key: &Key| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Default::default(),
    };
    drive(name, run, duration, |frame, input| {
        input.events.extend(keys.iter().filter(|_| frame == 1).map(press))
    });
}

/// The same, with each frame's input from `user`.
fn drive(name: &str, run: Run, duration: Duration, user: impl Fn(usize, &mut RawInput)) {
    let (folder, context) = (tempfile::tempdir().unwrap(), Context::default());
    let mut app = headless::open(folder.path(), run).unwrap();
    let (mut times, started) = (Vec::new(), Instant::now());
    let mut first_half = 0.0;
    HEAP.reset_peak_usage();
    while started.elapsed() < duration {
        let mut input = RawInput {
            screen_rect: Some(Rect::from_two_pos(pos2(0.0, 0.0), pos2(1360.0, 820.0))),
            ..RawInput::default()
        };
        user(times.len(), &mut input);
        let took = seconds(|| {
            headless::advance(&mut app, FRAME);
            context.run_ui(input, |ui| headless::show(&mut app, ui)).textures_delta.clear();
        });
        times.push(1000.0 * took);
        if started.elapsed() < duration / 2 {
            first_half = HEAP.peak_usage_as_mb();
        }
        std::thread::sleep(Duration::from_secs_f64((f64::from(FRAME) - took).max(0.0)));
    }
    // The first frames load fonts and art.
    times.drain(..3);
    let slowest = times.iter().copied().fold(0.0, f64::max);
    let peak = HEAP.peak_usage_as_mb();
    println!(
        "  {name}: median {:.2} ms, slowest {slowest:.1} ms; {first_half:.0} MB by half time, {peak:.0} MB in all; {} generations, {} entities",
        median(times),
        headless::generations(&mut app),
        app.world().entities().count_spawned()
    );
}

pub fn frames() {
    let duration = Duration::from_secs(5);
    let mut flock = start("flappy-textbook", "evolution.population=10000 goal.pipes=100", 21);
    (0..25).for_each(|_| flock.step());
    let mut walkers =
        start("maze-textbook", "evolution.population=10000 goal.shortest_route=true", 21);
    walkers.step();
    watch("flappy", start("flappy", "", 21), &[], duration);
    watch("flappy-neat", start("flappy-neat", "", 21), &[], duration);
    watch("mouse", start("mouse", "", 21), &[], duration);
    watch("formula", start("formula", "evolution.strategy=cma_es", 21), &[], duration);
    let mut stalled = start("maze-textbook", "search.moves=10000 evolution.mutation_rate=0", 21);
    (0..100).for_each(|_| stalled.step());
    watch("a stalled maze with genomes of 10,000 moves", stalled, &[], duration);
    let mut solved = start_maze("--size 1024x1024");
    finish(&mut solved);
    watch("a solved 1024 x 1024 maze", solved, &[], duration);
    watch("10,000 birds", flock.clone(), &[], duration);
    watch("10,000 birds with the inspector", flock, &[Key::L], duration);
    watch("10,000 walkers", walkers, &[], duration);
    watch("512 x 512 maze", start_maze("--size 512x512"), &[], duration);
    watch("512 x 512 maze in Turbo", start_maze("--size 512x512"), &[Key::T], duration);
    watch("1024 x 1024 maze in Turbo", start_maze("--size 1024x1024"), &[Key::T], duration);

    let folder = tempfile::tempdir().unwrap();
    finchlab(folder.path(), "maze generate --size 1024x1024 --seed 5 --out maze.txt");
    drive(
        "opening a 1024 x 1024 maze and drawing in it",
        start("flappy", "", 21),
        duration,
        |frame, input| {
            // A click on "Draw", and then a stroke every second.
            let pos = if frame < 110 {
                pos2(390.0, 111.0)
            } else {
                pos2(500.0 + frame as f32, 200.0 + 6.0 * (frame % 60) as f32)
            };
            let button = |pressed| Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: Default::default(),
            };
            input.events.push(Event::PointerMoved(pos));
            match frame {
                10 => input
                    .dropped_files
                    .push(std::sync::Arc::new(Dropped(folder.path().join("maze.txt")))),
                100 | 120 | 180 | 240 => input.events.push(button(true)),
                102 | 150 | 210 | 270 => input.events.push(button(false)),
                _ => {}
            }
        },
    );
}

/// `TURBO_SECONDS` sets the length. Each strategy that keeps state has an app, and all run at once.
pub fn turbo() {
    let seconds = std::env::var("TURBO_SECONDS").map_or(30, |seconds| seconds.parse().unwrap());
    let runs = [
        ("NEAT", start("flappy-neat", "", 21)),
        ("CMA-ES", start("formula", "evolution.strategy=cma_es", 21)),
        ("MAP-Elites", start_maze("--size 128x128 --style braided")),
    ];
    std::thread::scope(|scope| {
        for (strategy, mut run) in runs {
            // From its goal, Turbo has no reason left to stop.
            finish(&mut run);
            let name = format!("{seconds} s of Turbo under {strategy}");
            scope.spawn(move || watch(&name, run, &[Key::T], Duration::from_secs(seconds)));
        }
    });
}
