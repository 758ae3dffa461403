//! Copies a commit as the checkout would hold it, so that a clean checkout equals its `HEAD`.

use std::{collections::BTreeSet, fs};

use super::{
    stage::{LeftOut, Stage, is_executable, make_executable},
    tree::{Entry, Tree},
};
use crate::{error::Error, store::git};

pub(super) fn copy(tree: &Tree, commit: &str, stage: &mut Stage) -> Result<(), Error> {
    stage.make_room_for(&tree.folder)?;
    let mut entries = tree.at(commit)?;
    entries.retain(|entry| !stage.skips(&tree.top.join(&entry.path), &tree.folder));
    let (submodules, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(Entry::is_submodule);
    tree.check_out(&files, Some(commit), stage)?;
    keep_line_feeds(tree, &files, stage)?;
    if tree.is_set("core.fileMode", false) {
        keep_unrecorded_modes(tree, stage)?;
    }
    for Entry { path, object, .. } in submodules {
        let path = tree.top.join(path);
        let inner = path.join(".git").exists().then(|| Tree::tracked(&path)).transpose()?;
        match inner.filter(|inner| inner.git(&["cat-file", "-e", &object]).is_ok()) {
            Some(inner) => copy(&inner, &object, stage)?,
            None => drop(stage.left_out.insert(LeftOut { path, commit: object })),
        }
    }
    Ok(())
}

/// Git gives CRLF only to a file that it writes itself. One that was written with LF and then added
/// stays so in the checkout, and is to be so in the arm.
fn keep_line_feeds(tree: &Tree, files: &[Entry], stage: &Stage) -> Result<(), Error> {
    let has_crlf = |bytes: &[u8]| bytes.windows(2).any(|pair| pair == b"\r\n");
    let endings = tree.git(&["ls-files", "-z", "--full-name", "--eol"])?;
    let with_line_feeds = git::records(&endings).filter_map(|record| {
        let path = record.splitn(2, |&byte| byte == b'\t').nth(1)?;
        record.starts_with(b"i/lf    w/lf ").then(|| git::path(path))
    });
    let with_line_feeds: BTreeSet<_> = with_line_feeds.collect();
    let mut edited = None;
    for entry in files.iter().filter(|entry| with_line_feeds.contains(&entry.path)) {
        let original = tree.top.join(&entry.path);
        let copy = stage.place(&original);
        if copy.is_symlink() || !has_crlf(&fs::read(&copy).map_err(Error::reading(&copy))?) {
            continue;
        }
        if edited.is_none() {
            let status = tree.git(&["status", "--porcelain", "-z", "-uno", "--no-renames"])?;
            let paths = git::records(&status).filter_map(|record| record.get(3..)).map(git::path);
            edited = Some(BTreeSet::from_iter(paths));
        }
        let blob = tree.git(&["cat-file", "blob", &entry.object])?;
        let is_the_edit = edited.as_ref().is_some_and(|edited| edited.contains(&entry.path))
            && fs::read(&original).is_ok_and(|bytes| bytes == blob);
        if !is_the_edit {
            fs::write(&copy, blob).map_err(Error::writing(&copy))?;
        }
    }
    Ok(())
}

/// Without `core.fileMode`, a file can be executable on disk and in no commit.
fn keep_unrecorded_modes(tree: &Tree, stage: &Stage) -> Result<(), Error> {
    for entry in tree.index()?.iter().filter(|entry| !entry.is_executable()) {
        let original = tree.top.join(&entry.path);
        let copy = stage.place(&original);
        if is_executable(&original) && copy.is_file() {
            make_executable(&copy).map_err(Error::writing(&copy))?;
        }
    }
    Ok(())
}
