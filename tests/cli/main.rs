//! The built program, as scripts and people use it.

mod commands;
mod exported;
mod layers;
mod other_worlds;
mod own_scenes;
mod refusals;
mod saved;
#[cfg(unix)]
mod signals;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A folder to run the program in.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("finch 雀 lab").tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        // A program that was built for another processor is started through an emulator.
        let mut words = std::env::var("FINCHLAB_EMULATOR")
            .into_iter()
            .chain([env!("CARGO_BIN_EXE_finchlab").to_owned()]);
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .args(line.split_whitespace())
            .current_dir(self.0.path())
            .env("FINCHLAB_DATA", self.path("data"));
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap()
    }

    #[track_caller]
    fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }
}

#[cfg(unix)]
#[track_caller]
fn wait_until(is_done: impl Fn() -> bool) {
    let started = std::time::Instant::now();
    while !is_done() {
        assert!(started.elapsed().as_secs() < 60, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}

const PRESETS: [&str; 11] = [
    "flappy",
    "flappy-textbook",
    "flappy-arcade",
    "flappy-neat",
    "maze",
    "maze-textbook",
    "peaks",
    "formula",
    "mouse",
    "mouse-blind",
    "mouse-neat",
];
