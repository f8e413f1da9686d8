//! A champion outside the run that made it.

use serde_json::json;

use super::Shell;

fn with_bird() -> Shell {
    let shell = Shell::new();
    shell.text("train flappy --seed 1 --name Swift --author 雀 --out bird.ron");
    shell
}

#[track_caller]
fn assert_refused(shell: &Shell, line: &str, cause: &str) {
    let output = shell.run(line);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains(cause), "{line}: {said}");
}

#[test]
fn eval_tests_a_champion_in_other_worlds_and_names_them() {
    let shell = with_bird();
    let [home, narrow] =
        ["", "--set world.gap=70"].map(|change| shell.json(&format!("eval bird.ron {change}")));
    assert_eq!(
        (&home["world"], &home["survived"], &home["name"]),
        (&json!({}), &json!(1000), &json!("Swift"))
    );
    assert_eq!(
        (&narrow["world"], &narrow["champion"]["world"]["gap"]),
        (&json!({ "world.gap": 70 }), &json!(70.0))
    );
    assert!(narrow["survived"].as_u64() < Some(500));
    let cells =
        &shell.json("eval bird.ron --vary world.gap=70,120 --vary world.pipe_speed=3,5")["cells"];
    assert_eq!((&cells[0], &cells[2], cells.as_array().unwrap().len()), (&narrow, &home, 4));
    assert!(
        shell
            .text("eval bird.ron --set world.gap=70")
            .contains("unseen courses in flappy with Gap 70")
    );
    assert!(
        shell
            .text("train flappy --seed 1 --set world.gap=300")
            .contains("unseen courses in flappy with Gap 300")
    );
    assert_refused(&shell, "eval bird.ron --set brain.hidden=[2]", "does not change the world");
    assert_refused(
        &shell,
        "eval bird.ron --vary world.gap=100,5",
        "with gap=5: this world cannot be passed",
    );
}

#[test]
fn a_route_is_walked_in_another_maze() {
    let shell = Shell::new();
    shell.write("short.txt", "S.G");
    shell.write("long.txt", "S....G");
    shell.text("train maze --maze short.txt --seed 1 --out route.ron");
    assert!(
        shell
            .text("eval route.ron --maze long.txt")
            .contains(": makes 2 moves, and stops 3 short of the goal")
    );
    assert_eq!(
        shell.json("train maze --from route.ron --maze long.txt --seed 1")["champion"]["route"],
        "EEEEE"
    );
}

#[test]
fn training_goes_on_from_a_champion_with_its_own_brain() {
    let shell = Shell::new();
    let first = shell.json("train flappy --set brain.hidden=[3] --seed 1 --out bird.ron");
    let again = shell.json("train flappy --from bird.ron --set world.gap=125 --seed 2");
    assert!(
        first["generations"].as_u64() > Some(2)
            && again["generations"] == 1
            && again["solved"] == true
    );
    assert_eq!(again["world_name"], "flappy with Gap 125");
    assert_eq!(
        shell.json("train --from bird.ron --set world.gap=125 --seed 2")["digest"],
        again["digest"]
    );
    assert_refused(
        &shell,
        "train --from bird.ron --set brain.hidden=[4]",
        "cannot change with --from",
    );
    assert_refused(&shell, "train peaks --from bird.ron", "of the flappy scene");
    assert_refused(&shell, "train --from bird.ron --out bird.ron", "named twice");
}

#[test]
fn a_run_stops_by_time_or_when_it_stalls_and_can_be_repeated() {
    let shell = Shell::new();
    let endless = "train peaks --seed 1 --keep-going --generations 1000000000";
    for (limit, reason) in [
        ("--seconds 0.2", "seconds"),
        ("--seconds 0.2 --engine ecs", "seconds"),
        ("--stall 30", "stall"),
    ] {
        let stopped = shell.json(&format!("{endless} {limit}"));
        let again = shell.json(&format!(
            "train peaks --seed 1 --keep-going --generations {}",
            stopped["generations"]
        ));
        assert_eq!(
            (&stopped["stopped_by"], &stopped["digest"]),
            (&json!(reason), &again["digest"])
        );
    }
    let generations =
        shell.json(&format!("{endless} --stall 30 --out top.ron"))["generations"].as_u64().unwrap();
    assert!(shell.read("top.ron").contains(&format!("generation: {},", generations - 30)));
}

#[test]
fn a_folder_is_ranked_whatever_else_is_in_it() {
    let shell = with_bird();
    std::fs::create_dir_all(shell.path("class/seat-2")).unwrap();
    shell.text("train flappy --seed 1 --set world.gap=300 --out class/seat-2/champion.ron");
    shell.write("class/best.ron", shell.read("bird.ron"));
    shell.write("class/torn.ron", &shell.read("bird.ron")[..400]);
    shell.write("class/.DS_Store", "");
    for _ in 0..2 {
        let table =
            shell.json("rank class class/best.ron missing.ron --seed 1 --csv class/table.csv");
        let names: Vec<_> = table["ranking"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| (row["rank"].clone(), row["name"].clone()))
            .collect();
        assert_eq!(names, [(json!(1), json!("Swift")), (json!(2), json!("seat-2"))]);
        assert!(
            table["skipped"].as_array().unwrap().len() == 2
                && table["skipped"][0]["reason"].to_string().contains("cut off")
        );
    }
    assert_eq!(shell.read("class/table.csv").lines().count(), 5);
    assert!(
        shell
            .text("rank class --world flappy-arcade --set world.gap=110")
            .contains("2 champions in flappy-arcade with Gap 110")
    );
    assert_refused(&shell, "rank class --csv class/best.ron", "named twice");
    assert_refused(&shell, "rank class --world peaks", "no champion can be ranked");
    assert_refused(&shell, "rank class/torn.ron", "no champion to rank");
}

#[test]
fn mice_are_tested_and_ranked_in_a_folder_of_mazes_but_not_bred_there() {
    let shell = Shell::new();
    for folder in ["mice", "mazes"] {
        std::fs::create_dir(shell.path(folder)).unwrap();
    }
    shell.text("train mouse --seed 1 --name Sharp --out mice/sharp.ron");
    shell.text("train mouse-blind --seed 1 --generations 5 --name Blind --out mice/blind.ron");
    for seed in 0..6 {
        shell.text(&format!(
            "maze generate --size 16x16 --style contest --seed {seed} --out mazes/{seed}.txt"
        ));
    }
    shell.write("mazes/closed.txt", "S#G");
    shell.write("mazes/notes.txt", "Bring cheese!");
    let all = shell.json("eval mice/sharp.ron --maze mazes");
    let one = shell.json("eval mice/sharp.ron --maze mazes/0.txt");
    assert_eq!(
        (&all["courses"], &all["survived"], all["skipped"].as_array().unwrap().len()),
        (&json!(6), &json!(6), 2)
    );
    let moves = all["mazes"][0]["score"].as_f64().unwrap();
    assert!(one["achievement"].as_str().unwrap().starts_with(&format!("arrives in {moves} moves")));
    assert_eq!(
        (&all["baselines"][1]["name"], &all["baselines"][1]["finished"]),
        (&json!("Trémaux's method"), &json!(6))
    );

    let ranking = &shell.json("rank mice --maze mazes --seed 1")["ranking"];
    assert_eq!(ranking[0]["name"], "Sharp");
    assert!(
        (ranking[0]["score"].as_f64().unwrap() - all["mean_moves"].as_f64().unwrap()).abs() < 1e-9
    );
    assert!(ranking[0]["score"].as_f64() < ranking[1]["score"].as_f64());
    assert_refused(&shell, "train mouse --maze mazes/0.txt", "generated mazes only");
    assert_refused(&shell, "compare mouse --maze mazes/0.txt", "generated mazes only");
    assert_refused(&shell, "eval mice/sharp.ron --maze mice", "there is no maze to solve");
}

#[test]
fn champions_of_a_formula_are_ranked_on_the_one_that_most_share() {
    let shell = Shell::new();
    for (name, formula, generations) in
        [("odd", "x+y", 9), ("hasty", "x^2+y^2+1", 1), ("patient", "x^2+y^2+1", 40)]
    {
        shell.text(&format!("train formula --seed 1 --set world.formula={formula} --generations {generations} --out {name}.ron"));
    }
    let ranking = &shell.json("rank odd.ron hasty.ron patient.ron --seed 1")["ranking"];
    assert_eq!(
        [0, 1, 2].map(|place| ranking[place]["name"].as_str().unwrap()),
        ["patient", "hasty", "odd"]
    );
    assert!((1.0..1.01).contains(&ranking[0]["score"].as_f64().unwrap()));
}
