//! The command line.

#[cfg(feature = "completions")]
mod completions;
mod merge;
mod supervised;

use std::{process::ExitCode, time::Duration};

use clap::{FromArgMatches, Subcommand};

#[cfg(feature = "bench")]
use crate::bench::command::Bench;
#[cfg(feature = "diff")]
use crate::diff::{bisect::Bisect, command::Diff};
#[cfg(all(feature = "diff", feature = "mutants", feature = "bench"))]
use crate::gate::Gate;
#[cfg(feature = "mutants")]
use crate::mutants::{command::Mutants, rules::Rules};
use crate::{
    error::{Error, Exit},
    probe::validate,
    program::Harness,
    sweep::{
        command::Sweep,
        history::command::History,
        hunt::{command::Hunt, shrink_command::Shrink},
        list::List,
        options::{Foreign, Workers},
        replay::Replay,
    },
    terminal::complain,
};
#[cfg(feature = "completions")]
use completions::Completions;
use merge::Merge;

/// For the first worker of `--run`, unless a case may take longer.
const TIME_TO_START: Duration = Duration::from_secs(60);

impl Harness {
    /// The whole `main` of a program that has no commands of its own.
    pub fn main(&self) -> ExitCode {
        match Command::from_arg_matches(&self.plain_parser().get_matches()) {
            Ok(command) => command.execute(self),
            Err(error) => error.exit(),
        }
    }

    fn plain_parser(&self) -> clap::Command {
        Command::augment_subcommands(clap::Command::new(&self.program))
            .about("Runs randomized probes and records every figure as raw bits")
            .long_about(None)
            .subcommand_required(true)
            .arg_required_else_help(true)
    }
}

/// The harness's commands. Put `#[command(flatten)]` on it to have them beside your own.
#[derive(Clone, Debug, Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// List the probes, their sizes and the rules they pin
    List(List),
    /// Run probes, record every case, and write a report
    Sweep(Sweep),
    /// Run one case again, and show its inputs and figures
    Replay(Replay),
    /// Search for a probe's worst case, and shrink it if it fails
    Hunt(Hunt),
    /// Make a failing case smaller and rounder, and save it
    Shrink(Shrink),
    /// Show past sweeps on one page: what fails, since when, and what is mended
    History(History),
    /// Compare the figures of two commits or two run folders, bit for bit
    #[cfg(feature = "diff")]
    Diff(Diff),
    /// Find the first commit at which the figures changed
    #[cfg(feature = "diff")]
    Bisect(Bisect),
    /// Show the rule catalogue, and fail if it is stale
    #[cfg(feature = "mutants")]
    Rules(Rules),
    /// Break the code in one place at a time, and report what no check notices
    #[cfg(feature = "mutants")]
    Mutants(Mutants),
    /// Join the shards of a sweep or of a mutation run
    Merge(Merge),
    /// Time the benchmark scenes, beside their peers or beside another commit
    #[cfg(feature = "bench")]
    Bench(Bench),
    /// Run all that a change must pass, and write its evidence as Markdown
    #[cfg(all(feature = "diff", feature = "mutants", feature = "bench"))]
    Gate(Gate),
    /// Print a script with which a shell completes these commands
    #[cfg(feature = "completions")]
    Completions(Completions),
}

impl Command {
    /// Runs the command. Results go to standard output; progress and errors to standard error.
    ///
    /// A command that runs cases does so in a second process, to survive one that crashes. That is
    /// this program with the same arguments, so whatever `main` does before this call it does again,
    /// unless it asks [`is_a_worker`](crate::is_a_worker).
    pub fn execute(&self, harness: &Harness) -> ExitCode {
        let foreign =
            self.foreign().run.as_ref().map(|it| harness.running(it, self.time_to_start()));
        let foreign = match foreign.transpose() {
            Ok(foreign) => foreign,
            Err(error) => return complain(&error).into(),
        };
        let harness = foreign.as_ref().unwrap_or(harness);
        // The other commands serve a program with no probes of its own.
        let is_needed = self.runs_probes() && !matches!(self, Command::Merge(_));
        let is_needed = is_needed || !harness.probes.is_empty();
        if let Some(error) = validate::probes(&harness.probes).err().filter(|_| is_needed) {
            return complain(&error).into();
        }
        self.supervised(harness, || self.run(harness).unwrap_or_else(|error| complain(&error)))
    }

    fn run(&self, harness: &Harness) -> Result<Exit, Error> {
        let is_handed_on = self.has_arms() && harness.engine.is_none();
        if let Some(option) =
            harness.option_of_its_own().filter(|_| !self.runs_probes() && !is_handed_on)
        {
            return Err(Error::Usage(format!("{option} is only for the commands that run probes")));
        }
        match self {
            Command::List(list) => list.execute(harness),
            Command::Sweep(sweep) => sweep.execute(harness),
            Command::Replay(replay) => replay.execute(harness),
            Command::Hunt(hunt) => hunt.execute(harness),
            Command::Shrink(shrink) => shrink.execute(harness),
            Command::History(history) => history.execute(harness),
            #[cfg(feature = "diff")]
            Command::Diff(diff) => diff.execute(harness),
            #[cfg(feature = "diff")]
            Command::Bisect(bisect) => bisect.execute(harness),
            #[cfg(feature = "mutants")]
            Command::Rules(rules) => rules.execute(harness),
            #[cfg(feature = "mutants")]
            Command::Mutants(mutants) => mutants.execute(harness),
            Command::Merge(merge) => merge.execute(harness),
            #[cfg(feature = "bench")]
            Command::Bench(bench) => bench.execute(harness),
            #[cfg(all(feature = "diff", feature = "mutants", feature = "bench"))]
            Command::Gate(gate) => gate.execute(harness),
            #[cfg(feature = "completions")]
            Command::Completions(completions) => completions.execute(
                harness,
                harness.parser.map_or_else(|| harness.plain_parser(), |make| make()),
            ),
        }
    }

    /// Of a command that runs many cases.
    fn workers(&self) -> Option<&Workers> {
        match self {
            Command::Sweep(it) => Some(&it.workers),
            Command::Hunt(it) => Some(&it.workers),
            Command::Shrink(it) => Some(&it.workers),
            Command::Merge(it) => Some(&it.workers),
            Command::History(it) => Some(&it.workers),
            _ => None,
        }
    }

    fn foreign(&self) -> &Foreign {
        match self {
            Command::List(it) => &it.foreign,
            Command::Replay(it) => &it.foreign,
            _ => self.workers().map_or(&Foreign { run: None }, |it| &it.foreign),
        }
    }

    fn time_to_start(&self) -> Duration {
        self.workers().map_or(TIME_TO_START, |it| it.case_timeout.max(TIME_TO_START))
    }

    /// Whether it works on this program's own probes, and not on other builds or on none.
    fn runs_probes(&self) -> bool {
        use Command::{History, Hunt, List, Merge, Replay, Shrink, Sweep};
        matches!(self, List(_) | Sweep(_) | Replay(_) | Hunt(_) | Shrink(_) | History(_) | Merge(_))
    }

    /// Whether it has other builds run the probes, and gives them the program's input files.
    fn has_arms(&self) -> bool {
        #[cfg(feature = "diff")]
        if let Command::Diff(_) | Command::Bisect(_) = self {
            return true;
        }
        false
    }
}
