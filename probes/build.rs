//! Lists the rule catalogue and the regressions, so that an installed `firkin`
//! has them.

use std::{collections::BTreeSet, env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    list("rules", "include_str", |file| file.strip_suffix(".toml"))?;
    // Every file but the notes, so that one with a mistyped ending is not passed over in silence.
    list("regressions", "include_bytes", |file| {
        (!file.ends_with(".md") && !file.ends_with('~')).then_some(file)
    })
}

/// Writes `<folder>.rs`: the name and the content of each file to which `name` gives one.
fn list(folder: &str, include: &str, name: fn(&str) -> Option<&str>) -> io::Result<()> {
    let mut files = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let name = name(&file).filter(|name| !name.starts_with('.'));
        files.extend(name.map(|name| (name.to_owned(), format!("/{folder}/{file}"))));
    }
    let item = |(name, path): &(String, String)| {
        format!("({name:?}, {include}!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed={folder}");
    let items = String::from_iter(files.iter().map(item));
    fs::write(out.join(format!("{folder}.rs")), format!("&[\n{items}]\n"))
}
