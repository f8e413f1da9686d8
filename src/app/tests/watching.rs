use egui::Key;

use super::*;
use crate::app::race::StartRace;
use crate::app::staging::Replay;
use crate::testing::{finished, stepped};

/// The digest that the run's spec gives without any window.
fn unwatched(run: &Run) -> u64 {
    stepped(Run::start(run.spec().clone()).unwrap(), run.generations()).digest()
}

#[test]
fn speed_frame_rate_and_patience_never_change_a_run() {
    for (preset, speed_index, seconds, moves_on, shows_every_round) in [
        ("flappy", 2, 0.1, true, false),
        ("flappy", 8, 0.013, false, true),
        ("flappy", 2, 0.25, true, true),
        ("flappy-textbook", 8, 0.2, false, false),
        ("maze-textbook", 0, 0.21, true, false),
        ("maze", 6, 0.007, true, false),
        ("peaks", 4, 0.05, true, false),
    ] {
        let mut window = Window::open(preset);
        *window.get() = Playback { is_paused: false, speed_index, ..Default::default() };
        let mut preferences = window.get::<Preferences>();
        preferences.moves_on = moves_on;
        preferences.shows_every_round = shows_every_round;
        while !window.session().has_stopped() {
            headless::advance(window.harness.state_mut(), seconds);
        }
        let expected = finished(&settings(preset, ""), 1);
        assert_eq!(
            (window.run().digest(), window.run().steps()),
            (expected.digest(), expected.steps()),
            "{preset} in speed_index {speed_index}"
        );
    }
}

#[test]
fn a_solved_run_says_so_replays_its_champion_and_can_go_on() {
    let mut window = Window::open("flappy-textbook");
    window.click("⚡ Turbo");
    window.settle();
    window.until_reported();
    let solved_at = window.run().generations();
    assert!(
        window.shows(&format!("Solved in generation {solved_at}"))
            && window.shows("unseen courses")
    );
    assert_eq!(window.stage().agents().len(), 1);
    window.click("Keep evolving");
    window.until(|window| window.run().generations() > solved_at);
}

#[test]
fn sliders_stay_live_in_turbo_and_the_run_stays_repeatable() {
    let mut window = Window::open("maze-textbook");
    window.act(edit("search.moves=10 goal.generations=1000000000"));
    window.trigger(Control::ToggleTurbo);
    window.until(|window| window.run().generations() > 0);
    window.slide("Crossover rate", 0.1);
    let edited_at = window.run().spec().edits[0].generation;
    window.until(|window| window.session().is_turbo() && window.run().generations() > edited_at);
    window.act(Control::TogglePause);
    assert_eq!(window.run().digest(), unwatched(window.run()));
}

#[test]
fn each_scene_keeps_its_run_down_to_the_tick() {
    let mut window = Window::open("flappy");
    for key in [Key::N, Key::S, Key::S, Key::Num2, Key::N, Key::N, Key::Num1] {
        window.harness.key_press(key);
        window.frames(1);
        window.settle();
    }
    let states = [0, 1, 2].map(|scene| {
        window.act(crate::app::screens::ShowScene(scene));
        (window.run().generations(), window.stage().ticks())
    });
    assert_eq!(states, [(1, 2), (2, 0), (0, 0)]);
}

#[test]
fn a_fork_leaves_the_old_future_to_return_to() {
    let mut window = Window::open("maze-textbook");
    window.act(Control::ToggleTurbo);
    let old_future = window.run().clone();
    window.drag(&[egui::pos2(400.0, 830.0)]);
    window.settle();
    assert!(
        window.shows("try another future (a fork)")
            && window.run().generations() < old_future.generations()
    );
    assert_eq!(window.run().digest(), unwatched(window.run()));

    window.act(edit("evolution.mutation_rate=0.01"));
    window.act(Control::ToggleTurbo);
    assert!(
        window.run().digest() != old_future.digest()
            && window.run().digest() == unwatched(window.run())
    );
    window.click("Other futures");
    window.harness.get_by_label_contains("Return to generation").click();
    window.frames(3);
    assert_eq!(window.run().digest(), old_future.digest());
}

#[test]
fn the_player_is_an_entity_that_never_touches_the_run() {
    let mut window = Window::open("flappy-textbook");
    window.act(Control::ToggleTurbo);
    let digest = window.run().digest();
    window.click("Race it");
    window.settle();
    window.harness.key_press(Key::Space);
    window.until(|window| !Replay::is_player_alive(window.stage()));
    let player = window.stage().agent(1).unwrap().get::<crate::ecs::Fitness>().unwrap();
    // One flap lasts 48 ticks, where none lasts 34.
    assert_eq!((player.ticks, window.stage().alive()), (48, 1));
    assert!(window.shows("You: 0 pipes, crashed") && window.run().digest() == digest);
}

#[test]
fn a_fork_at_the_first_generation_keeps_its_sibling_through_more_edits() {
    let mut window = Window::open("peaks");
    window.act(NEXT);
    window.act(Rewind(1));
    window.act(edit("evolution.elites=2"));
    window.act(edit("evolution.elites=3"));

    assert!(window.shows("Other futures"));
}

#[test]
fn raising_the_cap_puts_the_population_back_on_stage() {
    let mut window = Window::open("flappy");
    window.act(edit("goal.generations=1"));
    window.act(NEXT);

    assert!(window.shows("Not solved in 1 generation"));
    window.act(edit("goal.generations=9"));
    assert_eq!(window.stage().alive(), 96);
}

#[test]
fn a_held_key_toggles_once() {
    let mut window = Window::open("peaks");
    for _ in 0..4 {
        window.harness.key_down(Key::P);
        window.frames(1);
        assert!(window.get::<Preferences>().is_projector);
    }
}

#[test]
fn ghosts_race_at_any_pace() {
    let mut window = Window::open("flappy-textbook");
    window.act(Control::ToggleTurbo);
    window.act(edit("world.ticks_per_second=30"));
    window.act(StartRace::Champions);

    assert_eq!(window.stage().agents().len(), 2);
}

#[test]
fn a_run_that_gives_up_says_what_killed_its_best() {
    let mut window = Window::open("flappy");
    window.act(edit("world.gravity=20 goal.generations=1"));
    window.act(NEXT);

    window.until_reported();
    assert!(window.shows("dies on the floor") && window.shows("a stronger Flap"));
}

#[test]
fn a_walker_makes_every_move_that_is_tapped_or_pointed_at() {
    let mut window = Window::open("maze-textbook");
    window.act(stroke("world.maze=S..G"));
    window.act(StartRace::Alone);
    (0..3).for_each(|_| window.harness.key_press(Key::ArrowRight));
    window.frames(60);
    assert!(window.shows("You: arrived in 3 moves"));

    window.act(crate::app::screens::Back);
    window.act(StartRace::Alone);
    window.drag(&[egui::pos2(950.0, 400.0); 60]);
    assert!(window.shows("You: arrived in 3 moves"));
}

#[test]
fn the_pace_is_the_same_at_any_frame_rate() {
    let ticks = [30, 60, 144].map(|rate| {
        let mut window = Window::open("flappy");
        window.get::<Playback>().is_paused = false;
        for _ in 0..rate / 2 {
            headless::advance(window.harness.state_mut(), 1.0 / rate as f32);
        }
        window.stage().ticks()
    });
    assert!(ticks.iter().all(|ticks| (29..=30).contains(ticks)), "{ticks:?}");
}

#[test]
fn the_curve_has_every_champion_on_unseen_courses_and_forks_with_the_run() {
    let mut run = Run::new(settings("flappy", ""), 1).unwrap();
    let mut expected = std::collections::BTreeMap::new();
    while !run.is_finished() {
        run.step();
        let champion = run.champion().unwrap().with_report(Default::default());
        expected.insert(champion.record.generation, champion.report.unwrap().means[0].1);
    }
    let mut window = Window::open("flappy");
    window.act(Control::ToggleTurbo);
    window.until(|window| window.session().branch.curve == expected);
    assert!(expected.len() > 3 && window.shows("64.0 pipes"));

    window.act(Rewind(6));
    window.act(edit("evolution.mutation_rate=0.5"));
    assert_eq!(window.session().other_branches[0].curve, expected);
    assert!(window.session().branch.curve.iter().eq(expected.range(..6)));

    // A checkpoint holds only its last champion, so the others come from its replay.
    window.start(run);
    window.until(|window| window.session().branch.curve == expected);
}

#[test]
fn a_projector_shows_the_brain_in_place_of_the_sliders() {
    let mut window = Window::open("flappy");
    window.act(crate::app::preferences::ToggleProjector);
    assert!(window.shows("The leader: 0 pipes") && !window.shows("Mutation rate"));
    window.click("Sliders");
    assert!(window.shows("The leader: 0 pipes") && window.shows("Mutation rate"));
}
