//! One worker's process, and the lines that pass between it and us.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    thread,
    time::Duration,
};

use crate::{
    isolation::{Group, SHELL, cause},
    wording::clipped,
};

const GREETING: &str = "firkin-worker";
const VERSION: &str = "1";
const LONGEST_LINE_MIB: u64 = 1;
const MOST_PROBES: usize = 10_000;

/// Whether a command that printed this line is a worker, of whatever version.
pub(crate) fn is_a_greeting(line: &str) -> bool {
    let version = line.trim_start_matches('\u{feff}').trim_end().strip_prefix(GREETING);
    version.and_then(|it| it.strip_prefix(' ')).is_some_and(|it| it.parse::<u32>().is_ok())
}

/// Why a worker is of no more use. Each follows the words "the worker".
#[derive(Debug, thiserror::Error)]
pub(super) enum Broken {
    #[error("could not be started: {0}")]
    NotStarted(io::Error),
    #[error("ended before it said `{awaited}`: {how}")]
    Ended { awaited: &'static str, how: String, is_from_outside: bool },
    #[error("said {:?}: {problem}", clipped(.line, 100))]
    Garbled { line: String, problem: String },
    #[error("declared other probes when it was started again")]
    OtherProbes,
}

impl Broken {
    /// What shrinking is to keep.
    pub fn origin(&self) -> &str {
        match self {
            Broken::Ended { how, .. } => how,
            Broken::Garbled { problem, .. } => problem,
            Broken::NotStarted(_) | Broken::OtherProbes => "start",
        }
    }
}

pub(super) struct Worker {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// Of the last case. A reply must end with it, so that none is taken for another case's.
    ticket: u64,
    group: Group,
}

impl Worker {
    /// Also gives the JSON of each of its probes.
    pub fn start(command: &str) -> Result<(Worker, Vec<String>), Broken> {
        let mut shell = Command::new(SHELL[0]);
        shell.args([SHELL[1], command]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut group = Group::start(&mut shell).map_err(Broken::NotStarted)?;
        let pipes = group.child.stdin.take().zip(group.child.stdout.take());
        let (input, output) = pipes.expect("both were piped");
        let mut worker = Worker { input, output: BufReader::new(output), ticket: 0, group };
        // What comes before it may be a build's output.
        let greeting = loop {
            match worker.line("firkin-worker 1")? {
                line if is_a_greeting(&line) => break line,
                _ => {}
            }
        };
        if greeting.split(' ').nth(1) != Some(VERSION) {
            let problem = format!("only version {VERSION} of the protocol is known");
            return Err(Broken::Garbled { line: greeting, problem });
        }
        let mut declared = Vec::new();
        loop {
            let line = worker.line("ready")?;
            let problem = match line.strip_prefix("probe ") {
                None if line == "ready" => return Ok((worker, declared)),
                None => "`probe {…}` or `ready` was due".into(),
                Some(_) if declared.len() == MOST_PROBES => {
                    format!("it may have {MOST_PROBES} probes")
                }
                Some(json) => {
                    declared.push(json.to_owned());
                    continue;
                }
            };
            return Err(Broken::Garbled { line, problem });
        }
    }

    /// Hands each line of its reply to `enter`, which may say what is wrong with it.
    pub fn run(
        &mut self,
        (probe, inputs): (&str, &str),
        mut enter: impl FnMut(&str) -> Result<(), &'static str>,
    ) -> Result<(), Broken> {
        self.ticket += 1;
        let request = format!("run {} {probe} {inputs}\n", self.ticket);
        self.input.write_all(request.as_bytes()).map_err(|_| self.ending("done"))?;
        loop {
            let line = self.line("done")?;
            let entered = match line.strip_prefix("done ") {
                Some(ticket) if ticket.parse() == Ok(self.ticket) => return Ok(()),
                Some(_) => Err("that is not the ticket of this case"),
                None => enter(&line),
            };
            entered.map_err(|problem| Broken::Garbled { line, problem: problem.into() })?;
        }
    }

    /// The next that is not blank.
    fn line(&mut self, awaited: &'static str) -> Result<String, Broken> {
        let most = LONGEST_LINE_MIB << 20;
        loop {
            let mut bytes = Vec::new();
            let read = (&mut self.output).take(most).read_until(b'\n', &mut bytes);
            let line = String::from_utf8_lossy(&bytes).trim().to_owned();
            match read {
                Ok(_) if bytes.ends_with(b"\n") && line.is_empty() => {}
                Ok(_) if bytes.ends_with(b"\n") => return Ok(line),
                Ok(length) if length as u64 == most => {
                    let problem = format!("a line may be up to {LONGEST_LINE_MIB} MiB");
                    return Err(Broken::Garbled { line, problem });
                }
                _ => return Err(self.ending(awaited)),
            }
        }
    }

    /// A process closes its pipes a moment before it ends.
    fn ending(&mut self, awaited: &'static str) -> Broken {
        let status = (0..2000).find_map(|_| {
            self.group.child.try_wait().ok().flatten().or_else(|| {
                thread::sleep(Duration::from_millis(1));
                None
            })
        });
        let how = status.map_or("the process closed a pipe".into(), cause);
        Broken::Ended { awaited, how, is_from_outside: status.is_some_and(is_from_outside) }
    }
}

/// By SIGHUP, SIGINT, SIGKILL or SIGTERM. A shell reports its child's signal as 128 more.
fn is_from_outside(status: ExitStatus) -> bool {
    #[cfg(unix)]
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    let signal = None;
    matches!(signal.or(status.code().map(|code| code - 128)), Some(1 | 2 | 9 | 15))
}
