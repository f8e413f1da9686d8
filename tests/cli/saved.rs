//! Files that a release saved must open, and give the same results, in every later one.
//! Never edit the files in `tests/saved`; add a folder for each new format version.

use finchlab::Network;
use serde_json::Value;

use super::Shell;

#[test]
fn files_of_format_1_reproduce_their_results() {
    reproduce("v1", 7);
}

#[test]
fn files_of_format_2_reproduce_their_results() {
    reproduce("v2", 5);
}

fn reproduce(format: &str, commands: usize) {
    let shell = Shell::new();
    let folder = format!("{}/tests/saved/{format}", env!("CARGO_MANIFEST_DIR"));
    for file in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), shell.0.path().join(file.file_name())).unwrap();
    }
    let expected: serde_json::Map<String, Value> =
        serde_json::from_str(&shell.read("expected.json")).unwrap();
    assert_eq!(expected.len(), commands);
    for (line, fields) in expected {
        let result = shell.json(&line);
        for (field, value) in fields.as_object().unwrap() {
            assert_eq!(&result[field], value, "{field} of `{line}`");
        }
    }
    let network = Network::load(shell.path("network.ron")).unwrap();
    assert_eq!(network.think(&[1.0, 2.0]), [0.5]);
    network.save(shell.path("again.ron")).unwrap();
    assert_eq!(Network::load(shell.path("again.ron")).unwrap(), network);
}
