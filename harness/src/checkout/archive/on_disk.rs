//! Copies a working tree. Git only names the files: their bytes are read from the disk, so no
//! filter, line-ending rule, time stamp or `assume-unchanged` can hide an edit.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::{
    stage::{LeftOut, Stage, make_executable},
    tree::Tree,
};
use crate::{error::Error, store::git};

pub(super) fn copy(tree: &Tree, stage: &mut Stage) -> Result<(), Error> {
    stage.make_room_for(&tree.folder)?;
    let is_sparse = tree.is_set("core.sparseCheckout", true);
    let modes_are_the_indexs = tree.is_set("core.fileMode", false);
    let (mut thinned, mut nested) = (Vec::new(), BTreeSet::new());
    for entry in tree.index()? {
        let path = tree.top.join(&entry.path);
        if stage.skips(&path, &tree.folder) {
            continue;
        } else if entry.is_submodule() {
            if path.join(".git").exists() {
                nested.insert(path);
            } else if path.read_dir().is_ok_and(|mut files| files.next().is_some()) {
                copy(&Tree::untracked(&path, stage)?, stage)?;
            } else {
                stage.left_out.insert(LeftOut { path, commit: entry.object });
            }
        } else if is_present(&tree.top, &entry.path) {
            stage.copy(&path)?;
            if modes_are_the_indexs && entry.is_executable() {
                make_executable(&stage.place(&path)).map_err(Error::writing(&stage.scratch))?;
            }
        } else if is_sparse && entry.is_outside_sparse_checkout {
            thinned.push(entry);
        }
    }
    // A sparse checkout has not deleted what it leaves out.
    tree.check_out(&thinned, None, stage)?;

    for file in untracked(tree)? {
        let path: PathBuf = tree.top.join(&file).components().collect();
        if stage.skips(&path, &tree.folder) {
            continue;
        } else if is_folder(&path) {
            // Git lists a folder, and not its files, only if it is a repository of its own.
            nested.insert(path);
        } else if is_present(&tree.top, &file) {
            stage.copy(&path)?;
            stage.untracked.push(path);
        }
    }
    nested.iter().try_for_each(|folder| copy(&Tree::tracked(folder)?, stage))
}

/// The untracked files that are not ignored, and not a build tool's tagged output.
fn untracked(tree: &Tree) -> Result<Vec<PathBuf>, Error> {
    let listing = tree.git(&["ls-files", "-z", "--full-name", "--others", "--exclude-standard"])?;
    let mut files: Vec<_> = git::records(&listing).map(git::path).collect();
    let tags = files.iter().filter(|file| file.ends_with("CACHEDIR.TAG"));
    let mut tagged: Vec<_> = tags.filter_map(|tag| tag.parent()).map(Path::to_owned).collect();
    tagged.retain(|folder| tree.top.join(folder) != tree.folder);
    files.retain(|file| !tagged.iter().any(|folder| file.starts_with(folder)));
    Ok(files)
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

/// Whether a listed file is still there, and not behind a link that has replaced its folder.
fn is_present(top: &Path, file: &Path) -> bool {
    top.join(file).symlink_metadata().is_ok_and(|it| it.is_file() || it.is_symlink())
        && file.ancestors().skip(1).all(|folder| is_folder(&top.join(folder)))
}
