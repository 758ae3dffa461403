//! The folder in which an arm's files are gathered. Each lies there at its absolute path.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Component, Path, PathBuf},
};

use crate::error::Error;

/// A submodule whose files are not on this machine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LeftOut {
    pub path: PathBuf,
    pub commit: String,
}

pub(super) struct Stage {
    /// For git's own files.
    pub scratch: PathBuf,
    /// Folders that are not to be copied.
    pub skipped: Vec<PathBuf>,
    pub left_out: BTreeSet<LeftOut>,
    pub untracked: Vec<PathBuf>,
    /// The lowest folder that holds all that was gathered.
    pub top: PathBuf,
}

impl Stage {
    pub fn new(scratch: &Path, checkout: &Path, out: &Path) -> Stage {
        Stage {
            scratch: scratch.to_owned(),
            skipped: vec![out.to_owned(), scratch.parent().unwrap_or(scratch).to_owned()],
            left_out: BTreeSet::new(),
            untracked: Vec::new(),
            top: checkout.to_owned(),
        }
    }

    /// Where the copy of `path` goes.
    pub fn place(&self, path: &Path) -> PathBuf {
        let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
        self.scratch.join("files").join(PathBuf::from_iter(names))
    }

    pub fn make_room_for(&mut self, folder: &Path) -> Result<(), Error> {
        while !folder.starts_with(&self.top) && self.top.pop() {}
        let place = self.place(folder);
        fs::create_dir_all(&place).map_err(Error::writing(&place))
    }

    /// Whether `path` is kept out of a copy of `folder`.
    pub fn skips(&self, path: &Path, folder: &Path) -> bool {
        self.skipped.iter().any(|it| path.starts_with(it) && !folder.starts_with(it))
    }

    pub fn copy(&self, file: &Path) -> Result<(), Error> {
        copy(file, &self.place(file)).map_err(Error::reading(file))
    }
}

/// Copies a link, or a file's bytes and whether it can be run: all that a commit can say of it.
pub(super) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    if from.is_symlink() {
        return link(&fs::read_link(from)?, to);
    }
    io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
    if is_executable(from) { make_executable(to) } else { Ok(()) }
}

pub(super) fn link(target: &Path, place: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, place);
    #[cfg(windows)]
    return match place.with_file_name("").join(target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, place),
        false => std::os::windows::fs::symlink_file(target, place),
    };
}

#[cfg(unix)]
pub(super) fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.symlink_metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o100 != 0)
}

#[cfg(unix)]
pub(super) fn make_executable(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let metadata = file.symlink_metadata()?;
    let mode = metadata.permissions().mode();
    match metadata.is_file() {
        true => fs::set_permissions(file, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2)),
        false => Ok(()),
    }
}

#[cfg(not(unix))]
pub(super) fn is_executable(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
pub(super) fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
