//! Learns from `cargo test -vv -- --list` how cargo starts each test program, and what tests it has.

use std::collections::BTreeSet;

use serde::Deserialize;

/// Of the user's arguments, those that a test needs when it is run alone. The rest choose tests.
const KEPT_FLAGS: [&str; 2] = ["--ignored", "--include-ignored"];
pub(super) const LIST: &str = "--list";

pub(super) struct Program {
    /// Such as `cargo test -p core --lib`.
    pub label: String,
    pub variables: Vec<(String, String)>,
    /// The executable, after whatever runner the project has set.
    pub launcher: Vec<String>,
    pub arguments: Vec<String>,
    /// Empty if it does not list them as Rust's own harness does.
    pub tests: Vec<String>,
}

#[derive(Deserialize)]
struct Artifact {
    executable: String,
    target: Target,
    profile: Profile,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

impl Program {
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Whether `names` has its label, in which cargo gives the package only if it tests several.
    pub fn is_among(&self, names: &BTreeSet<String>) -> bool {
        let package = format!("-p {} ", self.variable("CARGO_PKG_NAME").unwrap_or_default());
        names.contains(&self.label) || names.contains(&self.label.replacen(&package, "", 1))
    }

    pub fn arguments_for(&self, test: &str) -> Vec<String> {
        let kept = self.arguments.iter().filter(|word| KEPT_FLAGS.contains(&word.as_str()));
        kept.cloned().chain(["--exact".into(), test.into()]).collect()
    }
}

/// `None` unless some test programs were built, and each is accounted for.
pub(super) fn read(log: &str) -> Option<Vec<Program>> {
    let mut artifacts: Vec<Artifact> = log.lines().flat_map(serde_json::from_str).collect();
    artifacts.retain(|artifact| artifact.profile.test);
    let runs = log.split("     Running `").skip(1);
    let programs: Vec<_> = runs.filter_map(|run| program(run, &artifacts)).collect();
    let built: BTreeSet<_> = artifacts.iter().map(|artifact| &artifact.executable).collect();
    (programs.len() == built.len() && !built.is_empty()).then_some(programs)
}

pub(super) fn has_doctests(log: &str) -> bool {
    log.lines().any(|line| line.starts_with("   Doc-tests "))
}

/// `run` is a command as a shell would take it, a backtick, and what the command printed.
fn program(run: &str, artifacts: &[Artifact]) -> Option<Program> {
    let (command, printed) = run.split_once(&format!(" {LIST}`\n"))?;
    let words = shlex::split(command)?;
    let is_variable = |word: &&String| word.split_once('=').is_some_and(|it| !it.0.contains('/'));
    let (variables, words) = words.split_at(words.iter().take_while(is_variable).count());
    let artifact_of = |word: &String| artifacts.iter().find(|it| it.executable == *word);
    let (place, artifact) =
        words.iter().enumerate().find_map(|(place, word)| Some((place, artifact_of(word)?)))?;
    let pairs = variables.iter().filter_map(|word| word.split_once('='));
    let listed = |line: &str| {
        line.strip_suffix(": test").or(line.strip_suffix(": benchmark")).map(String::from)
    };
    let mut program = Program {
        label: String::new(),
        variables: pairs.map(|(name, value)| (name.into(), value.into())).collect(),
        launcher: words[..=place].to_vec(),
        arguments: words[place + 1..].to_vec(),
        tests: printed.lines().filter_map(listed).collect(),
    };
    let target = match artifact.target.kind.concat() {
        kind if kind.contains("lib") || kind == "proc-macro" => "--lib".into(),
        kind => format!("--{kind} {}", artifact.target.name),
    };
    program.label = format!("cargo test -p {} {target}", program.variable("CARGO_PKG_NAME")?);
    Some(program)
}

#[test]
fn a_program_keeps_its_variables_its_runner_and_the_flags_that_choose_no_tests() {
    let artifact = r#"{"executable":"/t t/a=1","target":{"name":"a","kind":["test"]},"profile":{"test":true}}"#;
    let run = "     Running `CARGO_PKG_NAME=p NOTE='two`\nlines' valgrind '/t t/a=1' --skip=x \
               --ignored --list`\nm::one: test\n[kind] two: test\n\n2 tests, 0 benchmarks\n";
    let programs = read(&format!("{artifact}\n{run}")).unwrap();
    assert_eq!(programs[0].label, "cargo test -p p --test a");
    assert_eq!(programs[0].variable("NOTE"), Some("two`\nlines"));
    assert_eq!(programs[0].launcher, ["valgrind", "/t t/a=1"]);
    assert_eq!(programs[0].tests, ["m::one", "[kind] two"]);
    assert_eq!(programs[0].arguments_for("m::one"), ["--ignored", "--exact", "m::one"]);
    assert!(read(artifact).is_none() && read("error: unexpected argument").is_none());
}
