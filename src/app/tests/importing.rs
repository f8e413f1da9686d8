//! Opening mazes of every kind, and starting new ones.

use super::*;
use crate::app::files::OpenText;
use crate::mazes::Layout;

fn paste(window: &mut Window, text: &str) {
    window.act(OpenText(text.to_owned()));
}

fn until_the_maze_is(window: &mut Window, maze: &str) {
    window.until(|window| &*window.run().settings().get(Layout::KEYS.maze) == maze);
}

#[test]
fn an_evident_maze_opens_at_once_and_its_reading_and_strategy_can_be_changed() {
    let mut window = Window::open("flappy");
    paste(&mut window, "XXXXX\nE---S\nXXXXX\n");
    until_the_maze_is(&mut window, "#####\nG...S\n#####\n");
    assert!(window.shows("Read with X as wall, - as open, S as start and E as goal"));
    assert!(window.shows("now MAP-Elites") && !window.shows("Mutation rate"));
    window.click("Keep Genetic");
    window.until(|window| window.shows("Mutation rate") && !window.shows("now MAP-Elites"));

    window.click("Change");
    window.click("Swap");
    window.frames(60);
    window.click("Open this maze");
    until_the_maze_is(&mut window, "#####\nS...G\n#####\n");
}

#[test]
fn a_doubtful_maze_waits_with_a_guess_that_the_legend_can_overrule() {
    let mut window = Window::open("flappy");
    paste(&mut window, "[[1, 1, 1, 1], [7, 0, 4, 9], [1, 1, 1, 1]]");
    assert!(
        window.shows("are a guess") && window.run().settings() == &settings("maze-textbook", "")
    );
    for (symbol, meaning) in [("4", "Open"), ("7", "Start"), ("9", "Goal")] {
        window.harness.get_by_role_and_label(Role::ComboBox, symbol).click();
        window.frames(4);
        window.harness.get_all_by_role_and_label(Role::Button, meaning).last().unwrap().click();
        window.frames(30);
    }
    window.until(|window| !window.shows("are a guess"));
    window.click("Open this maze");
    until_the_maze_is(&mut window, "####\nS..G\n####\n");
}

#[test]
fn escape_leaves_a_doubtful_maze_unopened() {
    let mut window = Window::open("maze");
    paste(&mut window, "[[1, 1, 1, 1], [7, 0, 4, 9], [1, 1, 1, 1]]");
    assert!(window.shows("Is this your maze?"));
    window.harness.key_press(egui::Key::Escape);
    window.frames(4);
    assert!(
        !window.shows("Is this your maze?") && window.run().settings() == &settings("maze", "")
    );
}

#[test]
fn a_maze_can_be_cleared_and_begun_anew_and_undo_brings_it_back() {
    let mut window = Window::open("maze");
    paste(&mut window, ".S#\n#G#\n");
    for (item, maze) in [("Clear the walls", ".S.\n.G.\n"), ("New, with blocks", "S..\n..G\n")] {
        window.click("New, clear, resize");
        window.click(item);
        until_the_maze_is(&mut window, maze);
    }
    window.click("Undo");
    until_the_maze_is(&mut window, ".S.\n.G.\n");
    window.click("File");
    assert!(window.shows("Save maze…"));
}
