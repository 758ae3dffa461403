//! `mutants.toml`: cargo-mutants' own settings. Each is obeyed, or refused by name.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, de::IgnoredAny};
use toml::Table;

use super::{
    Mutant, Origin,
    packages::Packages,
    stage::{Stage, TestTool},
};
use crate::error::Error;

const FILES: [&str; 2] = ["mutants.toml", ".cargo/mutants.toml"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub examine_globs: Vec<String>,
    pub(super) cap_lints: bool,
    test_tool: TestTool,
    test_package: Vec<String>,
    test_workspace: Option<bool>,
    profile: Option<String>,
    features: Vec<String>,
    all_features: bool,
    no_default_features: bool,
    additional_cargo_args: Vec<String>,
    additional_cargo_test_args: Vec<String>,
    minimum_test_timeout: Option<f64>,
    timeout_multiplier: Option<f64>,

    // These may be refused.
    build_timeout_multiplier: Option<f64>,
    copy_target: bool,
    copy_vcs: bool,
    gitignore: Option<bool>,
    output: Option<String>,
    sharding: Option<Sharding>,

    // cargo-mutants obeys these as it lists the mutants.
    error_values: IgnoredAny,
    examine_re: IgnoredAny,
    exclude_globs: IgnoredAny,
    exclude_re: IgnoredAny,
    skip_calls: IgnoredAny,
    skip_calls_defaults: IgnoredAny,

    #[serde(skip)]
    file: PathBuf,
    #[serde(skip)]
    as_written: Table,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Sharding {
    #[serde(alias = "RoundRobin")]
    RoundRobin,
    #[serde(alias = "Slice")]
    Slice,
}

impl Config {
    /// The settings in the `chosen` file of the workspace at `root`, or else in its usual one, or
    /// else the defaults.
    pub fn read(root: &Path, chosen: Option<&Path>) -> Result<Config, Error> {
        if let Some(file) = chosen.filter(|file| file.is_absolute() || !root.join(file).is_file()) {
            let file = file.display();
            return Err(Error::Usage(format!("--config: the workspace's root has no file {file}")));
        }
        let usual = || FILES.iter().map(Path::new).find(|file| root.join(file).is_file());
        let Some(file) = chosen.or_else(usual) else {
            return Ok(Config::default());
        };
        let damaged = |problem: String| Error::Damaged { path: file.into(), problem };
        let text = fs::read_to_string(root.join(file)).map_err(|why| damaged(why.to_string()))?;
        let config: Config = toml::from_str(&text).map_err(|why| damaged(why.to_string()))?;
        let as_written = toml::from_str(&text).map_err(|why| damaged(why.to_string()))?;
        Ok(Config { file: file.into(), as_written, ..config })
    }

    /// Fails for a setting that a run cannot obey. The flags say whether it has `--out` and `--shard`.
    pub fn require_obeyed(&self, has_out: bool, is_sharded: bool) -> Result<(), Error> {
        let is_not_above = |limit: Option<f64>, floor: f64| {
            limit.is_some_and(|limit| !limit.is_finite() || limit <= floor)
        };
        let refusals = [
            (
                is_not_above(self.minimum_test_timeout, 0.0),
                "minimum_test_timeout",
                "it must be finite, and more than 0",
            ),
            (
                is_not_above(self.timeout_multiplier, 1.0),
                "timeout_multiplier",
                "it must be finite and more than 1, or unmutated code would time out",
            ),
            (
                self.build_timeout_multiplier.is_some(),
                "build_timeout_multiplier",
                "the baseline's build is cached, so its time is no measure of a mutant's",
            ),
            (self.copy_target, "copy_target", "the copy has a target folder of its own"),
            (self.copy_vcs, "copy_vcs", "the copy has no repository"),
            (self.gitignore == Some(false), "gitignore", "files that git ignores are not copied"),
            (self.output.is_some() && !has_out, "output", "give the run folder with --out"),
            (
                self.sharding == Some(Sharding::Slice) && is_sharded,
                "sharding",
                "--shard deals the mutants round-robin",
            ),
        ];
        match refusals.into_iter().find(|(is_refused, ..)| *is_refused) {
            Some((_, key, why)) => Err(self.refusal(key, why)),
            None => Ok(()),
        }
    }

    fn refusal(&self, key: &str, why: &str) -> Error {
        let problem = format!(
            "`{key}` cannot be obeyed: {why}. Change it, or name other settings with --config"
        );
        Error::Damaged { path: self.file.clone(), problem }
    }

    pub(super) fn chooses_packages(&self) -> bool {
        self.test_workspace.is_some() || !self.test_package.is_empty()
    }

    /// All the tests for a mutant: of the packages that cargo-mutants would choose. A named mutant
    /// is not cargo-mutants' own, and its rule's checks may be anywhere. So it meets its own package
    /// too, and the whole workspace unless the settings say otherwise.
    pub(super) fn stage(&self, mutant: &Mutant, workspace: &Packages) -> Result<Stage, Error> {
        let is_named = mutant.origin == Origin::Named;
        let mut packages = BTreeSet::new();
        if !self.test_workspace.unwrap_or(is_named && self.test_package.is_empty()) {
            for name in &self.test_package {
                let unknown =
                    || self.refusal("test_package", &format!("the workspace has no `{name}`"));
                packages.insert(workspace.named(name).ok_or_else(unknown)?.spec());
            }
            if is_named || packages.is_empty() {
                packages.extend(workspace.owner_of(mutant).map(|package| package.spec()));
            }
        }
        let mut features =
            Vec::from_iter(self.features.iter().map(|it| format!("--features={it}")));
        features.extend(self.all_features.then(|| "--all-features".into()));
        features.extend(self.no_default_features.then(|| "--no-default-features".into()));
        Ok(Stage {
            tool: self.test_tool,
            packages,
            profile: self.profile.clone(),
            features,
            cargo_args: self.additional_cargo_args.clone(),
            test_args: self.additional_cargo_test_args.clone(),
            discounted: BTreeSet::new(),
        })
    }

    /// The seconds allowed to tests that take `baseline` seconds when nothing is mutated.
    pub(super) fn time_limit(&self, baseline: f64) -> f64 {
        let scaled = baseline * self.timeout_multiplier.unwrap_or(5.0);
        libm::fmax(scaled + 1.0, self.minimum_test_timeout.unwrap_or(20.0))
    }

    /// The user's settings for cargo-mutants to read for itself: for the files in `globs`, and with
    /// any arguments that `stage` has added to theirs.
    pub(super) fn for_tool(&self, globs: &[String], stage: Option<&Stage>) -> String {
        let mut table = self.as_written.clone();
        // The guard has put it in the environment.
        table.remove("cap_lints");
        table.insert("examine_globs".into(), globs.to_vec().into());
        if let Some(stage) = stage.cloned() {
            table.insert("additional_cargo_args".into(), stage.cargo_args.into());
            table.insert("additional_cargo_test_args".into(), stage.test_args.into());
        }
        table.to_string()
    }
}

#[test]
fn a_small_timeout_multiplier_is_obeyed() {
    let config: Config = toml::from_str("timeout_multiplier = 1.5").unwrap();
    assert_eq!([100.0, 1.0].map(|baseline| config.time_limit(baseline)), [151.0, 20.0]);
}
