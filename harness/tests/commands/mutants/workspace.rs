//! A committed workspace of two packages: `core`, and `checks`, which has all the tests.

use std::{fs, path::PathBuf, process::Command, sync::Once};

use crate::program::{Place, Ran, finish};

pub const SURVIVOR: &str = "core/src/heavy.rs:2:15: replace > with >= in is_heavy";

/// A check that the survivor makes fail from then on, by what it leaves behind.
pub const LITTERS: &str = r#"if tiny::heavy::is_heavy(100) { std::fs::write("litter", "").unwrap() }
    assert!(!std::fs::exists("litter").unwrap())"#;

const CHECKS: &str = "#[test]
fn a_barrel_is_light() { assert!(!tiny::heavy::is_heavy(30)); }
#[test]
fn a_boulder_is_heavy() { assert!(tiny::heavy::is_heavy(110)); }
#[test]
fn it_gets_ready() { while !tiny::ready::is_ready() {} }
";

const FILES: [(&str, &str); 9] = [
    ("Cargo.toml", "[workspace]\nmembers = ['core', 'checks']\nresolver = '3'\n"),
    ("mutants.toml", "test_workspace = true\nminimum_test_timeout = 2\n"),
    (
        "core/Cargo.toml",
        "package = { name = 'tiny', edition = '2024' }\nlib = { test = false, doctest = false }",
    ),
    ("core/src/lib.rs", "pub mod heavy;\npub mod ready;\npub mod token;\n"),
    ("core/src/heavy.rs", "pub fn is_heavy(kilograms: u32) -> bool {\n    kilograms > 100\n}\n"),
    ("core/src/ready.rs", "pub fn is_ready() -> bool {\n    true\n}\n"),
    ("core/src/token.rs", "pub struct Token;\npub fn token() -> Token {\n    Token\n}\n"),
    (
        "checks/Cargo.toml",
        "package = { name = 'checks', edition = '2024' }\ndependencies.tiny.path = '../core'",
    ),
    ("checks/tests/all.rs", CHECKS),
];

pub const RULE: &str = "format = 1
[[rule]]
id = 'weight'
statement = 'Over 100 kg is <b>heavy</b>.'
functions = ['core/src/heavy.rs::is_heavy']
checks = ['checks/tests/all.rs::a_boulder_is_heavy']
";

/// A named mutant of the last rule, in a file of `core`.
pub fn patch(name: &str, module: &str, find: &str, replace: &str) -> String {
    format!(
        "[[rule.mutant]]\nname = '{name}'\nfile = 'core/src/{module}.rs'\n\
         find = '{find}'\nreplace = '{replace}'\n"
    )
}

/// The workspace is in `my project`, beside the cache and the run folders.
pub struct Workspace(pub Place);

impl Workspace {
    pub fn without_git() -> Self {
        let workspace = Workspace(Place::new());
        FILES.iter().for_each(|(file, text)| workspace.write(file, text));
        // Into the user's own cache, where later runs of these tests will find it.
        static INSTALL: Once = Once::new();
        INSTALL.call_once(|| {
            finish(workspace.command("mutants --list").env_remove("FIRKIN_CACHE"), 0);
        });
        workspace
    }

    pub fn new() -> Self {
        let workspace = Workspace::without_git();
        workspace.git("init");
        workspace.git("add .");
        workspace.git("-c user.name=a -c user.email=a@a -c commit.gpgsign=false commit -m first");
        workspace
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path("my project").join(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    /// Settings beside the one by which the tests of `checks` meet the mutants of `core`.
    pub fn configure(&self, settings: &str) {
        self.write("mutants.toml", &format!("test_workspace = true\n{settings}"));
    }

    pub fn add_check(&self, body: &str) {
        self.write("checks/tests/all.rs", &format!("{CHECKS}#[test]\nfn added() {{ {body} }}\n"));
    }

    pub fn catalogue(&self, parts: &[&str]) {
        self.write("probes/rules/all.toml", &parts.concat());
    }

    pub fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").current_dir(self.path(""));
        finish(git.args(arguments.split(' ')), 0).stdout
    }

    /// The program, started in the workspace. The arguments are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.0.command("");
        command.args(shlex::split(arguments).unwrap()).current_dir(self.path(""));
        command.env("FIRKIN_CACHE", self.0.path("cache"));
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> Ran {
        finish(&mut self.command(arguments), code)
    }

    /// The rows of `mutants.csv` in a folder beside the workspace, less `witness`, which is empty with no probes.
    pub fn rows(&self, folder: &str) -> Vec<String> {
        let table = self.0.read(&format!("{folder}/mutants.csv"));
        let mut lines = table.lines().map(String::from);
        assert_eq!(lines.next().unwrap(), "name,source,rule,file,line,verdict,killed_by,witness");
        lines.map(|line| line.strip_suffix(',').unwrap().into()).collect()
    }
}
