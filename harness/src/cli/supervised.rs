//! Decides in which process a command runs.

use std::{
    env,
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use xxhash_rust::xxh3::xxh3_64;

use super::Command;
use crate::{
    error::Exit,
    isolation::{self, ExitGuard, Role, Task},
    program::Harness,
    store::this_program,
    sweep::{
        hunt::{Point, Trier},
        options::LONGEST,
    },
    terminal::{complain, note},
};

/// Set for a debugger, which would otherwise see only the supervisor.
const IN_PROCESS: &str = "FIRKIN_IN_PROCESS";

impl Command {
    /// Calls `run` in a worker if this command runs cases, and otherwise here.
    pub(super) fn supervised(&self, harness: &Harness, run: impl FnOnce() -> Exit) -> ExitCode {
        // A worker gets to a command by running `main` again. So it can only take the first, and
        // only one that the program's arguments ask for.
        static IS_FIRST: AtomicBool = AtomicBool::new(true);
        let is_first = IS_FIRST.swap(false, Ordering::Relaxed);
        let is_wanted =
            is_first && env::var_os(IN_PROCESS).is_none_or(|it| it.is_empty() || it == "0");
        let Some((name, timeout)) = self.name_and_timeout() else { return run().into() };
        if !is_wanted || !env::args_os().skip(1).any(|word| word == name) {
            return unsupervised(run);
        }
        let fingerprint = self.fingerprint(harness);
        if let Role::Worker(worker) = isolation::role(fingerprint) {
            worker.work(run, |task| try_alone(harness, task, timeout));
        }
        match isolation::supervise(&this_program(), fingerprint, note) {
            Ok(Some(code)) => code.into(),
            Ok(None) => unsupervised(run),
            Err(error) => complain(&error).into(),
        }
    }

    /// Of a command that runs cases.
    fn name_and_timeout(&self) -> Option<(&'static str, Duration)> {
        Some(match self {
            Command::Sweep(it) => ("sweep", it.workers.case_timeout),
            Command::Hunt(it) => ("hunt", it.workers.case_timeout),
            Command::Shrink(it) => ("shrink", it.workers.case_timeout),
            Command::Merge(it) => ("merge", it.workers.case_timeout),
            Command::History(it) => ("history", it.workers.case_timeout),
            Command::Replay(_) => ("replay", LONGEST),
            _ => return None,
        })
    }

    fn fingerprint(&self, Harness { probes, engine, inputs, .. }: &Harness) -> u64 {
        let probes =
            Vec::from_iter(probes.iter().map(|it| (it.name(), it.spec.cases, &it.spec.figures)));
        xxh3_64(
            format!("{self:?} {probes:?} {engine:?} {inputs:?} {:?}", env::current_dir())
                .as_bytes(),
        )
    }
}

fn unsupervised(run: impl FnOnce() -> Exit) -> ExitCode {
    let _guard = ExitGuard::start();
    run().into()
}

fn try_alone(harness: &Harness, task: &Task, timeout: Duration) {
    if let Ok(trier) = harness.find(task.probe).and_then(|it| Trier::new(it, task.seed, 1, timeout))
    {
        trier.one(Point { index: task.index, units: task.units.to_vec() });
    }
}
