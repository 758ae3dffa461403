//! The packages of the copy, as `cargo metadata` gives them.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::{Mutant, workbench::Bench};
use crate::error::Error;

#[derive(Deserialize)]
pub(super) struct Packages {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct Package {
    name: String,
    version: String,
    edition: String,
    /// `None` for one that is found by its path.
    source: Option<String>,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub src_path: PathBuf,
    #[serde(default, rename = "required-features")]
    pub required_features: Vec<String>,
}

impl Package {
    /// With its version, since a dependency may have the same name.
    pub fn spec(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }
}

impl Packages {
    /// The workspace's own.
    pub fn members(bench: &Bench) -> Result<Packages, Error> {
        Packages::read(bench, &["--no-deps"])
    }

    fn read(bench: &Bench, options: &[&str]) -> Result<Packages, Error> {
        const TOOL: &str = "cargo metadata";
        let mut cargo = bench.command("cargo");
        cargo.args(["metadata", "--format-version=1", "--color=never"]).args(options);
        serde_json::from_str(&bench.output(TOOL, &mut cargo)?)
            .map_err(|error| Error::Tool { tool: TOOL.into(), problem: error.to_string() })
    }

    pub fn count(&self) -> usize {
        self.packages.len()
    }

    pub fn named(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }

    pub fn owner_of(&self, mutant: &Mutant) -> Option<&Package> {
        if let Some(name) = &mutant.package {
            return self.named(name);
        }
        let file = self.workspace_root.join(&mutant.file);
        let around = self.packages.iter().filter(|package| file.starts_with(package.folder()));
        around.max_by_key(|package| package.folder().components().count())
    }

    /// The targets that its file may be part of: the one that starts in it, or else those that
    /// start in the nearest folder round it.
    pub fn targets_of(&self, mutant: &Mutant) -> Vec<&Target> {
        let file = self.workspace_root.join(&mutant.file);
        let targets = self.owner_of(mutant).map_or(&[][..], |package| &package.targets);
        let starting_in = |place: &Path| {
            let fits = |it: &&Target| it.src_path == place || it.src_path.parent() == Some(place);
            Vec::from_iter(targets.iter().filter(fits))
        };
        file.ancestors().map(starting_in).find(|found| !found.is_empty()).unwrap_or_default()
    }
}

/// Of the files of each path dependency that is not in the copy, however indirect it is. Empty if
/// there is none.
pub(crate) fn digest_of_outside_packages(bench: &Bench) -> Result<String, Error> {
    let host = bench.output("rustc", bench.command("rustc").arg("-vV"))?;
    let host = host.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();
    let platform = format!("--filter-platform={host}");
    // Offline, the packages of a feature that is never built may not be there.
    let all = Packages::read(bench, &[&platform, "--all-features"])
        .or_else(|_| Packages::read(bench, &[&platform]))?;
    let copied = BTreeSet::from_iter(bench.files()?);
    let is_outside = |it: &&Package| it.source.is_none() && !copied.contains(&it.manifest_path);
    let mut digests = BTreeSet::new();
    for package in all.packages.iter().filter(is_outside) {
        // Its version and edition may come from a workspace above its folder.
        let (spec, files) = (package.spec(), digest_of_folder(package.folder())?);
        digests.insert(format!("{spec} {} {files:032x}\n", package.edition));
    }
    Ok(String::from_iter(digests))
}

/// It is the same wherever the folder is, so that shards from several machines can be merged.
fn digest_of_folder(folder: &Path) -> Result<u128, Error> {
    let is_source = |entry: &DirEntry| {
        let path = entry.path();
        entry.file_name() != ".git"
            && !path.join("CACHEDIR.TAG").exists()
            && !path.join("verdicts.jsonl").exists()
    };
    let mut hasher = Xxh3::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    // A link that is broken or leads in a circle adds no file.
    for entry in walk.filter_entry(is_source).flatten().filter(|it| it.file_type().is_file()) {
        let path = entry.path();
        hasher.update(path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes());
        hasher.update(&xxh3_128(&fs::read(path).map_err(Error::reading(path))?).to_le_bytes());
    }
    Ok(hasher.digest128())
}
