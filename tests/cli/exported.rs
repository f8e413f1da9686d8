//! Exported code, run by each language's own tools.

use std::process::Command;

use super::Shell;

/// The language, its file, a program to append that prints `think([INPUTS])`, and the commands that run it.
type Toolchain = (&'static str, &'static str, &'static str, &'static [&'static str]);

const RUST: Toolchain = (
    "rust",
    "main.rs",
    "fn main() { for inputs in [INPUTS] { println!(\"{}\", think(inputs)[0]); } }",
    &["rustc -Dwarnings main.rs", "./main"],
);

const OTHERS: [Toolchain; 3] = [
    ("python", "main.py", "for inputs in [INPUTS]: print(think(inputs)[0])", &["python3 main.py"]),
    (
        "javascript",
        "main.js",
        "for (const inputs of [INPUTS]) console.log(String(think(inputs)[0]));",
        &["node main.js"],
    ),
    (
        "csharp",
        "main.cs",
        "class Test { static void Main() { foreach (var inputs in new[] { INPUTS }) System.Console.WriteLine(Champion.Think(inputs)[0].ToString(\"R\")); } }",
        &["mcs -warnaserror main.cs", "mono main.exe"],
    ),
];

/// The largest difference from a champion's own samples, over brains of every kind.
fn largest_error((language, file, program, commands): Toolchain) -> f32 {
    let (shell, mut largest) = (Shell::new(), 0.0_f32);
    let brains = [
        "flappy",
        "flappy --set brain.hidden=[]",
        "flappy --set brain.hidden=[5,3] --set brain.activation=tanh",
        "flappy --set brain.activation=relu --set brain.input_scale=[4,4,1,-2]",
        "mouse --set brain.activation=relu --set senses.back=false",
        "flappy-neat --set evolution.most_neurons=0",
        "mouse-neat --set evolution.neuron_rate=1 --set evolution.link_rate=1 --set senses.back=false",
    ];
    for brain in brains {
        let mut train =
            shell.command(&format!("train {brain} --seed 1 --generations 9 --out bird.ron --name"));
        assert!(
            train
                .arg("*/ \"\"\" </script>\u{2028}oops \u{202e}\\")
                .output()
                .unwrap()
                .status
                .success()
        );
        let samples = shell.json("eval bird.ron --courses 1")["champion"]["samples"]
            .as_array()
            .unwrap()
            .clone();
        let inputs = samples.iter().map(|sample| match (language, sample["inputs"].to_string()) {
            ("csharp", list) => list.replace(',', "f,").replace(']', "f}").replace('[', "new[] {"),
            (_, list) => list,
        });
        let code = shell.text(&format!("export bird.ron --language {language}"));
        let first = if brain.starts_with("mouse") {
            "inputs[1], compass:"
        } else {
            "inputs[0] = (gap_top - y) / 600"
        };
        assert!(code.contains(first) && !code.contains("</script>"));
        shell
            .write(file, code + &program.replace("INPUTS", &inputs.collect::<Vec<_>>().join(", ")));
        let mut printed = String::new();
        for line in commands {
            let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
            let program = program.strip_prefix("./").map_or(program.into(), |own| shell.path(own));
            let output = Command::new(program)
                .args(arguments.split_whitespace())
                .current_dir(shell.path(""))
                .env("LC_ALL", "C")
                .output()
                .expect(line);
            assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
            printed = String::from_utf8(output.stdout).unwrap();
        }
        assert_eq!(printed.lines().count(), samples.len());
        for (line, sample) in printed.lines().zip(&samples) {
            let expected = sample["output"].as_f64().unwrap() as f32;
            let error = (line.parse::<f32>().unwrap() - expected).abs() / expected.abs().max(1.0);
            largest = std::cmp::max_by(largest, error, f32::total_cmp);
        }
    }
    largest
}

#[test]
fn exported_rust_thinks_the_same_bits() {
    assert_eq!(largest_error(RUST), 0.0);
}

/// The exact sigmoid would be several times further off.
#[test]
#[ignore = "needs python3, node and Mono's mcs"]
fn exported_code_in_other_languages_thinks_the_same() {
    for toolchain in OTHERS {
        let error = largest_error(toolchain);
        assert!(error < 1e-6, "{}: {error}", toolchain.0);
    }
}

#[test]
fn a_route_has_no_code() {
    let shell = Shell::new();
    shell.text("train maze --seed 1 --out route.ron");
    assert!(
        String::from_utf8_lossy(&shell.run("export route.ron --language rust").stderr)
            .contains("has no network")
    );
}
