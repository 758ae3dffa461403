//! The run folder. Its format is in `docs/run-folder.md`.

mod audit;
pub(crate) mod blocks;
pub(crate) mod git;
pub(crate) mod input_file;
pub(crate) mod ledger;
pub(crate) mod manifest;
pub(crate) mod outputs;
mod plain;
mod recorded;
pub(crate) mod reuse;
pub(crate) mod rows;
pub(crate) mod saved;
mod seal;
mod shard;
mod source;
pub(crate) mod table;
mod tables;

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use serde::Serialize;

use crate::error::Error;
pub(crate) use ledger::Ledger;
pub(crate) use manifest::{Entry, Manifest, Rows, Setup};
pub(crate) use outputs::{FileKind, Outputs};
pub(crate) use plain::PlainFolder;
pub(crate) use recorded::{RecordedProbe, RecordedRun};
pub(crate) use shard::Shard;
pub(crate) use source::{Source, this_program};
pub(crate) use tables::Tables;

/// The version of the whole folder: its files, the digests and the random numbers.
pub(crate) const FORMAT: u64 = 1;
pub(crate) const KIND: &str = "sweep";
/// Of run folders, besides a sweep's.
const OTHER_KINDS: [&str; 5] = ["diff", "mutants", "hunt", "bench", "gate"];
pub(crate) const MANIFEST: &str = "run.json";
pub(crate) const SUMMARY: &str = "summary.csv";
pub(crate) const MARKDOWN: &str = "summary.md";
pub(crate) const JUNIT: &str = "junit.xml";
pub(crate) const REPORT: &str = "index.html";
pub(crate) const FIGURES: &str = "figures";
pub(crate) const BLOCKS: &str = "blocks";
pub(crate) const PROGRESS: &str = "progress";
pub(crate) const SHRUNK: &str = "shrunk";
pub(crate) const VIEWS: &str = "views";
pub(crate) const KINDS: &str = "kinds";
pub(crate) const KINDS_TABLE: &str = "kinds.csv";
pub(crate) const FEATURES_TABLE: &str = "features.csv";
pub(crate) const DEFAULT_PARENT: &str = "reports/runs";

pub(crate) fn table_name(probe: &str) -> String {
    format!("{probe}.csv")
}

fn state_name(probe: &str) -> String {
    format!("{probe}.state")
}

/// From a run folder, and so from its report.
pub(crate) fn view_name(probe: &str, case: u64) -> String {
    format!("{VIEWS}/{probe}-{case}.html")
}

/// From a run folder: one of the files of a kind of failure.
pub(crate) fn name_of_kind(stem: &str, extension: &str) -> String {
    format!("{KINDS}/{stem}.{extension}")
}

/// Writes that file, and gives its name.
pub(crate) fn write_of_kind(
    folder: &Path,
    stem: &str,
    extension: &str,
    text: &str,
) -> Result<String, Error> {
    let (parent, name) = (folder.join(KINDS), name_of_kind(stem, extension));
    fs::create_dir_all(&parent).map_err(Error::writing(&parent))?;
    write_text(&folder.join(&name), text).map(|()| name)
}

/// The probe of a file that is named as a view or its draft is.
pub(crate) fn probe_of_view(file: &Path) -> Option<&str> {
    let (probe, case) = file.file_stem()?.to_str()?.rsplit_once('-')?;
    let is_a_page = matches!(file.extension()?.to_str()?, "html" | "unfinished");
    (is_a_page && case.parse::<u64>().is_ok()).then_some(probe)
}

/// The run folders directly in `parent`, by name.
pub(crate) fn runs_in(parent: &Path) -> Result<Vec<PathBuf>, Error> {
    Ok(sorted_entries(parent)?.into_iter().filter(|path| RecordedRun::is_in(path)).collect())
}

pub(crate) fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut entries = reuse::entries(folder)?;
    entries.sort();
    Ok(entries)
}

/// Whether it has what a sweep writes, but no `run.json`.
pub(crate) fn has_lost_its_manifest(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    !has(MANIFEST) && [SUMMARY, FIGURES, PROGRESS].into_iter().any(has)
}

pub(crate) fn is_sweep(folder: &Path) -> bool {
    reuse::earlier_run(folder, KIND).is_some()
}

pub(crate) fn is_of_another_kind(folder: &Path) -> bool {
    OTHER_KINDS.into_iter().any(|kind| reuse::earlier_run(folder, kind).is_some())
}

pub(crate) fn given_folder(out: &Path) -> Result<PathBuf, Error> {
    let path = out.to_owned();
    if out.exists() && !out.is_dir() {
        let reason = "is not a folder".into();
        return Err(Error::FolderTaken { path, reason });
    }
    fs::create_dir_all(out).map_err(Error::writing(out))?;
    Ok(path)
}

/// Makes `parent/name`, or `name-2` and so on if runs start within the same second.
pub(crate) fn new_folder(parent: &Path, name: &str) -> Result<PathBuf, Error> {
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

pub(crate) fn write_manifest(folder: &Path, manifest: &impl Serialize) -> Result<(), Error> {
    write_whole(&folder.join(MANIFEST), |mut file| file.write_all(json(manifest)?.as_bytes()))
}

/// Writes a manifest that says `finished`, once the files of the folder and of its `parts` are on
/// the disk. Otherwise a power cut could keep the manifest and lose the rest.
pub(crate) fn write_last_manifest(
    folder: &Path,
    parts: &[&str],
    manifest: &impl Serialize,
) -> Result<(), Error> {
    let parts = parts.iter().map(|part| folder.join(part)).filter(|part| part.is_dir());
    for part in parts.chain([folder.to_owned()]) {
        for path in reuse::entries(&part)?.into_iter().filter(|it| it.is_file()).chain([part]) {
            sync(&path).map_err(Error::writing(&path))?;
        }
    }
    write_whole(&folder.join(MANIFEST), |mut file| {
        file.write_all(json(manifest)?.as_bytes()).and_then(|()| file.sync_all())
    })?;
    sync(folder).map_err(Error::writing(folder))
}

fn sync(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::options().read(true).write(cfg!(windows)).open(path).and_then(|it| it.sync_all()) {
        // Not every system syncs a folder, and the user's own files need not be ours to open.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

fn json(manifest: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string_pretty(manifest)? + "\n")
}

pub(crate) fn write_text(path: &Path, text: &str) -> Result<(), Error> {
    write_whole(path, |mut file| file.write_all(text.as_bytes()))
}

/// Writes under another name and renames, so that `path` is never a part of a file.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(File) -> io::Result<()>,
) -> Result<(), Error> {
    let draft = path.with_extension("unfinished");
    let written = File::create(&draft).and_then(write).and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    written.map_err(Error::writing(path))
}

/// Keeps a second sweep out of the folder, on systems that can lock one.
pub(crate) struct Lock(Option<File>);

impl Lock {
    pub(crate) fn take(folder: &Path) -> Result<Lock, Error> {
        let handle = File::open(folder).ok();
        // The worker of a sweep that was killed takes a moment to follow it.
        for _ in 0..50 {
            match handle.as_ref().map(File::try_lock) {
                Some(Err(TryLockError::WouldBlock)) => thread::sleep(Duration::from_millis(10)),
                _ => return Ok(Lock(handle)),
            }
        }
        let reason = "is being written by another sweep or diff".into();
        Err(Error::FolderTaken { path: folder.to_owned(), reason })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child process, between fork and exec, shares the handle.
        let _ = self.0.as_ref().map(File::unlock);
    }
}

/// Whether `file` is the manifest of a run of any kind.
pub(crate) fn is_manifest(file: &Path) -> bool {
    let folder = file.with_file_name("");
    file.ends_with(MANIFEST) && (is_sweep(&folder) || is_of_another_kind(&folder))
}
