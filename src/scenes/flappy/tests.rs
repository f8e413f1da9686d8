use super::rules::Column;
use super::*;
use crate::sim::Run;
use crate::testing::{finished, settings, stepped};

fn scene(preset: &str, changes: &str) -> Flappy {
    let mut scene = Flappy::build(&settings(preset, changes)).unwrap();
    scene.begin(1, 0);
    scene
}

/// The fitness of a bird whose output is its bias alone.
fn fitness_with_bias(scene: &Flappy, bias: f32) -> f32 {
    let mut genes = vec![0.0; scene.space.length()];
    genes[36] = bias;
    let mut rounds = [Fitness::default()];
    scene.evaluate(&Population::of_one(&genes), &mut rounds, Compute::default());
    rounds[0].score
}

#[test]
fn textbook_flights_have_the_known_scores() {
    let textbook = scene("flappy-textbook", "");
    assert_eq!([-1.0, 0.0, 1.0].map(|bias| fitness_with_bias(&textbook, bias)), [34.0, 34.0, 52.0]);
    let weightless =
        scene("flappy-textbook", "world.gravity=0 world.gap_min=300 world.gap_max=300");
    assert_eq!(fitness_with_bias(&weightless, -1.0), 16_400.0);
}

#[test]
fn touching_is_not_crossing() {
    let level_flight = |centre: u32| {
        fitness_with_bias(
            &scene(
                "flappy-textbook",
                &format!("world.gravity=0 world.gap_min={centre} world.gap_max={centre}"),
            ),
            -1.0,
        )
    };
    // The pipe's left edge is first within the bird's box, at 79, after 107 ticks.
    assert_eq!([254, 255, 345, 346].map(level_flight), [107.0, 16_400.0, 16_400.0, 107.0]);
}

#[test]
fn a_bird_senses_the_pipe_that_it_has_not_left_behind() {
    let physics = scene("flappy-arcade", "").physics;
    let ahead = |lefts: [f32; 3]| {
        physics
            .column_ahead(lefts.into_iter().zip(0..).map(|(left, number)| Column { left, number }))
            .number
    };
    assert_eq!(
        [ahead([300.0, 6.0, 150.0]), ahead([300.0, 5.0, 150.0]), ahead([-40.0, 5.0, -9.0])],
        [1, 2, 1]
    );
    assert_eq!(physics.sense(256.0, -10.0, 178.0, 144.0), [-0.25, 28.0 / 512.0, 0.5, -1.0]);
}

#[test]
fn arcade_birds_flap_to_minus_nine_and_fall_at_ten_at_most() {
    let physics = scene("flappy-arcade", "").physics;
    assert_eq!(
        [physics.fly(100.0, 4.0, true), physics.fly(100.0, 10.0, false)],
        [(91.0, -9.0), (110.0, 10.0)]
    );
    let mut column = Column { left: -48.0, number: 1 };
    assert_eq!([(); 2].map(|()| physics.scroll(&mut column)), [false, true]);
    assert_eq!(column, Column { left: 397.0, number: 4 });
}

#[test]
fn gaps_cover_the_worlds_range_and_no_mutation_leaves_it() {
    for (preset, expected) in
        [("flappy", (150..=449).step_by(1)), ("flappy-arcade", (150..=220).step_by(10))]
    {
        let (physics, mut course) = (scene(preset, "").physics, Course::fresh(7).excerpt(0, 2));
        course.redraw(0, 0);
        course.redraw(1, u32::MAX);
        let found: std::collections::BTreeSet<u32> =
            (0..5000).map(|pipe| course.gap_centre(pipe, &physics) as u32).collect();
        assert!(found.into_iter().eq(expected), "{preset}");
    }
}

#[test]
fn impassable_worlds_are_refused_in_plain_words() {
    for (change, cause) in [
        ("world.gap=29", "smaller than the bird"),
        ("world.gap_max=700", "outside the field"),
        ("world.start_y=5", "outside the field"),
    ] {
        let error = Flappy::build(&settings("flappy", change)).err().unwrap().to_string();
        assert!(error.contains("cannot be passed") && error.contains(cause), "{error}");
    }
}

#[test]
fn deadly_courses_are_kept_and_flown_first() {
    let run = stepped(
        Run::new(settings("flappy-arcade", "courses.fresh=3 courses.hard=4"), 1).unwrap(),
        60,
    );
    let courses = &(run.scene() as &dyn Any).downcast_ref::<Flappy>().unwrap().test.courses;
    assert_eq!(
        courses.iter().map(Course::is_hard).collect::<Vec<_>>(),
        [true, true, true, true, true, false, false, false]
    );
}

#[test]
fn a_report_card_accounts_for_every_course_and_its_failures_replay() {
    let lucky =
        (1..).map(|seed| finished(&settings("flappy-textbook", ""), seed).champion().unwrap());
    let (mut champion, report) = lucky
        .map(|bird| (bird.clone(), bird.report().unwrap()))
        .find(|(_, report)| report.share() < 0.9)
        .unwrap();
    assert_eq!(
        report.survived + report.deaths.iter().map(|(_, times)| times).sum::<usize>(),
        report.courses
    );
    let failure = &report.failures[0];
    champion.scene.rehearse(&champion.genes, Some(&failure.test)).unwrap();
    assert_eq!(champion.replay(), rules::score(failure.tick / 154, failure.tick));
}

#[test]
fn exported_json_reproduces_its_own_samples() {
    let bird = finished(
        &settings("flappy", "brain.hidden=[5,3] brain.activation=tanh goal.generations=2"),
        1,
    )
    .champion()
    .unwrap()
    .export();
    let numbers =
        |list: &serde_json::Value| -> Vec<f64> { serde_json::from_value(list.clone()).unwrap() };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for sample in bird["samples"].as_array().unwrap() {
        let mut values: Vec<f64> = numbers(&sample["inputs"])
            .iter()
            .zip(numbers(&bird["input_scale"]))
            .map(|(x, scale)| x * scale)
            .collect();
        for layer in bird["layers"].as_array().unwrap() {
            let rows = layer["weights"].as_array().unwrap().iter().zip(numbers(&layer["biases"]));
            let activate = |x: f64| {
                if layer["activation"] == "tanh" {
                    libm::tanh(x)
                } else {
                    1.0 / (1.0 + libm::exp(-x))
                }
            };
            values = rows.map(|(row, bias)| activate(dot(&numbers(row), &values) + bias)).collect();
        }
        assert!((values[0] - sample["output"].as_f64().unwrap()).abs() < 2e-4);
    }
}
