use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::SystemTime;

use egui::{Key, Modifiers};

use super::*;
use crate::app::desktop::dialog::Picker;
use crate::app::links::OpenLink;
use crate::app::preferences::ToggleProjector;
use crate::error::{Result, invalid};
use crate::settings::Settings;
use crate::sim::Champion;
use crate::testing::{finished, stepped};

fn solved(preset: &str) -> Window {
    let mut window = Window::open(preset);
    window.act(Control::ToggleTurbo);
    window
}

#[test]
fn restarting_changing_preset_and_closing_all_keep_the_champion() {
    let mut window = solved("flappy-textbook");
    window.act(Restart { settings: None, seed: Some(2) });
    window.act(NEXT);
    window.act(Restart { settings: Some(settings("flappy", "")), seed: Some(3) });
    window.act(NEXT);
    let window = window.reopened();
    let mut kept: Vec<String> = window
        .autosave()
        .champions
        .all()
        .iter()
        .map(|kept| format!("{}, {}", kept.world_name, kept.title))
        .collect();
    kept.sort();
    assert_eq!(kept, ["flappy, Seed 3", "flappy-textbook, Seed 1", "flappy-textbook, Seed 2"]);
}

#[test]
fn the_next_window_offers_the_run_and_remembers_its_layout() {
    let mut window = solved("maze");
    let digest = window.run().digest();
    window.act(ToggleProjector);
    let mut window = window.reopened();
    window.click("Continue");
    window.settle();
    assert!(window.run().digest() == digest && window.get::<Preferences>().is_projector);
}

#[test]
fn two_windows_keep_their_own_files() {
    let first = solved("peaks");
    headless::advance(
        &mut headless::open(first.folder.path(), finished(&settings("peaks", ""), 2)).unwrap(),
        FRAME,
    );
    let mut seeds: Vec<u64> = first.reopened().kept_runs().iter().map(Run::seed).collect();
    seeds.sort_unstable();
    assert_eq!(seeds, [1, 2]);
}

#[test]
fn an_unusable_data_folder_is_reported_and_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("champions"), "a file in the way").unwrap();
    let mut window = Window::in_folder(folder);
    window.act(NEXT);
    window.act(Restart::default());
    window.act(NEXT);

    window.until(|window| !window.autosave().is_busy());
    assert!(window.shows("not being kept") && window.run().generations() == 1);
}

#[test]
fn an_opened_champion_is_confirmed_and_can_found_a_run() {
    let mut window = Window::open("peaks");
    let champion = finished(&settings("flappy-textbook", ""), 5).champion().unwrap();
    let path = window.folder.path().join("bird.ron");
    champion.save(&path).unwrap();
    window.open_file(&path);
    assert!(window.shows("The replay confirms its recorded fitness"));
    window.click("Breed from it");
    assert_eq!(window.run().population().genome(0), champion.genes());
}

#[test]
fn a_bad_file_is_named_and_leaves_the_run_alone() {
    let mut window = solved("peaks");
    let digest = window.run().digest();
    let path = window.folder.path().join("broken.ron");
    std::fs::write(&path, "(preset: \"peaks\", evolution: (elites: -1))").unwrap();
    window.open_file(&path);
    assert!(
        window.shows("broken.ron: `evolution.elites` must be") && window.run().digest() == digest
    );
    settings("maze", "").save(&path).unwrap();
    window.open_file(&path);
    assert!(!window.shows("broken.ron"));
}

#[test]
fn saving_asks_before_it_overwrites() {
    let mut window = solved("peaks");
    let path = window.folder.path().join("champion.ron");
    std::fs::write(&path, "precious").unwrap();
    let folder = window.folder.path().to_owned();
    window.get::<Picker>().start_in(folder);
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::S);
    for _dialog in ["name", "file"] {
        window.frames(20);
        window.harness.key_press(Key::Enter);
    }
    window.frames(20);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    window.click("Overwrite");
    window.until(|window| !window.autosave().is_busy());
    assert_eq!(Champion::load(&path).unwrap().genes(), window.run().champion().unwrap().genes());
}

#[test]
fn a_change_of_world_keeps_the_last_worlds_champion() {
    let mut window = Window::open("flappy");
    window.act(NEXT);
    window.act(edit("world.gap=90"));
    window.act(NEXT);

    assert_eq!(window.reopened().autosave().champions.all().len(), 2);
}

#[test]
fn no_number_of_lesser_runs_pushes_out_a_long_one_or_a_drawing() {
    let mut window = Window::open("maze-textbook");
    let [drawing, other] =
        ["S..G", "S.G"].map(|maze| settings("maze", &format!("world.maze={maze}")));
    let run = |settings: &Settings, generations| {
        stepped(Run::new(settings.clone(), 1).unwrap(), generations)
    };
    window.start(run(&settings("maze-textbook", ""), 3000));
    window.start(run(&drawing, 0));
    for _ in 0..14 {
        window.start(run(&other, 0));
        window.start(run(&settings("maze-textbook", ""), 100));
    }
    let runs = window.reopened().kept_runs();
    assert!(runs.len() < 20 && runs.iter().any(|run| run.generations() == 3000));
    assert!([drawing, other].iter().all(|maze| runs.iter().any(|run| run.settings() == maze)));
}

#[test]
fn a_drawing_outlives_the_maze_that_is_generated_over_it() {
    let mut window = Window::open("maze");
    window.act(stroke("world.maze=S..G"));
    window.act(stroke("world.maze=S...G"));
    window.act(edit("world.maze=S.G"));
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
    window.act(NEXT);
    window.act(NEXT);
    window.act(Rewind(1));
    window.act(edit("evolution.elites=2"));
    window.act(NEXT);
    window.act(ReturnToBranch(0));

    let mut generations: Vec<u64> =
        window.reopened().kept_runs().iter().map(Run::generations).collect();
    generations.sort_unstable();
    assert_eq!(generations, [1, 2]);
}

#[test]
fn the_strokes_of_one_drawing_share_one_champion() {
    let mut window = solved("maze");
    for length in 1..12 {
        window.act(stroke(&format!("world.maze=S{}G", ".".repeat(length))));
        window.act(NEXT);
    }
    assert_eq!(window.reopened().autosave().champions.all().len(), 2);
}

#[test]
fn preferences_are_saved_as_they_change_and_one_bad_value_costs_no_other() {
    let mut window = Window::open("peaks");
    let path = window.folder.path().join("window.ron");
    window.act(ToggleProjector);
    window.until(|window| Preferences::load(&*window.storage).is_projector);
    std::fs::write(&path, "(version: 1, window_size: (0, 0), scale: 1.5)").unwrap();
    let loaded = Preferences::load(&*window.storage);
    let usual = Preferences::default();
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
    window.frames(2);
    window.settle();
    assert_eq!(window.run().population().size(), 7);
}

#[test]
fn a_lesson_comes_back_with_its_run_and_with_no_other() {
    let mut window = Window::open("peaks");
    for label in ["Lessons", "The lucky champion", "Next", "Restart", "Next"] {
        window.click(label);
    }
    window.settle();
    let mut window = window.reopened();
    window.click("Continue");
    window.settle();
    window.until_reported();
    assert!(window.shows("Predict:") && window.run().generations() == 1);
    window.click("Breed from it");
    assert!(!window.shows("Predict:") && window.run().generations() == 0);
}

#[test]
fn a_stroke_that_is_still_being_made_at_closing_is_kept_as_the_fork_that_it_would_be() {
    let mut window = solved("maze");
    let solved_at = window.run().generations();
    window.act(Rewind(3));
    window.harness.state_mut().world_mut().trigger(stroke("world.maze=S..G"));
    window.harness.state_mut().world_mut().run_schedule(bevy::app::Last);
    assert!(window.session().is_editing());
    let mut kept = window.reopened().kept_runs();
    kept.sort_by_key(Run::generations);
    assert_eq!(kept[0].settings(), &settings("maze", "world.maze=S..G"));
    assert!(
        kept[0].generations() == 2 && kept[1].generations() == solved_at && kept[1].is_solved()
    );
}

#[test]
fn of_two_files_the_later_ends_up_on_show() {
    let mut window = Window::open("flappy");
    let [maze, other] = ["maze.txt", "other.ron"].map(|name| window.folder.path().join(name));
    std::fs::write(&maze, "S..G").and(std::fs::write(&other, "(preset: peaks)")).unwrap();
    window.harness.state_mut().world_mut().trigger(OpenFile(maze));
    window.open_file(&other);
    assert_eq!(window.run().settings().preset_name(), "peaks");
}

#[derive(Default)]
struct InMemory(Mutex<BTreeMap<PathBuf, (Vec<u8>, SystemTime)>>);

impl Storage for InMemory {
    fn data_folder(&self) -> &Path {
        Path::new("in memory")
    }

    fn read(&self, path: &Path, _limit: u64) -> Result<Vec<u8>> {
        Ok(self.0.lock().unwrap().get(path).ok_or_else(|| invalid!("no such file"))?.0.clone())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.0.lock().unwrap().insert(path.to_owned(), (bytes.to_vec(), SystemTime::now()));
        Ok(())
    }

    fn remove(&self, path: &Path) {
        self.0.lock().unwrap().remove(path);
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, SystemTime)> {
        let files = self.0.lock().unwrap();
        files
            .iter()
            .filter(|(path, _)| path.parent() == Some(folder))
            .map(|(path, &(_, written))| (path.clone(), written))
            .collect()
    }
}

#[test]
fn the_app_needs_no_disk() {
    let mut window =
        Window::with_storage(Arc::new(InMemory::default()), tempfile::tempdir().unwrap());
    window.act(NEXT);
    window.act(ToggleProjector);
    let mut window = window.reopened();
    window.click("Continue");
    window.settle();
    assert!(window.run().generations() == 1 && window.get::<Preferences>().is_projector);
    assert!(window.autosave().champions.all().len() == 1 && !Path::new("in memory").exists());
}

#[test]
fn a_link_opens_at_its_last_edit_and_the_run_that_it_follows_is_kept() {
    let mut sent = stepped(Run::new(settings("maze-textbook", ""), 4).unwrap(), 30);
    sent.edit(changes("world.maze=S......G")).unwrap();
    let link = crate::store::Link { run: stepped(sent.clone(), 5), lesson: None }.write().unwrap();
    let mut window = solved("maze");
    let own = window.run().digest();
    window.act(OpenLink(link[..link.len() - 9].to_owned()));
    assert!(window.shows("damaged or cut off") && window.run().digest() == own);
    window.act(OpenLink(link));
    assert_eq!((window.run().digest(), window.run().settings()), (sent.digest(), sent.settings()));
    assert!(window.reopened().kept_runs().iter().any(|run| run.digest() == own));
}
