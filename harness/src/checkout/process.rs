//! Runs an arm's commands so that none outlives the diff.

use std::{
    fs::File,
    io::{self, IsTerminal, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::{error::Error, isolation::Group, terminal::note, wording::printable};

/// What a command prints is compared in memory.
pub(crate) const MOST_OUTPUT_MIB: u64 = 256;
const LOG_LINES: usize = 30;
const LOG_BYTES: u64 = 8192;

/// One command of one arm. Its output goes to `stdout` and `stderr` in `folder`.
pub(crate) struct Job<'a> {
    pub arm: &'a str,
    pub folder: &'a Path,
}

impl Job<'_> {
    pub fn stdout(&self) -> PathBuf {
        self.folder.join("stdout")
    }

    pub fn stderr(&self) -> PathBuf {
        self.folder.join("stderr")
    }

    /// Runs the command until it, and whatever it started, has closed its output.
    pub fn run(&self, command: &mut Command) -> Result<ExitStatus, Error> {
        let create = |path: PathBuf| File::create(&path).map_err(Error::writing(&path));
        let mut stdout = create(self.stdout())?;
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(create(self.stderr())?);
        let tool = command.get_program().to_string_lossy().into_owned();
        let failed =
            |error: io::Error| Error::Tool { tool: tool.clone(), problem: error.to_string() };
        let mut group = Group::start(command).map_err(failed)?;
        let most = MOST_OUTPUT_MIB << 20;
        let mut output = group.child.stdout.take().expect("it was piped").take(most + 1);
        self.with_progress(|| {
            if io::copy(&mut output, &mut stdout).map_err(Error::writing(self.folder))? > most {
                return Err(self.failed(format!(
                    "printed more than {MOST_OUTPUT_MIB} MiB, which is the most that is compared"
                )));
            }
            group.child.wait().map_err(failed)
        })
    }

    /// Shows the log's last line while `work` runs: all the time on a terminal, now and then elsewhere.
    fn with_progress<T>(&self, work: impl FnOnce() -> T) -> T {
        let (done, waiting) = mpsc::channel::<()>();
        let log = self.stderr();
        let show = move || {
            let style =
                ProgressStyle::with_template("  {wide_msg}").expect("the template is well formed");
            let (bar, started) = (ProgressBar::no_length().with_style(style), Instant::now());
            let pause =
                Duration::from_millis(if io::stderr().is_terminal() { 200 } else { 15_000 });
            while waiting.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let last = last_lines(&log).pop().unwrap_or_default();
                let message = format!("{:#}  {}", HumanDuration(started.elapsed()), last.trim());
                match bar.is_hidden() {
                    true => note(format_args!("  {message}")),
                    false => bar.set_message(message),
                }
            }
            bar.finish_and_clear();
        };
        thread::scope(|scope| {
            scope.spawn(show);
            let _done = done;
            work()
        })
    }

    /// An error that ends with the end of what the command printed.
    pub fn failed(&self, what: String) -> Error {
        self.failed_showing(what, &[self.stdout(), self.stderr()])
    }

    pub fn failed_showing(&self, what: String, logs: &[PathBuf]) -> Error {
        Error::ArmFailed { arm: self.arm.to_owned(), what, log: end_of(logs) }
    }
}

/// The last lines of some logs, to follow a sentence.
pub(crate) fn end_of(logs: &[PathBuf]) -> String {
    let lines = logs.iter().flat_map(|log| last_lines(log));
    match lines.map(|line| format!("\n  {line}")).collect::<String>() {
        end if end.is_empty() => end,
        end => format!(". The log ends:{end}"),
    }
}

fn last_lines(log: &Path) -> Vec<String> {
    let read = || {
        let (mut file, mut bytes) = (File::open(log)?, Vec::new());
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LOG_BYTES)))?;
        file.take(LOG_BYTES).read_to_end(&mut bytes).map(|_| bytes)
    };
    let text = String::from_utf8_lossy(&read().unwrap_or_default()).replace('\t', "    ");
    let lines: Vec<_> = text.lines().collect();
    lines[lines.len().saturating_sub(LOG_LINES)..].iter().map(|line| printable(line)).collect()
}
