//! What a program hands to the harness: its probes, its benchmarks and its own options.

pub(crate) mod benchmark;
pub(crate) mod cores;

use std::{env, panic::Location};

use crate::{error::Error, probe::Probe, store::input_file::InputFile, wording::quoted};
use benchmark::{AllocationCounter, Benchmark, BenchmarkReader};

/// A program's probes, for the commands to work on.
#[derive(Debug)]
pub struct Harness {
    pub(crate) program: String,
    pub(crate) probes: Vec<Probe>,
    /// A source file of the program, by which its repository is found.
    pub(crate) anchor: &'static str,
    pub(crate) catalogue: &'static [(&'static str, &'static str)],
    pub(crate) benchmarks: fn() -> Vec<Benchmark>,
    pub(crate) benchmark_reader: Option<BenchmarkReader>,
    pub(crate) allocation_counter: Option<AllocationCounter>,
    pub(crate) engine: Option<String>,
    pub(crate) inputs: Vec<InputFile>,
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
            benchmarks: Vec::new,
            benchmark_reader: None,
            allocation_counter: None,
            engine: None,
            inputs: Vec::new(),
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
        Harness { benchmarks: make, ..self }
    }

    /// Lets `bench --scene FILE` time a file. An error is shown as it is, so it should name the file.
    pub fn benchmark_files(self, read: BenchmarkReader) -> Self {
        Harness { benchmark_reader: Some(read), ..self }
    }

    /// Lets `bench` count allocations. The harness leaves the choice of an allocator to the program.
    pub fn allocation_counter(self, counter: AllocationCounter) -> Self {
        Harness { allocation_counter: Some(counter), ..self }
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
    /// repeat it, before the subcommand.
    pub fn input(mut self, option: &str, value: &str, digest: u64) -> Self {
        self.inputs.push(InputFile::new(option, value, digest));
        self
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
    pub(crate) fn launcher(&self) -> String {
        let started_as = env::args_os().next().and_then(|word| word.into_string().ok());
        let word = started_as.as_ref().unwrap_or(&self.program);
        let program = match shlex::try_quote(word) {
            // Elsewhere a backslash is no escape, and a quoted word is no command.
            Ok(quoted) if cfg!(unix) => quoted.into_owned(),
            _ => word.clone(),
        };
        let engine = self.engine.iter().map(|it| format!("--engine {}", quoted(it)));
        let options = engine.chain(self.inputs.iter().map(InputFile::words));
        options.fold(program, |program, option| format!("{program} {option}"))
    }
}
