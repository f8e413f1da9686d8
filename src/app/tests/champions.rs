//! A champion on its own, in a league and in races.

use egui::Key;

use super::*;
use crate::app::champion::ChampionOnShow;
use crate::app::files::Pick;
use crate::app::league::{LeagueOnShow, RankFiles};
use crate::app::race::StartRace;
use crate::app::screens::Mode;
use crate::app::staging::Replay;
use crate::app::worlds::EditWorld;
use crate::sim::{Champion, Label};
use crate::testing::finished;

impl Window {
    fn save_champion(
        &self,
        file: &str,
        preset: &str,
        changes: &str,
        seed: u64,
    ) -> std::path::PathBuf {
        let path = self.folder.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        finished(&settings(preset, changes), seed).champion().unwrap().save(&path).unwrap();
        path
    }

    fn mode(&self) -> Mode {
        **self.world().resource::<bevy::prelude::State<Mode>>()
    }

    fn staged_world(&self) -> String {
        self.world().resource::<Replay>().world().world_name()
    }

    fn until_written(&mut self) {
        self.until(|window| !window.autosave().is_busy());
    }
}

#[test]
fn every_panel_follows_an_opened_champion_and_none_touches_the_run() {
    let mut window = Window::open("flappy-arcade");
    let path = window.save_champion("bird.ron", "flappy", "world.gravity=0.45", 1);
    let run = window.run().spec().clone();
    window.open_file(&path);
    window.until(|window| {
        window.shows("Finishes 100% of 1,000 unseen courses in flappy with Gravity 0.45")
    });
    assert!(
        !window.shows("Mutation rate")
            && !window.shows("Diversity")
            && window.shows("Where it survives")
    );
    window.slide("Gap", 0.0);
    window.until(|window| {
        window.shows("Finishes 0% of 1,000 unseen courses in flappy with Gravity 0.45, Gap 40")
    });
    for key in [Key::N, Key::T, Key::R, Key::C] {
        window.harness.key_press(key);
    }
    window.click("Race it");
    window.settle();
    assert_eq!(
        (window.mode(), &*window.staged_world()),
        (Mode::Race, "flappy with Gravity 0.45, Gap 40")
    );
    window.click("Back to the champion");
    assert!(*window.run().spec() == run && window.run().generations() == 0);

    window.drag(&[egui::pos2(700.0, 760.0)]);
    let there = window.staged_world();
    assert!(there.contains("Pipe speed") && !there.contains("Gap 40"), "{there}");
    window.click("Breed from it");
    assert_eq!((window.mode(), window.run().settings().world_name()), (Mode::Evolving, there));
    assert_eq!(window.run().population().genome(0), Champion::load(&path).unwrap().genes());
}

#[test]
fn a_maze_that_is_opened_beside_a_champion_is_for_it() {
    let mut window = Window::open("maze-textbook");
    let route = window.save_champion("route.ron", "maze", "world.maze=S.G", 1);
    let maze = window.folder.path().join("long.txt");
    std::fs::write(&maze, "S....G").unwrap();
    window.open_file(&route);
    window.open_file(&maze);
    window.until(|window| window.shows("stops 3 short of the goal"));
    assert_eq!(window.run().settings(), &settings("maze-textbook", ""));
}

#[test]
fn a_named_champion_is_kept_found_renamed_and_deleted() {
    let mut window = Window::open("peaks");
    window.harness.state_mut().add_observer(|event: bevy::prelude::On<Pick>| {
        assert!(matches!(&*event, Pick::Place(name, _) if name == "山-top-Class-4.ron"))
    });
    window.act(NEXT);
    window.until_reported();
    window.click("Save…");
    window.type_into("Name", "山/top");
    window.type_into("Author", "Class 4");
    window.harness.key_press(Key::Enter);
    window.frames(3);
    let named = window.run().champion_genes().unwrap().to_vec();
    window.until_written();
    assert!(window.shows("File name"), "Enter also answered the file dialog");
    *window.get() = crate::app::desktop::dialog::Picker::default();
    window.act(Control::ToggleTurbo);

    let mut window = window.reopened();
    window.act(crate::app::screens::ShowScene(2));
    window.click("KEPT CHAMPIONS (2)");
    window.type_into("Find a champion", "class");
    let made_at = window
        .autosave()
        .champions
        .all()
        .iter()
        .find(|kept| kept.title == "山/top, by Class 4")
        .unwrap()
        .made_at;
    window.click("Rename");
    window.type_into("Name", "שלום עולם");
    window.harness.key_press(Key::Enter);
    window.frames(3);
    window.until_written();
    window.click("Watch");
    window.settle();
    let opened = &window.world().resource::<ChampionOnShow>().champion;
    assert_eq!(
        (opened.genes(), &opened.label, opened.made_at),
        (&*named, &Label::new("שלום עולם", "Class 4"), Some(made_at))
    );
    window.click("Delete");
    window.click("Delete it for good");
    assert_eq!(
        window
            .reopened()
            .autosave()
            .champions
            .all()
            .iter()
            .map(|kept| &kept.title)
            .collect::<Vec<_>>(),
        ["Seed 1"]
    );
}

#[test]
fn a_class_is_ranked_watched_and_raced() {
    let mut window = Window::open("peaks");
    window.save_champion("class/easy.ron", "flappy", "world.gap=300", 1);
    let folder = window.save_champion("class/honest.ron", "flappy", "", 1).with_file_name("");
    std::fs::write(folder.join("notes.txt"), "hello").unwrap();
    window.act(RankFiles(vec![folder]));
    window.act(EditWorld(changes("world.narrowing=10")));
    window.until(|window| window.world().resource::<LeagueOnShow>().table.is_some());
    assert!(
        window.shows("2 champions in flappy with Narrowing 10")
            && window.shows("notes.txt: this is not a champion")
    );
    for (preset, heading) in [
        (settings("flappy-arcade", ""), "in flappy-arcade,"),
        (settings("flappy", "world.narrowing=10"), "Narrowing 10,"),
    ] {
        window.act(crate::app::runs::OpenSettings(preset.into()));
        window.until(|window| window.shows(heading));
    }
    window.click("Watch easy");
    assert_eq!(
        (window.mode(), &*window.staged_world()),
        (Mode::Champion, "flappy with Narrowing 10")
    );
    window.click("Back to the league");
    window.click("Race them all");
    window.trigger(Control::SetSpeed(8));
    window.until(|window| window.shows("honest wins!"));
    window.click("Back to the league");
    assert!(window.shows("Save as CSV"));
}

#[test]
fn named_ghosts_fly_on_after_the_player_and_the_end_has_a_result() {
    let mut window = Window::open("flappy");
    let path = window.folder.path().join("bird.ron");
    let bird = finished(&settings("flappy", ""), 1).champion().unwrap();
    Champion { label: Label::new("Swift", ""), ..bird }.save(&path).unwrap();
    window.act(StartRace::Against(path));
    window.harness.key_press(Key::Space);
    window.until(|window| window.shows("Swift wins!"));
    assert!(window.stage().ticks() == 10_000 && window.shows("You: 0 pipes, crashed"));
    window.click("Race again");
    assert_eq!((window.stage().ticks(), window.stage().alive()), (0, 2));
}
