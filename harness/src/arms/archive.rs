//! An arm's files as `git archive` gives them, and what it leaves out.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufReader},
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use super::{
    Repo, Revision,
    cache::{Slot, remove_folder},
    key::{Key, digest_of, digest_of_file},
    snapshot,
};
use crate::{error::Error, git, wording::counted};

const MOST_NAMED: usize = 5;

/// Something in the commit that is not in the arm.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LeftOut {
    pub(super) why: Why,
    pub(super) path: PathBuf,
    /// Changes whenever the thing does.
    pub(super) content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Why {
    Submodule,
    ExportIgnore,
}

/// Warnings about what two arms lack.
pub(crate) fn warnings(arms: [&BTreeSet<LeftOut>; 2]) -> Vec<String> {
    let of_kind = |why| names(arms[0].union(arms[1]).filter(|thing| thing.why == why));
    let warnings = [
        of_kind(Why::Submodule)
            .map(|names| format!("Submodules are left out of the arms: {names}")),
        of_kind(Why::ExportIgnore)
            .map(|names| format!("export-ignore leaves files out of an arm: {names}")),
        untested(arms),
    ];
    warnings.into_iter().flatten().collect()
}

/// Names what differs between two versions and is not in their arms, if anything does.
pub(crate) fn untested(arms: [&BTreeSet<LeftOut>; 2]) -> Option<String> {
    names(arms[0].symmetric_difference(arms[1])).map(|names| {
        format!(
            "What was left out differs between A and B, and that change was NOT tested: {names}"
        )
    })
}

fn names<'a>(things: impl Iterator<Item = &'a LeftOut>) -> Option<String> {
    let paths: BTreeSet<_> = things.map(|thing| thing.path.display().to_string()).collect();
    let mut named: Vec<_> = paths.iter().take(MOST_NAMED).cloned().collect();
    if paths.len() > MOST_NAMED {
        named.push(format!("and {}", counted((paths.len() - MOST_NAMED) as u64, "other")));
    }
    (!named.is_empty()).then(|| named.join(", "))
}

/// A record of `ls-files --stage`, or of `ls-tree`.
pub(super) struct Entry {
    pub is_submodule: bool,
    pub object: String,
    pub path: PathBuf,
}

impl Entry {
    pub fn parse(record: &[u8]) -> Option<Entry> {
        let tab = record.iter().position(|&byte| byte == b'\t')?;
        let words = str::from_utf8(&record[..tab]).ok()?;
        Some(Entry {
            is_submodule: words.starts_with("160000"),
            object: words.split(' ').max_by_key(|word| word.len())?.to_owned(),
            path: git::path(&record[tab + 1..]),
        })
    }
}

pub(super) struct Archive {
    /// Of the files themselves, and not the tree's hash: attributes and filters that are set
    /// outside the tree also decide what is unpacked.
    pub key: Key,
    pub left_out: BTreeSet<LeftOut>,
    /// Each link, and where it points.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// Each plain file, and the digest of its bytes.
    files: Vec<(PathBuf, u128)>,
    untracked: Vec<PathBuf>,
    checkout: PathBuf,
    tar: PathBuf,
    _scratch: Slot,
}

impl Archive {
    pub fn make(
        repo: &Repo,
        revision: &Revision,
        scratch: Slot,
        out: &Path,
    ) -> Result<Archive, Error> {
        let folder = scratch.path.clone();
        let mut archive = Archive {
            key: Key::default(),
            left_out: BTreeSet::new(),
            links: Vec::new(),
            files: Vec::new(),
            untracked: Vec::new(),
            checkout: repo.root.clone(),
            tar: folder.join("arm.tar"),
            _scratch: scratch,
        };
        match revision {
            // Of the tree, so that `export-subst` does not tell apart commits with the same files.
            Revision::Commit(commit) => {
                archive.fill(&|| repo.git(), &format!("{commit}^{{tree}}"))?
            }
            Revision::WorkingTree => {
                let snapshot = snapshot::take(repo, &folder, out)?;
                archive.fill(&|| snapshot::git_in(repo, &folder), &snapshot.tree)?;
                archive.left_out.extend(snapshot.submodules);
                archive.untracked = snapshot.untracked;
            }
        }
        Ok(archive)
    }

    fn fill(&mut self, git: &dyn Fn() -> Command, tree: &str) -> Result<(), Error> {
        git::text(git().args(["archive", "--format=tar", "-o"]).arg(&self.tar).arg(tree))?;
        let tar = self.tar.clone();
        self.scan().map_err(Error::reading(&tar))?;
        let (files, links) =
            (self.files.iter().map(|file| &file.0), self.links.iter().map(|link| &link.0));
        let packed: BTreeSet<_> = files.chain(links).collect();
        let listing = git::output(git().args(["ls-tree", "-r", "-z", tree]), &[])?;
        let entries = git::records(&listing).filter_map(Entry::parse);
        let left_out = entries.filter(|entry| !packed.contains(&entry.path)).map(|entry| LeftOut {
            why: if entry.is_submodule { Why::Submodule } else { Why::ExportIgnore },
            path: entry.path,
            content: entry.object,
        });
        self.left_out = left_out.collect();
        Ok(())
    }

    fn open(&self) -> io::Result<tar::Archive<BufReader<File>>> {
        Ok(tar::Archive::new(BufReader::new(File::open(&self.tar)?)))
    }

    fn scan(&mut self) -> io::Result<()> {
        for entry in self.open()?.entries()? {
            let mut entry = entry?;
            let path = entry.path()?.into_owned();
            if let Some(target) = entry.link_name()? {
                self.key = self.key.with("link").with(&path).with(&*target);
                self.links.push((path, target.into_owned()));
            } else if entry.header().entry_type().is_file() {
                let (mode, digest) = (entry.header().mode()?, digest_of(&mut entry)?);
                self.key = self.key.with(&path).with(format!("{mode} {digest}"));
                self.files.push((path, digest));
            }
        }
        Ok(())
    }

    /// Replaces whatever is in `folder`.
    pub fn unpack(&self, folder: &Path) -> Result<(), Error> {
        remove_folder(folder)?;
        fs::create_dir_all(folder)
            .and_then(|()| self.open()?.unpack(folder))
            .map_err(Error::writing(folder))?;
        // An untracked file may be an old build's output, which `make` would trust if it were as new
        // as its sources. These keep their order in time, and are older than the tracked files.
        for file in &self.untracked {
            let (original, copy) = (self.checkout.join(file), folder.join(file));
            if copy.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
                let age = || {
                    let time = original.metadata()?.modified()? - Duration::from_secs(3600);
                    File::options().write(true).open(&copy)?.set_modified(time)
                };
                age().map_err(Error::writing(&copy))?;
            }
        }
        Ok(())
    }

    /// Whether `folder` still holds these files. Cargo may bring a lock file up to date.
    pub fn is_intact_in(&self, folder: &Path) -> bool {
        let mut files = self.files.iter().filter(|(path, _)| !path.ends_with("Cargo.lock"));
        files.all(|(path, digest)| {
            digest_of_file(&folder.join(path)).is_ok_and(|found| found == *digest)
        })
    }

    /// Whether this is one of its files or folders.
    pub fn has(&self, path: &Path) -> bool {
        self.files.iter().any(|(file, _)| file.starts_with(path))
    }
}
