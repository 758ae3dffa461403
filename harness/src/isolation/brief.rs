//! The temporary folder through which a supervisor and its worker talk.
//!
//! The worker says that it has begun and ended by renaming and deleting, which a full disk allows.

use serde::{Deserialize, Serialize};

/// Names the folder.
pub(super) const VARIABLE: &str = "FIRKIN_WORKER";
/// The [`Brief`], until a worker takes it.
pub(super) const OFFERED: &str = "offered";
/// The same file, until the worker ends of its own accord.
pub(super) const TAKEN: &str = "taken";
/// The supervisor's locks: one until it is interrupted, and one for as long as it lives.
pub(super) const CALM: &str = "calm";
pub(super) const ALIVE: &str = "alive";
/// The place among the suspects of the one that is being tried.
pub(super) const ON_TRIAL: &str = "on-trial";
/// How the name of each thread's file begins.
pub(super) const DESK: &str = "desk-";
/// The exit code of a worker that is to be followed by another.
pub(super) const AGAIN: i32 = 75;

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Brief {
    /// Of the command and the probes. A worker that has others declines.
    pub fingerprint: u64,
    pub is_a_restart: bool,
    /// Since the supervisor began.
    pub seconds: f64,
    /// Each task that has crashed and how, oldest first.
    pub crashes: Vec<(Vec<u8>, String)>,
    /// If there are any, the worker runs just these tasks, one at a time.
    pub suspects: Vec<Vec<u8>>,
}
