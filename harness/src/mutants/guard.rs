//! Runs cargo on mutated code: within limits of time and memory, and leaving no process behind.

use std::{
    env,
    ffi::OsStr,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use super::{
    Sandbox, log,
    meter::{Meter, Usage},
    stage::{Stage, TestTool},
};
use crate::{checkout::end_of, error::Error, isolation::Group, probe::testimony};

/// The `--message-format` that lists what was built, and gives errors as a user sees them.
pub(super) const RENDERED: &str = "json-render-diagnostics";
/// Between looks at whether it has ended: many tests take a few milliseconds.
const GLANCE: Duration = Duration::from_millis(1);
/// Looks between two readings of the meter, at first and at most. A reading goes through all `/proc`.
const GLANCES: [u32; 2] = [24, 120];
const MOST_LOG_MIB: u64 = 128;
/// A build is only stopped if it would never end.
const BUILD_LIMITS: Limits = Limits { seconds: 7200.0, mebibytes: u64::MAX };

/// Set for every test, so that its log can be read, and so that one mutant leaves nothing for the
/// next to trip on.
const VARIABLES: [(&str, &str); 13] = [
    // Or else a test that has caught its mutant might run on into the timeout.
    ("FIRKIN_NO_SHRINKING", "1"),
    ("CARGO_TERM_COLOR", "never"),
    ("CARGO_TERM_QUIET", "false"),
    ("RUST_BACKTRACE", "0"),
    ("RUST_TEST_NOCAPTURE", "0"),
    ("PROPTEST_RNG_SEED", "1"),
    ("PROPTEST_MAX_SHRINK_ITERS", "0"),
    ("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1"),
    ("INSTA_UPDATE", "no"),
    ("INSTA_FORCE_PASS", "0"),
    ("NEXTEST_FINAL_STATUS_LEVEL", "pass"),
    ("NEXTEST_FAILURE_OUTPUT", "immediate"),
    ("NEXTEST_NO_TESTS", "pass"),
];

/// What a run of tests may take. Seconds are the [`Meter`]'s.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub seconds: f64,
    pub mebibytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    Build,
    Test,
}

/// Why a build and its tests did not pass.
#[derive(Debug)]
pub(super) enum Stop {
    Failed(Phase),
    /// It was stopped for breaking the limit described.
    Exceeded(String),
    /// Someone else ended it, which says nothing of the code.
    Disturbed,
}

pub(super) struct Watched {
    pub stop: Option<Stop>,
    /// By the last cargo command.
    pub usage: Usage,
    elapsed: Duration,
    status: Option<ExitStatus>,
}

impl Watched {
    /// By the meter, unless it was too short for that to see.
    pub fn seconds(&self) -> f64 {
        if self.usage.seconds > 0.0 { self.usage.seconds } else { self.elapsed.as_secs_f64() }
    }
}

/// A command that has been started. Whatever is left of it is ended when this is dropped.
enum Started {
    Killed(Group),
    /// nextest gives each test a process group, so it must not be killed before it has ended them.
    /// `guard.sh` sees to that when its pipe closes, as it does on waiting.
    AskedToEnd(Child),
}

impl Started {
    fn new(command: &mut Command, tool: TestTool) -> io::Result<Started> {
        if tool == TestTool::Cargo {
            return Group::start(command).map(Started::Killed);
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(Started::AskedToEnd)
    }

    fn child(&mut self) -> &mut Child {
        match self {
            Started::Killed(group) => &mut group.child,
            Started::AskedToEnd(child) => child,
        }
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        if let Started::AskedToEnd(child) = self {
            let _ = child.wait();
        }
    }
}

pub(super) struct Guard<'a> {
    pub sandbox: &'a Sandbox<'a>,
    /// `guard.sh`, which keeps its files beside itself.
    script: PathBuf,
    /// What every command reads as descriptor 8, and adds to as descriptor 7.
    handed_down: [PathBuf; 2],
    /// The folder in which probes look for a summons.
    stand: Option<PathBuf>,
}

impl<'a> Guard<'a> {
    pub fn new(sandbox: &'a Sandbox) -> Result<Self, Error> {
        Guard::named(sandbox, "guard")
    }

    /// Guards of different names can be used at once.
    pub fn named(sandbox: &'a Sandbox, name: &str) -> Result<Self, Error> {
        let (bench, script) = (sandbox.bench, sandbox.bench.scratch(name));
        fs::write(&script, include_str!("guard.sh")).map_err(Error::writing(&script))?;
        bench.output("chmod", Command::new("chmod").arg("+x").arg(&script))?;
        let handed_down = ["/dev/null"; 2].map(PathBuf::from);
        Ok(Guard { sandbox, script, handed_down, stand: None })
    }

    pub fn handing_down(self, to_read: &Path, to_add_to: &Path, stand: &Path) -> Self {
        Guard {
            handed_down: [to_read, to_add_to].map(PathBuf::from),
            stand: Some(stand.into()),
            ..self
        }
    }

    fn log_file(&self) -> PathBuf {
        self.script.with_extension("log")
    }

    /// What has been printed since [`Guard::clear_log`]. Ask before the files are edited again.
    pub fn log(&self) -> String {
        let bytes = fs::read(self.log_file()).unwrap_or_default();
        self.sandbox.with_real_lines(&String::from_utf8_lossy(&bytes))
    }

    pub fn end_of_log(&self) -> String {
        end_of(&[self.log_file()])
    }

    pub fn no_verdict(&self, subject: &str, what: String) -> Error {
        Error::ArmFailed { arm: subject.into(), what, log: self.end_of_log() }
    }

    /// A new file, so that a process that is still dying cannot write into the next log.
    pub fn clear_log(&self) {
        let _ = fs::remove_file(self.log_file());
    }

    /// A command for [`Guard::watch`]. Its standard input becomes the script's descriptor 9.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.sandbox.bench.command("/bin/sh");
        let script = r#"exec 9<&0 8<"$1" 7>>"$2" </dev/null; shift 2; exec "$0" "$@""#;
        command.args(["-c", script]).arg(program).args(&self.handed_down);
        command.env("CARGO", &self.script).envs(VARIABLES).env_remove(testimony::VARIABLE);
        command.envs(self.stand.iter().map(|folder| (testimony::VARIABLE, folder)));
        if self.sandbox.config.cap_lints {
            let (name, separator) = match env::var_os("CARGO_ENCODED_RUSTFLAGS") {
                Some(flags) if !flags.is_empty() => ("CARGO_ENCODED_RUSTFLAGS", '\x1f'),
                _ => ("RUSTFLAGS", ' '),
            };
            let flags = env::var(name).unwrap_or_default();
            command.env(name, format!("{flags}{separator}--cap-lints=warn"));
        }
        command
    }

    /// Builds and tests the files as they are, by the commands that cargo-mutants would use.
    pub fn try_out(&self, stage: &Stage, limits: Limits) -> Result<Watched, Error> {
        match self.cargo(&stage.test_build(RENDERED), Phase::Build, limits)? {
            Watched { stop: None, .. } => self.test(stage, limits),
            failed => Ok(failed),
        }
    }

    /// `words` are cargo's arguments.
    pub fn build(&self, words: &[String]) -> Result<Option<Stop>, Error> {
        Ok(self.cargo(words, Phase::Build, BUILD_LIMITS)?.stop)
    }

    pub fn test(&self, stage: &Stage, limits: Limits) -> Result<Watched, Error> {
        let words = [stage.command(), stage.test_args.clone()].concat();
        let mut watched = self.cargo(&words, Phase::Test, limits)?;
        watched.stop = self.discount(watched.stop, stage);
        Ok(watched)
    }

    /// Takes the tests that have just run as passed, if only those that `stage` discounts failed.
    pub fn discount(&self, stop: Option<Stop>, stage: &Stage) -> Option<Stop> {
        let is_discounted = || {
            let failures = log::failures(&self.log());
            !failures.is_empty() && failures.is_subset(&stage.discounted)
        };
        stop.filter(|stop| !matches!(stop, Stop::Failed(Phase::Test)) || !is_discounted())
    }

    fn cargo(&self, words: &[String], phase: Phase, limits: Limits) -> Result<Watched, Error> {
        let tool = if words[0] == "nextest" { TestTool::Nextest } else { TestTool::Cargo };
        let mut watched =
            self.watch_script(self.command(&self.script).args(words), tool, limits)?;
        watched.stop = watched.stop.or(match watched.status.and_then(|status| status.code()) {
            Some(0) => None,
            Some(_) => Some(Stop::Failed(phase)),
            None => Some(Stop::Disturbed),
        });
        Ok(watched)
    }

    /// Runs a test program without cargo.
    pub fn test_program(&self, command: &mut Command, limits: Limits) -> Result<Watched, Error> {
        let mut watched =
            self.watch_for(command, TestTool::Cargo, limits, |child| Some((Phase::Test, child)))?;
        let failure = watched.status.filter(|status| !status.success());
        watched.stop = watched.stop.or(failure.map(|status| {
            // The shell gives these codes for a program that it could not start.
            let never_ran =
                matches!(status.code(), Some(126 | 127)) && self.log().contains("exec: ");
            match never_ran || log::is_from_outside(&status.to_string()) {
                true => Stop::Disturbed,
                false => Stop::Failed(Phase::Test),
            }
        }));
        Ok(watched)
    }

    /// Runs the command until it ends or breaks a limit, then kills whatever is left of it.
    pub fn watch(&self, command: &mut Command, limits: Limits) -> Result<Watched, Error> {
        self.watch_script(command, TestTool::Cargo, limits)
    }

    fn watch_script(
        &self,
        command: &mut Command,
        tool: TestTool,
        limits: Limits,
    ) -> Result<Watched, Error> {
        let _ = fs::remove_file(self.script.with_extension("running"));
        self.watch_for(command, tool, limits, |_| self.running())
    }

    /// From the command's process id, `running` gives the process to measure, and what it is doing.
    fn watch_for(
        &self,
        command: &mut Command,
        tool: TestTool,
        limits: Limits,
        running: impl Fn(u32) -> Option<(Phase, u32)>,
    ) -> Result<Watched, Error> {
        let mut watch = || {
            let log = File::options().create(true).append(true).open(self.log_file())?;
            command.stdin(Stdio::piped()).stdout(log.try_clone()?).stderr(log.try_clone()?);
            let (mut started, mut meter) = (Started::new(command, tool)?, Meter::default());
            let (start, mut glances) = (Instant::now(), GLANCES[0]);
            loop {
                glances = GLANCES[1].min(glances + 3);
                for _ in 0..glances {
                    thread::sleep(GLANCE);
                    if let status @ Some(_) = started.child().try_wait()? {
                        return Ok(Watched {
                            stop: None,
                            usage: meter.usage,
                            elapsed: start.elapsed(),
                            status,
                        });
                    }
                }
                let Some((phase, process)) = running(started.child().id()) else { continue };
                meter.read(process, GLANCE * glances);
                let limits = if phase == Phase::Test { limits } else { BUILD_LIMITS };
                if let Some(limit) = broken_limit(meter.usage, log.metadata()?.len(), limits) {
                    let stop = Some(Stop::Exceeded(limit));
                    return Ok(Watched {
                        stop,
                        usage: meter.usage,
                        elapsed: start.elapsed(),
                        status: None,
                    });
                }
            }
        };
        watch().map_err(|error: io::Error| Error::Tool {
            tool: "cargo test".into(),
            problem: error.to_string(),
        })
    }

    /// What the latest cargo command is doing, and its process id.
    fn running(&self) -> Option<(Phase, u32)> {
        let line = fs::read_to_string(self.script.with_extension("running")).ok()?;
        let (phase, id) = line.strip_suffix('\n')?.split_once(' ')?;
        Some((if phase == "test" { Phase::Test } else { Phase::Build }, id.parse().ok()?))
    }
}

fn broken_limit(usage: Usage, log_bytes: u64, limits: Limits) -> Option<String> {
    if usage.mebibytes > limits.mebibytes {
        Some(format!("took more than {} MiB of memory", limits.mebibytes))
    } else if usage.seconds > limits.seconds {
        Some(format!("ran for more than {:.0} s", limits.seconds))
    } else {
        (log_bytes >> 20 >= MOST_LOG_MIB).then(|| format!("printed more than {MOST_LOG_MIB} MiB"))
    }
}
