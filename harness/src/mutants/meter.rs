//! Measures a process group by a clock that a busy machine does not speed up.
//!
//! The clock counts processor time, and the time during which every thread was asleep. Waiting for
//! a core or for the disk does not count. Without Linux's `/proc` no thread is seen to be awake, so
//! it is the wall clock, and memory goes unmeasured.

use std::{fs, path::Path, time::Duration};

/// Linux reports processor time in these, whatever the kernel's own rate.
const TICKS_PER_SECOND: f64 = 100.0;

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
    group: Option<u32>,
    ticks: u64,
    asleep: Duration,
}

impl Meter {
    /// Takes a reading of the group of `process`, `pause` after the last. A new process starts at 0.
    pub fn read(&mut self, process: u32, pause: Duration) {
        if process != self.process {
            let group = Stat::of(Path::new(&format!("/proc/{process}"))).map(|stat| stat.group);
            *self = Meter { process, group, ..Meter::default() };
        }
        let (mut ticks, mut kibibytes, mut is_awake) = (0, 0, false);
        let is_process = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes()[0] <= b'9';
        for folder in entries(Path::new("/proc")).filter(is_process).map(|entry| entry.path()) {
            if let Some(stat) = Stat::of(&folder).filter(|stat| Some(stat.group) == self.group) {
                let mut threads = entries(&folder.join("task"));
                is_awake |= threads.any(|it| Stat::of(&it.path()).is_some_and(|it| it.is_awake));
                ticks += stat.ticks;
                kibibytes += resident_kibibytes(&folder).unwrap_or(0);
            }
        }
        if !is_awake {
            self.asleep += pause;
        }
        self.ticks = self.ticks.max(ticks);
        self.usage = Usage {
            seconds: self.ticks as f64 / TICKS_PER_SECOND + self.asleep.as_secs_f64(),
            mebibytes: self.usage.mebibytes.max(kibibytes >> 10),
        };
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

#[derive(Debug, PartialEq)]
struct Stat {
    group: u32,
    /// Running, waiting for a core or for the disk, or suspended by the user.
    is_awake: bool,
    /// Its own, and those of its children that have ended.
    ticks: u64,
}

impl Stat {
    fn of(folder: &Path) -> Option<Stat> {
        Stat::parse(&String::from_utf8_lossy(&fs::read(folder.join("stat")).ok()?))
    }

    fn parse(line: &str) -> Option<Stat> {
        let fields: Vec<_> = line.rsplit_once(") ")?.1.split(' ').collect();
        let times = fields.get(11..15)?.iter().map(|field| field.parse::<u64>().ok());
        Some(Stat {
            group: fields[2].parse().ok()?,
            is_awake: matches!(fields[0], "R" | "D" | "T"),
            ticks: times.sum::<Option<_>>()?,
        })
    }
}

fn resident_kibibytes(folder: &Path) -> Option<u64> {
    let status = fs::read_to_string(folder.join("status")).ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::{os::unix::process::CommandExt, process::Command};

    use super::*;

    /// The meter's seconds for a script, if an hour passes between two readings.
    fn seconds_of(script: &str, is_ready: impl Fn(&str) -> bool) -> f64 {
        let mut child = Command::new("sh").args(["-c", script]).process_group(0).spawn().unwrap();
        let stat = format!("/proc/{}/stat", child.id());
        while !is_ready(&fs::read_to_string(&stat).unwrap()) {}
        let mut meter = Meter::default();
        meter.read(child.id(), Duration::from_secs(3600));
        child.kill().and_then(|()| child.wait()).unwrap();
        meter.usage.seconds
    }

    #[test]
    fn the_wall_clock_counts_against_a_sleeper_and_not_against_one_that_wants_a_core() {
        assert!(seconds_of("exec sleep 600", |stat| stat.contains("(sleep) S")) >= 3600.0);
        let has_run = |stat: &str| Stat::parse(stat).unwrap().ticks > 1;
        assert!((0.02..600.0).contains(&seconds_of("while :; do :; done", has_run)));
    }

    #[test]
    fn a_programs_name_cannot_be_taken_for_its_state() {
        let stat = Stat::parse("7 (a) R (b) S 1 42 0 0 0 0 0 0 0 0 1 20 300 4000 9 9");
        assert_eq!(stat, Some(Stat { group: 42, is_awake: false, ticks: 4321 }));
    }
}
