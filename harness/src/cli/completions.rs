//! `completions`: a script with which a shell completes the commands and the probes' names.

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use crate::{
    error::{Error, Exit},
    program::Harness,
    terminal::print,
};

#[derive(Clone, Debug, clap::Args)]
pub struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(&self, harness: &Harness, parser: clap::Command) -> Result<Exit, Error> {
        let names = PossibleValuesParser::new(harness.probes.iter().map(|it| it.name().to_owned()));
        let offer_names = |argument: clap::Arg| match argument.get_id().as_str() {
            "probe" | "probes" if !harness.probes.is_empty() => {
                argument.value_parser(names.clone())
            }
            _ => argument,
        };
        let mut parser = parser.mut_subcommands(|command| command.mut_args(offer_names));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut parser, &harness.program, &mut script);
        print(&String::from_utf8_lossy(&script)).map(|()| Exit::Held)
    }
}
