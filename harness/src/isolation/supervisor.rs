//! The process that starts workers until one of them gives a verdict.

use std::{
    env,
    fs::{self, File},
    io,
    path::Path,
    process::{Command, ExitStatus},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::{
    brief::{AGAIN, ALIVE, Brief, CALM, OFFERED, ON_TRIAL, TAKEN, VARIABLE},
    desk,
    interruption::Interruption,
    task::{CRASHED, Stage, Task},
};
use crate::error::Error;

const GLANCE: Duration = Duration::from_millis(20);

struct Supervisor<'a> {
    program: &'a Path,
    brief: Brief,
    started: Instant,
    interruption: Interruption,
    calm: File,
    _alive: File,
    folder: TempDir,
}

enum Ending {
    /// It never took its brief.
    Declined(ExitStatus),
    Verdict(u8),
    Again,
    /// With the tasks that were under way.
    Died(ExitStatus, Vec<Vec<u8>>),
}

/// Runs this command in workers, and gives its exit code. `tell` takes a line for each crash.
///
/// `None` if no worker can stand in for this process, as when `main` makes the probes from its
/// standard input. Nothing has been run then.
pub(crate) fn supervise(
    program: &Path,
    fingerprint: u64,
    tell: impl Fn(String),
) -> Result<Option<u8>, Error> {
    let Ok(mut supervisor) = Supervisor::new(program, fingerprint) else { return Ok(None) };
    loop {
        match supervisor.launch() {
            Err(_) | Ok(Ending::Declined(_)) if supervisor.is_untouched() => return Ok(None),
            Err(error) => return Err(error),
            Ok(Ending::Verdict(code)) => return Ok(Some(code)),
            Ok(_) if supervisor.interruption.has_come() => return Err(interrupted()),
            Ok(Ending::Declined(status)) => {
                return Err(Error::NoVerdict(format!(
                    "the program did not start again with the same probes ({status})"
                )));
            }
            Ok(Ending::Again) => {}
            Ok(Ending::Died(status, tasks)) => {
                supervisor.brief.is_a_restart = true;
                for (task, why) in supervisor.blame(status, tasks)? {
                    if let Some(Task { stage: Stage::Run, probe, index, units, .. }) =
                        Task::read(&task)
                    {
                        let case = if units.is_empty() { "Case" } else { "A case near case" };
                        tell(format!("{case} {index} of {probe} {why}"));
                    }
                    supervisor.brief.crashes.push((task, why));
                }
            }
        }
        supervisor.brief.is_a_restart = true;
    }
}

fn interrupted() -> Error {
    Error::NoVerdict("the command was interrupted".into())
}

impl<'a> Supervisor<'a> {
    fn new(program: &'a Path, fingerprint: u64) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("firkin-").tempdir()?;
        let lock = |name| {
            let file = File::create(folder.path().join(name))?;
            file.lock().map(|()| file)
        };
        let (calm, _alive) = (lock(CALM)?, lock(ALIVE)?);
        let (brief, started) = (Brief { fingerprint, ..Brief::default() }, Instant::now());
        Ok(Supervisor {
            program,
            brief,
            started,
            interruption: Interruption::catch(),
            calm,
            _alive,
            folder,
        })
    }

    /// Whether the command can still be run here instead.
    fn is_untouched(&self) -> bool {
        !self.brief.is_a_restart
            && !self.interruption.has_come()
            && !self.folder.path().join(TAKEN).exists()
    }

    fn launch(&mut self) -> Result<Ending, Error> {
        let folder = self.folder.path();
        let [offered, taken] = [OFFERED, TAKEN].map(|name| folder.join(name));
        self.brief.seconds = self.started.elapsed().as_secs_f64();
        let json = serde_json::to_vec(&self.brief).map_err(Error::writing(&offered))?;
        fs::write(&offered, json).map_err(Error::writing(&offered))?;
        let tool = self.program.display().to_string();
        let status =
            self.run_worker().map_err(|error| Error::Tool { tool, problem: error.to_string() })?;
        let tasks = desk::collect(folder);
        Ok(match status.code() {
            _ if offered.exists() => Ending::Declined(status),
            Some(AGAIN) if !taken.exists() => Ending::Again,
            Some(code) if !taken.exists() => Ending::Verdict(code as u8),
            _ => Ending::Died(status, tasks),
        })
    }

    fn run_worker(&self) -> io::Result<ExitStatus> {
        let (mut command, mut arguments) = (Command::new(self.program), env::args_os());
        let _name = arguments.next().unwrap_or_default();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, _name);
        let mut worker = command.args(arguments).env(VARIABLE, self.folder.path()).spawn()?;
        let (ended, ending) = mpsc::channel();
        thread::spawn(move || ended.send(worker.wait()));
        loop {
            match ending.recv_timeout(GLANCE) {
                Err(RecvTimeoutError::Timeout) if self.interruption.has_come() => {
                    drop(self.calm.unlock())
                }
                Err(RecvTimeoutError::Timeout) => {}
                status => return status.map_err(io::Error::other)?,
            }
        }
    }

    /// Which of the tasks that were under way ended the worker, and how.
    fn blame(
        &mut self,
        status: ExitStatus,
        tasks: Vec<Vec<u8>>,
    ) -> Result<Vec<(Vec<u8>, String)>, Error> {
        let all = |tasks: Vec<Vec<u8>>, rest: &str| {
            Vec::from_iter(
                tasks.into_iter().map(|task| (task, format!("{CRASHED}{}{rest}", cause(status)))),
            )
        };
        if tasks.len() == 1 && is_its_own_doing(status) {
            return Ok(all(tasks, ""));
        }
        let (runs, extras): (Vec<_>, Vec<_>) =
            tasks.into_iter().partition(|task| Task::stage_of(task) == Some(Stage::Run));
        if let Some(culprit) = self.try_each(&runs)? {
            return Ok(vec![culprit]);
        }
        if !extras.is_empty() && (is_its_own_doing(status) || is_killed(status)) {
            // No verdict rests on these, so they are not worth a trial.
            return Ok(all(extras, ", in this or in another that was being made"));
        }
        if !runs.is_empty() && is_its_own_doing(status) {
            // A crash that comes and goes must not pass.
            return Ok(all(runs, ", while this and other cases ran; none did so alone"));
        }
        let hint =
            if is_killed(status) { " If memory ran out, give a smaller --jobs." } else { "" };
        Err(Error::NoVerdict(format!(
            "{}, and no case does that alone.{hint} A sweep goes on with --resume",
            cause(status)
        )))
    }

    /// The first of the runs that ends a worker by itself, and how.
    fn try_each(&mut self, runs: &[Vec<u8>]) -> Result<Option<(Vec<u8>, String)>, Error> {
        if runs.is_empty() {
            return Ok(None);
        }
        let on_trial = self.folder.path().join(ON_TRIAL);
        let _ = fs::remove_file(&on_trial);
        self.brief.suspects = runs.to_vec();
        let ending = self.launch()?;
        self.brief.suspects.clear();
        if self.interruption.has_come() {
            return Err(interrupted());
        }
        let Ending::Died(status, _) = ending else { return Ok(None) };
        let place = fs::read_to_string(on_trial).ok().and_then(|text| text.parse::<usize>().ok());
        let culprit = place.and_then(|place| runs.get(place));
        Ok(culprit.map(|task| (task.clone(), format!("{CRASHED}{}", cause(status)))))
    }
}

#[cfg(unix)]
fn signal(status: ExitStatus) -> Option<&'static str> {
    let number = std::os::unix::process::ExitStatusExt::signal(&status)?;
    Some(signal_hook::low_level::signal_name(number).unwrap_or("a signal"))
}

#[cfg(not(unix))]
fn signal(_: ExitStatus) -> Option<&'static str> {
    None
}

fn is_killed(status: ExitStatus) -> bool {
    signal(status) == Some("SIGKILL")
}

/// Any other signal may have come from outside.
fn is_its_own_doing(status: ExitStatus) -> bool {
    let faults = ["SIGABRT", "SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGTRAP", "SIGSYS"];
    signal(status).is_none_or(|name| faults.contains(&name))
}

/// How a process ended, for a reader.
pub(crate) fn cause(status: ExitStatus) -> String {
    match signal(status) {
        Some("SIGABRT") => {
            "the process ended by SIGABRT (an abort, a stack overflow or a failed allocation)"
                .into()
        }
        Some("SIGKILL") => "the process ended by SIGKILL (as it does when memory runs out)".into(),
        Some(name) => format!("the process ended by {name}"),
        None => format!("the process exited with code {}", status.code().unwrap_or_default()),
    }
}
