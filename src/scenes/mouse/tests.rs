use proptest::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::rules::favourite;
use super::*;
use crate::compute::Compute;
use crate::ecs::{Fitness, Stage, stage};
use crate::mazes::{Grid, Maze, Pattern, Point, Style, formats, generate, with_maze};
use crate::settings::Choice;
use crate::sim::staging::{install_rules, open_round, play_while};
use crate::sim::{Baseline, Environment, Run};
use crate::testing::{finished, random, seeded, settings};

fn in_maze(text: &str) -> Environment {
    Environment::build(&with_maze(&settings("mouse", ""), text).unwrap()).unwrap()
}

fn baselines(changes: &str) -> Vec<Baseline> {
    Environment::build(&settings("mouse", changes)).unwrap().baselines(400, 1, Compute::default())
}

/// Generated, or blocks strewn at random with two goals, which may be walled off.
fn any_maze(seed: u64) -> Maze {
    let random = &mut random(seed);
    let [width, height] = [(); 2].map(|()| random.random_range(2..14));
    if random.random() {
        return generate(*Pattern::ALL.choose(random).unwrap(), width, height, seed).unwrap();
    }
    let mut grid = Grid::open(width, height, Style::Blocks).unwrap();
    let ends: Vec<Point> = grid.points().collect::<Vec<_>>().sample(random, 3).copied().collect();
    for point in grid.points() {
        grid.set_solid(point, !ends.contains(&point) && random.random_bool(0.25));
    }
    Maze { grid, start: ends[0], goals: ends[1..].to_vec() }
}

fn on_stage(environment: &Environment, add_brain: impl Fn(&mut EntityWorldMut<'_>)) -> Fitness {
    let world = &mut World::new();
    install_rules(world, &*environment.scene);
    stage::clear(world);
    add_brain(&mut stage::enter(world, 0, ()));
    open_round(world, &*environment.scene, None, 0);
    play_while(world, |_| true);
    *Stage::of(world).agent(0).unwrap().get().unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn both_engines_move_as_a_mouse_written_the_obvious_way(seed: u64) {
        let (maze, random) = (any_maze(seed), &mut random(!seed));
        let environment = in_maze(&formats::write(&maze));
        // Whole numbers and zeros make ties.
        let is_coarse: bool = random.random();
        let gene = |_| if is_coarse { random.random_range(-1..=1) as f32 } else { random.random_range(-3.0..3.0) };
        let genes: Vec<f32> = (0..environment.scene.genes().length()).map(gene).collect();
        let batch = environment.rounds_of(&genes, Compute::one_thread())[0];
        prop_assert_eq!((batch.ticks, rules::has_arrived(batch)), plain::explore(&environment.network(&genes).unwrap(), &Terrain::new(maze)));
        prop_assert_eq!(batch, on_stage(&environment, |mouse| environment.scene.add_brain(mouse, &genes)));
    }

    #[test]
    fn methods_race_as_their_cards_say_and_the_thorough_ones_always_arrive(seed: u64) {
        let maze = any_maze(seed);
        let (environment, is_solvable) = (in_maze(&formats::write(&maze)), Terrain::new(maze).shortest().is_some());
        let methods = environment.scene.baselines().unwrap();
        for method in 0..3 {
            let fitness = methods.run(method, None, Compute::one_thread())[0].fitness;
            prop_assert_eq!(fitness, on_stage(&environment, |mouse| methods.add_brain(method, mouse)));
            prop_assert!(method == 0 || rules::has_arrived(fitness) == is_solvable);
        }
    }
}

#[test]
fn ties_go_ahead_then_left_right_and_back() {
    let wall = NOT_AT_ALL;
    let choices = [
        [-0.0, 0.0, 0.0, 0.0],
        [wall, 1.0, 1.0, 1.0],
        [-2.0, -1.0, -1.0, -3.0],
        [wall, wall, -9e9, wall],
        [wall; 4],
    ];
    assert_eq!(choices.map(favourite), [Some(0), Some(3), Some(1), Some(2), None]);
}

#[test]
fn the_champion_solves_unseen_mazes_in_far_fewer_moves_than_tremaux() {
    let run = finished(&settings("mouse", ""), 1);
    let report = run
        .environment()
        .report(run.champion_genes().unwrap(), 400, 1, Compute::default())
        .unwrap();
    let [_, tremaux, flood_fill] = &baselines("")[..] else { panic!("there are three methods") };
    assert!(run.is_solved() && report.share() == 1.0);
    assert!((flood_fill.mean..0.56 * tremaux.mean).contains(&report.means[0].1), "{report:?}");
}

#[test]
fn blind_mice_discover_the_hand_on_the_wall() {
    let report = |changes: &str| {
        let run = finished(&settings("mouse-blind", changes), 1);
        run.environment().report(run.champion_genes().unwrap(), 400, 1, Compute::default()).unwrap()
    };
    let [perfect, loopy] = ["world.loops=0", ""].map(report);
    assert!(
        perfect.share() == 1.0
            && loopy.finished == baselines("")[0].finished
            && loopy.share() < 0.75
    );
}

#[test]
fn no_run_takes_a_given_maze_or_no_senses() {
    let given = with_maze(&settings("mouse", ""), "S..G").unwrap();
    let refusal = |settings: Settings| Run::new(settings, 1).err().unwrap().to_string();
    assert!(
        refusal(given.clone()).contains("generated mazes only")
            && Run::new(given.for_a_run(), 1).is_ok()
    );
    assert!(
        refusal(settings("mouse-blind", "senses.turn=false senses.back=false"))
            .contains("at least one sense")
    );
}
