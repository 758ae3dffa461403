//! The harness's modules depend on each other in one direction only.

use std::{fs, path::Path};

/// A module may use those of earlier layers, and no other of its own layer.
const LAYERS: &[&[&str]] = &[
    &["error", "wording"],
    &["isolation"],
    &["probe", "terminal"],
    &["page", "foreign"],
    &["store"],
    &["program", "checkout"],
    &["sweep", "diff", "mutants", "bench"],
    &["gate", "results"],
    &["cli"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The first name of each path from the crate's root, in a file that is `depth` modules below it.
fn roots(code: &str, depth: usize) -> Vec<String> {
    // A module of tests lies one deeper than its file.
    let (code, tests) = code.split_once("\nmod tests {").unwrap_or((code, ""));
    let mut names = Vec::new();
    for (text, depth) in [(code, depth), (tests, depth + 1)] {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let text = String::from_iter(lines).replace(&"super::".repeat(depth), "crate::");
        names.extend(text.split("crate::").skip(1).flat_map(first_names));
    }
    names
}

/// `a` of `a::b`, and `a` and `d` of `{a::{b, c}, d}`.
fn first_names(path: &str) -> Vec<String> {
    let name = |text: &str| {
        String::from_iter(
            text.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_'),
        )
    };
    let (mut names, mut depth) = (vec![name(path)], 0);
    for (place, c) in path.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        match (depth, c) {
            (0, _) => break,
            (1, '{' | ',') => names.push(name(&path[place + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

fn check(path: &Path, module: &str, depth: usize) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            let path = entry.unwrap().path();
            check(&path, module, depth + usize::from(!path.ends_with("mod.rs")));
        }
    } else if path.extension().is_some_and(|it| it == "rs") {
        let own = layer(module).unwrap_or_else(|| panic!("give `{module}` a layer"));
        for used in roots(&fs::read_to_string(path).unwrap(), depth) {
            // A name that `lib.rs` exports has no layer: it would hide where it comes from.
            let is_below = used == module || layer(&used).is_some_and(|layer| layer < own);
            assert!(is_below, "{} uses `{used}`, which is not below `{module}`", path.display());
        }
    }
}

#[test]
fn each_module_uses_only_those_below_it() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        if !path.ends_with("lib.rs") && !path.ends_with("main.rs") {
            check(&path, path.file_stem().unwrap().to_str().unwrap(), 1);
        }
    }
}

#[test]
fn every_way_of_naming_a_module_is_seen() {
    let code = "use crate::{a::{x, y}, b};\n// crate::no\nsuper::super::c::f(super::own)";
    assert_eq!(roots(code, 2), ["a", "b", "c"]);
}
