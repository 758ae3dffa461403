//! The command line.

mod bench;
mod bisect;
mod comparing;
mod diff;
mod examples;
mod gate;
mod history;
mod hunt;
mod list;
mod merge;
mod mutants;
mod options;
mod progress;
mod recorder;
mod replay;
mod rules;
mod shrink;
mod supervised;
mod sweep;

use std::{
    env,
    fmt::Display,
    io::{self, Write},
    panic::Location,
    process::ExitCode,
};

use clap::{FromArgMatches, Subcommand};

use crate::{
    AllocationCounter, Benchmark, BenchmarkReader, Exit, Probe, error::Error,
    input_file::InputFile, isolation::Worker, validate, wording::quoted,
};

/// A program's probes, for the commands to work on.
#[derive(Debug)]
pub struct Harness {
    program: String,
    probes: Vec<Probe>,
    /// A source file of the program, by which its repository is found.
    anchor: &'static str,
    catalogue: &'static [(&'static str, &'static str)],
    benchmarks: fn() -> Vec<Benchmark>,
    benchmark_reader: Option<BenchmarkReader>,
    allocation_counter: Option<AllocationCounter>,
    engine: Option<String>,
    inputs: Vec<InputFile>,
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

    /// The whole `main` of a program that has no commands of its own.
    pub fn main(&self) -> ExitCode {
        let parser = Command::augment_subcommands(clap::Command::new(&self.program))
            .about("Runs randomized probes and records every figure as raw bits")
            .long_about(None)
            .subcommand_required(true)
            .arg_required_else_help(true);
        match Command::from_arg_matches(&parser.get_matches()) {
            Ok(command) => command.execute(self),
            Err(error) => error.exit(),
        }
    }

    fn find(&self, name: &str) -> Result<&Probe, Error> {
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
    fn own_names(&self) -> Vec<String> {
        let executable = env::current_exe().unwrap_or_default();
        let stem = executable.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        stem.into_iter().chain([self.program.clone()]).collect()
    }

    /// The program as it was started, which works again where its bare name may not be on the path.
    fn launcher(&self) -> String {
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

/// The harness's commands. Put `#[command(flatten)]` on it to have them beside your own.
#[derive(Clone, Debug, Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// List the probes, their sizes and the rules they pin
    List(list::List),
    /// Run probes, record every case, and write a report
    Sweep(sweep::Sweep),
    /// Run one case again, and show its inputs and figures
    Replay(replay::Replay),
    /// Search for a probe's worst case, and shrink it if it fails
    Hunt(hunt::Hunt),
    /// Make a failing case smaller and rounder, and save it
    Shrink(shrink::Shrink),
    /// Show past sweeps on one page: what fails, since when, and what is mended
    History(history::History),
    /// Compare the figures of two commits or two run folders, bit for bit
    Diff(diff::Diff),
    /// Find the first commit at which the figures changed
    Bisect(bisect::Bisect),
    /// Show the rule catalogue, and fail if it is stale
    Rules(rules::Rules),
    /// Break the code in one place at a time, and report what no check notices
    Mutants(mutants::Mutants),
    /// Join the shards of a sweep or of a mutation run
    Merge(merge::Merge),
    /// Time the benchmark scenes, beside their peers or beside another commit
    Bench(bench::Bench),
    /// Run all that a change must pass, and write its evidence as Markdown
    Gate(gate::Gate),
}

impl Command {
    /// Runs the command. Results go to standard output; progress and errors to standard error.
    ///
    /// A command that runs cases does so in a second process, to survive one that crashes. That is
    /// this program with the same arguments, so whatever `main` does before this call it does again,
    /// unless it asks [`is_a_worker`](crate::is_a_worker).
    pub fn execute(&self, harness: &Harness) -> ExitCode {
        if let Err(error) = validate::probes(&harness.probes) {
            return complain(&error).into();
        }
        self.supervised(harness, || self.run(harness).unwrap_or_else(|error| complain(&error)))
    }

    fn run(&self, harness: &Harness) -> Result<Exit, Error> {
        let engine = harness.engine.as_ref().map(|_| "--engine");
        let option = engine.or(harness.inputs.first().map(|input| &*input.option));
        if let Some(option) = option.filter(|_| !self.runs_probes()) {
            return Err(Error::Usage(format!("{option} is only for the commands that run probes")));
        }
        match self {
            Command::List(list) => list.execute(harness),
            Command::Sweep(sweep) => sweep.execute(harness),
            Command::Replay(replay) => replay.execute(harness),
            Command::Hunt(hunt) => hunt.execute(harness),
            Command::Shrink(shrink) => shrink.execute(harness),
            Command::History(history) => history.execute(harness),
            Command::Diff(diff) => diff.execute(harness),
            Command::Bisect(bisect) => bisect.execute(harness),
            Command::Rules(rules) => rules.execute(harness),
            Command::Mutants(mutants) => mutants.execute(harness),
            Command::Merge(merge) => merge.execute(harness),
            Command::Bench(bench) => bench.execute(harness),
            Command::Gate(gate) => gate.execute(harness),
        }
    }

    /// Whether it works on this program's own probes, and not on other builds or on none.
    fn runs_probes(&self) -> bool {
        use Command::{History, Hunt, List, Merge, Replay, Shrink, Sweep};
        matches!(self, List(_) | Sweep(_) | Replay(_) | Hunt(_) | Shrink(_) | History(_) | Merge(_))
    }
}

/// Prints an error, and gives its exit code.
pub(crate) fn complain(error: &Error) -> Exit {
    note(format_args!("error: {error}"));
    error.exit()
}

/// A line on standard error. If that is closed there is nowhere to say so, and results still count.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Results on standard output. Unlike `print!`, this does not panic on a closed pipe.
fn print(text: &str) -> Result<(), Error> {
    if Worker::has_printed_the_next() {
        return Ok(());
    }
    let mut stdout = io::stdout().lock();
    (stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())).map_err(Error::Stdout)
}
