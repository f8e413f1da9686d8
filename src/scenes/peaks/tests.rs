use super::settings::CLASSICS;
use crate::settings::{Settings, Value};
use crate::testing::{finished, settings};

fn typed(formula: &str, changes: &str) -> Settings {
    settings("formula", changes).with("world.formula", formula).unwrap()
}

#[test]
fn cma_es_reaches_the_goal_of_every_example() {
    for (name, values) in CLASSICS {
        let changes = values.iter().map(|&(key, value)| (key.to_owned(), Value::parse(value)));
        let example = settings("formula", "evolution.strategy=cma_es goal.generations=2000")
            .changed(&changes.collect())
            .unwrap();
        let run = finished(&example, 1);
        let height = run.champion().unwrap().export()["height"].as_f64().unwrap();
        assert!(run.is_solved() && (-1e-6..=0.001).contains(&height), "{name}: {height}");
    }
}

#[test]
fn a_formula_of_ones_own_has_no_goal_until_it_is_given_one() {
    let bowl = |changes| {
        finished(
            &typed(
                "3 - (b - 1)^2 - a^2",
                &format!("world.seek=highest goal.generations=60 {changes}"),
            ),
            1,
        )
    };
    assert!(!bowl("").is_solved() && bowl("goal.height=2.99").is_solved());
    let champion = bowl("").champion().unwrap().export();
    assert!(
        (champion["variables"]["b"].as_f64().unwrap() - 1.0).abs() < 0.05
            && champion["height"].as_f64() > Some(2.99)
    );
}

#[test]
fn what_is_undefined_or_infinite_never_becomes_champion() {
    for strategy in ["genetic", "cma_es", "random"] {
        let changes =
            format!("evolution.strategy={strategy} goal.generations=40 world.seek=highest");
        let run = finished(&typed("sqrt(x - 3) + 1/floor(5.5 - x)", &changes), 1);
        assert!((3.0..=4.5).contains(&run.champion_genes().unwrap()[0]), "{strategy}");
        let nowhere = finished(&typed("ln(-1 - x^2)", &changes), 1);
        assert!(nowhere.champion().is_none() && nowhere.diagnose().unwrap().contains("undefined"));
    }
}
