//! The command line.

mod merge;
mod supervised;

use std::process::ExitCode;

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
        replay::Replay,
    },
    terminal::complain,
};
use merge::Merge;

impl Harness {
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
        }
    }

    /// Whether it works on this program's own probes, and not on other builds or on none.
    fn runs_probes(&self) -> bool {
        use Command::{History, Hunt, List, Merge, Replay, Shrink, Sweep};
        matches!(self, List(_) | Sweep(_) | Replay(_) | Hunt(_) | Shrink(_) | History(_) | Merge(_))
    }
}
