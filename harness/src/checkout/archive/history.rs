//! A repository of its own for an arm, so that `git describe` and the like work in it.
//!
//! It has copies of the commits and of one tree, without the files' contents. Borrowing the
//! checkout's objects would be quicker, but git touches a borrowed object when it stores the same.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{checkout::repo::Revision, error::Error, store::git};

pub(super) struct History {
    checkout: PathBuf,
    /// The file of the commits at which a shallow clone ends.
    shallow: PathBuf,
    head: String,
    tree: String,
    /// A line for each tag that leads up to `head`, as `packed-refs` has them.
    tags: String,
}

impl History {
    /// `None` before the first commit.
    pub fn of(checkout: &Path, revision: &Revision) -> Option<History> {
        let ask = |words: &[&str]| git::text(git::command(checkout).args(words)).ok();
        let name = match revision {
            Revision::Commit(commit) => commit,
            Revision::WorkingTree => "HEAD",
        };
        let found =
            ask(&["rev-parse", "--git-path", "shallow", name, &format!("{name}^{{tree}}")])?;
        let [shallow, head, tree] = Vec::from_iter(found.lines()).try_into().ok()?;
        let format = "--format=%(objectname) %(refname)";
        Some(History {
            checkout: checkout.into(),
            shallow: checkout.join(shallow),
            head: head.into(),
            tree: tree.into(),
            tags: ask(&["for-each-ref", format, "--merged", head, "refs/tags"])?,
        })
    }

    /// All that a command can learn from it.
    pub fn summary(&self) -> String {
        format!("{}\n{}", self.head, self.tags)
    }

    /// Its `HEAD` is detached, and it has no branches and no remotes.
    pub fn write(&self, root: &Path) -> Result<(), Error> {
        let format = if self.head.len() == 64 { "sha256" } else { "sha1" };
        let init = ["init", "--quiet", "--template=", "--object-format", format];
        git::text(git::command(root).args(init).env("GIT_DEFAULT_REF_FORMAT", "files"))?;
        git::output(git::command(root).args(["index-pack", "--stdin"]), &self.pack()?)?;
        let lines = |text: &str| String::from_iter(text.lines().map(|line| format!("{line}\n")));
        for (file, text) in [
            ("packed-refs", lines(&self.tags)),
            ("HEAD", lines(&self.head)),
            ("shallow", fs::read_to_string(&self.shallow).unwrap_or_default()),
        ] {
            let path = root.join(".git").join(file);
            if !text.is_empty() {
                fs::write(&path, text).map_err(Error::writing(&path))?;
            }
        }
        git::text(git::command(root).args(["read-tree", "HEAD"])).map(drop)
    }

    fn pack(&self) -> Result<Vec<u8>, Error> {
        let ask = |words: &[&str], input: &[u8]| {
            git::output(git::command(&self.checkout).args(words), input)
        };
        let commits = ask(&["rev-list", &self.head, "--"], &[])?;
        let trees = ask(&["rev-list", "--objects", "--filter=blob:none", &self.tree, "--"], &[])?;
        let pack = ["pack-objects", "--stdout", "--quiet", "--include-tag", "--window=0"];
        ask(&pack, &[commits, trees].concat())
    }
}
