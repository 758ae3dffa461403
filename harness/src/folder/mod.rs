//! The run folder. Its format is in `docs/run-folder.md`.

mod diff;
mod manifest;
mod mutants;
mod recorded;
mod reuse;
pub(crate) mod rows;
mod source;
mod summary;
pub(crate) mod table;

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{Outcome, Probe, cell::Cells, error::Error};
pub(crate) use diff::{DiffFolder, Origin};
pub(crate) use manifest::Manifest;
pub(crate) use mutants::{MutantsFolder, MutationRun, Subject, is_manifest};
pub(crate) use recorded::{RecordedProbe, RecordedRun};
pub(crate) use source::Source;

const MANIFEST: &str = "run.json";
const SUMMARY: &str = "summary.csv";
const REPORT: &str = "index.html";
const FIGURES: &str = "figures";
const DEFAULT_PARENT: &str = "reports/runs";

fn table_name(probe: &str) -> String {
    format!("{probe}.csv")
}

/// A folder that a sweep is writing.
pub(crate) struct RunFolder {
    pub path: PathBuf,
    pub replaced_a_sweep: bool,
    _lock: Lock,
}

impl RunFolder {
    /// Takes `out`, or a new folder in the default place, and marks it as an unfinished run.
    pub fn start(out: Option<&Path>, manifest: &Manifest) -> Result<Self, Error> {
        let path = match out {
            Some(out) => given_folder(out)?,
            None => new_folder(Path::new(DEFAULT_PARENT), &manifest.folder_name())?,
        };
        let _lock = Lock::take(&path)?;
        let replaced_a_sweep = reuse::clear(&path)?;
        write_manifest(&path, manifest)?;
        let figures = path.join(FIGURES);
        fs::create_dir_all(&figures).map_err(Error::writing(&figures))?;
        Ok(RunFolder { path, replaced_a_sweep, _lock })
    }

    /// Adds rows to a probe's table. It is opened anew each time, so that no number of probes can
    /// use up the file handles.
    pub fn append(&self, probe: &Probe, rows: &[u8], first: bool) -> Result<(), Error> {
        let path = self.path.join(FIGURES).join(table_name(probe.name()));
        let append = || {
            let mut file = File::options().append(true).create_new(first).open(&path)?;
            if first {
                let mut cells = Cells::new(&file);
                cells.header(rows::columns(&probe.spec.figures))?;
                cells.finish()?;
            }
            file.write_all(rows)
        };
        append().map_err(Error::writing(&path))
    }

    /// Writes the summary and the report, and last the manifest. Gives the report's path.
    pub fn finish(
        self,
        manifest: &Manifest,
        outcomes: &[Outcome],
        page: &str,
    ) -> Result<PathBuf, Error> {
        let (summary, report) = (self.path.join(SUMMARY), self.path.join(REPORT));
        write_whole(&summary, |file| summary::write(file, outcomes))?;
        write_whole(&report, |mut file| file.write_all(page.as_bytes()))?;
        write_manifest(&self.path, manifest)?;
        Ok(report)
    }
}

fn given_folder(out: &Path) -> Result<PathBuf, Error> {
    let path = out.to_owned();
    if out.exists() && !out.is_dir() {
        let reason = "is not a folder".into();
        return Err(Error::FolderTaken { path, reason });
    }
    fs::create_dir_all(out).map_err(Error::writing(out))?;
    Ok(path)
}

/// Makes `parent/name`, or `name-2` and so on if runs start within the same second.
fn new_folder(parent: &Path, name: &str) -> Result<PathBuf, Error> {
    fs::create_dir_all(parent).map_err(Error::writing(parent))?;
    let mut path = parent.join(name);
    for suffix in 2.. {
        match fs::create_dir(&path) {
            Ok(()) => break,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = parent.join(format!("{name}-{suffix}"));
            }
            Err(error) => return Err(Error::writing(&path)(error)),
        }
    }
    Ok(path)
}

fn write_manifest(folder: &Path, manifest: &impl Serialize) -> Result<(), Error> {
    write_whole(&folder.join(MANIFEST), |mut file| {
        file.write_all((serde_json::to_string_pretty(manifest)? + "\n").as_bytes())
    })
}

/// Writes under another name and renames, so that `path` is never a part of a file.
fn write_whole(path: &Path, write: impl FnOnce(File) -> io::Result<()>) -> Result<(), Error> {
    let draft = path.with_extension("unfinished");
    let written = File::create(&draft).and_then(write).and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    written.map_err(Error::writing(path))
}

/// Keeps a second sweep out of the folder, on systems that can lock one.
struct Lock(Option<File>);

impl Lock {
    fn take(folder: &Path) -> Result<Lock, Error> {
        let handle = File::open(folder).ok();
        match handle.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => Err(Error::FolderTaken {
                path: folder.to_owned(),
                reason: "is being written by another sweep or diff".into(),
            }),
            _ => Ok(Lock(handle)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child process, between fork and exec, shares the handle.
        let _ = self.0.as_ref().map(File::unlock);
    }
}
