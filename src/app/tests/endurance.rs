use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::app::tab::Focus;
use crate::random::Random;
use crate::settings::Changes;
use crate::testing::{any_value, finished, random};

/// Any slider anywhere, but for the sizes that would only make the test slow.
fn any_edit(lab: &Lab, random: &mut Random) -> Option<Action> {
    let setting = tab(lab).scene_type.schema.settings.choose(random)?;
    let value = match (setting.key, any_value(setting, random)?) {
        ("evolution.population" | "goal.exam_courses", crate::settings::Value::Number(number)) => {
            (number % 301.0).into()
        }
        ("world.ticks", crate::settings::Value::Number(number)) => (number % 3001.0).into(),
        (_, value) => value,
    };
    Some(Action::Edit(Changes::from([(setting.key.to_owned(), value)])))
}

fn any_action(lab: &Lab, files: &[std::path::PathBuf], random: &mut Random) -> Action {
    let preset = tab(lab).scene_type.schema.presets.choose(random).unwrap().name;
    let actions = [
        Action::ShowScene(random.random_range(0..3)),
        Action::TogglePause,
        Action::Tick,
        Action::NextGeneration,
        Action::NextGeneration,
        Action::ToggleTurbo,
        Action::ToggleTurbo,
        Action::SetSpeed(random.random_range(0..9)),
        Action::KeepEvolving,
        Action::Rewind(random.random_range(0..=tab(lab).session.head().generations() + 2)),
        Action::ReturnToBranch(random.random_range(0..2)),
        Action::Restart(Some(random.random_range(0..9))),
        Action::Start(settings(preset, ""), None),
        Action::StartFromChampion,
        Action::Focus(Focus::Agent(random.random_range(0..200))),
        Action::ToggleFollowing,
        Action::ToggleCompare,
        Action::Back,
        Action::Back,
        Action::WatchFailure,
        Action::RaceChampions,
        Action::Lesson(lab.lessons.get(random.random_range(0..20)).cloned().map(Box::new)),
        Action::RunLessonComparison,
        Action::Open(files.choose(random).unwrap().clone()),
    ];
    any_edit(lab, random)
        .filter(|_| random.random_bool(0.35))
        .unwrap_or_else(|| actions.choose(random).unwrap().clone())
}

/// `ENDURANCE=SEED` runs another sequence, ten times as long.
#[test]
fn random_actions_never_panic_stick_or_leak() {
    let seed: Option<u64> = std::env::var("ENDURANCE").ok().map(|seed| seed.parse().unwrap());
    let (mut window, random) = (Window::open("flappy"), &mut random(seed.unwrap_or(1)));
    let files = ["run.ron", "bird.ron", "walker.ron", "maze.txt", "missing.ron"]
        .map(|name| window.folder.path().join(name));
    finished(&settings("maze", ""), 1).save(&files[0]).unwrap();
    finished(&settings("flappy-textbook", ""), 2).champion().unwrap().save(&files[1]).unwrap();
    finished(&settings("maze", ""), 2).champion().unwrap().save(&files[2]).unwrap();
    std::fs::write(&files[3], "S...#\n.##..\n...#G\n").unwrap();

    for _ in 0..if seed.is_some() { 20_000 } else { 2000 } {
        if random.random_bool(0.3) {
            // Below the toolbar, whose menus could quit or save outside the test's folder.
            let mut place =
                || egui::pos2(random.random_range(300.0..1360.0), random.random_range(45.0..900.0));
            let path = [place(), place()];
            window.drag(&path[..random.random_range(1..=2)]);
            window.lab().files = crate::app::files::Files::new();
        } else {
            let action = any_action(window.harness.state(), &files, random);
            window.act(action);
        }
        window.frames(random.random_range(0..3));
        for tab in &window.lab().tabs {
            let stage = tab.session.stage();
            assert!(stage.world().entities().count_spawned() as usize <= stage.agents().len() + 20);
        }
    }
    for scene in 0..3 {
        window.act(Action::ShowScene(scene));
        window.lab().tabs[scene].session.stop_turbo();
        window.lab().tabs[scene].is_comparing = false;
        window.until(|lab| tab(lab).session.task().is_none() && !lab.files.is_reading());
        let before = window.run().generations();
        window.act(Action::NextGeneration);
        window.until(|lab| tab(lab).session.run().generations() > before);
    }
}
