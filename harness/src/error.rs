//! The exit codes, and what can stop a command.

use std::{
    io,
    path::{Path, PathBuf},
    process::ExitCode,
};

/// How a command ended. Converts into [`ExitCode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// 0: it ran, and everything held.
    Held = 0,
    /// 1: it ran, and found something.
    Found = 1,
    /// 2: bad usage, or a bad input file.
    BadUsage = 2,
    /// 3: there is no verdict, say because the results could not be written.
    NoVerdict = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        ExitCode::from(exit as u8)
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(
        "there are no probes, so nothing was checked; --run CMD takes those of another program"
    )]
    NoProbes,
    #[error("the probe {probe:?} is badly defined: {problem}")]
    BadProbe { probe: String, problem: String },
    #[error("the worker `{command}` {problem}")]
    BadWorker { command: String, problem: String },
    #[error("no probe is named {name:?}; the nearest is `{nearest}`, and `list` shows them all")]
    UnknownProbe { name: String, nearest: String },
    #[error("the cases of `{0}` have no scene file: leave out --scene")]
    NoScene(String),
    #[error("no scene was written: making it {0}")]
    ScenePanicked(String),
    #[error("the cases of `{0}` have no view: leave out --view")]
    NoView(String),
    #[error("no view was written: making it {0}")]
    ViewPanicked(String),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error("{} {reason}; nothing was changed. Give --out a new or empty folder", .path.display())]
    FolderTaken { path: PathBuf, reason: String },
    #[error("cannot write {}: {source}", .path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot write to standard output: {0}")]
    Stdout(io::Error),
    #[error("cannot start the worker threads: {0}; try a smaller --jobs")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("{0}")]
    Usage(String),
    #[error("{name:?} is neither a commit of {} nor a run folder; `git log --oneline` lists the commits", .repo.display())]
    UnknownRevision { name: String, repo: PathBuf },
    #[error("cannot read {}: {source}", .path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("{}: {problem}", .path.display())]
    Damaged { path: PathBuf, problem: String },
    #[error("no verdict: {} is unfinished: {why}. Run the sweep again", .path.display())]
    Unfinished { path: PathBuf, why: String },
    #[error("no verdict: there is nothing to compare: {0}")]
    NothingToCompare(String),
    #[error("no verdict: `{tool}` failed: {problem}")]
    Tool { tool: String, problem: String },
    #[error("no verdict: no mutants were selected, so nothing was tested")]
    NoMutants { is_stale: bool },
    #[error("no verdict: none of the mutants compiles or is to be tried, so nothing was tested")]
    NoViableMutants,
    #[error("no verdict: the two runners disagree:{differences}")]
    RunnersDisagree { differences: String },
    #[error("no verdict: {0}")]
    NoVerdict(String),
    #[error(
        "no verdict: nothing behind the feature {feature} was tested. If it cannot be built here, give --skip-feature {feature}\n{cause}"
    )]
    FeatureUntested { feature: String, cause: Box<Error> },
    /// The fault lies with the code in the arm, so `bisect` can pass over it.
    #[error("no verdict: {arm} {what}{log}")]
    ArmFailed { arm: String, what: String, log: String },
}

impl Error {
    /// For `map_err`: names the file that could not be written.
    pub fn writing<E: Into<io::Error>>(path: &Path) -> impl Fn(E) -> Error {
        move |source| Error::Write { path: path.to_owned(), source: source.into() }
    }

    /// For `map_err`: names the file that could not be read.
    pub fn reading<E: Into<io::Error>>(path: &Path) -> impl Fn(E) -> Error {
        move |source| Error::Read { path: path.to_owned(), source: source.into() }
    }

    pub fn exit(&self) -> Exit {
        use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
        match self {
            Error::BadProbe { .. }
            | Error::BadWorker { .. }
            | Error::UnknownProbe { .. }
            | Error::NoScene(_)
            | Error::NoView(_)
            | Error::Output(_)
            | Error::Usage(_)
            | Error::UnknownRevision { .. }
            | Error::Damaged { .. }
            | Error::FolderTaken { .. } => Exit::BadUsage,
            // A path that names no place for a file is the user's to mend; a full disk is not.
            Error::Write { source, .. } => match source.kind() {
                NotFound | NotADirectory | IsADirectory => Exit::BadUsage,
                _ => Exit::NoVerdict,
            },
            Error::Read { .. }
            | Error::Unfinished { .. }
            | Error::NothingToCompare(_)
            | Error::NoMutants { .. }
            | Error::NoViableMutants
            | Error::RunnersDisagree { .. }
            | Error::NoVerdict(_)
            | Error::Tool { .. }
            | Error::ArmFailed { .. }
            | Error::FeatureUntested { .. }
            | Error::NoProbes
            | Error::ScenePanicked(_)
            | Error::ViewPanicked(_)
            | Error::Stdout(_)
            | Error::Threads(_) => Exit::NoVerdict,
        }
    }
}

/// Why [`Outputs::claim`](crate::Outputs::claim) refused a path. Nothing has been changed.
#[derive(Debug, thiserror::Error)]
#[error("{option} {} {why}: give it another name", path.display())]
pub struct OutputError {
    pub(crate) option: &'static str,
    pub(crate) path: PathBuf,
    pub(crate) why: Refusal,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("is a file that this command reads")]
    Input,
    #[error("is also the file of {0}, and each needs its own file")]
    Shared(&'static str),
    #[error("is already there, and is not {0}")]
    OtherKind(&'static str),
    #[error("is a folder")]
    Folder,
    #[error("is in no folder that exists")]
    NoFolder,
    #[error("is already there, and cannot be read ({0})")]
    Unreadable(io::Error),
}
