//! Measures a command's processes by a clock that a busy machine does not speed up.
//!
//! The clock counts processor time, and the time during which every thread was asleep. Waiting for
//! a core or for the disk does not count. Without Linux's `/proc` no thread is seen to be awake, so
//! it is the wall clock, and memory goes unmeasured.

use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub seconds: f64,
    /// The most that was resident at once.
    pub mebibytes: u64,
}

#[derive(Default)]
pub(super) struct Meter {
    pub usage: Usage,
    process: u32,
    working: f64,
    asleep: Duration,
}

/// Of some processes at one moment.
#[derive(Default)]
struct Reading {
    /// Of processor time: their own, and that of their children that have ended.
    seconds: f64,
    resident_bytes: u64,
    is_awake: bool,
}

impl Meter {
    /// Takes a reading of `process` and all that it started, `pause` after the last. A new process
    /// starts at 0.
    pub fn read(&mut self, process: u32, pause: Duration) {
        if process != self.process {
            *self = Meter { process, ..Meter::default() };
        }
        let reading = reading(process).unwrap_or_default();
        if !reading.is_awake {
            self.asleep += pause;
        }
        self.working = libm::fmax(self.working, reading.seconds);
        self.usage = Usage {
            seconds: self.working + self.asleep.as_secs_f64(),
            mebibytes: self.usage.mebibytes.max(reading.resident_bytes >> 20),
        };
    }
}

/// Of the group of `process`, and of its descendants in other groups, such as nextest's tests.
#[cfg(target_os = "linux")]
fn reading(process: u32) -> Option<Reading> {
    use procfs::process::{Process, Stat, all_processes};

    let group = Process::new(process as i32).ok()?.stat().ok()?.pgrp;
    let all = all_processes().ok()?.flatten().flat_map(|process| process.stat());
    let (mut ours, mut others): (Vec<_>, Vec<_>) = all.partition(|stat| stat.pgrp == group);
    // Running, waiting for a core or for the disk, or suspended by the user.
    let is_awake = |thread: Stat| matches!(thread.state, 'R' | 'D' | 'T');
    let mut reading = Reading::default();
    while let Some(stat) = ours.pop() {
        ours.extend(others.extract_if(.., |other| other.ppid == stat.pid));
        let threads = Process::new(stat.pid).and_then(|it| it.tasks()).into_iter().flatten();
        reading.is_awake |= threads.flatten().flat_map(|thread| thread.stat()).any(is_awake);
        let ticks = (stat.utime + stat.stime) as f64 + (stat.cutime + stat.cstime) as f64;
        reading.seconds += ticks / procfs::ticks_per_second() as f64;
        reading.resident_bytes += stat.rss * procfs::page_size();
    }
    Some(reading)
}

#[cfg(not(target_os = "linux"))]
fn reading(_: u32) -> Option<Reading> {
    None
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::{os::unix::process::CommandExt, process::Command};

    use procfs::process::{Process, Stat};

    use super::*;

    /// The meter's seconds for a script, if an hour passes between two readings.
    fn seconds_of(script: &str, is_ready: impl Fn(Stat) -> bool) -> f64 {
        let mut child = Command::new("sh").args(["-c", script]).process_group(0).spawn().unwrap();
        let process = Process::new(child.id() as i32).unwrap();
        while !is_ready(process.stat().unwrap()) {}
        let mut meter = Meter::default();
        meter.read(child.id(), Duration::from_secs(3600));
        child.kill().and_then(|()| child.wait()).unwrap();
        meter.usage.seconds
    }

    #[test]
    fn the_wall_clock_counts_against_a_sleeper_and_not_against_one_that_wants_a_core() {
        assert!(seconds_of("exec sleep 600", |it| it.comm == "sleep" && it.state == 'S') >= 3600.0);
        let has_run = |stat: Stat| stat.utime + stat.stime > 1;
        assert!((0.02..600.0).contains(&seconds_of("while :; do :; done", has_run)));
    }
}
