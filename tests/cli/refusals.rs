use super::Shell;

#[test]
fn bad_values_exit_1_and_bad_usage_2_with_the_cause() {
    let shell = Shell::new();
    shell.write("mine.ron", "(preset: \"peaks\")");
    shell.write("open.txt", "...\n.#.\n...\n");
    let forever = "train peaks --generations 1000000000000 --keep-going";
    for (line, code, cause) in [
        ("train flapy", 1, "did you mean `flappy`?"),
        ("train missing.ron", 1, "missing.ron: "),
        ("train flappy --set evolution.mutation_rate=nan", 1, "from 0 to 1"),
        ("train flappy --set evolution.mutation_rate=0,15", 1, "write 0.15"),
        ("train flappy --set world.ticks=5.000", 1, "write 5000 or 5"),
        ("train flappy --set gravity=1", 1, "did you mean `world.gravity`?"),
        ("train flappy --set world.gap", 1, "KEY=VALUE"),
        ("train flappy --set world.gap=20", 1, "cannot be passed"),
        (
            "train maze --set evolution.mutation_rate=0.1",
            1,
            "no effect with the strategy `map_elites`",
        ),
        ("train flappy --maze open.txt --start 0,0 --goal 2,2", 1, "takes no maze"),
        ("train maze --maze open.txt", 1, "--start X,Y and --goal X,Y"),
        ("maze info open.txt --start 1,1 --goal 2,2", 1, "inside a wall"),
        ("maze info open.txt --start 0,0 --goal 3,0", 1, "outside the maze"),
        ("maze generate --size 5000x5000", 1, "past the limit"),
        ("eval mine.ron", 1, "mine.ron: this is a settings file, not a champion"),
        ("compare flappy maze", 1, "no goal in common"),
        ("compare peaks --runs 99999999", 1, "from 1 to 10000 runs"),
        ("train mine.ron --out mine.ron", 1, "named twice"),
        (&format!("{forever} --out no/such/folder.ron"), 1, "does not exist"),
        (&format!("{forever} --history ."), 1, "this is a folder"),
        (&format!("{forever} --out a.ron --checkpoint a.ron"), 1, "named twice"),
        ("train", 2, "Usage"),
        ("train flappy --engine steam", 2, "possible values"),
        ("train maze --start 0,0", 2, "--maze"),
    ] {
        let output = shell.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code)
                && message.contains(cause)
                && output.stdout.is_empty(),
            "{line}: {message}"
        );
    }
    assert_eq!(shell.read("mine.ron"), "(preset: \"peaks\")");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_app_points_to_train() {
    let output = Shell::new().run("");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && message.contains("finchlab train")
            && !message.contains("panicked"),
        "{message}"
    );
}
