//! An arm's files: those of a commit or of the working tree, and what they need from outside.

mod committed;
mod history;
mod on_disk;
mod outside;
mod stage;
mod tree;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use super::{
    cache::{Slot, remove_folder},
    key::{Key, digest_of_file, files_under},
    repo::Revision,
};
use crate::{error::Error, wording::named};
use history::History;
pub(crate) use outside::{Borrowed, Dependencies, TOOLCHAIN_FILES};
use stage::{LeftOut, Stage};
use tree::Tree;

/// Warnings about what two arms lack.
pub(crate) fn warnings(arms: [&BTreeSet<LeftOut>; 2]) -> Vec<String> {
    let all = named(arms[0].union(arms[1]).map(|it| &it.path))
        .map(|names| format!("Submodules that are not checked out are in no arm: {names}"));
    all.into_iter().chain(untested(arms)).collect()
}

/// Names what differs between two versions and is not in their arms, if anything does.
pub(crate) fn untested(arms: [&BTreeSet<LeftOut>; 2]) -> Option<String> {
    named(arms[0].symmetric_difference(arms[1]).map(|it| &it.path)).map(|names| {
        format!(
            "What was left out differs between A and B, and that change was NOT tested: {names}"
        )
    })
}

pub(crate) struct Archive {
    /// Of the files themselves, and not the tree's hash: attributes and filters that are set
    /// outside the tree also decide what is unpacked.
    pub key: Key,
    pub left_out: BTreeSet<LeftOut>,
    pub borrowed: Vec<Borrowed>,
    /// The repository's links, and where each points.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// By their paths from `top`: a digest of each file's bytes, or of a link's target.
    files: BTreeMap<PathBuf, u128>,
    untracked: BTreeSet<PathBuf>,
    /// The real folder that an unpacked arm stands for: the checkout, or one above it.
    top: PathBuf,
    /// The checkout, from there.
    root: PathBuf,
    staged: PathBuf,
    history: Option<History>,
    _scratch: Slot,
}

impl Archive {
    /// `out` is the run's own folder, which is no part of the code.
    pub fn make(
        checkout: &Path,
        revision: &Revision,
        dependencies: Dependencies,
        scratch: Slot,
        out: &Path,
    ) -> Result<Archive, Error> {
        let (mut stage, tree) =
            (Stage::new(&scratch.path, checkout, out), Tree::tracked(checkout)?);
        match revision {
            Revision::Commit(commit) => committed::copy(&tree, commit, &mut stage)?,
            Revision::WorkingTree => on_disk::copy(&tree, &mut stage)?,
        }
        let history = History::of(checkout, revision);
        Ok(Archive { history, ..Archive::close(checkout, dependencies, stage, scratch)? })
    }

    /// Of a project that git does not track.
    pub fn of_folder(folder: &Path, scratch: Slot) -> Result<Archive, Error> {
        let mut stage = Stage::new(&scratch.path, folder, &scratch.path);
        on_disk::copy(&Tree::untracked(folder, &stage)?, &mut stage)?;
        Archive::close(folder, Dependencies::OnDisk, stage, scratch)
    }

    fn close(
        checkout: &Path,
        dependencies: Dependencies,
        mut stage: Stage,
        scratch: Slot,
    ) -> Result<Archive, Error> {
        let borrowed = outside::add(checkout, dependencies, &mut stage)?;
        let staged = stage.place(&stage.top);
        let from = |folder: &Path, path: &Path| path.strip_prefix(folder).unwrap_or(path).into();
        let left_out = stage.left_out.into_iter();
        let mut archive = Archive {
            key: Key::default(),
            left_out: left_out.map(|it| LeftOut { path: from(checkout, &it.path), ..it }).collect(),
            borrowed,
            links: Vec::new(),
            files: BTreeMap::new(),
            untracked: stage.untracked.iter().map(|file| from(&stage.top, file)).collect(),
            root: from(&stage.top, checkout),
            top: stage.top,
            staged: staged.clone(),
            history: None,
            _scratch: scratch,
        };
        archive.scan().map_err(Error::reading(&staged))?;
        Ok(archive)
    }

    fn scan(&mut self) -> io::Result<()> {
        for file in files_under(&self.staged)? {
            let path = self.staged.join(&file);
            let (digest, kind) = (digest_of_file_or_link(&path)?, path.is_symlink());
            self.key = self.key.with(&file);
            self.key = self.key.with(format!("{digest} {kind} {}", stage::is_executable(&path)));
            if let (Ok(own), Ok(target)) = (file.strip_prefix(&self.root), fs::read_link(&path)) {
                self.links.push((own.to_owned(), target));
            }
            self.files.insert(file, digest);
        }
        Ok(())
    }

    /// Replaces whatever is in `folder`.
    pub fn unpack(&self, folder: &Path) -> Result<(), Error> {
        remove_folder(folder)?;
        let root = self.root_in(folder);
        fs::create_dir_all(&root).map_err(Error::writing(&root))?;
        // In the past, so that a file which the command writes has another time on any file system.
        let unpacked = SystemTime::now() - Duration::from_secs(2);
        for file in self.files.keys() {
            let copy = folder.join(file);
            // An untracked file may be an old build's output, which `make` would trust if it were as
            // new as its sources. These keep their order in time, and are older than the rest.
            let time = || match self.untracked.contains(file) {
                true => Ok(self.top.join(file).metadata()?.modified()? - Duration::from_secs(3600)),
                false => io::Result::Ok(unpacked),
            };
            let write = || {
                stage::copy(&self.staged.join(file), &copy)?;
                match copy.is_symlink() {
                    true => Ok(()),
                    false => File::options().write(true).open(&copy)?.set_modified(time()?),
                }
            };
            write().map_err(Error::writing(&copy))?;
        }
        Ok(())
    }

    /// Gives what is unpacked in `folder` its commit and the tags.
    pub fn add_history(&self, folder: &Path) -> Result<(), Error> {
        self.history.iter().try_for_each(|history| history.write(&self.root_in(folder)))
    }

    /// Of the files, the commit and the tags.
    pub fn key_with_history(&self) -> Key {
        self.key.with(self.history.as_ref().map(History::summary).unwrap_or_default())
    }

    /// The copy of the checkout, once this is unpacked in `folder`.
    pub fn root_in(&self, folder: &Path) -> PathBuf {
        folder.join(&self.root).components().collect()
    }

    /// Whether `folder` still holds these files. Cargo may bring a lock file up to date.
    pub fn is_intact_in(&self, folder: &Path) -> bool {
        let mut files = self.files.iter().filter(|(path, _)| !path.ends_with("Cargo.lock"));
        files.all(|(path, digest)| {
            digest_of_file_or_link(&folder.join(path)).is_ok_and(|found| found == *digest)
        })
    }

    /// Whether this path from the checkout is one of its files or folders.
    pub fn has(&self, path: &Path) -> bool {
        let path = self.root.join(path);
        self.files.keys().any(|file| file.starts_with(&path))
    }

    /// The Rust code in the files that differ from `other`'s, as both have it.
    pub fn changed_code(&self, other: &Archive) -> String {
        let of = |ours: &Archive, theirs: &Archive| {
            let changed = ours.files.iter().filter(|&(file, digest)| {
                file.extension().is_some_and(|it| it == "rs")
                    && theirs.files.get(file) != Some(digest)
            });
            String::from_iter(
                changed.flat_map(|(file, _)| fs::read_to_string(ours.staged.join(file))),
            )
        };
        of(self, other) + &of(other, self)
    }

    pub fn has_a_file_named(&self, name: &str) -> bool {
        self.files.keys().any(|file| file.ends_with(name))
    }
}

fn digest_of_file_or_link(path: &Path) -> io::Result<u128> {
    match fs::read_link(path) {
        Ok(target) => super::key::digest_of(target.as_os_str().as_encoded_bytes()),
        Err(_) => digest_of_file(path),
    }
}
