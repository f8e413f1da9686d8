use std::sync::atomic::{AtomicUsize, Ordering};

use super::rules::Column;
use super::*;
use crate::compute::Compute;
use crate::evolution::Population;
use crate::files::Document;
use crate::sim::{Champion, Run};
use crate::testing::random;
use crate::testing::{changes, finished, settings, stepped};
use crate::trials::{Course, Report, Test};

fn scene(preset: &str, changes: &str) -> Flappy {
    Flappy::build(&settings(preset, changes)).unwrap()
}

fn report(champion: Champion) -> Report {
    champion.with_report(Compute::default()).report.unwrap()
}

/// The fitness of a bird whose output is its bias alone.
fn fitness_with_bias(scene: &Flappy, bias: f32) -> f32 {
    let bird = Population::from_iter([[&[0.0; 36][..], &[bias]].concat()]);
    scene.fly(&bird, &Test::fresh(10_000, 1, &mut random(1)), Compute::default())[0].fitness.score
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
fn a_narrowing_gap_closes_on_a_perfect_flight() {
    let closing =
        scene("flappy", "world.gravity=0 world.gap_min=300 world.gap_max=300 world.narrowing=10");
    // The bird is 30 high, so it fits through ten gaps, from 120 down to 30. A pipe takes 154 ticks.
    assert_eq!(fitness_with_bias(&closing, -1.0), rules::score(10, 10 * 154 + 107));
    assert!(closing.obstacle().unwrap().reason.starts_with("After 10 pipes"));
}

#[test]
fn training_in_a_narrowing_world_gets_to_its_narrow_gaps() {
    let run = stepped(Run::new(settings("flappy", "world.narrowing=2"), 1).unwrap(), 30);
    assert!(mean_pipes(&run) > 22.0, "{}", mean_pipes(&run));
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
    assert_eq!(
        physics.sense(256.0, -10.0, physics.gap_at(0, 178.0), 192.0, 144.0),
        [-0.25, 28.0 / 512.0, 0.5, -1.0, 147.0 / 512.0, -0.125]
    );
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
        let physics = scene(preset, "").physics;
        let course = Test::fresh(1, 1, &mut random(7)).courses[0].opening_with([0, u32::MAX]);
        let found: std::collections::BTreeSet<u32> =
            (0..5000).map(|pipe| physics.gap_centre(&course, pipe) as u32).collect();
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
    let courses = &run.environment().test.as_ref().unwrap().courses;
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
        .map(|bird| (bird.clone(), report(bird)))
        .find(|(_, report)| report.share() < 0.9)
        .unwrap();
    assert_eq!(
        report.finished + report.failures.iter().map(|(_, times)| times).sum::<usize>(),
        report.courses
    );
    let (course, tick) = report.failed_courses[0].clone();
    champion.environment.test = Some(Test { ticks: 10_000, courses: vec![course] });
    assert_eq!(champion.replay(), rules::score(tick / 154, tick));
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

fn mean_pipes(run: &Run) -> f64 {
    report(run.champion().unwrap()).means[0].1
}

#[test]
fn a_champion_never_gives_way_to_a_much_worse_bird() {
    for (preset, changes) in
        [("flappy", "world.pipe_speed=10"), ("flappy-textbook", "evolution.strategy=random")]
    {
        let mut run = Run::new(settings(preset, changes), 2).unwrap();
        let mut best = 0.0_f64;
        for _ in 0..14 {
            run = stepped(run, 21);
            let pipes = mean_pipes(&run);
            let is_at_goal = run.progress().solved_at == Some(run.generations());
            assert!(is_at_goal || pipes > 0.8 * best, "{preset}: {best} pipes fell to {pipes}");
            best = best.max(pipes);
        }
        assert!(best > 30.0, "{preset}: {best}");
    }
}

#[test]
fn wrecking_the_population_leaves_the_champion_alone() {
    let mut run = finished(&settings("flappy-textbook", ""), 1);
    let at_goal = mean_pipes(&run);
    run.edit(changes("evolution.elites=0 evolution.mutation_rate=1 evolution.mutation_size=3"))
        .unwrap();
    assert!(mean_pipes(&stepped(run, 5)) >= 0.95 * at_goal);
}

#[test]
fn a_lucky_bird_is_crowned_at_the_goal_and_a_better_one_takes_the_title_back() {
    let hard_world = settings("flappy-textbook", "world.pipe_speed=10 goal.pipes=30");
    let is_reinstated = |run: &Run| {
        assert_eq!(Some(run.champion().unwrap().record.generation), run.progress().solved_at);
        let later = stepped(Run::from_text(&run.to_ron().unwrap()).unwrap(), 1);
        later.champion().unwrap().record.generation < run.generations()
            && mean_pipes(&later) > mean_pipes(run)
    };
    assert!(
        (1..60)
            .map(|seed| finished(&hard_world, seed))
            .filter(Run::is_solved)
            .any(|run| is_reinstated(&run))
    );
}

#[test]
fn a_fast_thin_pipe_cannot_jump_over_a_bird() {
    for speed in [31, 32, 45, 77, 100] {
        let [through, into] = [300, 400].map(|gap| {
            let world = format!("world.gravity=0 world.pipe_width=1 world.pipe_speed={speed} world.gap_min={gap} world.gap_max={gap}");
            fitness_with_bias(&scene("flappy-textbook", &world), -1.0)
        });
        assert!(through > 10_000.0 && into < 120.0, "at speed {speed}: {through} and {into}");
    }
}

#[test]
fn a_cancelled_exam_leaves_the_run_as_it_was() {
    let solved = finished(&settings("flappy", ""), 1);
    let before = stepped(Run::new(settings("flappy", ""), 1).unwrap(), solved.generations() - 1);
    for patience in [0, 30, 500, 900] {
        let (mut run, asked) = (before.clone(), AtomicUsize::new(0));
        let is_cancelled = || asked.fetch_add(1, Ordering::Relaxed) >= patience;
        assert!(!run.step_with(Compute::one_thread().until(&is_cancelled)));
        assert_eq!(run.to_ron().unwrap(), before.to_ron().unwrap());
        assert_eq!(stepped(run, 1).to_ron().unwrap(), solved.to_ron().unwrap());
    }
}

#[test]
fn a_reward_counts_flaps_and_the_miss_and_senses_shape_the_export() {
    let score = |reward: &str, bias: f32| {
        let world =
            settings("flappy-textbook", "brain.hidden=[] world.gap_min=400 world.gap_max=400");
        let run = crate::sim::Run::new(world.with("reward.formula", reward).unwrap(), 1).unwrap();
        run.environment().fitness_of(&[0.0, 0.0, 0.0, 0.0, bias], Compute::one_thread())
    };
    // One falls 297.5 in 34 ticks, and the other rises 5.5 in each of 52.
    assert_eq!(["ticks", "flaps", "miss"].map(|reward| score(reward, -1.0)), [34.0, 0.0, 197.5]);
    assert_eq!(["ticks", "flaps", "miss"].map(|reward| score(reward, 1.0)), [52.0, 52.0, 386.0]);

    let seeing =
        settings("flappy", "senses.pipe_distance=false senses.next_gap=true goal.exam_courses=50");
    let champion = finished(&seeing, 1).champion().unwrap();
    assert_eq!(champion.export()["inputs"][3], "(next_gap_centre - y) / height");
    assert_eq!(champion.network().unwrap().shape().input_scale.len(), 4);
}
