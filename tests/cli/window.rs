//! The real window, with real clicks. These need a display and xdotool:
//! `xvfb-run -a -s '-screen 0 1600x1000x24' cargo test --test cli window -- --ignored --test-threads 1`

use std::process::{Child, Command};

use finchlab::Run;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Shell, wait_until};

struct App(Child);

impl App {
    fn open(shell: &Shell, arguments: &str) -> Self {
        let app = Self(shell.command(arguments).spawn().unwrap());
        xdotool(&format!(
            "search --sync --onlyvisible --pid {} --name Finch windowmove 0 0 windowfocus --sync sleep 3",
            app.0.id()
        ));
        app
    }

    fn quit(mut self) {
        press_with_control("q");
        let child = std::cell::RefCell::new(&mut self.0);
        wait_until(|| child.borrow_mut().try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
    }

    fn megabytes(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix("RssAnon:"))
            .expect("the app has ended");
        line.trim_end_matches("kB").trim().parse::<usize>().unwrap() / 1024
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.0.kill().ok();
    }
}

fn xdotool(script: &str) {
    assert!(
        Command::new("timeout")
            .args(["120", "xdotool"])
            .args(script.split_whitespace())
            .status()
            .unwrap()
            .success(),
        "{script}"
    );
}

/// So quickly that Ctrl is up again before the frame ends.
fn press_with_control(key: &str) {
    xdotool(&format!("key --delay 0 ctrl+{key} sleep 2"));
}

fn drag(from: (u32, u32), to: (u32, u32), pause: f32) {
    let start = format!("mousemove {} {}", from.0, from.1);
    let end = format!("mousemove {} {}", to.0, to.1);
    xdotool(&format!(
        "{start} sleep {pause} mousedown 1 sleep {pause} {end} sleep {pause} mouseup 1 sleep {pause}"
    ));
}

#[test]
#[ignore = "needs a display and xdotool"]
fn drags_a_slider_switches_scene_and_saves_a_champion() {
    let shell = Shell::new();
    let app = App::open(&shell, "");
    let (gravity_slider, maze_tab) = ((150, 274), "322 18");
    drag(gravity_slider, (280, gravity_slider.1), 0.5);
    xdotool(&format!("mousemove {maze_tab} sleep 1 click 1 sleep 1 key t sleep 2"));
    press_with_control("s");
    wait_until(|| {
        xdotool("key Return sleep 1");
        shell.path("champion.ron").exists()
    });
    app.quit();

    let champion = shell.json("eval champion.ron");
    assert!(champion["scene"] == "maze" && champion["matches_record"] == true, "{champion}");
    let mut runs =
        std::fs::read_dir(shell.path("data/runs")).unwrap().map(|file| file.unwrap().path());
    let flappy = runs
        .find(|path| path.file_name().unwrap().to_string_lossy().starts_with("flappy"))
        .unwrap();
    assert_eq!(
        Run::load(flappy).unwrap().settings().get_named::<f32>("world.gravity").unwrap(),
        2.0
    );
}

/// Only some of so many are drawn, and which ones changes all the time.
#[test]
#[ignore = "needs a display and xdotool"]
fn a_link_opens_a_large_flock() {
    let shell = Shell::new();
    let app = App::open(&shell, "#preset=flappy-textbook&seed=1&evolution.population=1000");
    xdotool("key Down key Down key r sleep 6");
    app.quit();
    let run = std::fs::read_dir(shell.path("data/runs")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(Run::load(run).unwrap().population().size(), 1000);
}

/// `ENDURANCE=SEED` runs another sequence, of 4,000 actions.
#[test]
#[ignore = "needs a display and xdotool"]
fn survives_random_input() {
    let seed: Option<u64> = std::env::var("ENDURANCE").ok().map(|seed| seed.parse().unwrap());
    let shell = Shell::new();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or(1));
    let app = App::open(&shell, "");
    let keys = [
        "space", "s", "n", "n", "r", "t", "t", "Up", "Up", "Down", "l", "c", "1", "2", "3", "4",
        "p",
    ];
    for action in 0..if seed.is_some() { 4000 } else { 150 } {
        let from = (random.random_range(0..1360), random.random_range(40..820));
        match random.random_range(0..4) {
            0 => xdotool(&format!("key {}", keys.choose(&mut random).unwrap())),
            1 => drag(from, from, 0.02),
            2 => drag(from, (random.random_range(0..1360), random.random_range(40..820)), 0.02),
            _ => drag(
                (160, from.1 / 2 + 40),
                (*[0, 290].choose(&mut random).unwrap(), from.1 / 2 + 40),
                0.03,
            ),
        }
        if action % 3 == 0 {
            xdotool("key Escape");
        }
        if action % 500 == 0 {
            println!("{} MB after {action} actions", app.megabytes());
        }
    }
    assert!(app.megabytes() < 900);
    xdotool("key Escape sleep 1 key Escape sleep 1 key Escape sleep 1");
    app.quit();
}
