//! A folder as git lists it. Nothing is ever written to its repository.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::stage::Stage;
use crate::{error::Error, store::git};

/// For an index of our own, which has every file and sets off nothing.
const SETTINGS: [&str; 5] = [
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "index.sparse=false",
    "core.hooksPath=/dev/null",
];

/// A record of `ls-files --stage -t`, or of `ls-tree`.
pub(super) struct Entry {
    mode: String,
    pub object: String,
    /// From the top of the working tree.
    pub path: PathBuf,
    pub is_outside_sparse_checkout: bool,
}

impl Entry {
    fn parse(record: &[u8]) -> Option<Entry> {
        let tab = record.iter().position(|&byte| byte == b'\t')?;
        let words = str::from_utf8(&record[..tab]).ok()?;
        Some(Entry {
            mode: words.split(' ').find(|word| word.len() == 6)?.to_owned(),
            object: words.split(' ').max_by_key(|word| word.len())?.to_owned(),
            path: git::path(&record[tab + 1..]),
            is_outside_sparse_checkout: words.starts_with("S "),
        })
    }

    pub fn is_submodule(&self) -> bool {
        self.mode == "160000"
    }

    pub fn is_executable(&self) -> bool {
        self.mode == "100755"
    }
}

pub(super) struct Tree {
    pub folder: PathBuf,
    /// Of the working tree that holds the folder.
    pub top: PathBuf,
    git_folder: PathBuf,
}

impl Tree {
    /// A folder of a repository, or a bare repository itself.
    pub fn tracked(folder: &Path) -> Result<Tree, Error> {
        let ask = |what| git::text(git::command(folder).args(["rev-parse", what]));
        let top = ask("--show-toplevel").map_or_else(|_| Ok(folder.into()), fs::canonicalize);
        let top = top.map_err(Error::reading(folder))?;
        Ok(Tree { folder: folder.into(), top, git_folder: ask("--absolute-git-dir")?.into() })
    }

    /// A folder that git does not see. An empty repository stands in, so `.gitignore` still counts.
    pub fn untracked(folder: &Path, stage: &Stage) -> Result<Tree, Error> {
        git::text(git::command(&stage.scratch).args(["init", "--quiet", "--bare", "empty.git"]))?;
        let git_folder = stage.scratch.join("empty.git");
        Ok(Tree { folder: folder.into(), top: folder.into(), git_folder })
    }

    fn git_in(&self, folder: &Path) -> Command {
        let mut command = git::command(folder);
        command.env("GIT_DIR", &self.git_folder).env("GIT_WORK_TREE", &self.top);
        command
    }

    pub fn git(&self, words: &[&str]) -> Result<Vec<u8>, Error> {
        git::output(self.git_in(&self.folder).args(words), &[])
    }

    pub fn is_set(&self, setting: &str, value: bool) -> bool {
        let found = self.git(&["config", "--type=bool", setting]).unwrap_or_default();
        found.trim_ascii() == value.to_string().as_bytes()
    }

    pub fn index(&self) -> Result<Vec<Entry>, Error> {
        let listing = self.git(&["ls-files", "-z", "--full-name", "--stage", "-t"])?;
        Ok(git::records(&listing).filter_map(Entry::parse).collect())
    }

    pub fn at(&self, commit: &str) -> Result<Vec<Entry>, Error> {
        let listing = self.git(&["ls-tree", "-r", "-z", "--full-name", commit])?;
        Ok(git::records(&listing).filter_map(Entry::parse).collect())
    }

    /// Has git write these files to the stage as it would to the checkout, filters and all. The
    /// attributes are those of `commit`, or else of the checkout.
    pub fn check_out(
        &self,
        entries: &[Entry],
        commit: Option<&str>,
        stage: &Stage,
    ) -> Result<(), Error> {
        if entries.is_empty() {
            return Ok(());
        }
        let index = stage.scratch.join("index");
        let git = || {
            let mut command = self.git_in(&self.top);
            command.env("GIT_INDEX_FILE", &index).envs(commit.map(|it| ("GIT_ATTR_SOURCE", it)));
            command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
            command
        };
        let mut list = Vec::new();
        for Entry { mode, object, path, .. } in entries {
            list.extend(format!("{mode} {object}\t").bytes());
            list.extend(path.as_os_str().as_encoded_bytes());
            list.push(0);
        }
        git::output(git().args(["update-index", "-z", "--index-info"]), &list)?;
        let prefix = stage.place(&self.top).join("");
        git::output(git().args(["checkout-index", "--all", "--prefix"]).arg(prefix), &[])?;
        fs::remove_file(&index).map_err(Error::writing(&index))
    }
}
