//! The environment of an arm's commands: the user's, less whatever leads to code outside the arm.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{
    archive::{Archive, TOOLCHAIN_FILES},
    key::Key,
};
use crate::store::git;

/// Set by `cargo run` to describe this program, or by the user to share a target directory.
const DROPPED: [&str; 7] = [
    "CARGO_PKG_",
    "CARGO_MANIFEST_",
    "CARGO_BIN_",
    "CARGO_CRATE_NAME",
    "CARGO_PRIMARY_PACKAGE",
    "CARGO_BUILD_TARGET_DIR",
    "CARGO_MAKEFLAGS",
];
/// These differ from one shell to the next, and do not call for a new run.
const INCIDENTAL: [&str; 9] = [
    "_",
    "PWD",
    "OLDPWD",
    "SHLVL",
    "COLUMNS",
    "LINES",
    "WINDOWID",
    "RUST_RECURSION_COUNT",
    "GPG_TTY",
];
const INCIDENTAL_FAMILIES: [&str; 5] = ["SSH_", "TMUX", "TERM_", "XDG_SESSION", "FIRKIN_CACHE"];

fn starts_with_any(name: &OsStr, beginnings: &[&str]) -> bool {
    beginnings.iter().any(|beginning| name.as_encoded_bytes().starts_with(beginning.as_bytes()))
}

fn inherited() -> BTreeMap<OsString, OsString> {
    let mut variables: BTreeMap<_, _> = env::vars_os().collect();
    variables.retain(|name, _| {
        !starts_with_any(name, &DROPPED) && !git::REPOSITORY_VARIABLES.iter().any(|git| name == git)
    });
    variables
}

fn key_of(is_wanted: impl Fn(&OsStr) -> bool) -> Key {
    let is_incidental = |name: &OsStr| {
        INCIDENTAL.iter().any(|one| name == *one) || starts_with_any(name, &INCIDENTAL_FAMILIES)
    };
    let variables =
        inherited().into_iter().filter(|(name, _)| is_wanted(name) && !is_incidental(name));
    variables.fold(Key::default(), |key, (name, value)| key.with(name).with(value))
}

/// Of all variables, since a program may read any.
pub(crate) fn run_key() -> String {
    key_of(|_| true).to_string()
}

/// Of the variables that make cargo build everything anew. It follows the rest by itself.
pub(crate) fn build_key() -> String {
    key_of(|name| {
        starts_with_any(
            name,
            &["RUSTFLAGS", "RUSTC", "CARGO_ENCODED_", "CARGO_PROFILE_", "CARGO_BUILD_RUST"],
        )
    })
    .to_string()
}

/// The place of `path` in the checkout, if it is an absolute path that leads there.
pub(crate) fn in_checkout(path: &Path, checkout: &Path) -> Option<PathBuf> {
    let real = fs::canonicalize(path).ok().filter(|_| path.is_absolute())?;
    Some(real.strip_prefix(checkout).ok()?.to_owned())
}

/// `cargo run` points these at the checkout's target directory.
fn finds_libraries(name: &OsStr) -> bool {
    starts_with_any(name, &["LD_LIBRARY_PATH", "DYLD_"])
}

/// The folders on `PATH`, `PYTHONPATH` and the like, but for those that find libraries.
pub(crate) fn search_paths() -> Vec<PathBuf> {
    let is_list =
        |name: &OsStr| name.as_encoded_bytes().ends_with(b"PATH") && !finds_libraries(name);
    let lists = inherited().into_iter().filter(|(name, _)| is_list(name));
    lists.flat_map(|(_, list)| Vec::from_iter(env::split_paths(&list))).collect()
}

pub(crate) struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// For an arm that is unpacked in `unpacked`. `prefix` is the user's folder in the checkout.
    pub fn new(archive: &Archive, checkout: &Path, prefix: &Path, unpacked: &Path) -> Environment {
        let source = archive.root_in(unpacked);
        let mut variables = inherited();
        // A `PYTHONPATH` or `PATH` that leads into the checkout would run the same code in both arms.
        for (name, value) in variables.iter_mut().filter(|(name, _)| *name != "HOME") {
            let redirect = |path: &PathBuf| {
                let place = in_checkout(path, checkout)?;
                (archive.has(&place) || finds_libraries(name)).then(|| source.join(place))
            };
            let paths: Vec<_> = env::split_paths(value).collect();
            if paths.iter().any(|path| redirect(path).is_some()) {
                let redirected = paths.into_iter().map(|path| redirect(&path).unwrap_or(path));
                *value = env::join_paths(redirected).unwrap_or_default();
            }
        }
        // Rustup sets these for whatever `cargo run` starts. They would beat the arm's own choice,
        // or give the checkout's to an arm that makes none.
        let is_chosen_by_file = TOOLCHAIN_FILES.iter().any(|name| {
            archive.has_a_file_named(name)
                || prefix.ancestors().any(|folder| checkout.join(folder).join(name).exists())
        });
        if is_chosen_by_file {
            variables
                .retain(|name, _| name != "CARGO" && !starts_with_any(name, &["RUSTUP_TOOLCHAIN"]));
        }
        let mut environment = Environment(variables);
        environment.set("GIT_CEILING_DIRECTORIES", source.parent().unwrap_or(&source));
        // Variables beat cargo's config files, where a shared directory may be set as well.
        environment.set("CARGO_TARGET_DIR", "target");
        environment.set("CARGO_BUILD_BUILD_DIR", "{workspace-root}/target");
        environment
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.0.insert(name.into(), value.as_ref().to_owned());
    }

    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.0.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    pub fn command(&self, program: impl AsRef<OsStr>, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.0).env("PWD", folder).current_dir(folder);
        command
    }
}
