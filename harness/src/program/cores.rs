//! How many threads a command may use.

use std::{num::NonZero, thread};

pub(crate) const MOST_JOBS: i64 = 1024;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}
