//! Lists the rule catalogue's files for `include_str!`, so that an installed `firkin` has them.

use std::{collections::BTreeSet, env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let mut areas = BTreeSet::new();
    for entry in fs::read_dir("rules")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        areas
            .extend(name.strip_suffix(".toml").filter(|it| !it.starts_with('.')).map(String::from));
    }
    let page = |area: &String| {
        let file = format!("/rules/{area}.toml");
        format!("({area:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {file:?}))),\n")
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=rules");
    fs::write(out.join("rules.rs"), format!("&[\n{}]\n", String::from_iter(areas.iter().map(page))))
}
