//! Signals end a run without losing it, or leave it alone.

use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::{Shell, wait_until};

const ENDLESS: &str = "--seed 1 --generations 1000000000 --keep-going --checkpoint run.ron --json";

fn signal(child: &Child, names: &[&str]) {
    let kills: Vec<String> =
        names.iter().map(|name| format!("kill -{name} {}", child.id())).collect();
    assert!(
        Command::new("sh").args(["-c", &kills.join("; sleep 0.02; ")]).status().unwrap().success()
    );
}

/// Returns once the run has written its first checkpoint.
fn start(shell: &Shell, mut command: Command) -> Child {
    let training = command.stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| shell.path("run.ron").exists());
    training
}

fn result(training: Child) -> Value {
    serde_json::from_slice(&training.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn an_interrupt_leaves_a_checkpoint_of_the_generation_reached() {
    let shell = Shell::new();
    let training = start(&shell, shell.command(&format!("train maze-textbook {ENDLESS}")));
    signal(&training, &["INT"]);
    let stopped = result(training);
    assert_eq!(
        (&stopped["interrupted"], &stopped["digest"]),
        (&json!(true), &shell.json("resume run.ron --generations 1")["digest"])
    );
}

#[test]
fn signals_that_come_together_count_as_one() {
    let shell = Shell::new();
    let line = format!("train peaks --set evolution.population=1000000 --out best.ron {ENDLESS}");
    let training = start(&shell, shell.command(&line));
    signal(&training, &["TERM", "HUP"]);
    assert!(result(training)["interrupted"] == true && shell.path("best.ron").exists());
}

#[test]
fn a_run_under_nohup_outlives_a_hang_up() {
    let (shell, mut nohup) = (Shell::new(), Command::new("nohup"));
    let train = shell.command(&format!("train peaks {ENDLESS}"));
    nohup.arg(train.get_program()).args(train.get_args()).current_dir(shell.path(""));
    let mut training = start(&shell, nohup);
    signal(&training, &["HUP"]);
    // Only a run that went on writes the checkpoint twice more.
    for _ in 0..2 {
        std::fs::remove_file(shell.path("run.ron")).unwrap();
        wait_until(|| shell.path("run.ron").exists());
    }
    training.kill().and(training.wait()).unwrap();
}
