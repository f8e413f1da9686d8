use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::app::champion::{BreedFromChampion, Examine};
use crate::app::compare::ToggleCompare;
use crate::app::desktop::dialog::Picker;
use crate::app::files::OpenText;
use crate::app::league::{RankFiles, RankKept};
use crate::app::lessons::{AnswerLesson, CloseLesson, Lessons, OpenLesson, WriteLesson};
use crate::app::preferences::ToggleProjector;
use crate::app::race::StartRace;
use crate::app::runs::OpenSettings;
use crate::app::screens::{Back, ShowScene};
use crate::app::tour::StartTour;
use crate::app::views::{Focus, SetFocus, ToggleFollowing};
use crate::app::worlds;
use crate::random::Random;
use crate::settings::{Changes, Value};
use crate::testing::{any_value, finished, random, stepped};

const PASTED: [&str; 5] = [
    "XXXXX\nX@-oX\nX-X$X\nXXXXX",
    "[[0, 1, 0], [0, 1, 0], [0, 0, 0]]",
    "#preset=mouse-neat&seed=3&evolution.population=20",
    "#preset=formula&seed=3&evolution.strategy=cma_es&world.formula=a*b-c^2",
    "Champion(",
];

/// Any slider anywhere, but for the sizes that would only make the test slow.
fn any_edit(window: &Window, random: &mut Random) -> Option<EditSettings> {
    let setting = window.run().settings().schema().settings.choose(random)?;
    let value = match (setting.key, any_value(setting, random)?) {
        ("evolution.population" | "goal.exam_courses", Value::Number(number)) => {
            (number % 301.0).into()
        }
        ("world.ticks", Value::Number(number)) => (number % 3001.0).into(),
        (_, value) => value,
    };
    Some(Changes::from([(setting.key.to_owned(), value)]).into())
}

fn do_anything(window: &mut Window, files: &[std::path::PathBuf], random: &mut Random) {
    if let Some(edit) = any_edit(window, random).filter(|_| random.random_bool(0.35)) {
        return match worlds::on_show(window.world()) {
            Some(_) => window.trigger(worlds::EditWorld((edit.wanted.changes)().unwrap())),
            None => window.trigger(edit),
        };
    }
    let preset = window.run().settings().schema().presets.choose(random).unwrap().name;
    let lesson = window.world().resource::<Lessons>().0.get(random.random_range(0..20)).cloned();
    match (random.random_range(0..34), lesson) {
        (0, _) => window.trigger(ShowScene(random.random_range(0..4))),
        (1, _) => window.trigger(Control::TogglePause),
        (2, _) => window.trigger(Control::Step(Step::Tick)),
        (3 | 4, _) => window.trigger(NEXT),
        (5 | 6, _) => window.trigger(Control::ToggleTurbo),
        (7, _) => window.trigger(Control::SetSpeed(random.random_range(0..9))),
        (8, _) => window.trigger(Control::KeepEvolving),
        (9, _) => window
            .trigger(Rewind(random.random_range(0..=window.session().head().generations() + 2))),
        (10, _) => window.trigger(ReturnToBranch(random.random_range(0..2))),
        (11, _) => {
            window.trigger(Restart { settings: None, seed: Some(random.random_range(0..9)) })
        }
        (12, _) => window.trigger(OpenSettings(settings(preset, "").into())),
        (13, _) => window.trigger(BreedFromChampion),
        (14, _) => window.trigger(SetFocus(Focus::Agent(random.random_range(0..200)))),
        (15, _) => window.trigger(ToggleFollowing),
        (16, _) => window.trigger(ToggleCompare),
        (17, _) => window.trigger(Examine { failure: random.random() }),
        (18, _) => window.trigger(StartRace::Champions),
        (19, Some(lesson)) => window.trigger(OpenLesson(lesson)),
        (19, None) => window.trigger(CloseLesson),
        (20, _) => window.trigger(AnswerLesson),
        (21, _) => window.trigger(OpenFile(files.choose(random).unwrap().clone())),
        (22, _) => window.trigger(RankFiles(files.to_vec())),
        (23, _) => window.trigger(StartRace::League),
        (25, _) => window.trigger(StartRace::Baselines),
        (24, _) => window.trigger(StartTour),
        (26, _) => window.trigger(OpenText((*PASTED.choose(random).unwrap()).to_owned())),
        (27, _) => window.trigger(WriteLesson),
        (28, _) => window.trigger(RankKept),
        (29, _) => window.trigger(ToggleProjector),
        (30, _) => window.trigger(StartRace::Alone),
        _ => window.trigger(Back),
    }
}

/// `ENDURANCE=SEED` runs another sequence, ten times as long.
#[test]
fn random_actions_never_panic_stick_or_leak() {
    let seed: Option<u64> = std::env::var("ENDURANCE").ok().map(|seed| seed.parse().unwrap());
    let mut window = Window::open("flappy");
    let random = &mut random(seed.unwrap_or(1));
    let files =
        ["run.ron", "bird.ron", "walker.ron", "maze.txt", "mouse.ron", "maze.png", "missing.ron"]
            .map(|name| window.folder.path().join(name));
    finished(&settings("maze", ""), 1).save(&files[0]).unwrap();
    finished(&settings("flappy-textbook", ""), 2).champion().unwrap().save(&files[1]).unwrap();
    finished(&settings("maze", ""), 2).champion().unwrap().save(&files[2]).unwrap();
    std::fs::write(&files[3], "S...#\n.##..\n...#G\n").unwrap();

    stepped(Run::new(settings("mouse-neat", ""), 2).unwrap(), 3)
        .champion()
        .unwrap()
        .save(&files[4])
        .unwrap();
    let rings = |x: u32, y: u32| {
        [255 * u8::from((x.abs_diff(40).pow(2) + y.abs_diff(40).pow(2)).isqrt() % 10 > 2)]
    };
    image::GrayImage::from_fn(80, 80, |x, y| rings(x, y).into()).save(&files[5]).unwrap();
    for _ in 0..if seed.is_some() { 20_000 } else { 2000 } {
        if random.random_bool(0.3) {
            // Below the toolbar, whose menus could quit or save outside the test's folder.
            let mut place =
                || egui::pos2(random.random_range(0.0..1360.0), random.random_range(45.0..900.0));
            let path = [place(), place()];
            window.drag(&path[..random.random_range(1..=2)]);
            *window.get() = Picker::default();
            if random.random_bool(0.1) {
                window.harness.key_press(egui::Key::Escape);
            }
        } else {
            do_anything(&mut window, &files, random);
        }
        window.frames(random.random_range(0..3));
        // A bird has three sprites, and the rest are scenery, observers and resources.
        assert!(
            window.world().entities().count_spawned() as usize
                <= 3 * window.stage().agents().len() + 1300
        );
        if random.random_bool(0.02) && window.run().evaluations() < 50_000 {
            let again = stepped(
                Run::start(window.run().spec().clone()).unwrap(),
                window.run().generations(),
            );
            assert_eq!(window.run().digest(), again.digest());
        }
    }
    for scene in 0..4 {
        window.until(|window| !window.world().resource::<Loader>().is_busy());
        window.trigger(ShowScene((scene + 1) % 4));
        window.trigger(ShowScene(scene));
        window.until(|window| !window.session().is_busy());
        let before = window.run().generations();
        window.trigger(NEXT);
        window.until(|window| window.run().generations() > before);
    }
}
