//! A champion mouse in mazes that it is given, and in races.

use egui::{Key, pos2};

use super::*;
use crate::app::champion::ChampionOnShow;
use crate::app::race::StartRace;
use crate::app::screens::Back;

const MAZE: &str = "S.......\n#######.\n........\n.#######\n.......G\n";

fn with_a_champion_in_a_file() -> Window {
    let mut window = Window::open("mouse");
    window.act(Control::ToggleTurbo);
    let path = window.folder.path().join("maze.txt");
    std::fs::write(&path, MAZE).unwrap();
    window.open_file(&path);
    window.until(|window| window.shows("Arrives in 25 moves"));
    window
}

#[test]
fn an_opened_maze_goes_to_the_champion_whose_walls_can_be_moved_as_it_runs() {
    let mut window = with_a_champion_in_a_file();
    assert!(
        window.shows("Flood fill: 25 moves") && window.run().settings() == &settings("mouse", "")
    );
    window.until(|window| window.stage().ticks() > 2);
    window.act(Control::TogglePause);
    let ticks = window.stage().ticks();
    window.click("Erase");
    window.drag(&[pos2(900.0, 420.0)]);
    window.until(|window| window.shows("the shortest route is 23"));
    assert_eq!(window.stage().ticks(), ticks);
    window.click("Undo");
    window.until(|window| window.shows("the shortest route is 25"));

    window.act(Back);
    window.click("Undo");
    window.until(|window| window.shows("the shortest route is 25"));

    window.click("Breed from it");
    assert!(
        !window.world().contains_resource::<ChampionOnShow>() && window.run().generations() == 0
    );
}

#[test]
fn a_race_by_hand_is_counted_in_moves_and_the_methods_can_race_too() {
    let mut window = with_a_champion_in_a_file();
    window.act(StartRace::Champions);
    for (key, times) in [
        (Key::ArrowDown, 1),
        (Key::ArrowRight, 7),
        (Key::ArrowDown, 2),
        (Key::ArrowLeft, 7),
        (Key::ArrowDown, 2),
        (Key::ArrowRight, 7),
    ] {
        (0..times).for_each(|_| window.harness.key_press(key));
        window.frames(90);
    }
    window.until(|window| window.shows(" tie!"));
    assert!(window.shows("You: arrived in 25 moves"));

    window.act(Back);
    window.click("Race these methods");
    window.until(|window| window.shows("4 tie for first place!"));
}
