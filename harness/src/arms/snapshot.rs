//! Turns the working tree into a git tree, with an index and an object store of its own.
//!
//! Both start empty. So nothing is written to the repository, and every file is read: neither a
//! preserved time stamp nor `assume-unchanged` can hide an edit.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{
    Repo,
    archive::{Entry, LeftOut, Why},
};
use crate::{error::Error, git};

const SETTINGS: [&str; 6] = [
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "core.ignoreStat=false",
    "core.hooksPath=/dev/null",
    "core.looseCompression=0",
];

pub(super) struct Snapshot {
    pub tree: String,
    pub untracked: Vec<PathBuf>,
    pub submodules: Vec<LeftOut>,
}

/// Git, on the index and the objects in `scratch`.
pub(super) fn git_in(repo: &Repo, scratch: &Path) -> Command {
    let mut command = repo.git();
    command.env("GIT_INDEX_FILE", scratch.join("index"));
    command.env("GIT_OBJECT_DIRECTORY", scratch.join("objects"));
    command.env_remove("GIT_ALTERNATE_OBJECT_DIRECTORIES");
    command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    command
}

/// `out` is the diff's own folder, which is no part of the code.
pub(super) fn take(repo: &Repo, scratch: &Path, out: &Path) -> Result<Snapshot, Error> {
    let mut files = BTreeSet::new();
    let mut submodules = Vec::new();
    let tracked = git::output(repo.git().args(["ls-files", "-z", "--stage"]), &[])?;
    for entry in git::records(&tracked).filter_map(Entry::parse) {
        match entry.is_submodule {
            true => submodules.push(submodule(repo, entry.path, entry.object)),
            false => drop(files.insert(entry.path)),
        }
    }
    let mut untracked = untracked(repo, out)?;
    // Git lists a folder, and not its files, only if it is a repository of its own.
    let nested = untracked.extract_if(.., |path| is_folder(&repo.root.join(path)));
    submodules.extend(nested.map(|path| submodule(repo, path, String::new())));
    files.extend(untracked.iter().cloned());

    let mut list = Vec::new();
    for file in files.iter().filter(|file| is_present(&repo.root, file)) {
        list.extend(file.as_os_str().as_encoded_bytes());
        list.push(0);
    }
    let objects = scratch.join("objects");
    fs::create_dir_all(&objects).map_err(Error::writing(&objects))?;
    git::output(git_in(repo, scratch).args(["update-index", "--add", "-z", "--stdin"]), &list)?;
    let tree = git::text(git_in(repo, scratch).arg("write-tree"))?;
    Ok(Snapshot { tree, untracked, submodules })
}

/// The untracked files that are not ignored, and not a build tool's tagged output.
fn untracked(repo: &Repo, out: &Path) -> Result<Vec<PathBuf>, Error> {
    let listing =
        git::output(repo.git().args(["ls-files", "-z", "--others", "--exclude-standard"]), &[])?;
    let mut files: Vec<_> = git::records(&listing).map(git::path).collect();
    let tagged =
        files.iter().filter(|file| file.ends_with("CACHEDIR.TAG")).filter_map(|tag| tag.parent());
    let mut skipped: Vec<_> =
        tagged.chain(out.strip_prefix(&repo.root)).map(Path::to_owned).collect();
    skipped.retain(|folder| !folder.as_os_str().is_empty());
    files.retain(|file| !skipped.iter().any(|folder| file.starts_with(folder)));
    Ok(files)
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

/// Whether a listed file is still there, and not behind a link that has replaced its folder.
fn is_present(root: &Path, file: &Path) -> bool {
    root.join(file).symlink_metadata().is_ok_and(|metadata| !metadata.is_dir())
        && file.ancestors().skip(1).all(|folder| is_folder(&root.join(folder)))
}

/// A submodule as it is checked out, or else as the index has it.
fn submodule(repo: &Repo, path: PathBuf, recorded: String) -> LeftOut {
    let folder = repo.root.join(&path);
    let ask = |words: [&str; 2]| git::text(git::command(&folder).args(words)).unwrap_or_default();
    let content = match folder.join(".git").exists() {
        true => ask(["rev-parse", "HEAD"]) + &ask(["status", "--porcelain"]),
        false => recorded,
    };
    LeftOut { why: Why::Submodule, path, content }
}
