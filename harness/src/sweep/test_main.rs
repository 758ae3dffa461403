//! Each probe as a test of its own.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use libtest_mimic::{Arguments, Trial};

use super::{testify::testify, testing::check};
use crate::{
    probe::{Probe, Size, validate},
    terminal::complain,
};

/// The `main` of a test target with `harness = false`: each probe, at quick size, is a test.
///
/// With `--nocapture` or `--show-output`, probes that pass print their figures too. Those that run
/// only when named are ignored tests.
pub fn test_main(probes: impl IntoIterator<Item: Into<Probe>>) -> ExitCode {
    let arguments = Arguments::from_args();
    let probes: Vec<Probe> = probes.into_iter().map(Into::into).collect();
    if let Err(error) = validate::probes(&probes) {
        return complain(&error).into();
    }
    let verbose = arguments.nocapture || arguments.show_output;
    let trial = |probe: Probe| {
        let is_ignored = probe.spec.is_only_when_named;
        Trial::test(probe.name().to_owned(), move || {
            if testify(&probe)? {
                return Ok(());
            }
            let outcome = check(&probe, Size::Quick)?;
            if verbose {
                write!(io::stdout(), "\n{outcome}")?;
            }
            Ok(())
        })
        .with_ignored_flag(is_ignored)
    };
    libtest_mimic::run(&arguments, probes.into_iter().map(trial).collect()).exit_code()
}
