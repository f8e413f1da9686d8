use std::path::PathBuf;

use bevy_tasks::block_on;

use super::*;
use crate::error::invalid;
use crate::sim::{Label, RunSpec};
use crate::testing::{finished, settings};

fn champion(preset: &str, changes: &str, seed: u64) -> Champion {
    finished(&settings(preset, changes), seed).champion().unwrap()
}

fn entries(champions: impl IntoIterator<Item = Champion>) -> Entries {
    champions
        .into_iter()
        .enumerate()
        .map(|(index, champion)| (format!("{index}.ron").into(), Ok(champion)))
        .collect()
}

fn ranked(entries: &Entries, world: Settings, slices: Slices) -> Table {
    block_on(League { mazes: None, world, courses: 100, seed: 1 }.rank(entries, &slices, |_| {}))
        .unwrap()
        .unwrap()
}

fn in_usual_world(entries: &Entries) -> Table {
    ranked(entries, League::usual_world(entries).unwrap(), Slices::whole(|| false))
}

fn order(table: &Table) -> Vec<(usize, &str)> {
    table.places.iter().map(|place| (place.rank, place.entrant.champion.label.name())).collect()
}

#[test]
fn only_genes_count_and_perfect_birds_differ() {
    let honest = champion("flappy", "", 1);
    let mut boastful = Champion::new(
        honest.record.clone(),
        RunSpec::new(settings("flappy", "world.gap=300 world.gravity=0.1"), 9),
    )
    .unwrap();
    boastful.record.fitness = 1e9;
    let others = [
        champion("flappy", "world.gap=300", 1),
        champion("flappy", "brain.hidden=[3,3] brain.activation=tanh", 2),
    ];
    let table = in_usual_world(&entries([honest, boastful].into_iter().chain(others)));
    let score = |name| {
        table
            .places
            .iter()
            .find(|place| place.entrant.file == name)
            .map(|place| (place.rank, place.score.mean))
            .unwrap()
    };
    assert_eq!(score("0.ron"), score("1.ron"));
    assert!(
        table.places.iter().filter(|place| place.score.remark.starts_with("same genes as")).count()
            == 2
    );
    assert!(score("2.ron").0 == 4 && score("3.ron").0 != score("0.ron").0);
    assert!(score("2.ron").1.high < score("0.ron").1.low);
}

#[test]
fn taking_turns_on_one_thread_gives_the_same_table() {
    let birds = entries((1..4).map(|seed| champion("flappy-textbook", "", seed)));
    let [whole, in_turns] = [
        Slices::whole(|| false),
        Slices::whole(|| false).taking_turns(std::time::Duration::from_micros(200), true),
    ]
    .map(|slices| ranked(&birds, settings("flappy", ""), slices).to_json());
    assert_eq!(whole, in_turns);
}

#[test]
fn a_route_scores_by_its_length_in_the_leagues_maze() {
    let with_route = |genes: &[f32]| {
        let mut own = champion("maze", "world.maze=S.G", 1);
        own.record.genes = genes.to_vec();
        own
    };
    let routes =
        entries([&[2.0; 2][..], &[2.0, 3.0, 2.0, 2.0, 2.0, 2.0], &[2.0; 9]].map(with_route));
    let table =
        ranked(&routes, settings("maze-textbook", "world.maze=S...G"), Slices::whole(|| false));
    assert_eq!(table.caveats(), ["Bred in another maze than this: 3 of them."]);
    assert_eq!(order(&table), [(1, "2"), (2, "1"), (3, "0")]);
    assert_eq!(
        table.places.iter().map(|place| table.figure(place.score.mean.value)).collect::<Vec<_>>(),
        ["100.00", "66.67", "-2.00"]
    );
}

#[test]
fn the_csv_keeps_names_as_text_and_lists_what_was_skipped() {
    let named = Champion { label: Label::new("=1+1\n;雀", "@home"), ..champion("peaks", "", 1) };
    let files: [(PathBuf, _); 4] = [
        ("a.ron".into(), Ok(named)),
        ("pupil 7/champion.ron".into(), Ok(champion("peaks", "", 2))),
        ("-b.ron".into(), Err(invalid!("torn"))),
        ("c.ron".into(), Ok(champion("maze", "", 1))),
    ];
    let csv =
        String::from_utf8(in_usual_world(&files.into_iter().collect()).to_csv().unwrap()).unwrap();
    for part in [
        "\u{feff}\"rank\",",
        "\"'=1+1 ;雀\",\"'@home\"",
        "\"pupil 7\",",
        "\"skipped: torn\",\"'-b.ron\"",
        "of the maze scene, not of the peaks",
    ] {
        assert!(csv.contains(part), "{part} in {csv}");
    }
}
