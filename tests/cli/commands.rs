use serde_json::json;

use super::{PRESETS, Shell};

#[test]
fn a_printed_preset_trains_like_the_preset() {
    let shell = Shell::new();
    assert_eq!(shell.text("presets").lines().count(), PRESETS.len());
    for preset in PRESETS {
        shell.write("mine.ron", shell.text(&format!("presets {preset}")));
        let digest = |source: &str| {
            shell.json(&format!("train {source} --seed 3 --generations 3"))["digest"].take()
        };
        assert_eq!(digest("mine.ron"), digest(preset), "{preset}");
    }
}

/// CI runs this with and without the `gui` feature. A change here breaks every saved result.
#[test]
fn digests_are_pinned_for_every_engine_and_thread_count() {
    let shell = Shell::new();
    for (preset, digest, steps) in [
        ("flappy", "404abf1df74f3ee7", 30_665_647),
        ("flappy-textbook", "44bffb3103bec3f4", 976_850),
        ("flappy-arcade", "2451768b7a71e034", 35_629_425),
        ("flappy-neat", "c999e6f20c7f4bcd", 31_644_656),
        ("maze", "95f3bcdc5cdd8f08", 26_709),
        ("maze-textbook", "ce6c0a48670532f3", 58_800),
        ("peaks", "03bf834545ed1e43", 480),
    ] {
        for options in ["--threads 1", "--threads 3", "--engine ecs"] {
            let result = shell
                .json(&format!("train {preset} --seed 1 --generations 12 --keep-going {options}"));
            assert_eq!(
                (&result["digest"], &result["steps"]),
                (&json!(digest), &json!(steps)),
                "{preset} {options}"
            );
        }
    }
}

#[test]
fn train_writes_a_champion_that_eval_confirms_and_a_history() {
    let shell = Shell::new();
    for preset in PRESETS {
        let trained = shell.json(&format!("train {preset} --seed 2 --generations 5 --keep-going --set evolution.population=20 --out best.ron --history run.csv"));
        assert_eq!((&trained["generations"], &trained["evaluations"]), (&json!(5), &json!(100)));
        let evaluated = shell.json("eval best.ron --courses 30");
        assert_eq!(
            (&evaluated["matches_record"], &evaluated["champion"]),
            (&json!(true), &trained["champion"])
        );
        assert_eq!(
            evaluated["courses"] == 30 && evaluated["mean_pipes"].is_number(),
            preset.starts_with("flappy")
        );
        assert!(
            shell.read("run.csv").starts_with("generation,evaluations,best,mean,")
                && shell.read("run.csv").lines().count() == 6
        );
    }
    shell.write("best.ron", shell.read("best.ron").replacen("fitness: ", "fitness: 1", 1));
    assert_eq!(shell.json("eval best.ron")["matches_record"], false);
}

#[test]
fn a_resumed_run_ends_like_one_never_interrupted() {
    let shell = Shell::new();
    for preset in PRESETS {
        let mut whole = shell.json(&format!(
            "train {preset} --seed 5 --generations 14 --keep-going --history whole.csv"
        ));
        shell.text(&format!(
            "train {preset} --seed 5 --generations 6 --keep-going --checkpoint run.ron"
        ));
        let mut resumed = shell.json("resume run.ron --generations 14 --keep-going --checkpoint run.ron --history resumed.csv");
        let mut already_past = shell.json("resume run.ron --generations 3");
        for result in [&mut whole, &mut resumed, &mut already_past] {
            result["seconds"].take();
        }
        assert_eq!([&resumed, &already_past], [&whole; 2], "{preset}");
        assert_eq!(shell.read("resumed.csv"), shell.read("whole.csv"));
    }
}

#[test]
fn a_resumed_history_is_whole_however_long_the_run() {
    let shell = Shell::new();
    shell.text("train peaks --seed 5 --generations 5000 --keep-going --checkpoint run.ron --history whole.csv");
    shell.text("resume run.ron --history resumed.csv");
    assert_eq!(shell.read("resumed.csv"), shell.read("whole.csv"));
}

#[test]
fn a_run_says_what_it_changed_and_why_it_gave_up() {
    let shell = Shell::new();
    shell.write("small.ron", "(preset: \"flappy\", evolution: (population: 4))");
    shell.write("walled.txt", "S#G");
    for (line, said) in [
        (
            "train flappy --set evolution.population=5 --generations 1",
            "`evolution.elites` is lowered from 5 to 4",
        ),
        ("train small.ron --generations 1", "`evolution.elites` is lowered from 5 to 3"),
        (
            "compare flappy-textbook --vary evolution.population=3,9 --runs 1",
            "population=3 elites=2 ",
        ),
        (
            "train flappy --set world.gravity=20 --generations 3",
            "dies on the floor in 100% of unseen courses",
        ),
        ("train flappy --set world.gravity=20 --generations 3 --json", "a stronger `world.flap`"),
        ("train maze --maze walled.txt --json", "\"generations\":0,"),
    ] {
        let output = shell.run(&format!("{line} --seed 1"));
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success() && text.contains(said), "{line}: {text}");
    }
}

#[test]
fn compare_gives_every_arm_the_same_seeds_and_the_digests_of_train() {
    let shell = Shell::new();
    let study = shell.json("compare flappy-textbook --vary brain.hidden=[3],[4,4] --vary evolution.elites=0,2 --runs 4 --seed 10 --csv runs.csv");
    let last = &study["arms"][3];
    assert_eq!(
        (&last["name"], &last["runs"][2]["seed"]),
        (&json!("hidden=[4, 4] elites=2"), &json!(12))
    );
    let alone = shell
        .json("train flappy-textbook --seed 12 --set brain.hidden=[4,4] --set evolution.elites=2");
    assert_eq!(
        (&last["runs"][2]["digest"], shell.read("runs.csv").lines().count()),
        (&alone["digest"], 17)
    );
}

#[test]
fn a_generated_maze_is_read_and_solved_by_its_shortest_route() {
    let shell = Shell::new();
    shell.text("maze generate --size 30x12 --style rooms --seed 4 --out maze.txt");
    let info = shell.json("maze info maze.txt --goal 20,3");
    assert_eq!(
        [&info["width"], &info["start"], &info["goals"]],
        [&json!(30), &json!([0, 11]), &json!([[20, 3]])]
    );
    let trained = shell.json("train maze --maze maze.txt --goal 20,3 --seed 1");
    assert_eq!(info["shortest"], trained["champion"]["route"].as_str().unwrap().len());
}

#[test]
fn a_closed_pipe_loses_no_file_and_is_no_error() {
    let shell = Shell::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = shell
        .command("train peaks --out best.ron")
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .status()
        .unwrap();
    assert!(status.success() && shell.path("best.ron").exists());
}

#[test]
fn a_settings_file_may_carry_its_seed() {
    let shell = Shell::new();
    shell.write("class.ron", "(preset: \"peaks\", seed: 77)");
    let seeds = ["train class.ron", "train class.ron --seed 5", "compare peaks class.ron --runs 2"];
    assert_eq!(seeds.map(|line| shell.json(line)["seed"].clone()), [77, 5, 77]);
}

#[test]
fn a_sweep_names_its_best_and_saves_its_figure_and_tables() {
    let shell = Shell::new();
    let sweep =
        "compare maze-textbook --vary evolution.mutation_rate=0,0.02,0.021 --runs 40 --seed 1";
    let said = shell.text(&format!("{sweep} --csv runs.csv --summary arms.csv --figure rates.svg"));
    assert!(
        said.contains("Best: Mutation rate 0.02")
            && said.contains("cannot be told from it: Mutation rate 0.02"),
        "{said}"
    );
    let runs = shell.read("runs.csv");
    let arms = shell.read("arms.csv");
    let svg = shell.read("rates.svg");
    assert!(
        runs.lines().next().unwrap().ends_with("over_budget,evolution.mutation_rate")
            && runs.ends_with(",0.021\n")
    );
    assert!(
        arms.starts_with("arm,settings,evolution.mutation_rate,runs,solved,solved_low,")
            && arms.lines().nth(1).unwrap().ends_with(",worse")
    );
    for part in [
        "width=\"1920\" height=\"1080\"",
        "Mutation rate",
        "maze-textbook",
        "40 runs each, from seed 1",
        "cannot be told",
    ] {
        assert!(svg.contains(part), "{part}");
    }
}

#[test]
fn a_figure_is_light_has_the_chosen_size_and_keeps_names_as_text() {
    let shell = Shell::new();
    shell.write("R&D's.ron", "(preset: \"peaks\", evolution: (elites: 0))");
    shell.text("compare peaks R&D's.ron --runs 5 --seed 1 --figure duel.PNG --size 800x1000");
    let picture = image::open(shell.path("duel.PNG")).unwrap().into_luma8();
    let dark = picture.pixels().filter(|pixel| pixel[0] < 128).count();
    assert!(
        picture.dimensions() == (800, 1000)
            && picture[(1, 1)][0] == 255
            && (3000..80_000).contains(&dark),
        "{dark}"
    );
    for (options, cause) in
        [("--figure duel.jpg", ".png or .svg"), ("--figure a.svg --size 9x9", "from 300 to 8000")]
    {
        assert!(
            String::from_utf8_lossy(&shell.run(&format!("compare peaks {options}")).stderr)
                .contains(cause)
        );
    }
}
