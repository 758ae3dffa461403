//! Finds and builds the program of an arm. Cargo also says what features there are.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde::Deserialize;

use super::{
    environment::{Environment, in_checkout},
    features::{FeatureSet, Features},
    process::Job,
};
use crate::error::Error;

const METADATA: [&str; 4] = ["metadata", "--no-deps", "--format-version", "1"];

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

#[derive(Clone, Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
    features: BTreeMap<String, Vec<String>>,
}

impl Package {
    fn defaults(&self) -> &[String] {
        self.features.get("default").map_or(&[], Vec::as_slice)
    }

    /// Its features but for those that are `on`, each after `prefix`.
    fn features_off(&self, on: &[String], prefix: &str) -> Vec<String> {
        let off = self.features.keys().filter(|it| *it != "default" && !on.contains(it));
        off.map(|name| format!("{prefix}{name}")).collect()
    }
}

#[derive(Clone, Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
    /// `None` for one that the program itself uses.
    kind: Option<String>,
    path: Option<PathBuf>,
}

#[derive(Clone, Deserialize)]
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
    #[serde(default)]
    features: Vec<String>,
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
    pub features: Features,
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

    /// The packages whose features can be chosen for a program of this package and `kind`: it and its
    /// path dependencies, each with the prefix that its features take.
    fn packages_of(
        &self,
        workspace: &Workspace,
        package: &Package,
        kind: &str,
    ) -> Result<Vec<(String, Package)>, Error> {
        let mut packages = vec![(String::new(), package.clone())];
        for dependency in package.dependencies.iter().filter(|it| !is_harness(&it.name)) {
            let is_used =
                dependency.kind.as_ref().is_none_or(|it| it == "dev" && kind == "example");
            let Some(folder) = dependency.path.as_ref().filter(|_| is_used) else { continue };
            let prefix = format!("{}/", dependency.rename.as_ref().unwrap_or(&dependency.name));
            let member = workspace.packages.iter().find(|member| member.name == dependency.name);
            let listed = || {
                let mut metadata = self.command(&METADATA);
                metadata.arg("--manifest-path").arg(folder.join("Cargo.toml"));
                let Workspace { packages } = parse(self.run(&mut metadata)?.as_bytes())?;
                Ok::<_, Error>(packages.into_iter().find(|it| it.name == dependency.name))
            };
            let found = member.map_or_else(listed, |member| Ok(Some(member.clone())))?;
            packages.extend(found.map(|found| (prefix, found)));
        }
        Ok(packages)
    }

    /// `own_names` are those of the running program.
    pub fn build(
        &self,
        choice: &Choice,
        more: &FeatureSet,
        own_names: &[String],
    ) -> Result<Built, Error> {
        let workspace = parse(self.run(&mut self.command(&METADATA))?.as_bytes())?;
        let Candidate { package, target, kind } =
            choose(&workspace, choice, own_names).map_err(|why| self.refuse(why))?;

        let mut command =
            self.command(&["build", "--release", "--message-format", "json-render-diagnostics"]);
        command
            .arg("--manifest-path")
            .arg(&package.manifest_path)
            .args([&format!("--{kind}"), &target.name]);
        let packages = self.packages_of(&workspace, package, kind)?;
        // The other arm may have features that this one lacks.
        let known =
            Vec::from_iter(packages.iter().flat_map(|(prefix, it)| it.features_off(&[], prefix)));
        let added = more.added.iter().filter(|it| known.contains(it)).cloned().collect();
        command.args(FeatureSet { added, ..*more }.words());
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
        let off = packages.iter().flat_map(|(prefix, package)| {
            let is_it = |it: &&Artifact| it.manifest_path.as_ref() == Some(&package.manifest_path);
            let on = artifacts.iter().rfind(is_it).map_or(&[][..], |it| &it.features);
            package.features_off(on, prefix)
        });
        Ok(Built {
            features: Features { off: off.collect(), has_defaults: !package.defaults().is_empty() },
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

fn is_harness(package: &str) -> bool {
    package == env!("CARGO_PKG_NAME")
}

fn parse(listing: &[u8]) -> Result<Workspace, Error> {
    serde_json::from_slice(listing)
        .map_err(|error| Error::Tool { tool: "cargo metadata".into(), problem: error.to_string() })
}

/// Those of every member of the workspace that holds `folder`, as `cargo --workspace` takes them there.
pub(crate) fn workspace_features(folder: &Path) -> Result<Features, Error> {
    let failed = |problem: String| Error::Tool { tool: "cargo metadata".into(), problem };
    let listed = Command::new("cargo").args(METADATA).current_dir(folder).output();
    let listed = listed.map_err(|error| failed(error.to_string()))?;
    if !listed.status.success() {
        return Err(failed(String::from_utf8_lossy(&listed.stderr).trim().into()));
    }
    let Workspace { packages } = parse(&listed.stdout)?;
    let folder = fs::canonicalize(folder).map_err(Error::reading(folder))?;
    let nearest = folder.ancestors().map(|it| it.join("Cargo.toml")).find(|it| it.is_file());
    let off = packages.iter().flat_map(|package| {
        // The first resolver knows the current package's features only by their bare names.
        let is_current = Some(&package.manifest_path) == nearest.as_ref();
        let prefix = if is_current { String::new() } else { format!("{}/", package.name) };
        package.features_off(package.defaults(), &prefix)
    });
    let has_defaults = packages.iter().any(|package| !package.defaults().is_empty());
    Ok(Features { off: off.collect(), has_defaults })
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
