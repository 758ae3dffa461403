//! Finds and builds the program of an arm. The only module that calls cargo.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde::Deserialize;

use super::{
    environment::{Environment, in_checkout},
    process::Job,
};
use crate::error::Error;

/// Which program of a cargo workspace has the probes.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Choice {
    /// The binary that has the probes [default: the one named as this program is, or the only one]
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    pub bin: Option<String>,
    /// The example that has the probes
    #[arg(long, value_name = "NAME")]
    pub example: Option<String>,
    /// Cargo features to build both arms with
    #[arg(long, value_name = "LIST")]
    pub features: Option<String>,
}

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

/// A line of `--message-format json` about something that was built.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    manifest_path: Option<PathBuf>,
    target: Option<Target>,
    executable: Option<PathBuf>,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    out_dir: Option<PathBuf>,
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    package: &'a Package,
    target: &'a Target,
    /// `bin` or `example`.
    kind: &'static str,
}

pub(super) struct Built {
    pub executable: PathBuf,
    pub package_folder: PathBuf,
    /// What was built from registries' packages.
    pub third_party: Vec<PathBuf>,
}

pub(super) struct Cargo<'a> {
    pub job: Job<'a>,
    pub environment: &'a Environment,
    /// The folder of the manifest to start from.
    pub folder: &'a Path,
    pub checkout: &'a Path,
}

impl Cargo<'_> {
    /// Runs cargo, and gives what it printed.
    fn run(&self, command: &mut Command) -> Result<String, Error> {
        let status = self.job.run(command)?;
        if !status.success() {
            return Err(self
                .job
                .failed_showing(format!("did not build ({status})"), &[self.job.stderr()]));
        }
        fs::read_to_string(self.job.stdout()).map_err(Error::reading(&self.job.stdout()))
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = self.environment.command("cargo", self.folder);
        command.args(words).args(["--color", "never"]);
        command
    }

    fn refuse(&self, what: String) -> Error {
        self.job.failed_showing(what, &[])
    }

    /// `own_names` are those of the running program.
    pub fn build(&self, choice: &Choice, own_names: &[String]) -> Result<Built, Error> {
        let listing =
            self.run(&mut self.command(&["metadata", "--no-deps", "--format-version", "1"]))?;
        let workspace: Workspace = serde_json::from_str(&listing).map_err(|error| Error::Tool {
            tool: "cargo metadata".into(),
            problem: error.to_string(),
        })?;
        let Candidate { package, target, kind } =
            choose(&workspace, choice, own_names).map_err(|why| self.refuse(why))?;

        let mut command =
            self.command(&["build", "--release", "--message-format", "json-render-diagnostics"]);
        command
            .arg("--manifest-path")
            .arg(&package.manifest_path)
            .args([&format!("--{kind}"), &target.name]);
        let features = target.required_features.iter().chain(&choice.features);
        command.args(features.map(|feature| format!("--features={feature}")));
        let messages = self.run(&mut command)?;
        let artifacts: Vec<Artifact> =
            messages.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();

        let mut manifests = artifacts.iter().filter_map(|artifact| artifact.manifest_path.as_ref());
        if let Some(manifest) =
            manifests.find(|manifest| in_checkout(manifest, self.checkout).is_some())
        {
            let manifest = manifest.display();
            return Err(self.refuse(format!(
                "was built with the checkout's {manifest}, and not its own: make that path relative"
            )));
        }
        let is_chosen = |artifact: &&Artifact| {
            artifact
                .target
                .as_ref()
                .is_some_and(|built| built.name == target.name && built.kind == target.kind)
        };
        let executable =
            artifacts.iter().filter(is_chosen).find_map(|artifact| artifact.executable.clone());
        Ok(Built {
            executable: executable
                .ok_or_else(|| self.refuse(format!("built no program `{}`", target.name)))?,
            package_folder: package.manifest_path.parent().unwrap_or(self.folder).to_owned(),
            third_party: third_party(&artifacts, self.job.folder),
        })
    }
}

/// A registry's package counts as the arm's own if it is vendored there, where it can be edited.
fn third_party(artifacts: &[Artifact], arm: &Path) -> Vec<PathBuf> {
    let is_vendored = |id: &str| {
        let mut same = artifacts.iter().filter(|artifact| artifact.package_id == id);
        same.any(|artifact| {
            artifact.manifest_path.as_ref().is_some_and(|path| path.starts_with(arm))
        })
    };
    let is_published = |id: &str| id.starts_with("registry+") || id.starts_with("sparse+");
    let theirs = artifacts.iter().filter(|artifact| {
        is_published(&artifact.package_id) && !is_vendored(&artifact.package_id)
    });
    theirs
        .flat_map(|artifact| artifact.filenames.iter().chain(&artifact.out_dir))
        .cloned()
        .collect()
}

fn choose<'a>(
    workspace: &'a Workspace,
    choice: &Choice,
    own_names: &[String],
) -> Result<Candidate<'a>, String> {
    let mut all = Vec::new();
    for package in &workspace.packages {
        for target in &package.targets {
            let kind = ["bin", "example"].into_iter().find(|kind| target.kind == [*kind]);
            all.extend(kind.map(|kind| Candidate { package, target, kind }));
        }
    }
    let only = |fits: &dyn Fn(&Candidate) -> bool| {
        let mut fitting = all.iter().copied().filter(fits);
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let is_harness = |name: &String| name == env!("CARGO_PKG_NAME");
    let uses_harness = |one: &Candidate| {
        is_harness(&one.package.name)
            || one.package.dependencies.iter().any(|on| is_harness(&on.name))
    };
    let found = match (&choice.bin, &choice.example) {
        (Some(name), _) => only(&|one| one.kind == "bin" && one.target.name == *name),
        (_, Some(name)) => only(&|one| one.kind == "example" && one.target.name == *name),
        _ => (own_names.iter().find_map(|name| only(&|one| one.target.name == *name)))
            .or_else(|| only(&uses_harness))
            .or_else(|| only(&|one| one.kind == "bin" && uses_harness(one)))
            .or_else(|| only(&|_| true)),
    };
    found.ok_or_else(|| {
        let options: Vec<_> =
            all.iter().map(|one| format!("--{} {}", one.kind, one.target.name)).collect();
        format!(
            "has no program that is plainly the one to sweep. Give one of: {}",
            [options, vec!["--run CMD".into()]].concat().join(", ")
        )
    })
}
