//! Adds what cargo reads outside the repository: path dependencies, and settings in folders above.
//!
//! They become files of the arm like any other, so whatever is keyed by those files sees them change.

use std::{
    collections::BTreeSet,
    env, fs,
    ops::Range,
    path::{Path, PathBuf},
};

use path_clean::PathClean;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    committed, on_disk,
    stage::{Stage, link},
    tree::Tree,
};
use crate::{checkout::key::files_under, error::Error, store::git};

const MANIFEST: &str = "Cargo.toml";
const CONFIGS: [&str; 2] = [".cargo/config.toml", ".cargo/config"];
pub(crate) const TOOLCHAIN_FILES: [&str; 2] = ["rust-toolchain.toml", "rust-toolchain"];

/// Which version of a path dependency outside the repository an arm gets.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dependencies {
    OnDisk,
    /// At its own repository's `HEAD`, if it has one. Against the working tree, an edit then shows.
    Committed,
}

/// A workspace outside the repository.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Borrowed {
    pub folder: PathBuf,
    pub is_committed: bool,
}

pub(super) fn add(
    checkout: &Path,
    version: Dependencies,
    stage: &mut Stage,
) -> Result<Vec<Borrowed>, Error> {
    let own = stage.place(checkout);
    let own = files_under(&own).map_err(Error::reading(&own))?;
    let is_cargos = |file: &&PathBuf| file.ends_with(MANIFEST) || is_config(file);
    let mut waiting: Vec<_> = own.iter().filter(is_cargos).map(|it| checkout.join(it)).collect();
    if waiting.is_empty() {
        return Ok(Vec::new());
    }
    stage.skipped.push(checkout.to_owned());
    let configs = copy_settings_above(checkout, stage)?;
    waiting.extend(configs.iter().cloned());
    let (mut borrowed, mut seen) = (Vec::<Borrowed>::new(), BTreeSet::new());
    while let Some(file) = waiting.pop() {
        for package in redirect_dependencies(&file, checkout, stage)? {
            if package.starts_with(checkout) || !seen.insert(package.clone()) {
                continue;
            }
            let workspace = workspace_of(&package);
            if !stage.place(&package).join(MANIFEST).exists() {
                let is_taken = borrowed.iter().any(|it| it.folder == workspace);
                let folder = if is_taken { &package } else { workspace };
                borrowed.push(borrow(folder, &package, version, stage)?);
            }
            waiting.extend([workspace, &package].map(|folder| folder.join(MANIFEST)));
        }
    }
    configs.iter().try_for_each(|config| link_what_is_named(config, checkout, stage))?;
    Ok(borrowed)
}

fn is_config(file: &Path) -> bool {
    CONFIGS.iter().any(|name| file.ends_with(name))
}

/// The folder from which the relative paths in a manifest or a config start.
fn base_of(file: &Path) -> &Path {
    file.ancestors().nth(if is_config(file) { 2 } else { 1 }).unwrap_or(file)
}

/// Gives the configs among them. What cargo finds from the cache anyway would count twice.
fn copy_settings_above(checkout: &Path, stage: &mut Stage) -> Result<Vec<PathBuf>, Error> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let home = home.and_then(|home| home.canonicalize().ok());
    let mut configs = Vec::new();
    for folder in checkout.ancestors().skip(1) {
        let is_home = home.is_some() && folder.join(".cargo").canonicalize().ok() == home;
        let names = CONFIGS.iter().filter(|_| !is_home).chain(&TOOLCHAIN_FILES);
        for file in names.map(|name| folder.join(name)) {
            if file.is_file() && !stage.scratch.starts_with(folder) {
                stage.make_room_for(&file.with_file_name(""))?;
                // By its bytes, since it may be a relative link.
                let copy = fs::read(&file).and_then(|bytes| fs::write(stage.place(&file), bytes));
                copy.map_err(Error::reading(&file))?;
                configs.extend(is_config(&file).then_some(file));
            }
        }
    }
    Ok(configs)
}

/// A config may name a vendor folder or a linker beside it.
fn link_what_is_named(config: &Path, checkout: &Path, stage: &mut Stage) -> Result<(), Error> {
    let text = fs::read_to_string(stage.place(config)).unwrap_or_default();
    for Text { value, .. } in texts(&text).iter().filter(|it| Path::new(&it.value).is_relative()) {
        let named = base_of(config).join(value).clean();
        let place = stage.place(&named);
        if named.exists() && !named.starts_with(checkout) && place.symlink_metadata().is_err() {
            stage.make_room_for(&named.with_file_name(""))?;
            link(&named, &place).map_err(Error::writing(&place))?;
        }
    }
    Ok(())
}

/// Points each path in the stage's copy of `file` at the stage's copy of its package, and gives the
/// packages' real folders.
fn redirect_dependencies(
    file: &Path,
    checkout: &Path,
    stage: &Stage,
) -> Result<Vec<PathBuf>, Error> {
    let (copy, base) = (stage.place(file), base_of(file));
    let Some(mut text) = fs::read_to_string(&copy).ok().filter(|_| !copy.is_symlink()) else {
        return Ok(Vec::new());
    };
    let mut packages = Vec::new();
    for Text { value, span, .. } in texts(&text).into_iter().filter(Text::names_a_package).rev() {
        let written = Path::new(&value);
        let spelled = base.join(written).clean();
        let Ok(package) = spelled.canonicalize() else { continue };
        let is_own = [file, &spelled, &package].iter().all(|it| it.starts_with(checkout));
        let is_direct =
            pathdiff::diff_paths(&spelled, base).is_some_and(|it| it.clean() == written.clean());
        if (is_own && (written.is_absolute() || is_direct)) || !package.join(MANIFEST).is_file() {
            continue;
        }
        let direct = pathdiff::diff_paths(&package, base).map(|path| path.clean());
        if let Some(direct) = direct.filter(|direct| *direct != written.clean()) {
            text.replace_range(span, &toml::Value::from(&*direct.to_string_lossy()).to_string());
            fs::write(&copy, &text).map_err(Error::writing(&copy))?;
        }
        packages.push(package);
    }
    Ok(packages)
}

/// The package may inherit from the manifest there.
fn workspace_of(package: &Path) -> &Path {
    let is_root = |folder: &&Path| {
        let text = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
        text.parse::<toml::Table>().is_ok_and(|manifest| manifest.contains_key("workspace"))
    };
    package.ancestors().find(is_root).unwrap_or(package)
}

fn borrow(
    folder: &Path,
    package: &Path,
    version: Dependencies,
    stage: &mut Stage,
) -> Result<Borrowed, Error> {
    let is_in_head = |folder: &Path| {
        git::text(git::command(folder).args(["cat-file", "-e", "HEAD:./Cargo.toml"])).is_ok()
    };
    let is_tracked = is_in_head(folder) && is_in_head(package);
    let tree = if is_tracked { Tree::tracked(folder)? } else { Tree::untracked(folder, stage)? };
    let is_committed = is_tracked && version == Dependencies::Committed;
    match is_committed {
        true => committed::copy(&tree, "HEAD", stage)?,
        false => on_disk::copy(&tree, stage)?,
    }
    stage.skipped.push(folder.to_owned());
    Ok(Borrowed { folder: folder.to_owned(), is_committed })
}

/// A string in a TOML file.
struct Text {
    keys: Vec<String>,
    value: String,
    span: Range<usize>,
}

impl Text {
    fn names_a_package(&self) -> bool {
        let lists_packages =
            |key: &String| key.ends_with("dependencies") || key == "patch" || key == "replace";
        match &self.keys[..] {
            [only] => only == "paths",
            [tables @ .., _, last] => last == "path" && tables.iter().any(lists_packages),
            [] => false,
        }
    }
}

/// In the order of the file. One that is not TOML has none, and cargo will say what is wrong.
fn texts(toml: &str) -> Vec<Text> {
    let Ok(table) = DeTable::parse(toml) else { return Vec::new() };
    let whole = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    let (mut found, mut waiting) = (Vec::new(), vec![(Vec::new(), &whole)]);
    while let Some((keys, value)) = waiting.pop() {
        match value.get_ref() {
            DeValue::String(text) => {
                found.push(Text { keys, value: text.to_string(), span: value.span() });
            }
            DeValue::Array(items) => waiting.extend(items.iter().map(|it| (keys.clone(), it))),
            DeValue::Table(table) => {
                waiting.extend(table.iter().map(|(key, value)| {
                    ([&keys[..], &[key.get_ref().to_string()]].concat(), value)
                }))
            }
            _ => {}
        }
    }
    found.sort_by_key(|text| text.span.start);
    found
}
