//! One command that builds and runs tests: the same for the baseline and for a mutant.

use std::collections::BTreeSet;

use serde::Deserialize;

const TO_THE_END: &str = "--no-fail-fast";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum TestTool {
    #[default]
    Cargo,
    Nextest,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stage {
    pub tool: TestTool,
    /// Each as `name@version`. None stands for the whole workspace.
    pub packages: BTreeSet<String>,
    pub profile: Option<String>,
    /// The flags that choose features.
    pub features: Vec<String>,
    /// For the build and for the test.
    pub cargo_args: Vec<String>,
    pub test_args: Vec<String>,
    /// The tests whose failure says nothing of a mutant's behaviour.
    pub discounted: BTreeSet<String>,
}

impl Stage {
    /// Cargo's arguments, less those that are for the test alone.
    pub fn command(&self) -> Vec<String> {
        match self.tool {
            TestTool::Cargo => self.words(&["test"], "--profile"),
            TestTool::Nextest => self.words(&["nextest", "run"], "--cargo-profile"),
        }
    }

    /// The arguments that build the tests. `format` is cargo's `--message-format`.
    pub fn test_build(&self, format: &str) -> Vec<String> {
        let mut words = self.command();
        let flag = match self.tool {
            TestTool::Cargo => "--message-format",
            TestTool::Nextest => "--cargo-message-format",
        };
        words.extend(["--no-run".into(), format!("{flag}={format}")]);
        words
    }

    /// The same, for the build that the tests themselves will use: their arguments may choose a
    /// profile, features or targets. Doctests cannot be built ahead.
    pub fn exact_test_build(&self, format: &str) -> Vec<String> {
        let for_cargo = self.test_args_less_stopping().take_while(|word| *word != "--");
        let mut words = self.test_build(format);
        words.extend(for_cargo.filter(|word| *word != "--doc").cloned());
        words
    }

    /// The arguments that build the libraries and programs, and no tests.
    pub fn plain_build(&self, format: &str) -> Vec<String> {
        let mut words = self.words(&["build"], "--profile");
        words.push(format!("--message-format={format}"));
        words
    }

    fn words(&self, subcommand: &[&str], profile_flag: &str) -> Vec<String> {
        let mut words = Vec::from_iter(subcommand.iter().map(ToString::to_string));
        words.push("--verbose".into());
        words.extend(self.packages.is_empty().then(|| "--workspace".into()));
        words.extend(self.packages.iter().map(|package| format!("--package={package}")));
        words.extend(self.profile.iter().map(|profile| format!("{profile_flag}={profile}")));
        words.extend(self.features.iter().chain(&self.cargo_args).cloned());
        words
    }

    /// The same, going on after a failure.
    pub fn to_the_end(&self) -> Stage {
        let mut test_args = Vec::from_iter(self.test_args_less_stopping().cloned());
        if !self.cargo_args.iter().any(|word| word == TO_THE_END) {
            test_args.insert(0, TO_THE_END.into());
        }
        Stage { test_args, ..self.clone() }
    }

    /// Less those that say when to give up, which nextest takes only one of, and none for a build.
    fn test_args_less_stopping(&self) -> impl Iterator<Item = &String> {
        const FLAGS: [&str; 5] = [TO_THE_END, "--nff", "--fail-fast", "--ff", "--max-fail"];
        let mut is_a_value = false;
        self.test_args.iter().filter(move |word| {
            let is_dropped =
                is_a_value || word.split('=').next().is_some_and(|it| FLAGS.contains(&it));
            is_a_value = *word == "--max-fail";
            !is_dropped
        })
    }

    /// The same, with failures of these `tests` passed over.
    pub fn discounting(&self, tests: BTreeSet<String>) -> Stage {
        match tests.is_empty() {
            true => self.clone(),
            false => Stage { discounted: tests, ..self.to_the_end() },
        }
    }

    /// The same, for the doctests alone.
    pub fn doctests(&self) -> Stage {
        let (mut stage, flag) = (self.clone(), "--doc".to_owned());
        if !self.cargo_args.contains(&flag) && !self.test_args.contains(&flag) {
            stage.cargo_args.push(flag);
        }
        stage
    }

    /// The same, for the tests of exactly these names.
    pub fn only(&self, tests: &[&String]) -> Stage {
        self.exactly(tests.iter().map(ToString::to_string))
    }

    /// The same, for the `wanted` tests and not the `others` of the `target` that this flag selects.
    pub fn narrowed(&self, target: &str, wanted: &[&String], others: &[&String]) -> Stage {
        // A test program with a `main` of its own may take only one name, as libtest-mimic does.
        let mut stage = match target == "--lib" || wanted.len() == 1 {
            true => self.only(wanted),
            false => self.exactly(others.iter().map(|test| format!("--skip={test}"))),
        };
        if !stage.cargo_args.iter().any(|word| word == target) {
            stage.cargo_args.push(target.into());
        }
        stage
    }

    fn exactly(&self, filters: impl Iterator<Item = String>) -> Stage {
        let mut stage = self.clone();
        for word in ["--", "--exact"] {
            if !stage.test_args.iter().any(|present| present == word) {
                stage.test_args.push(word.into());
            }
        }
        stage.test_args.extend(filters);
        stage
    }
}
