//! `mutants.toml`: cargo-mutants' own settings, which named mutants obey as well.

use std::{fs, path::Path};

use serde::Deserialize;
use toml::Table;

use crate::error::Error;

const FILES: [&str; 2] = ["mutants.toml", ".cargo/mutants.toml"];
/// The settings that decide which mutants there are. The rest decide how one is tested.
const GENERATING: [&str; 6] = [
    "error_values",
    "examine_re",
    "exclude_globs",
    "exclude_re",
    "skip_calls",
    "skip_calls_defaults",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Config {
    pub examine_globs: Vec<String>,
    pub(super) cap_lints: bool,
    test_package: Vec<String>,
    test_workspace: bool,
    profile: Option<String>,
    features: Vec<String>,
    all_features: bool,
    no_default_features: bool,
    additional_cargo_args: Vec<String>,
    additional_cargo_test_args: Vec<String>,
    minimum_test_timeout: Option<f64>,
    timeout_multiplier: Option<f64>,
    #[serde(flatten)]
    others: Table,
}

/// One `cargo test`: the same for the baseline, for a named mutant and for a generated one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stage {
    /// None stands for the whole workspace.
    pub packages: Vec<String>,
    /// For the build and for the test.
    pub cargo_args: Vec<String>,
    pub test_args: Vec<String>,
}

impl Stage {
    /// The same, for the doctests alone.
    pub fn doctests(&self) -> Stage {
        let (mut stage, flag) = (self.clone(), "--doc".to_owned());
        if !self.cargo_args.contains(&flag) && !self.test_args.contains(&flag) {
            stage.cargo_args.push(flag);
        }
        stage
    }

    /// The same, for the `wanted` tests and not the `others` of the `target` that this flag selects.
    pub fn narrowed(&self, target: &str, wanted: &[&String], others: &[&String]) -> Stage {
        let mut stage = self.clone();
        for (words, word) in [(&mut stage.cargo_args, target), (&mut stage.test_args, "--")] {
            if !words.iter().any(|present| present == word) {
                words.push(word.into());
            }
        }
        stage.test_args.push("--exact".into());
        // A test program with a `main` of its own may take only one name, as libtest-mimic does.
        match target == "--lib" || wanted.len() == 1 {
            true => stage.test_args.extend(wanted.iter().map(ToString::to_string)),
            false => stage.test_args.extend(others.iter().map(|test| format!("--skip={test}"))),
        }
        stage
    }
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
        let limits = [config.minimum_test_timeout, config.timeout_multiplier];
        match limits.iter().flatten().all(|limit| limit.is_finite() && *limit > 0.0) {
            true => Ok(config),
            false => Err(damaged("its timeouts must be finite, and more than 0".into())),
        }
    }

    /// All the tests for a mutant in `package`.
    pub(super) fn stage(&self, package: Option<String>) -> Stage {
        let mut packages = Vec::new();
        if !self.test_workspace && !self.test_package.is_empty() {
            packages.extend(self.test_package.iter().cloned().chain(package));
            packages.sort();
            packages.dedup();
        }
        let mut cargo_args =
            Vec::from_iter(self.profile.iter().map(|it| format!("--profile={it}")));
        cargo_args.extend(self.features.iter().map(|feature| format!("--features={feature}")));
        cargo_args.extend(self.all_features.then(|| "--all-features".into()));
        cargo_args.extend(self.no_default_features.then(|| "--no-default-features".into()));
        cargo_args.extend(self.additional_cargo_args.iter().cloned());
        Stage { packages, cargo_args, test_args: self.additional_cargo_test_args.clone() }
    }

    /// The seconds allowed to tests that take `baseline` seconds when nothing is mutated.
    pub(super) fn time_limit(&self, baseline: f64) -> f64 {
        let scaled = baseline * libm::fmax(self.timeout_multiplier.unwrap_or(5.0), 2.0);
        libm::fmax(scaled + 1.0, self.minimum_test_timeout.unwrap_or(20.0))
    }

    /// The text of a config that makes cargo-mutants generate the mutants of the files in `globs`,
    /// and test them by `stage` and nothing else.
    pub(super) fn for_tool(&self, globs: &[String], stage: Option<&Stage>) -> String {
        let mut table = self.others.clone();
        // For a listing all are kept, so that cargo-mutants refuses a misspelt one.
        table.retain(|key, _| stage.is_none() || GENERATING.contains(&key));
        table.insert("examine_globs".into(), globs.to_vec().into());
        if let Some(stage) = stage.cloned() {
            match stage.packages.is_empty() {
                true => table.insert("test_workspace".into(), true.into()),
                false => table.insert("test_package".into(), stage.packages.into()),
            };
            table.insert("additional_cargo_args".into(), stage.cargo_args.into());
            table.insert("additional_cargo_test_args".into(), stage.test_args.into());
        }
        table.to_string()
    }
}
