use egui::{Key, Modifiers};

use super::*;
use crate::app::preferences::Preferences;
use crate::settings::Settings;
use crate::sim::Champion;
use crate::testing::{changes, finished, stepped};

fn solved(preset: &str) -> Window {
    let mut window = Window::open(preset);
    window.act(Action::ToggleTurbo);
    window.settle();
    window
}

#[test]
fn restarting_changing_preset_and_closing_all_keep_the_champion() {
    let mut window = solved("flappy-textbook");
    for action in [Action::Restart(Some(2)), Action::Start(settings("flappy", ""), Some(3))] {
        window.act(action);
        window.act(Action::NextGeneration);
        window.settle();
    }
    let mut window = window.reopened();
    let mut kept: Vec<String> =
        window.lab().autosave.champions.iter().map(|kept| kept.title.clone()).collect();
    kept.sort();
    assert_eq!(kept, ["flappy, seed 3", "flappy-textbook, seed 1", "flappy-textbook, seed 2"]);
}

#[test]
fn the_next_window_offers_the_run_and_remembers_its_layout() {
    let mut window = solved("maze");
    let digest = window.run().digest();
    window.act(Action::ToggleProjector);
    let mut window = window.reopened();
    window.click("Continue");
    window.settle();
    assert!(window.run().digest() == digest && window.lab().preferences.is_projector);
}

#[test]
fn two_windows_keep_their_own_files() {
    let mut first = solved("peaks");
    let mut second = Lab::new(first.folder.path().to_owned(), 1).unwrap();
    second.start(finished(&settings("peaks", ""), 2));
    assert!(first.lab().close().is_empty() && second.close().is_empty());
    let mut seeds: Vec<u64> = first.reopened().kept_runs().iter().map(Run::seed).collect();
    seeds.sort_unstable();
    assert_eq!(seeds, [1, 2]);
}

#[test]
fn an_unusable_data_folder_is_reported_and_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("champions"), "a file in the way").unwrap();
    let mut window = Window::in_folder(folder);
    for action in [Action::NextGeneration, Action::Restart(None), Action::NextGeneration] {
        window.act(action);
        window.settle();
    }
    window.until(|lab| !lab.autosave.is_busy());
    assert!(window.shows("not being kept") && window.run().generations() == 1);
}

#[test]
fn an_opened_champion_is_confirmed_and_can_found_a_run() {
    let mut window = Window::open("peaks");
    let (champion, path) = (
        finished(&settings("flappy-textbook", ""), 5).champion().unwrap(),
        window.folder.path().join("bird.ron"),
    );
    champion.save(&path).unwrap();
    window.open_file(&path);
    assert!(window.shows("The replay confirms its recorded fitness"));
    window.click("Breed from it");
    assert_eq!(window.run().population().genome(0), champion.genes());
}

#[test]
fn a_bad_file_is_named_and_leaves_the_run_alone() {
    let mut window = solved("peaks");
    let (digest, path) = (window.run().digest(), window.folder.path().join("broken.ron"));
    std::fs::write(&path, "(preset: \"peaks\", evolution: (elites: -1))").unwrap();
    window.open_file(&path);
    assert!(
        window.shows("broken.ron: `evolution.elites` must be") && window.run().digest() == digest
    );
    window.open_file(Path::new("maze"));
    assert!(!window.shows("broken.ron"));
}

#[test]
fn saving_asks_before_it_overwrites() {
    let mut window = solved("peaks");
    let path = window.folder.path().join("champion.ron");
    std::fs::write(&path, "precious").unwrap();
    let folder = window.folder.path().to_owned();
    window.lab().files.start_in(folder);
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::S);
    window.frames(20);
    window.harness.key_press(Key::Enter);
    window.frames(20);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    window.click("Overwrite");
    window.until(|lab| !lab.autosave.is_busy());
    assert_eq!(Champion::load(&path).unwrap().genes(), window.run().champion().unwrap().genes());
}

#[test]
fn a_change_of_world_keeps_the_last_worlds_champion() {
    let mut window = Window::open("flappy");
    for action in
        [Action::NextGeneration, Action::Edit(changes("world.gap=90")), Action::NextGeneration]
    {
        window.act(action);
        window.settle();
    }
    assert_eq!(window.reopened().lab().autosave.champions.len(), 2);
}

#[test]
fn no_number_of_lesser_runs_pushes_out_a_long_one_or_a_drawing() {
    let mut window = Window::open("maze-textbook");
    let [drawing, other] =
        ["S..G", "S.G"].map(|maze| settings("maze", &format!("world.maze={maze}")));
    let run = |settings: &Settings, generations| {
        stepped(Run::new(settings.clone(), 1).unwrap(), generations)
    };
    window.lab().start(run(&settings("maze-textbook", ""), 3000));
    window.lab().start(run(&drawing, 0));
    for _ in 0..14 {
        window.lab().start(run(&other, 0));
        window.lab().start(run(&settings("maze-textbook", ""), 100));
    }
    let runs = window.reopened().kept_runs();
    assert!(runs.len() < 20 && runs.iter().any(|run| run.generations() == 3000));
    assert!([drawing, other].iter().all(|maze| runs.iter().any(|run| run.settings() == maze)));
}

#[test]
fn a_drawing_outlives_the_maze_that_is_generated_over_it() {
    let mut window = Window::open("maze");
    window.act(Action::Stroke(changes("world.maze=S..G")));
    window.act(Action::Stroke(changes("world.maze=S...G")));
    window.act(Action::Edit(changes("world.maze=S.G")));
    let mazes: Vec<_> = window
        .reopened()
        .kept_runs()
        .iter()
        .map(|run| run.settings().get(crate::mazes::Layout::KEYS.maze).to_string())
        .collect();
    assert!(mazes.len() == 2 && mazes.contains(&"S...G".to_owned()), "{mazes:?}");
}

#[test]
fn a_short_run_and_its_fork_are_both_kept() {
    let mut window = Window::open("peaks");
    for action in [
        Action::NextGeneration,
        Action::NextGeneration,
        Action::Rewind(1),
        Action::Edit(changes("evolution.elites=2")),
        Action::NextGeneration,
        Action::ReturnToBranch(0),
    ] {
        window.act(action);
        window.settle();
    }
    let mut generations: Vec<u64> =
        window.reopened().kept_runs().iter().map(Run::generations).collect();
    generations.sort_unstable();
    assert_eq!(generations, [1, 2]);
}

#[test]
fn the_strokes_of_one_drawing_share_one_champion() {
    let mut window = solved("maze");
    for length in 1..12 {
        for action in [
            Action::Stroke(changes(&format!("world.maze=S{}G", ".".repeat(length)))),
            Action::NextGeneration,
        ] {
            window.act(action);
            window.settle();
        }
    }
    assert_eq!(window.reopened().lab().autosave.champions.len(), 2);
}

#[test]
fn preferences_are_saved_as_they_change_and_one_bad_value_costs_no_other() {
    let mut window = Window::open("peaks");
    let path = window.folder.path().join("window.ron");
    window.act(Action::ToggleProjector);
    window.until(|_| Preferences::load(&path).is_projector);
    std::fs::write(&path, "(version: 1, window_size: (0, 0), scale: 1.5)").unwrap();
    let (loaded, usual) = (Preferences::load(&path), Preferences::default());
    assert_eq!((loaded.window_size, loaded.scale), (usual.window_size, 1.5));
    assert_eq!(
        [[1366.0, 768.0], [1280.0, 720.0], [2560.0, 1440.0]].map(|screen| usual.size_on(screen)),
        [[1326.0, 658.0], [1240.0, 610.0], usual.window_size]
    );
}

#[test]
fn a_dropped_file_is_opened() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let mut window = Window::open("flappy");
    let path = window.folder.path().join("mine.ron");
    settings("peaks", "evolution.population=7").save(&path).unwrap();
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
    window.frames(1);
    window.settle();
    assert_eq!(window.run().population().size(), 7);
}
