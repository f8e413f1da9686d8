//! What the presets and the lessons claim, over many seeds.

use super::*;
use crate::compute::Compute;
use crate::statistics::{quantile, sorted};
use crate::store::{Comparison, Lesson};
use crate::testing::{finished, settings};
use crate::words::count;
use crate::work::Slices;

fn gather(study: Study) -> StudyResults {
    bevy_tasks::block_on(StudyResults::gather(study, &Slices::whole(|| false), |_| {}))
}

fn outcomes(preset: &str, changes: &str, runs: usize, first_seed: u64) -> Vec<RunResult> {
    gather(Study::new(vec![Arm::new(preset, settings(preset, changes))], runs, first_seed).unwrap())
        .runs
        .remove(0)
}

#[test]
fn presets_learn_at_their_known_pace() {
    for (preset, runs, fewest_solved, median) in [
        ("flappy-textbook", 100, 100, 5.0..=12.0),
        ("maze-textbook", 100, 90, 15.0..=30.0),
        ("peaks", 100, 95, 5.0..=40.0),
        ("maze", 100, 100, 5.0..=30.0),
        ("flappy", 12, 12, 4.0..=20.0),
        ("flappy-neat", 12, 12, 2.0..=10.0),
    ] {
        let results = outcomes(preset, "", runs, 1000);
        let generations = quantile(&sorted(results.iter().map(|run| run.generations as f64)), 0.5);
        assert!(
            ArmSummary::of(&results).solved >= fewest_solved && median.contains(&generations),
            "{preset}: {generations}"
        );
    }
}

#[test]
fn examined_champions_hold_up() {
    for (preset, runs) in [("flappy", 6), ("flappy-arcade", 2)] {
        let summary = ArmSummary::of(&outcomes(preset, "", runs, 1));
        assert!(summary.solved == runs && summary.unseen >= Some(0.995), "{preset}: {summary:?}");
    }
}

#[test]
fn evolution_beats_random_search() {
    let evolved = Arm::new("Evolution", settings("maze-textbook", "goal.generations=100"));
    let results = gather(Study::new(vec![evolved.baseline().unwrap(), evolved], 40, 1).unwrap());
    assert!(results.verdicts()[0].text.starts_with("Evolution does better"));
}

#[test]
fn equal_arms_are_called_different_about_one_time_in_twenty() {
    // The cap leaves some runs unsolved, so that ties and censoring are both at work.
    let results = outcomes("peaks", "goal.generations=30", 10_000, 1);
    let pairs = (0..1000).map(|pair| {
        [0, 5000].map(|half| {
            (0..25)
                .map(|run| results[half + (pair * 5 + run * 199) % 5000].clone())
                .collect::<Vec<_>>()
        })
    });
    let alarms =
        pairs.filter(|[a, b]| Verdict::between(("A", a), ("B", b), 1, "agents").is_clear).count();
    assert!((30..=70).contains(&alarms), "{alarms} of 1000");
}

#[test]
fn every_arm_takes_the_first_arms_goal_and_runs_as_it_would_alone() {
    let arms =
        vec![Arm::new("A", settings("maze-textbook", "")), Arm::new("B", settings("maze", ""))];
    let results = gather(Study::new(arms, 3, 7).unwrap());
    assert!(
        results.study.goal_owner.as_deref() == Some("A") && results.study.goal == "reach the exit"
    );
    let alone = finished(&settings("maze", "goal.shortest_route=false"), 8);
    assert_eq!(results.runs[1][1].digest, format!("{:016x}", alone.digest()));
}

#[test]
fn a_goal_that_an_arm_cannot_reach_is_not_imposed_on_it() {
    let arms = ["flappy-textbook", "flappy"].map(|preset| Arm::new(preset, settings(preset, "")));
    assert_eq!(Study::new(arms.to_vec(), 1, 1).unwrap().goal_owner.as_deref(), Some("flappy"));
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let results =
        gather(Study::new(vec![Arm::new("=1+1, \"B\"", settings("peaks", ""))], 1, 1).unwrap());
    let table = String::from_utf8(results.to_csv().unwrap()).unwrap();
    assert!(
        table.starts_with("arm,settings,seed,solved,")
            && table.contains("\n\"'=1+1, \"\"B\"\"\",peaks,1,"),
        "{table}"
    );
}

#[test]
fn every_lesson_shows_the_effect_that_it_claims() {
    for lesson in Lesson::built_in() {
        let Some(study) = lesson.study(100, 5000) else { continue };
        let results = gather(study.unwrap());
        let Comparison { b: name, measure, .. } = lesson.comparison.as_ref().unwrap();
        let lead = results.headline(*measure).unwrap_or_else(|| results.verdicts()[0].text.clone());
        assert!(
            ["does better", "has to try"]
                .iter()
                .any(|outcome| lead.starts_with(&format!("{name} {outcome}"))),
            "{lead}"
        );
        let [a, b] = [0, 1].map(|arm| ArmSummary::of(&results.runs[arm]));
        let halves_the_cost = results.verdicts()[0]
            .evaluations_ratio
            .is_some_and(|ratio| ratio.value < 0.5 && ratio.high < 1.0);
        let ever_falls = |arm: usize| {
            results.runs[arm]
                .iter()
                .any(|run| run.curve.windows(2).any(|pair| pair[1].1 < pair[0].1))
        };
        let holds = match lesson.title.as_str() {
            "The arcade" => (15..40).contains(&a.solved) && b.solved > 70,
            "No mutation" => a.solved < 50 && b.solved >= 95,
            "Too much selection pressure" | "Coarse, then fine" => halves_the_cost,
            "What elites do" => halves_the_cost && ever_falls(0) && !ever_falls(1),
            "The lucky champion" => {
                (0.65..0.85).contains(&a.unseen.unwrap()) && b.unseen > Some(0.9)
            }
            "What the chalk is for" => {
                (0.55..0.8).contains(&a.unseen.unwrap()) && b.unseen > Some(0.95)
            }
            "Be careful what you reward" => a.unseen < Some(0.15) && b.unseen > Some(0.9),
            "A narrow valley" => a.solved < 30 && b.solved == 100,
            "How small a brain is enough?" => {
                a.solved >= 98
                    && a.unseen > Some(0.99)
                    && results.verdicts()[0].evaluations_ratio.is_some_and(|ratio| ratio.low > 1.0)
            }
            "The deceptive maze" => a.solved < 35 && b.solved > 85,
            other => panic!("no claim is known for {other}"),
        };
        assert!(holds, "{}: {a:?} against {b:?}", lesson.title);
    }
}

#[test]
fn every_lessons_own_run_shows_what_its_text_says_to_watch() {
    for lesson in Lesson::built_in() {
        let run = finished(&lesson.settings, lesson.seed);
        let rows = run.history().rows();
        let falls = rows.windows(2).filter(|pair| pair[1].best < pair[0].best).count();
        let holds = match lesson.title.as_str() {
            "The arcade" => {
                let raised = lesson.settings.with("evolution.mutation_rate", 0.15).unwrap();
                !run.is_solved() && finished(&raised, lesson.seed).is_solved()
            }
            "No mutation" => !run.is_solved() && rows[29].diversity < 0.05,
            "Too much selection pressure" => {
                rows[1].mean > 1.5 * rows[0].mean && rows[4].diversity < 0.1 && rows.len() > 50
            }
            "What elites do" => rows.len() > 15 && falls >= 5,
            "The lucky champion" => {
                let report =
                    run.champion().unwrap().with_report(Compute::default()).report.unwrap();
                run.is_solved() && (0.1..0.7).contains(&report.share())
            }
            "The deceptive maze" => run.diagnose().is_some_and(|why| why.contains("dead end")),
            "What the chalk is for" => !run.is_solved(),
            "Memorising against understanding" => {
                let moved =
                    finished(&lesson.settings.with("world.moved_walls", 1.0).unwrap(), lesson.seed);
                let champion = moved.champion().unwrap().with_report(Compute::default());
                let memorised =
                    champion.environment.baselines(1000, 1, Compute::default()).pop().unwrap();
                run.is_solved()
                    && champion.report.unwrap().share() > 0.99
                    && memorised.finished < 100
            }
            "Be careful what you reward" => {
                let report =
                    run.champion().unwrap().with_report(Compute::default()).report.unwrap();
                report.failures == [("the floor".to_owned(), 1000)] && report.means[0].1 == 0.0
            }
            "A narrow valley" => !run.is_solved(),
            "How small a brain is enough?" => {
                let size = run.champion().unwrap().network().unwrap().size();
                run.is_solved() && (size.hidden, size.links) == (0, 4)
            }
            "Coarse, then fine" => rows[9].best > 3.8 && rows.len() > 60,
            other => panic!("no claim is known for {other}"),
        };
        assert!(holds, "{}: {:?} after {} generations", lesson.title, rows.last(), rows.len());
    }
}

#[test]
fn a_hopeless_arm_gives_up_on_a_budget_that_the_verdict_states() {
    let evolved = Arm::new("Evolution", settings("maze", ""));
    let results =
        gather(Study::new(vec![evolved.clone(), evolved.baseline().unwrap()], 4, 1).unwrap());
    let (verdict, cut) = (&results.verdicts()[0], &results.runs[1][0]);
    assert!(
        cut.over_budget && cut.generations < 1000 && ArmSummary::of(&results.runs[0]).solved == 4
    );
    assert!(
        verdict.text.contains(&format!("within {} beetles tried", count(cut.evaluations))),
        "{}",
        verdict.text
    );
}

#[test]
fn the_budget_spares_the_presets_own_runs() {
    for (preset, runs) in
        [("flappy", 20), ("flappy-textbook", 100), ("maze-textbook", 100), ("peaks", 100)]
    {
        assert!(outcomes(preset, "", runs, 77).iter().all(|run| !run.over_budget), "{preset}");
    }
}

#[test]
fn a_walled_off_maze_is_not_searched_and_costs_the_other_arm_nothing() {
    let arms =
        ["S.G", "S#G"].map(|maze| Arm::new(maze, settings("maze", &format!("world.maze={maze}"))));
    let results = gather(Study::new(arms.to_vec(), 5, 1).unwrap());
    assert!(results.runs[1].iter().all(|run| run.evaluations == 0));
    assert!(
        results.verdicts()[0]
            .text
            .starts_with("S#G does worse: S#G solves 0 of 5 runs and S.G 5 of 5,")
    );
    assert!(results.caveats(true)[0].contains("walled off"));
}

#[test]
fn a_table_holds_only_figures_that_can_be_compared() {
    let table = |change: &str| {
        let arms = ["", change].map(|change| Arm::new("A", settings("maze-textbook", change)));
        StudyResults::new(Study::new(arms.to_vec(), 1, 1).unwrap()).table().concat().join("|")
    };
    assert!(table("evolution.elites=2").contains("Median fitness|A|0 of 0|-|-|-|"));
    assert!(table("evolution.strategy=map_elites").contains("Median fitness"));
    assert!(!table("search.short_route_reward=2").contains("Median fitness"));
}

#[test]
fn work_that_pauses_at_every_chance_gives_the_same_runs() {
    let arms = vec![Arm::new("A", settings("flappy", "goal.exam_courses=300 goal.generations=12"))];
    let study = Study { runs_to_cap: true, ..Study::new(arms, 2, 1).unwrap() };
    let gather = |slices: Slices| {
        let work = StudyResults::gather(study.clone(), &slices, |_| {});
        let mut turns = 0;
        let mut work = std::pin::pin!(work);
        let results = bevy_tasks::block_on(std::future::poll_fn(|context| {
            turns += 1;
            work.as_mut().poll(context)
        }));
        (
            results.to_csv().unwrap(),
            results.runs[0].iter().map(|run| run.generations).sum::<u64>(),
            turns,
        )
    };
    let (whole, generations, _) = gather(Slices::whole(|| false));
    let (paused, _, turns) =
        gather(Slices::whole(|| false).taking_turns(std::time::Duration::from_micros(50), true));
    assert!(
        paused == whole && turns > 3 * generations,
        "{turns} turns for {generations} generations"
    );
}
