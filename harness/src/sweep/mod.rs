//! Running cases: sweeps, their shards and their history, replays, hunts and shrinking.

pub(crate) mod command;
mod folder;
pub(crate) mod history;
pub(crate) mod hunt;
pub(crate) mod list;
pub(crate) mod options;
pub(crate) mod replay;
mod report;
mod runner;
mod summary;
#[cfg(feature = "test-main")]
pub(crate) mod test_main;
mod testify;
pub(crate) mod testing;
pub(crate) mod verdict;
