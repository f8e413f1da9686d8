//! A run is its spec: engines, threads, vector widths, saving and rewinding change no bit.

use proptest::prelude::*;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::*;
use crate::compute::Compute;
use crate::ecs::{Brain, Fitness, Genome, Stage};
use crate::files::Document;
use crate::scenes;
use crate::settings::Settings;
use crate::sim::staging::{EcsEngine, play_while};
use crate::testing::{any_value, changes, random, seeded, settings, stepped};
use crate::work::Slices;

fn outcome(run: &Run) -> (u64, u64, Option<ChampionRecord>) {
    (run.digest(), run.steps(), run.progress().champion.clone())
}

/// A preset with many settings changed at random, kept small enough for the ECS engine.
fn any_settings(seed: u64) -> Settings {
    let random = &mut random(seed);
    let (schema, preset) = scenes::presets().choose(random).unwrap();
    let mut settings = Settings::preset(preset.name).unwrap();
    for _ in 0..14 {
        let setting = schema.settings.choose(random).unwrap();
        let changed =
            any_value(setting, random).and_then(|value| settings.with(setting.key, value).ok());
        settings =
            changed.filter(|changed| Environment::build(changed).is_ok()).unwrap_or(settings);
    }
    let population = f64::from(random.random_range(2..90));
    for (key, most) in [
        ("evolution.population", population),
        ("world.ticks", 400.0),
        ("courses.fresh", 3.0),
        ("goal.exam_courses", 70.0),
        ("search.moves", 200.0),
    ] {
        if schema.setting(key).is_ok() {
            settings =
                settings.with(key, settings.get_named::<f64>(key).unwrap().min(most)).unwrap();
        }
    }
    settings
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_engine_width_and_thread_count_gives_the_same_run(seed: u64) {
        let start = Run::new(any_settings(seed), seed).unwrap();
        let mut engine = EcsEngine::new(start.clone(), |_| false);
        (0..5).for_each(|_| assert!(engine.step()));
        for ((name, compute), threads) in Compute::every_width().into_iter().zip([3, 1, 2, 7]) {
            let mut run = start.clone();
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| (0..5).for_each(|_| assert!(run.step_with(compute))));
            prop_assert_eq!(outcome(&run), outcome(engine.run()), "{} on {} threads", name, threads);
        }
        let champion = engine.run().champion().unwrap();
        prop_assert_eq!(champion.replay(), champion.fitness());
    }

    #[test]
    fn a_checkpoint_of_any_settings_resumes_exactly(seed: u64) {
        let run = stepped(Run::new(any_settings(seed), seed).unwrap(), seed % 5);
        let resumed = Run::from_text(&run.to_ron().unwrap()).unwrap();
        prop_assert_eq!(resumed.to_ron().unwrap(), run.to_ron().unwrap());
        prop_assert_eq!(outcome(&stepped(resumed, 4)), outcome(&stepped(run, 4)));
    }
}

#[test]
fn the_engines_agree_on_long_flights_exams_and_large_mazes() {
    for (preset, changes, generations) in [
        ("flappy-textbook", "evolution.population=70", 14),
        ("flappy", "goal.exam_courses=100", 14),
        ("flappy-arcade", "world.pipe_starts=[100,130,140] world.pipe_return=60 world.gap=200", 6),
        ("flappy", "world.pipe_speed=77 world.pipe_width=1 world.gap=260 goal.exam_courses=9", 4),
        ("flappy-neat", "evolution.neuron_rate=0.6 evolution.link_rate=1 goal.exam_courses=9", 14),
        ("maze-textbook", "evolution.population=1001 search.moves=300", 2),
    ] {
        let start = Run::new(settings(preset, changes), 1).unwrap();
        let mut engine = EcsEngine::new(start.clone(), |_| false);
        (0..generations).for_each(|_| assert!(engine.step()));
        assert_eq!(outcome(engine.run()), outcome(&stepped(start, generations)), "{preset}");
    }
}

#[test]
fn agents_are_entities_and_the_manager_breeds_when_all_are_dead() {
    let mut engine =
        EcsEngine::new(Run::new(settings("flappy-textbook", ""), 1).unwrap(), |_| false);
    let is_whole = |agent: bevy_ecs::world::EntityRef<'_>| {
        agent.contains::<Genome>()
            && agent.contains::<Brain<crate::Network>>()
            && agent.contains::<Fitness>()
    };
    let stage = Stage::of(engine.world());
    assert_eq!(
        (stage.alive(), stage.agents().filter(|&agent| is_whole(agent)).count()),
        (100, 100)
    );
    play_while(engine.world(), |stage| stage.ticks() < 40);
    assert!(
        (1..100).contains(&Stage::of(engine.world()).alive()) && engine.run().generations() == 0
    );
    assert!(engine.step());
    let entities = engine.world().entities().count_spawned();
    assert!(engine.step() && engine.step() && engine.run().generations() == 3);
    let stage = Stage::of(engine.world());
    assert_eq!(
        (stage.alive(), stage.ticks(), stage.world().entities().count_spawned()),
        (100, 0, entities)
    );
}

#[test]
fn what_was_earned_on_stage_counts_and_the_rest_is_evaluated() {
    for preset in ["flappy", "maze"] {
        let start = Run::new(settings(preset, "evolution.population=9"), 1).unwrap();
        let mut environment = start.environment().clone();
        let count = start.environment().rounds();
        let mut expected = environment.evaluate(start.population(), Compute::default());
        expected[4 * count].score = 1e6;
        let earned: Vec<_> =
            (0..9).map(|id| (id % 2 == 0).then_some(expected[id * count])).collect();
        assert_eq!(
            environment.complete(start.population(), &earned, Compute::default()),
            expected,
            "{preset}"
        );
    }
}

#[test]
fn a_rate_applies_at_the_next_breeding_and_a_world_at_once() {
    let before = stepped(Run::new(settings("flappy-textbook", ""), 1).unwrap(), 3);
    let after_edit = |change: &str, generations| {
        let mut run = before.clone();
        run.edit(changes(change)).unwrap();
        stepped(run, generations).digest() == stepped(before.clone(), generations).digest()
    };
    assert!(
        after_edit("evolution.mutation_rate=0.5", 1)
            && !after_edit("evolution.mutation_rate=0.5", 2)
    );
    assert!(!after_edit("world.gravity=0.7", 1));

    let mut run = before.clone();
    assert!(
        run.edit(changes("world.gap=10")).is_err()
            && run.edit(changes("brain.hidden=[3]")).is_err()
    );
    assert_eq!(run.to_ron().unwrap(), before.to_ron().unwrap());
}

#[test]
fn rewinding_finds_every_generation_again_through_its_edits() {
    for (preset, edits) in [
        ("maze-textbook", ["search.moves=50", "search.fitness=novelty", "evolution.population=33"]),
        (
            "flappy-textbook",
            ["evolution.strategy=neat", "evolution.species=2", "evolution.strategy=cma_es"],
        ),
        ("maze", ["search.tail=4", "world.maze=S...G", "evolution.population=9"]),
    ] {
        let small = if preset.starts_with("flappy") {
            "world.ticks=200 evolution.population=12"
        } else {
            ""
        };
        let mut run = Run::new(settings(preset, small), 4).unwrap();
        let (mut timeline, mut digests) = (Timeline::new(run.clone()), Vec::new());
        for generation in 1..=400 {
            if generation % 101 == 0 {
                run.edit(changes(edits[generation / 101 - 1])).unwrap();
                timeline = timeline.forked_at(run.clone());
            }
            run.step();
            timeline.pass(&run);
            digests.push(run.digest());
        }
        timeline.reach(&run);
        let mut reopened = Timeline::new(Run::from_text(&run.to_ron().unwrap()).unwrap());
        for generation in [350, 1, 2, 100, 101, 102, 202, 399] {
            for timeline in [&mut timeline, &mut reopened] {
                let past =
                    bevy_tasks::block_on(timeline.seek(generation, &Slices::whole(|| false)))
                        .unwrap();
                assert_eq!(
                    stepped(past.clone(), 1).digest(),
                    digests[generation as usize - 1],
                    "{preset} {generation}"
                );
                assert_eq!(stepped(past, 401 - generation).digest(), run.digest());
            }
        }
    }
}

#[test]
fn a_checkpoint_just_opened_goes_back_from_its_waypoints() {
    let small = "evolution.population=12 world.ticks=300 goal.exam_courses=5";
    for (preset, own, edit) in [
        ("flappy", small, "world.gap=90"),
        ("flappy-neat", small, "evolution.strategy=cma_es"),
        ("maze", "", "evolution.population=30"),
        ("maze-textbook", "search.fitness=novelty", "search.fitness=manhattan"),
    ] {
        let mut run = stepped(Run::new(settings(preset, own), 3).unwrap(), 128);
        run.edit(changes(edit)).unwrap();
        let run = stepped(run, 140);
        let opened = Run::from_text(&run.to_ron().unwrap()).unwrap();
        for (generation, waypoint) in [(131, 128), (260, 256)] {
            assert_eq!(opened.at_waypoint_in(0..generation).unwrap().generations(), waypoint);
            let mut timeline = Timeline::new(opened.clone());
            let found = bevy_tasks::block_on(timeline.seek(generation, &Slices::whole(|| false)));
            let replayed = stepped(Run::start(run.spec().clone()).unwrap(), generation - 1);
            let found = found.unwrap();
            assert_eq!(
                (outcome(&found), found.history()),
                (outcome(&replayed), replayed.history()),
                "{preset}"
            );
        }
    }
}

#[test]
fn an_undefined_score_ranks_last_and_never_wins() {
    let mut run =
        Run::new(settings("peaks", "evolution.population=4 evolution.elites=3"), 1).unwrap();
    let mut conclude = |scores: [f32; 4]| {
        let parents = run.population().clone();
        assert!(run.conclude(
            &scores.map(|score| Fitness { score, ticks: 1 }),
            Compute::default(),
            None
        ));
        let ids = run
            .population()
            .genomes()
            .take(3)
            .map(|elite| parents.genomes().position(|genes| genes == elite));
        (ids.flatten().collect::<Vec<_>>(), run.champion().map(|champion| champion.fitness()))
    };
    assert_eq!(conclude([f32::NAN; 4]).1, None);
    assert_eq!(conclude([f32::NAN, -7.0, f32::INFINITY, -2.0]), (vec![3, 1, 0], Some(-2.0)));
}
