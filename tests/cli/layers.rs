//! A module uses only those above it in the table of `docs/architecture.md`.

use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The names that follow `crate::`, outside comments and tests.
fn used_modules(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().map(|line| line.split("//").next().unwrap()).collect();
    let is_name = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
    let mut used = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let group = rest.strip_prefix('{').map(|group| group.split(';').next().unwrap());
        let paths = group.map_or(vec![rest], |group| group.split(',').collect());
        used.extend(
            paths.iter().map(|path| path.trim().chars().take_while(|&c| is_name(c)).collect()),
        );
    }
    used
}

#[test]
fn a_module_uses_only_those_above_it() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let order: Vec<&str> = first_cells.flat_map(|cell| cell.split('`').step_by(2)).collect();
    let place = |module: &str| order.iter().position(|&listed| listed == module);
    let source = Path::new(ROOT).join("src");
    for file in sources(&source) {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let parts: Vec<&str> = path.iter().map(|part| part.to_str().unwrap()).collect();
        if ["lib", "main"].contains(&parts[0]) || parts.iter().any(|part| part.starts_with("test"))
        {
            continue;
        }
        assert!(place(parts[0]).is_some(), "the table lacks `{}`", parts[0]);
        for used in used_modules(&std::fs::read_to_string(&file).unwrap().replace('\r', "")) {
            assert!(place(&used) <= place(parts[0]), "{} uses `{used}`", file.display());
        }
    }
}

#[test]
fn every_way_to_name_a_module_is_seen() {
    let source = "use crate::sim::Run;\nuse crate::{app, cli::main};\n// crate::ui\nfn f() { crate::store::g() }";
    assert_eq!(used_modules(source), ["sim", "app", "cli", "store"]);
}
