use egui::{Key, pos2};

use super::*;

fn layout(window: &Window) -> Arc<str> {
    window.run().settings().get(crate::mazes::Layout::KEYS.maze)
}

#[test]
fn one_drag_is_one_edit_and_can_be_reset() {
    let mut window = Window::open("flappy");
    window.click("Next");
    window.settle();
    assert!(!window.shows("Reset Gravity"));
    window.slide("Gravity", 1.0);
    assert_eq!(
        (
            window.run().settings().get_named::<f32>("world.gravity").unwrap(),
            window.run().spec().edits.len()
        ),
        (2.0, 1)
    );
    window.click("Reset Gravity");
    assert_eq!(window.run().settings(), &settings("flappy", ""));
}

#[test]
fn settings_without_effect_are_hidden() {
    let mut window = Window::open("maze-textbook");
    assert!(
        window.shows("Mutation rate")
            && !window.shows("Tail length")
            && !window.shows("Mutation size")
    );
    window.harness.get_by_role_and_label(Role::ComboBox, "Strategy").click();
    window.frames(3);
    window.click("MAP-Elites");
    assert!(!window.shows("Mutation rate") && window.shows("Tail length"));
}

#[test]
fn a_typed_seed_restarts_the_run() {
    let mut window = Window::open("peaks");
    for (typed, seed) in [("7", 17), ("x", 17)] {
        window.harness.get_by_role_and_label(Role::TextInput, "Seed").click();
        window.frames(2);
        window.harness.get_by_role_and_label(Role::TextInput, "Seed").type_text(typed);
        window.harness.key_press(Key::Enter);
        window.frames(3);
        assert_eq!(window.run().seed(), seed);
    }
    assert!(window.shows("The seed must be a whole number"));
}

#[test]
fn two_clicks_compare_the_sliders_with_the_pinned_settings() {
    let mut window = Window::open("maze-textbook");
    window.click("Compare");
    window.click("Pin current settings as A");
    window.slide("Mutation rate", 0.88);
    window.click("Run comparison");
    window.settle();
    assert!(window.shows("B does worse") && window.shows("Goal: to reach the exit"));
}

#[test]
fn clicking_a_point_of_a_sweep_adopts_it() {
    let mut window = Window::open("peaks");
    window.click("Compare");
    window.click("Sweep");
    window.click("Run comparison");
    window.settle();
    let chart = window.harness.get_by_label_contains("Chart: Kangaroos tried (median)").rect();
    window.drag(&[chart.lerp_inside(vec2(0.05, 0.5))]);
    assert_eq!(window.run().settings().get_named::<f64>("evolution.mutation_rate").unwrap(), 0.001);
}

#[test]
fn a_lesson_shows_its_sliders_and_answers_after_its_comparison() {
    let mut window = Window::open("flappy");
    window.click("Lessons");
    window.click("No mutation");
    assert!(
        window.shows("Predict:") && !window.shows("Answer:") && !window.shows("Crossover rate")
    );
    window.click("Find out");
    assert!(!window.shows("Was it luck?"), "no prediction has been made");
    window.click("Nearly all");
    window.click("Find out");
    window.settle();
    assert!(
        window.shows("Answer:")
            && window.shows("You said: Nearly all")
            && window.shows("Mutation does better: it solves")
    );
    for label in ["Sweep", "Run comparison", "A against B"] {
        window.click(label);
    }
    assert!(window.shows("Answer:") && window.shows("Mutation does better"));
    window.click("Run comparison");
    window.settle();
    assert!(window.shows("Answer:") && window.shows("Mutation does better"));
    window.click("Next lesson");
    assert!(window.shows("Lesson 3 of") && !window.shows("You said"));
}

#[test]
fn a_teacher_writes_a_lesson_that_a_student_opens_from_its_link() {
    use crate::app::links::{LinkMade, OpenLink};
    let mut teacher = Window::open("flappy-textbook");
    let link = Arc::new(std::sync::Mutex::new(String::new()));
    let copied = link.clone();
    teacher.harness.state_mut().add_observer(move |made: bevy::prelude::On<LinkMade>| {
        *copied.lock().unwrap() = made.0.clone()
    });
    for label in ["Compare", "Pin current settings as A", "Lessons", "Save as lesson…"] {
        teacher.click(label);
    }
    teacher.type_into("Title", "“Wide” \"gaps\"#");
    teacher.type_into("Question", "Do they help?");
    teacher.click("Close");
    teacher.act(edit("world.gap=200"));
    teacher.act(crate::app::lessons::WriteLesson);
    teacher.frames(8);
    teacher.click("Copy link");
    teacher.settle();

    let mut student = Window::open("peaks");
    student.act(OpenLink(link.lock().unwrap().clone()));
    assert_eq!((student.run().settings(), student.run().seed()), (teacher.run().settings(), 1));
    assert!(
        student.shows("“Wide” \"gaps\"#")
            && student.shows("Gap 120 does better")
            && !student.shows("More world settings")
    );
    student.type_into("Your prediction", "A little");
    student.click("Find out");
    student.settle();
    assert!(
        student.shows("You said: A little")
            && student.shows("Gap 120 has to try")
            && !student.shows("Answer:")
    );
}

#[test]
fn ancestry_steps_back_to_the_first_generation() {
    let mut window = Window::open("flappy-textbook");
    for _ in 0..3 {
        window.click("Next");
        window.settle();
    }
    window.click("Ancestry");
    for generation in [4, 3, 2] {
        window.until(|window| {
            window.shows(&format!("of generation {generation} ")) && window.shows("Parent")
        });
        window.harness.get_all_by_label_contains("Parent").next().unwrap().click();
        window.frames(3);
    }
    assert!(window.shows("has no parents"));
}

#[test]
fn a_drawn_wall_is_one_edit_that_can_be_undone_and_survives_closing() {
    let mut window = Window::open("maze-textbook");
    let original = layout(&window);
    window.click("Draw");
    window.drag(&[pos2(700.0, 150.0), pos2(700.0, 400.0), pos2(700.0, 700.0)]);
    window.settle();
    let drawn = layout(&window);
    assert!(window.shows("walled off"), "{drawn}");
    window.click("Undo");
    window.settle();
    assert_eq!(layout(&window), original);
    window.click("Redo");
    let mut window = window.reopened();
    window.click("Continue");
    window.settle();
    assert_eq!(layout(&window), drawn);
}

#[test]
fn a_stroke_between_two_frames_draws_what_a_slow_one_does() {
    let (from, to) = (pos2(700.0, 200.0), pos2(700.0, 600.0));
    let [mut slow, mut quick] = ["maze-textbook"; 2].map(Window::open);
    let original = layout(&slow);
    slow.click("Draw");
    slow.drag(&[from, to]);
    slow.settle();
    quick.click("Draw");
    let button = |pos, pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: egui::Modifiers::NONE,
    };
    quick.harness.input_mut().events.extend([
        button(from, true),
        egui::Event::PointerMoved(to),
        button(to, false),
    ]);
    quick.frames(2);
    quick.settle();
    assert!(layout(&quick) == layout(&slow) && layout(&quick) != original);
}

#[test]
fn an_unmarked_maze_asks_for_two_clicks_and_a_trapped_search_for_one() {
    let mut window = Window::open("flappy");
    let path = window.folder.path().join("plain.txt");
    std::fs::write(&path, "...\n.#.\n...\n").unwrap();
    window.open_file(&path);
    assert!(window.shows("Click where its start is"));
    window.drag(&[pos2(670.0, 350.0)]);
    window.until(|window| window.shows("Click where its goal is"));
    window.drag(&[pos2(945.0, 630.0)]);
    window.until(|window| !window.shows("Click where"));
    window.click("Open this maze");
    window.settle();
    assert_eq!(
        (&*layout(&window), window.run().settings().preset_name()),
        ("S..\n.#.\n..G\n", "maze")
    );

    window.start(Run::new(settings("maze-textbook", "search.moves=9"), 1).unwrap());
    window.frames(2);
    let textbook = layout(&window);
    window.click("Switch to MAP-Elites");
    window.settle();
    assert!(layout(&window) == textbook && window.shows("Tail length"));
}

#[test]
fn a_lessons_name_for_an_arm_lasts_only_while_its_settings_do() {
    let mut window = Window::open("flappy");
    for label in ["Lessons", "The deceptive maze", "Both as often", "Find out"] {
        window.click(label);
    }
    window.settle();
    assert!(window.shows("Novelty does better") && !window.shows("Median fitness"));
    window.slide("Mutation rate", 0.95);
    window.click("Run comparison");
    window.settle();
    assert!(window.shows("B solves") && window.shows("Distance") && !window.shows("Novelty does"));
}

#[test]
fn a_sweeps_title_names_what_was_changed() {
    let mut window = Window::open("maze-textbook");
    window.act(stroke("world.maze=S..G evolution.mutation_rate=0.3"));
    for label in ["Compare", "Sweep", "Run comparison"] {
        window.click(label);
    }
    window.settle();
    window.harness.get_by_label("Beetles tried (median), on maze-textbook with Maze changed");
}

#[test]
fn the_live_plot_is_exported_with_what_was_run() {
    let mut window = Window::open("peaks");
    let folder = window.folder.path().to_owned();
    window.get::<crate::app::desktop::dialog::Picker>().start_in(folder.clone());
    window.act(NEXT);
    window.act(edit("evolution.elites=3"));
    window.click("Export…");
    window.type_into("Title", "<b>&");
    for label in ["SVG", "Page", "Save"] {
        window.click(label);
    }
    window.harness.key_press(Key::Enter);
    window.until(|_| folder.join("figure.svg").exists());
    let svg = std::fs::read_to_string(folder.join("figure.svg")).unwrap();
    for part in [
        "height=\"2000\"",
        "&lt;b&gt;&amp;",
        "peaks, seed 1. In generation 2: Elites 3.",
        "mean and spread",
        "Generation",
    ] {
        assert!(svg.contains(part), "{part}");
    }
}

#[test]
fn typed_numbers_are_understood_or_refused() {
    let mut window = Window::open("flappy");
    for (label, key, typed, expected, said) in [
        ("Population", "evolution.population", "2.000", 96.0, "write 2000 or 2"),
        ("Population", "evolution.population", "1,000", 1000.0, ""),
        ("Mutation rate", "evolution.mutation_rate", "0,125", 0.125, ""),
        ("Gap", "world.gap", "1,000", 120.0, "write 1000 or 1"),
        ("Population", "evolution.population", "3", 3.0, "Elites is lowered from 5 to 2"),
    ] {
        window.harness.get_by_role_and_label(Role::SpinButton, label).click();
        window.frames(3);
        window.harness.event(egui::Event::Text(typed.to_owned()));
        window.harness.key_press(Key::Enter);
        window.frames(4);
        assert!(
            window.run().settings().get_named::<f64>(key).unwrap() == expected
                && window.shows(said),
            "{typed}"
        );
    }
}

#[test]
fn on_an_upright_screen_the_side_panels_stand_under_the_stage() {
    let mut window = Window::open("flappy");
    // The harness keeps a margin of eight points.
    window.harness.set_size(vec2(916.0, 1200.0));
    window.frames(4);
    let place = |label| window.harness.get_by_label(label).rect();
    let gravity = window.harness.get_by_role_and_label(Role::Slider, "Gravity").rect();
    assert!(gravity.top() > 600.0 && gravity.right() < 450.0);
    assert!(place("Seed").top() > 600.0 && place("Seed").left() > 450.0);
    assert_eq!(place("Compare").center().y, place("File").center().y);
}

#[test]
fn a_mistake_in_a_formula_is_shown_while_the_last_good_one_runs_on() {
    let mut window = Window::open("formula");
    window.act(NEXT);
    let mut type_in = |text: &str| {
        window.harness.get_by_role_and_label(Role::MultilineTextInput, "Formula").click();
        window.frames(2);
        window.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        window.harness.event(egui::Event::Text(text.to_owned()));
        window.harness.key_press(Key::Enter);
        window.frames(30);
        let formula: Arc<str> = window.run().settings().get_named("world.formula").unwrap();
        (formula.starts_with(text), window.shows("Write “2*x”"), window.run().generations())
    };
    assert_eq!(type_in("2x + y"), (false, true, 1));
    assert_eq!(type_in("SIN(x) + y**2"), (true, false, 1));
    assert_eq!(type_in("a + b + c"), (true, false, 0));
    assert!(window.shows("Slice along"));
    window.click("Examples");
    assert!(window.shows("Yours: SIN(x) + y**2"));
    window.click("Rastrigin in one variable");
    assert!(
        window.shows("Goal: get down to 0.001") && window.run().population().genome_length() == 1
    );
}
