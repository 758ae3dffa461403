//! A repository of its own for an arm, so that `git describe` and the like work in it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{checkout::repo::Revision, error::Error, store::git};

pub(super) struct History {
    /// The checkout's objects, which the arm's repository reads and never writes.
    objects: PathBuf,
    /// The commits at which a shallow clone ends.
    shallow: PathBuf,
    head: String,
    /// A line for each tag, as `packed-refs` has them.
    tags: String,
}

impl History {
    /// `None` before the first commit.
    pub fn of(checkout: &Path, revision: &Revision) -> Option<History> {
        let ask = |words: &[&str]| git::text(git::command(checkout).args(words)).ok();
        let head = match revision {
            Revision::Commit(commit) => commit,
            Revision::WorkingTree => "HEAD",
        };
        let found = ask(&["rev-parse", "--git-path", "objects", "--git-path", "shallow", head])?;
        let [objects, shallow, head] = Vec::from_iter(found.lines()).try_into().ok()?;
        Some(History {
            objects: checkout.join(objects),
            shallow: checkout.join(shallow),
            head: head.into(),
            tags: ask(&["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"])?,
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
        let lines = |text: &str| String::from_iter(text.lines().map(|line| format!("{line}\n")));
        for (file, text) in [
            ("objects/info/alternates", lines(&self.objects.to_string_lossy())),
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
}
