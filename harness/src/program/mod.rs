//! What a program hands to the harness: its probes, its benchmarks and its own options.

pub(crate) mod benchmark;
pub(crate) mod cores;
pub(crate) mod seed;

use std::{env, panic::Location, time::Duration};

use crate::{
    error::Error,
    foreign,
    probe::{Launcher, Probe},
    store::{Source, input_file::InputFile},
    wording::quoted,
};
use benchmark::{AllocationCounter, Benchmark, BenchmarkReader, Scenes};

/// A program's probes, for the commands to work on.
#[derive(Debug)]
pub struct Harness {
    pub(crate) program: String,
    pub(crate) probes: Vec<Probe>,
    /// A source file of the program, by which its repository is found.
    pub(crate) anchor: &'static str,
    pub(crate) catalogue: &'static [(&'static str, &'static str)],
    pub(crate) benchmarks: Scenes,
    pub(crate) benchmark_reader: Option<BenchmarkReader>,
    pub(crate) allocation_counter: Option<AllocationCounter>,
    pub(crate) engine: Option<String>,
    pub(crate) inputs: Vec<InputFile>,
    pub(crate) parser: Option<fn() -> clap::Command>,
    /// The command whose workers have the probes, if they are not this program's own.
    pub(crate) run: Option<String>,
}

impl Harness {
    /// `program` is the name in the help and the report. Probes are listed in the order given.
    ///
    /// A run records the commit of the repository that holds the file calling this.
    #[track_caller]
    pub fn new(program: impl Into<String>, probes: impl IntoIterator<Item: Into<Probe>>) -> Self {
        Harness {
            program: program.into(),
            probes: probes.into_iter().map(Into::into).collect(),
            anchor: Location::caller().file(),
            catalogue: &[],
            benchmarks: Scenes::Fixed(Vec::new),
            benchmark_reader: None,
            allocation_counter: None,
            engine: None,
            inputs: Vec::new(),
            parser: None,
            run: None,
        }
    }

    /// Builds in a copy of the rule catalogue, for `rules` to list where the source is not at hand.
    ///
    /// Each pair is a file's name, less `.toml`, and its text.
    pub fn catalogue(self, files: &'static [(&'static str, &'static str)]) -> Self {
        Harness { catalogue: files, ..self }
    }

    /// Gives `bench` its scenes. `make` is called by no other command.
    pub fn benchmarks(self, make: fn() -> Vec<Benchmark>) -> Self {
        Harness { benchmarks: Scenes::Fixed(make), ..self }
    }

    /// The same for scenes that are drawn from a seed, which `bench --seed` gives.
    pub fn seeded_benchmarks(self, make: fn(u64) -> Vec<Benchmark>) -> Self {
        Harness { benchmarks: Scenes::Seeded(make), ..self }
    }

    /// Lets `bench --scene FILE` time a file. An error is shown as it is, so it should name the file.
    pub fn benchmark_files(self, read: BenchmarkReader) -> Self {
        Harness { benchmark_reader: Some(read), ..self }
    }

    /// Lets `bench` count allocations. The harness leaves the choice of an allocator to the program.
    pub fn allocation_counter(self, counter: AllocationCounter) -> Self {
        Harness { allocation_counter: Some(counter), ..self }
    }

    /// For a program with commands of its own: gives its whole parser, so that `completions` has those too.
    pub fn parser(self, make: fn() -> clap::Command) -> Self {
        Harness { parser: Some(make), ..self }
    }

    /// For a program with an `--engine` option of its own: says that the probes run on this one.
    ///
    /// Sweeps record it and are never joined with another's, and printed commands repeat it.
    pub fn engine(self, name: impl Into<String>) -> Self {
        Harness { engine: Some(name.into()), ..self }
    }

    /// For a program with an option of its own, such as `--level`, that names a file from which
    /// its probes are made: gives the option, the file as it was named, and a digest of its content.
    ///
    /// Runs record it and are never joined with those of another digest, and printed commands
    /// repeat it, before the subcommand. `diff` and `bisect` give it to each arm.
    pub fn input(mut self, option: &str, value: &str, digest: u64) -> Self {
        self.inputs.push(InputFile::new(option, value, digest));
        self
    }

    /// The same program with the probes of `command` in place of its own.
    pub(crate) fn running(&self, command: &str, timeout: Duration) -> Result<Harness, Error> {
        if let Some(option) = self.option_of_its_own() {
            return Err(Error::Usage(format!(
                "{option} and --run both say which probes to take: give one"
            )));
        }
        let probes = foreign::probes(command, timeout)?;
        Ok(Harness { run: Some(command.into()), ..Harness::new(&self.program, probes) })
    }

    /// One that was given, and that chooses the probes.
    pub(crate) fn option_of_its_own(&self) -> Option<&str> {
        let engine = self.engine.as_ref().map(|_| "--engine");
        engine.or(self.inputs.first().map(|input| &*input.option))
    }

    /// The code of the probes.
    pub(crate) fn source(&self) -> Source {
        match &self.run {
            Some(command) => Source::of_command(command),
            None => Source::of_this_program(self.anchor),
        }
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Probe, Error> {
        let distance = |probe: &&Probe| strsim::damerau_levenshtein(probe.name(), name);
        match self.probes.iter().min_by_key(distance) {
            Some(probe) if probe.name() == name => Ok(probe),
            Some(probe) => {
                Err(Error::UnknownProbe { name: name.to_owned(), nearest: probe.name().to_owned() })
            }
            None => Err(Error::NoProbes),
        }
    }

    /// The names by which this program's counterpart in another commit is known.
    pub(crate) fn own_names(&self) -> Vec<String> {
        let executable = env::current_exe().unwrap_or_default();
        let stem = executable.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        stem.into_iter().chain([self.program.clone()]).collect()
    }

    /// The program as it was started, which works again where its bare name may not be on the path.
    pub(crate) fn launcher(&self) -> Launcher {
        let started_as = env::args_os().next().and_then(|word| word.into_string().ok());
        let word = started_as.as_ref().unwrap_or(&self.program);
        let program = match shlex::try_quote(word) {
            // Elsewhere a backslash is no escape, and a quoted word is no command.
            Ok(quoted) if cfg!(unix) => quoted.into_owned(),
            _ => word.clone(),
        };
        let engine = self.engine.iter().map(|it| format!("--engine {}", quoted(it)));
        let options = engine.chain(self.inputs.iter().map(InputFile::words));
        Launcher {
            program: options.fold(program, |program, option| format!("{program} {option}")),
            options: self.run.iter().map(|it| format!(" --run {}", quoted(it))).collect(),
        }
    }
}
