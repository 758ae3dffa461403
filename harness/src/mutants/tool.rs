//! Finds, installs and drives cargo-mutants. The only module that knows its flags and its JSON.

use std::{
    cell::OnceCell,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    Config, Mutant, Origin,
    catalogue::Place,
    guard::{Guard, Limits, Phase, Stop},
    stage::Stage,
    workbench::Bench,
};
use crate::{error::Error, terminal::note};

/// Pinned, since its JSON may change.
pub(crate) const VERSION: &str = "27.1.0";
const NAME: &str = "cargo-mutants";
/// A year. Its own limit is on the wall clock, which a busy machine would break; ours is not.
const NO_TIMEOUT: &str = "--timeout=31536000";

#[derive(Deserialize)]
struct Listed {
    name: String,
    file: String,
    package: String,
    span: Span,
    replacement: String,
    genre: String,
}

#[derive(Deserialize)]
struct Span {
    start: Place,
    end: Place,
}

pub(crate) struct Tool<'a> {
    bench: &'a Bench,
    config: &'a Config,
    /// The files whose mutants are listed.
    pub(super) globs: &'a [String],
    /// Where it may have been installed. The first is where it will be.
    caches: Vec<PathBuf>,
    program: OnceCell<PathBuf>,
    /// The file and the name of every mutant listed.
    listed: OnceCell<Vec<(String, String)>>,
}

impl<'a> Tool<'a> {
    /// Nothing is looked for or installed until it is needed.
    pub fn new(
        bench: &'a Bench,
        config: &'a Config,
        globs: &'a [String],
        caches: Vec<PathBuf>,
    ) -> Self {
        Tool { bench, config, globs, caches, program: OnceCell::new(), listed: OnceCell::new() }
    }

    fn program(&self) -> Result<&Path, Error> {
        if let Some(program) = self.program.get() {
            return Ok(program);
        }
        let home = |cache: &PathBuf| cache.join(format!("{NAME}-{VERSION}"));
        let in_cache = |cache: &PathBuf| home(cache).join("bin").join(NAME);
        let mut candidates = self.caches.iter().map(in_cache).chain([NAME.into()]);
        let program = match candidates.find(|program| is_pinned_version(program)) {
            Some(program) => program,
            None => self.install(&home(&self.caches[0])).map(|()| in_cache(&self.caches[0]))?,
        };
        Ok(self.program.get_or_init(|| program))
    }

    fn install(&self, home: &Path) -> Result<(), Error> {
        note(format_args!(
            "{NAME} {VERSION} is missing. Installing it into {}, which takes a few minutes, once",
            home.display()
        ));
        let mut cargo = Command::new("cargo");
        // It only parses and waits, so an unoptimised build is fast enough, and is ready sooner.
        cargo.args(["install", NAME, "--locked", "--debug", "--force", "--color=never"]);
        cargo.args(["--version", VERSION, "--root"]).arg(home);
        self.bench.output(&format!("installing {NAME} {VERSION}"), &mut cargo).map(drop)
    }

    fn configure(&self, command: &mut Command, config: &str) -> Result<(), Error> {
        let file = self.bench.scratch("mutants.toml");
        fs::write(&file, config).map_err(Error::writing(&file))?;
        command.args(["mutants", "--workspace", "--colors=never", "--no-shuffle"]);
        command.arg("--config").arg(file).env_remove("CARGO_MUTANTS_JOBS");
        Ok(())
    }

    /// Every file that it examines, with or without a mutant.
    pub(super) fn files(&self) -> Result<Vec<String>, Error> {
        let mut command = self.bench.command(self.program()?);
        self.configure(&mut command, &self.config.for_tool(self.globs, None))?;
        Ok(self.bench.output(NAME, command.arg("--list-files"))?.lines().map(Into::into).collect())
    }

    /// Every generated mutant, as yet without an id or rules.
    pub(super) fn list(&self) -> Result<Vec<Mutant>, Error> {
        let mut command = self.bench.command(self.program()?);
        self.configure(&mut command, &self.config.for_tool(self.globs, None))?;
        let json = self.bench.output(NAME, command.args(["--list", "--json"]))?;
        let listed: Vec<Listed> = serde_json::from_str(&json).map_err(failure)?;
        let names = listed.iter().map(|one| (one.file.clone(), one.name.clone()));
        self.listed.get_or_init(|| names.collect());
        let mutant = |Listed { name, file, package, span, replacement, genre }| Mutant {
            name,
            id: String::new(),
            origin: Origin::CargoMutants,
            genre,
            file,
            package: Some(package),
            start: span.start,
            end: span.end,
            replacement,
            rules: Vec::new(),
            equivalent: None,
            bound: None,
        };
        Ok(listed.into_iter().map(mutant).collect())
    }

    /// Has cargo-mutants apply, build and test one mutant. If it is stopped, the file stays mutated.
    pub(super) fn try_out(
        &self,
        mutant: &Mutant,
        stage: &Stage,
        guard: &Guard,
        limits: Limits,
    ) -> Result<Option<Stop>, Error> {
        // As a shard of one, since `--re` can only add to the config's own patterns.
        let in_file = self.listed.get().into_iter().flatten().filter(|it| it.0 == mutant.file);
        let index = in_file.clone().position(|(_, name)| *name == mutant.name).unwrap_or(0);
        let shard = format!("--shard={index}/{}", in_file.count());
        let file = [globset::escape(&mutant.file)];

        let mut command = guard.command(self.program()?);
        self.configure(&mut command, &self.config.for_tool(&file, Some(stage)))?;
        command.args(["--in-place", "--baseline=skip", "--jobserver=false", NO_TIMEOUT, &shard]);
        let folder = self.bench.scratch("mutants.out");
        let outcomes = folder.join("outcomes.json");
        // An earlier mutant's outcome must not be taken for this one's.
        let _ = fs::remove_dir_all(&folder);
        let watched =
            guard.watch(command.arg("--output").arg(folder.with_file_name("")), limits)?;
        if let Some(stop) = watched.stop {
            return Ok(Some(stop));
        }
        // Its exit code is no guide: it is 0 if nothing was selected, and for an unviable mutant.
        let json = fs::read(&outcomes).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let json: Json = json.unwrap_or_default();
        match json["outcomes"].as_array().map(Vec::as_slice) {
            Some([only]) if only["scenario"]["Mutant"]["name"] == *mutant.name => {
                match only["summary"].as_str() {
                    Some("MissedMutant") => Ok(None),
                    Some("Unviable") => Ok(Some(Stop::Failed(Phase::Build))),
                    Some("CaughtMutant") => Ok(Some(Stop::Failed(Phase::Test))),
                    _ => Ok(Some(Stop::Disturbed)),
                }
            }
            _ => Err(failure(format_args!("it did not try {}{}", mutant.name, guard.end_of_log()))),
        }
    }
}

fn is_pinned_version(program: &Path) -> bool {
    let output = Command::new(program).args(["mutants", "--version"]).output();
    output.is_ok_and(|it| it.stdout.trim_ascii() == format!("{NAME} {VERSION}").as_bytes())
}

fn failure(problem: impl ToString) -> Error {
    Error::Tool { tool: NAME.into(), problem: problem.to_string() }
}
