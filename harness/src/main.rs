//! The harness with no probes of its own: for `--run`, for run folders and for `mutants`.

use firkin_harness::{Harness, Probe};

fn main() -> std::process::ExitCode {
    Harness::new("firkin-harness", Vec::<Probe>::new()).main()
}
