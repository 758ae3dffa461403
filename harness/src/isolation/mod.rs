//! Survives a probe that ends the process: by an abort, a fault, a lack of memory or `exit`.
//!
//! The process that the user started only supervises. A worker, which is the same program with the
//! same arguments, runs the command, and each of its threads notes on a desk what it is about to
//! run. If the worker dies, the supervisor finds the task to blame and starts another worker. There
//! [`catch`] gives that task's crash as an error, as it would a panic, without running it.

mod brief;
mod desk;
mod exit_guard;
mod group;
mod interruption;
pub(crate) mod panics;
mod supervisor;
mod task;
mod worker;

pub(crate) use exit_guard::ExitGuard;
pub(crate) use group::{Group, SHELL};
pub(crate) use interruption::Interruption;
pub(crate) use supervisor::{cause, supervise};
pub(crate) use task::{CRASHED, Stage, Task};
pub use worker::is_a_worker;
pub(crate) use worker::{Role, Worker, role};

/// Each crash costs a restart, which pages and examples are not worth without end.
const MOST_CRASHES_OF_AN_EXTRA: usize = 8;

/// Runs a probe's code. The error tells of its panic, or of its crash in an earlier worker.
pub(crate) fn catch<T>(task: &Task, code: impl FnOnce() -> T) -> Result<T, String> {
    if let Some(why) = crash_of(task) {
        return Err(why.to_owned());
    }
    desk::note(task);
    let result = panics::catch(code);
    desk::clear();
    result
}

/// How the task ended an earlier worker, if it did.
pub(crate) fn crash_of(task: &Task) -> Option<&'static str> {
    let crashes = &Worker::this()?.crashes;
    if crashes.is_empty() {
        return None;
    }
    let of_its_stage = || crashes.keys().filter(|bytes| Task::stage_of(bytes) == Some(task.stage));
    match crashes.get(&task.to_bytes()) {
        None if task.stage != Stage::Run && of_its_stage().count() >= MOST_CRASHES_OF_AN_EXTRA => {
            Some("was not tried, since so many others have crashed")
        }
        why => why.map(String::as_str),
    }
}
