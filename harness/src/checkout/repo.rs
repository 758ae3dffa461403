//! The repository whose commits are compared. It is only ever read.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    error::Error,
    store::git,
    wording::{abbreviated, clipped, printable},
};

pub(crate) struct Repo {
    pub root: PathBuf,
    /// The folder that the user named or stands in, from the root.
    pub prefix: PathBuf,
}

/// The files that an arm is made of.
#[derive(Clone, Debug)]
pub(crate) enum Revision {
    Commit(String),
    WorkingTree,
}

impl Repo {
    pub fn open(folder: &Path) -> Result<Repo, Error> {
        git::text(git::command(Path::new(".")).arg("--version"))?;
        let ask = |what| git::text(git::command(folder).args(["rev-parse", what]));
        // A bare repository has no top level.
        let root = ask("--show-toplevel").or_else(|_| ask("--absolute-git-dir"));
        let root = root.map_err(|error| match error {
            Error::Tool { problem, .. } => Error::Usage(format!(
                "{} is not in a git repository ({problem}): give --repo DIR, or two run folders",
                folder.display()
            )),
            other => other,
        })?;
        Ok(Repo {
            root: fs::canonicalize(&root).map_err(Error::reading(Path::new(&root)))?,
            prefix: ask("--show-prefix")?.into(),
        })
    }

    pub fn git(&self) -> Command {
        git::command(&self.root)
    }

    /// The full hash of the commit that `name` stands for.
    pub fn commit(&self, name: &str) -> Result<String, Error> {
        let resolve = |name: &str| {
            git::text(self.git().args(["rev-parse", "--verify", "--end-of-options", name]))
        };
        // In two steps, since `:/text` would take a suffix for more of its text.
        let commit = resolve(name).and_then(|object| resolve(&format!("{object}^{{commit}}")));
        let is_hash = |text: &String| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        commit.ok().filter(is_hash).ok_or_else(|| Error::UnknownRevision {
            name: name.to_owned(),
            repo: self.root.clone(),
        })
    }

    /// The point at which `HEAD` left `commit`, or `commit` itself if they share no history.
    pub fn fork_from(&self, commit: String) -> String {
        git::text(self.git().args(["merge-base", &commit, "HEAD"])).unwrap_or(commit)
    }

    /// Whether the working tree has edits or untracked files.
    pub fn is_dirty(&self) -> Option<bool> {
        let status =
            git::text(self.git().args(["status", "--porcelain", "--untracked-files=normal"]));
        status.ok().map(|changes| !changes.is_empty())
    }

    /// `1a2b3c4 (Its subject)`.
    pub fn describe(&self, revision: &Revision) -> Result<String, Error> {
        let Revision::Commit(commit) = revision else {
            return Ok("the working tree".into());
        };
        let subject = git::text(self.git().args([
            "log",
            "-1",
            "--no-show-signature",
            "--format=%s",
            commit,
            "--",
        ]))?;
        Ok(format!("{} ({})", abbreviated(commit), clipped(&printable(&subject), 60)))
    }

    /// The commits that descend from `from` and lead to `to`, with `to` first. A branch that forked
    /// before `from` is left out: it lacks the changes of `from`, so it would differ for that alone.
    pub fn between(&self, from: &str, to: &str) -> Result<Vec<String>, Error> {
        let range = format!("{from}..{to}");
        let list = git::text(self.git().args([
            "rev-list",
            "--topo-order",
            "--ancestry-path",
            &range,
            "--",
        ]))?;
        Ok(list.lines().map(String::from).collect())
    }
}
