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

mod arms;
mod as_bits;
mod case;
mod catalogue;
mod cell;
mod cli;
mod diff;
mod digest;
mod draw;
mod error;
mod example;
mod features;
mod figure;
mod folder;
mod git;
mod histogram;
mod history;
mod hunt;
mod input_file;
mod inputs;
mod isolation;
mod kinds;
mod mutants;
mod outcome;
mod outputs;
mod panics;
mod probe;
mod record;
mod report;
mod runner;
mod speed;
mod tally;
mod testing;
mod trace;
mod validate;
mod value;
mod view;
mod wording;

pub use cli::{Command, Harness};
pub use draw::Draw;
pub use error::Exit;
pub use example::{Breach, Example};
pub use figure::Figure;
pub use hunt::saved_case;
pub use isolation::is_a_worker;
pub use outcome::Outcome;
pub use outputs::{FileKind, OutputError, Outputs};
pub use probe::{Probe, ProbeBuilder, Size};
pub use record::Record;
pub use speed::{AllocationCounter, Benchmark, BenchmarkReader};
pub use testing::{CheckError, check, test_main};
pub use trace::TraceWriter;
pub use value::Value;
pub use view::{Shown, View};
