//! The Cargo workspace whose rules or mutants are wanted. It is only ever read.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    checkout::Repo,
    error::Error,
    store::{Source, git},
};

pub(crate) struct Project {
    /// The workspace's root, as a real path.
    pub root: PathBuf,
    /// The folder of the package that `--repo` names, from the root. Empty for the whole workspace.
    pub member: PathBuf,
    /// `None` if git does not see the workspace's files.
    pub repo: Option<Repo>,
}

impl Project {
    /// The workspace that holds `given`, or the current folder.
    pub fn open(given: Option<&Path>) -> Result<Project, Error> {
        let folder = given.unwrap_or(Path::new("."));
        let root = manifest_folder(folder, &["--workspace"])?;
        let package = given.map(|given| manifest_folder(given, &[])).transpose()?;
        let member = package.and_then(|package| Some(package.strip_prefix(&root).ok()?.into()));
        let listing = ["ls-files", "--cached", "--others", "--exclude-standard", "Cargo.toml"];
        let is_seen = git::text(git::command(&root).args(listing)).is_ok_and(|it| !it.is_empty());
        let repo = is_seen.then(|| Repo::open(&root)).transpose()?;
        Ok(Project { root, member: member.unwrap_or_default(), repo })
    }

    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether its manifest promises that any of its tests can run beside any other, and beside itself.
    pub fn has_parallel_tests(&self) -> bool {
        let manifest = fs::read_to_string(self.root.join("Cargo.toml")).unwrap_or_default();
        let manifest: toml::Table = manifest.parse().unwrap_or_default();
        let promise = |table| {
            manifest.get(table)?.get("metadata")?.get("firkin")?.get("parallel-tests")?.as_bool()
        };
        promise("workspace").or(promise("package")) == Some(true)
    }

    /// The folder that is copied whole.
    pub fn checkout(&self) -> &Path {
        self.repo.as_ref().map_or(&self.root, |repo| &repo.root)
    }

    pub fn source(&self) -> Source {
        let known = self.repo.as_ref().and_then(|repo| {
            let status = repo.git().args(["status", "--porcelain", "-unormal"]).output().ok()?;
            let (commit, dirty) = (repo.commit("HEAD").ok()?, !status.stdout.is_empty());
            Some(Source { commit: Some(commit), dirty: Some(dirty), why_no_commit: None })
        });
        known.unwrap_or_default()
    }
}

fn manifest_folder(folder: &Path, options: &[&str]) -> Result<PathBuf, Error> {
    let refuse = |why: &str| {
        let folder = folder.display();
        Error::Usage(format!("{folder} is not in a Cargo project ({why}): give --repo DIR"))
    };
    if !folder.is_dir() {
        return Err(refuse("it is not a folder"));
    }
    let mut cargo = Command::new("cargo");
    cargo.args(["locate-project", "--message-format=plain", "--color=never"]).args(options);
    let output = cargo.current_dir(folder).output().map_err(|error| Error::Tool {
        tool: "cargo".into(),
        problem: format!("{error}; is it installed?"),
    })?;
    if !output.status.success() {
        return Err(refuse(String::from_utf8_lossy(&output.stderr).trim()));
    }
    let parent = git::path(output.stdout.trim_ascii_end()).with_file_name("");
    fs::canonicalize(&parent).map_err(Error::reading(&parent))
}
