//! Decides whether a folder that already holds files may be written to, and clears it if so.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde_json::Value as Json;

use super::{
    FIGURES, MANIFEST, REPORT, SUMMARY,
    manifest::{FORMAT, KIND},
    table_name, write_manifest,
};
use crate::error::Error;

/// Leaves `folder` without results, deleting only what an earlier sweep wrote there. Tells whether
/// there was such a sweep.
pub(super) fn clear(folder: &Path) -> Result<bool, Error> {
    if entries(folder)?.is_empty() {
        return Ok(false);
    }
    let refuse = |reason: String| Error::FolderTaken { path: folder.to_owned(), reason };
    let Some(mut earlier) = earlier_run(folder, KIND) else {
        return Err(refuse("holds files, and is not a sweep in this program's format".into()));
    };
    let tables = entries(&folder.join(FIGURES))?;
    if let Some(foreign) = tables.iter().find(|table| !wrote(&earlier, table)) {
        return Err(refuse(format!("holds {}, which its sweep did not write", foreign.display())));
    }
    // First, so that a kill in the middle cannot leave half a run that claims to be whole.
    earlier["finished"] = false.into();
    earlier["passed"] = Json::Null;
    write_manifest(folder, &earlier)?;
    remove([folder.join(REPORT), folder.join(SUMMARY)].into_iter().chain(tables))?;
    Ok(true)
}

/// Deletes those of the files that exist.
pub(super) fn remove(files: impl IntoIterator<Item = PathBuf>) -> Result<(), Error> {
    for file in files {
        match fs::remove_file(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            removed => removed.map_err(Error::writing(&file))?,
        }
    }
    Ok(())
}

pub(super) fn earlier_run(folder: &Path, kind: &str) -> Option<Json> {
    let manifest: Json = serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok()?;
    (manifest["format"] == FORMAT && manifest["kind"] == kind).then_some(manifest)
}

fn wrote(sweep: &Json, table: &Path) -> bool {
    let probes = sweep["probes"].as_array().into_iter().flatten();
    let mut names = probes.filter_map(|probe| probe["name"].as_str());
    names.any(|name| table.file_name() == Some(table_name(name).as_ref()))
}

pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    match listed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        listed => listed.map_err(Error::writing(folder)),
    }
}
