use super::*;
use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::mazes::{Move, Pattern, Point, formats, generate, with_maze};
use crate::settings::{Changes, Choice};
use crate::sim::{Run, RunSpec};
use crate::testing::{changes, finished, settings, stepped};

const LAYOUT: &str = Layout::KEYS.maze.name();

fn scene(run: &Run) -> &MazeScene {
    run.scene_as().unwrap()
}

fn walked_together(changes: &str, routes: &[&str]) -> Vec<Fitness> {
    let genes = |route: &&str| {
        route.chars().map(|letter| "NSEW".find(letter).unwrap() as f32).collect::<Vec<_>>()
    };
    let scene = MazeScene::build(&settings("maze-textbook", changes)).unwrap();
    let mut rounds = vec![Fitness::default(); routes.len()];
    scene.evaluate(&routes.iter().map(genes).collect(), &mut rounds, Compute::default());
    rounds
}

fn walked(changes: &str, route: &str) -> Fitness {
    walked_together(changes, &[route])[0]
}

#[test]
fn routes_of_many_lengths_walk_together_as_they_do_alone() {
    let routes = ["WWN", "W", "WWWWWWWN", "ENS", "WWWWW"];
    assert_eq!(walked_together("", &routes), routes.map(|route| walked("", route)));
}

#[test]
fn the_textbook_maze_has_the_known_figures() {
    let terrain = MazeScene::build(&settings("maze-textbook", "")).unwrap().terrain;
    assert_eq!(
        (terrain.maze.start, &*terrain.maze.goals, terrain.shortest()),
        (Point { x: 14, y: 7 }, &[Point { x: 0, y: 2 }][..], Some(19))
    );
    // Off the grid, into a wall and into a wall: nothing moves.
    assert_eq!(walked("", "ENS"), Fitness { score: 1.0 / 20.0, ticks: 3 });
    assert_eq!(walked("", "WWN"), Fitness { score: 1.0 / 18.0, ticks: 3 });
}

#[test]
fn an_agent_stops_at_the_goal_and_shorter_routes_can_be_rewarded() {
    let terrain = MazeScene::build(&settings("maze-textbook", "")).unwrap().terrain;
    let route: String = terrain.shortest_route().into_iter().map(Move::letter).collect();
    assert_eq!(walked("", &format!("{route}EEE")), Fitness { score: 1.0, ticks: 19 });
    let rewarded = |route: &str| walked("search.short_route_reward=2", route).score;
    assert_eq!([rewarded(&route), rewarded(&format!("WE{route}"))], [3.0, 1.0 + 38.0 / 21.0]);
}

#[test]
fn genomes_grow_up_to_their_limit() {
    let run =
        Run::new(settings("maze-textbook", "search.growth=5 search.most_moves=50"), 1).unwrap();
    assert_eq!(
        [0, 10, 90]
            .map(|generations| stepped(run.clone(), generations).population().genome_length()),
        [35, 40, 50]
    );
}

#[test]
fn grown_genes_outlast_their_growth_and_pass_to_a_new_run() {
    let mut run = stepped(Run::new(settings("maze-textbook", ""), 1).unwrap(), 100);
    for (change, length) in [("search.growth=10", 45), ("search.growth=0", 45)] {
        run.edit(changes(change)).unwrap();
        run = stepped(run, 10);
        assert_eq!(run.population().genome_length(), length);
    }
    let spec = RunSpec {
        ancestor: Some(run.population().genome(0).into()),
        ..RunSpec::new(run.settings().clone(), 2)
    };
    assert_eq!(Run::start(spec).unwrap().population().genome(0), run.population().genome(0));
}

#[test]
fn map_elites_finds_the_shortest_route_in_every_kind_of_maze() {
    for (&pattern, seed) in Pattern::ALL.iter().cycle().zip(1..=24) {
        let maze = generate(pattern, 10 + 2 * seed as usize, 21, seed).unwrap();
        let run = finished(
            &with_maze(&settings("maze", "goal.generations=2000"), &formats::write(&maze)).unwrap(),
            seed,
        );
        let (terrain, champion) = (&scene(&run).terrain, run.champion().unwrap());
        let walk = terrain.walk(terrain.start, moves(champion.genes()));
        assert!(
            terrain.is_goal(walk.cell) && Some(walk.moves_made) == terrain.shortest(),
            "{pattern:?} {seed}"
        );
        assert_eq!(champion.replay(), champion.fitness());
    }
}

#[test]
fn no_elite_keeps_a_route_through_a_new_wall() {
    let mut run = finished(&settings("maze", ""), 1);
    let found_before = run.archive().unwrap().found().len();
    let (old, mut maze) = (scene(&run).clone(), scene(&run).terrain.maze.clone());
    let (direction, cell) =
        old.terrain.trace(old.terrain.start, old.terrain.shortest_route()).nth(25).unwrap();
    maze.grid.set_wall(old.terrain.point(cell), direction.reversed(), true);
    run.edit(Changes::from([(LAYOUT.to_owned(), formats::write(&maze).as_str().into())])).unwrap();
    assert!(!run.is_solved() && run.champion().is_none());
    let recorded = &run.spec().edits[0].changes[LAYOUT];
    assert_eq!(
        scene(&stepped(Run::start(run.spec().clone()).unwrap(), run.generations())).terrain.maze,
        maze,
        "{recorded}"
    );

    let (terrain, archive) = (&scene(&run).terrain, run.archive().unwrap());
    assert!((25..found_before).contains(&archive.found().len()));
    for &cell in archive.found() {
        let walk = terrain.walk(terrain.start, moves(&archive.route(cell)));
        assert_eq!((walk.cell, Some(walk.moves_made)), (cell, archive.length(cell)));
    }
    assert!(run.population().parent_cells.iter().all(|&cell| archive.length(cell).is_some()));
}

#[test]
fn a_run_can_start_from_a_champions_route() {
    let champion = finished(&settings("maze", ""), 1).champion().unwrap();
    let spec = RunSpec {
        ancestor: Some(champion.genes().into()),
        ..RunSpec::new(champion.environment.settings, 2)
    };
    assert!(stepped(Run::start(spec).unwrap(), 1).is_solved());
}

#[test]
fn a_run_that_cannot_succeed_says_why() {
    let diagnosis = |settings: Settings, generations| {
        stepped(Run::new(settings, 1).unwrap(), generations).diagnose().unwrap_or_default()
    };
    let textbook = settings("maze-textbook", "");
    assert_eq!(diagnosis(textbook.clone(), 1), "");
    assert!(diagnosis(textbook.with(LAYOUT, "S#G").unwrap(), 1).contains("walled off"));
    assert!(
        diagnosis(textbook.changed(&changes("search.moves=18")).unwrap(), 1).contains("needs 19")
    );
    let deceptive =
        with_maze(&textbook, &formats::write(&generate(Pattern::Deceptive, 9, 9, 1).unwrap()))
            .unwrap();
    assert!(
        diagnosis(deceptive.with("search.moves", 90.0).unwrap(), 80)
            .contains("collapsed into one dead end, at 7,4")
    );
}
