//! The process that runs a supervised command.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process,
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};
use signal_hook::{consts::SIGTERM, low_level};

use super::{
    brief::{AGAIN, ALIVE, Brief, CALM, OFFERED, ON_TRIAL, TAKEN, VARIABLE},
    task::{Stage, Task},
};
use crate::error::{Error, Exit};

static THIS: OnceLock<Worker> = OnceLock::new();

pub(crate) enum Role {
    Supervisor,
    Worker(&'static Worker),
}

pub(crate) struct Worker {
    pub(super) folder: PathBuf,
    pub(super) crashes: BTreeMap<Vec<u8>, String>,
    brief: Brief,
    printed: AtomicU64,
}

/// Whether the harness has started this process to run a command's cases.
///
/// `main` has then already run in the process that the user started, so it can leave out what is to
/// happen only once, such as a warning.
pub fn is_a_worker() -> bool {
    let is_offered = |folder| Path::new(&folder).join(OFFERED).exists();
    Worker::this().is_some() || env::var_os(VARIABLE).is_some_and(is_offered)
}

/// A process that was started as a worker, and has another `fingerprint`, ends here.
pub(crate) fn role(fingerprint: u64) -> Role {
    // A program that a case starts has the variable too, but finds the brief taken.
    let offered = env::var_os(VARIABLE).map(PathBuf::from).and_then(|folder| {
        let json = fs::read(folder.join(OFFERED)).ok()?;
        Some((folder, serde_json::from_slice::<Brief>(&json).ok()))
    });
    let Some((folder, brief)) = offered else { return Role::Supervisor };
    let is_taken = |_: &Brief| fs::rename(folder.join(OFFERED), folder.join(TAKEN)).is_ok();
    let Some(brief) = brief.filter(|it| it.fingerprint == fingerprint).filter(is_taken) else {
        process::exit(Exit::NoVerdict as i32)
    };
    let crashes = brief.crashes.iter().cloned().collect();
    let worker = THIS.get_or_init(|| Worker { folder, crashes, brief, printed: AtomicU64::new(0) });
    thread::spawn(|| follow_the_supervisor(&worker.folder));
    Role::Worker(worker)
}

/// The system frees a lock however its holder ends, so this works after `kill -9` too.
fn follow_the_supervisor(folder: &Path) {
    let [Ok(calm), Ok(alive)] = [CALM, ALIVE].map(|name| File::open(folder.join(name))) else {
        return;
    };
    if calm.lock().is_ok() && alive.try_lock().is_err() {
        let _ = low_level::raise(SIGTERM);
    }
    if alive.lock().is_ok() {
        let _ = fs::remove_dir_all(folder);
        low_level::exit(Exit::NoVerdict as i32);
    }
}

impl Worker {
    /// `None` in a process that nobody supervises.
    pub fn this() -> Option<&'static Worker> {
        THIS.get()
    }

    /// Runs the command, or else has `try_alone` run the tasks that are suspected of a crash.
    pub fn work(&self, command: impl FnOnce() -> Exit, try_alone: impl Fn(&Task)) -> ! {
        if self.brief.suspects.is_empty() {
            // A panic of the harness's own is no case's crash.
            let exit = std::panic::catch_unwind(std::panic::AssertUnwindSafe(command));
            self.end(exit.unwrap_or(Exit::NoVerdict) as i32);
        }
        for (place, suspect) in self.brief.suspects.iter().enumerate() {
            if fs::write(self.folder.join(ON_TRIAL), place.to_string()).is_ok() {
                Task::read(suspect).iter().for_each(&try_alone);
            }
        }
        self.restart()
    }

    /// Has the supervisor start the command again: the one way to end a thread that hangs.
    pub fn restart(&self) -> ! {
        self.end(AGAIN)
    }

    fn end(&self, code: i32) -> ! {
        let _ = fs::remove_file(self.folder.join(TAKEN));
        process::exit(code)
    }

    /// From the start of the command to the start of this worker.
    pub fn time_before(&self) -> Duration {
        Duration::from_secs_f64(self.brief.seconds)
    }

    /// The runs of cases that have crashed and how, oldest first.
    pub fn crashed_runs(&self) -> impl Iterator<Item = (Task<'_>, &str)> {
        let all =
            self.brief.crashes.iter().filter_map(|(task, why)| Some((Task::read(task)?, &**why)));
        all.filter(|(task, _)| task.stage == Stage::Run)
    }

    /// Keeps something for the workers that may follow this one.
    pub fn remember(name: &str, value: &impl Serialize) -> Result<(), Error> {
        let Some(Worker { folder, .. }) = Worker::this() else { return Ok(()) };
        let (draft, path) = (folder.join("draft"), folder.join(name).with_extension("json"));
        let json = serde_json::to_vec(value).map_err(Error::writing(&path))?;
        fs::write(&draft, json)
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(Error::writing(&path))
    }

    /// What a worker of this command has remembered. The first worker recalls nothing.
    pub fn recall<T: DeserializeOwned>(name: &str) -> Option<T> {
        let worker = Worker::this().filter(|it| it.brief.is_a_restart)?;
        serde_json::from_slice(&fs::read(worker.folder.join(name).with_extension("json")).ok()?)
            .ok()
    }

    /// Counts a piece of the command's output, and tells whether an earlier worker printed it.
    pub fn has_printed_the_next() -> bool {
        let Some(worker) = Worker::this() else { return false };
        let count = worker.printed.fetch_add(1, Ordering::Relaxed) + 1;
        let is_printed = Worker::recall("printed").is_some_and(|earlier: u64| count <= earlier);
        if !is_printed {
            // At worst it is printed twice.
            let _ = Worker::remember("printed", &count);
        }
        is_printed
    }
}
