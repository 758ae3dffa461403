//! A real git repository in a temporary folder, and the means to diff it.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    time::SystemTime,
};

use super::sim::SETTINGS;
use crate::program::{Place, ROLE, Ran, finish};

pub const REPO: &str = "my repo";

pub struct Project {
    pub place: Place,
}

impl Project {
    pub fn new() -> Project {
        let project = Project { place: Place::new() };
        fs::create_dir(project.path("")).unwrap();
        project.git("init -b main");
        project
    }

    /// A crate with no dependencies, which starts the simulation with the settings compiled into it.
    pub fn of_cargo() -> Project {
        let project = Project::new();
        project.write("Cargo.toml", &manifest("toy"));
        project.write("src/main.rs", &main_rs("\"\""));
        project.commit("first");
        project
    }

    /// A script that prints `x 1.5`, to be run by `sh sim.sh`.
    pub fn of_shell() -> Project {
        let project = Project::new();
        project.commit_script("echo x 1.5");
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.place.path(REPO).join(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        write(&self.path(file), text);
    }

    pub fn set(&self, settings: &str) {
        self.write("src/main.rs", &main_rs(&format!("{settings:?}")));
    }

    pub fn git(&self, words: &str) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@a"]).args(words.split(' '));
        git.env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE");
        finish(git.current_dir(self.path("")), 0).stdout.trim().to_owned()
    }

    pub fn commit(&self, subject: &str) -> String {
        self.git("add -A");
        self.git(&format!("commit --allow-empty -m {subject}"));
        self.git("rev-parse HEAD")
    }

    pub fn commit_script(&self, script: &str) -> String {
        self.write("sim.sh", script);
        self.commit("script")
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = self.place.command("");
        command.args(shlex::split(words).unwrap()).args(["--repo", REPO]);
        if !words.contains("--out") {
            command.args(["--out", "out"]);
        }
        command.env("FIRKIN_CACHE", self.place.path("cache"));
        command
    }

    #[track_caller]
    pub fn run(&self, words: &str, code: i32) -> Ran {
        let ran = finish(&mut self.command(words), code);
        assert_eq!(ran.stdout.contains("identical"), code == 0, "{}", ran.stdout);
        ran
    }

    /// As [`Project::run`], with the script as the command.
    #[track_caller]
    pub fn run_script(&self, words: &str, code: i32) -> Ran {
        self.run(&format!("{words} --run 'sh sim.sh'"), code)
    }

    pub fn cached_files(&self) -> Vec<PathBuf> {
        contents(&self.place.path("cache")).into_keys().collect()
    }
}

pub fn manifest(name: &str) -> String {
    format!("[package]\nname = {name:?}\nversion = \"1.0.0\"\nedition = \"2021\"\n")
}

/// `settings` is a Rust expression.
pub fn main_rs(settings: &str) -> String {
    let program = env::current_exe().unwrap();
    format!(
        "fn main() {{
            let mut sim = std::process::Command::new({program:?});
            sim.args(std::env::args().skip(1)).env({ROLE:?}, \"sim\").env({SETTINGS:?}, {settings});
            std::process::exit(sim.status().unwrap().code().unwrap());
        }}\n"
    )
}

pub fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Every file under a folder, with its time and its bytes.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match path.is_dir() {
            true => files.extend(contents(&path)),
            false => drop(files.insert(
                path.clone(),
                (path.metadata().unwrap().modified().unwrap(), fs::read(&path).unwrap()),
            )),
        }
    }
    files
}
