//! Runs randomized probes in parallel and records every figure as raw bits.
//!
//! A [`Probe`] is a case generator, a run, and named figures with limits. Hand a list of probes to a
//! [`Harness`] to get a command line, or to [`test_main`] to get one test for each.
//!
//! ```
//! use firkin_harness::{Figure, Probe, Size, check};
//!
//! let roots = Probe::new(
//!     "roots",
//!     "A square root, squared, is the number again",
//!     |draw| draw.range(0.0, 4.0),
//!     |&x, record| record.figure("error", (x.sqrt() * x.sqrt() - x).abs()),
//! )
//! .cases(100, 10_000, 1_000_000)
//! .figure(Figure::new("error", "").at_most(1e-15))
//! .build();
//!
//! check(&roots, Size::Quick)?;
//! # Ok::<(), firkin_harness::CheckError>(())
//! ```

// Parts of the shared modules serve only one feature. The full build finds what serves none.
#![cfg_attr(
    not(all(feature = "diff", feature = "mutants", feature = "bench")),
    allow(dead_code, unused_imports)
)]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(feature = "bench")]
mod bench;
#[cfg(any(feature = "diff", feature = "mutants", feature = "bench"))]
mod checkout;
mod cli;
#[cfg(feature = "diff")]
mod diff;
mod error;
mod foreign;
#[cfg(all(feature = "diff", feature = "mutants", feature = "bench"))]
mod gate;
mod isolation;
#[cfg(feature = "mutants")]
mod mutants;
mod page;
mod probe;
mod program;
mod results;
mod store;
mod sweep;
mod terminal;
mod wording;

pub use cli::Command;
#[cfg(feature = "diff")]
pub use diff::Tolerance;
pub use error::{Exit, OutputError};
pub use isolation::is_a_worker;
pub use probe::{
    as_debug::AsDebug,
    definition::{Probe, ProbeBuilder, Size},
    draw::{Draw, Float, Integer},
    example::{Breach, Example},
    figure::Figure,
    model::Model,
    outcome::Outcome,
    record::Record,
    trace::TraceWriter,
    value::Value,
    view::{Shown, View},
};
pub use program::{
    Harness,
    benchmark::{AllocationCounter, Benchmark, BenchmarkReader},
};
#[cfg(feature = "diff")]
pub use results::comparing::RunDiff;
pub use results::{Run, RunCase, RunError, RunProbe};
pub use store::outputs::{FileKind, Outputs};
#[cfg(feature = "test-main")]
pub use sweep::test_main::test_main;
pub use sweep::{
    hunt::saved_case,
    testing::{CheckError, Counterexample, check, counterexample},
};
