//! Decides whether a folder that already holds files may be written to, and clears it if so.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde_json::Value as Json;

use super::{
    BLOCKS, FEATURES_TABLE, FIGURES, FORMAT, JUNIT, KIND, KINDS, KINDS_TABLE, MANIFEST, MARKDOWN,
    PROGRESS, REPORT, SHRUNK, SUMMARY, VIEWS, probe_of_view, state_name, table_name,
    write_manifest,
};
use crate::error::Error;

/// What a kill may leave of the very first write to a folder.
const FIRST_DRAFT: &str = "run.unfinished";

/// Leaves `folder` without results, deleting only what an earlier sweep wrote there. Tells whether
/// there was such a sweep.
pub(crate) fn clear(folder: &Path) -> Result<bool, Error> {
    if entries(folder)?.iter().all(|entry| entry.ends_with(FIRST_DRAFT)) {
        return Ok(false);
    }
    let refuse = |reason: String| Error::FolderTaken { path: folder.to_owned(), reason };
    let Some(mut earlier) = earlier_run(folder, KIND) else {
        return Err(refuse("holds files, and is not a sweep in this program's format".into()));
    };
    let probes = earlier["probes"].as_array().into_iter().flatten();
    let probes: Vec<_> = probes.filter_map(|probe| Some(probe["name"].as_str()?.into())).collect();
    let tables = entries(&folder.join(FIGURES))?;
    if let Some(foreign) = tables.iter().find(|table| !wrote(FIGURES, &probes, table)) {
        return Err(refuse(format!("holds {}, which its sweep did not write", foreign.display())));
    }
    // First, so that a kill in the middle cannot leave half a run that claims to be whole.
    earlier["finished"] = false.into();
    earlier["passed"] = Json::Null;
    write_manifest(folder, &earlier)?;
    for part in [PROGRESS, FIGURES, BLOCKS, SHRUNK, VIEWS] {
        clear_part(folder, part, &probes)?;
    }
    for probe in earlier["probes"].as_array().into_iter().flatten() {
        remove(files_of_kinds(folder, probe)?)?;
    }
    remove_if_empty(&folder.join(KINDS));
    remove(
        [REPORT, SUMMARY, MARKDOWN, JUNIT, KINDS_TABLE, FEATURES_TABLE]
            .map(|name| folder.join(name)),
    )?;
    Ok(true)
}

/// The files of the `kinds` that a part of `run.json` lists.
pub(crate) fn files_of_kinds(folder: &Path, owner: &Json) -> Result<Vec<PathBuf>, Error> {
    let Some(stems) = owner["kinds"].as_array() else { return Ok(Vec::new()) };
    let is_ours = |file: &PathBuf| {
        let [stem, end] = [file.file_stem(), file.extension()].map(|it| it?.to_str());
        matches!(end, Some("toml" | "html" | "case" | "unfinished"))
            && stems.iter().any(|listed| listed.as_str() == stem)
    };
    Ok(entries(&folder.join(KINDS))?.into_iter().filter(is_ours).collect())
}

/// What a sweep of these probes has written in one of its folders.
pub(crate) fn files_of_part(
    folder: &Path,
    part: &str,
    probes: &[String],
) -> Result<Vec<PathBuf>, Error> {
    Ok(entries(&folder.join(part))?.into_iter().filter(|file| wrote(part, probes, file)).collect())
}

/// Deletes those files, and their folder if it can.
pub(crate) fn clear_part(folder: &Path, part: &str, probes: &[String]) -> Result<(), Error> {
    remove(files_of_part(folder, part, probes)?)?;
    remove_if_empty(&folder.join(part));
    Ok(())
}

/// It stays if the user keeps files in it.
pub(crate) fn remove_if_empty(folder: &Path) {
    let _ = fs::remove_dir(folder);
}

/// Deletes those of the files that exist.
pub(crate) fn remove(files: impl IntoIterator<Item = PathBuf>) -> Result<(), Error> {
    for file in files {
        match fs::remove_file(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            removed => removed.map_err(Error::writing(&file))?,
        }
    }
    Ok(())
}

pub(crate) fn earlier_run(folder: &Path, kind: &str) -> Option<Json> {
    let manifest: Json = serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok()?;
    (manifest["format"] == FORMAT && manifest["kind"] == kind).then_some(manifest)
}

fn wrote(part: &str, probes: &[String], file: &Path) -> bool {
    if part == VIEWS {
        return probe_of_view(file).is_some_and(|name| probes.iter().any(|probe| probe == name));
    }
    let names = |probe: &String| match part {
        PROGRESS => vec![state_name(probe), SUMMARY.into()],
        SHRUNK => vec![format!("{probe}.toml"), format!("{probe}.case")],
        _ => vec![table_name(probe)],
    };
    let is_it = |name: String| {
        file.ends_with(&name) || file.ends_with(Path::new(&name).with_extension("unfinished"))
    };
    probes.iter().flat_map(names).any(is_it)
}

pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    match listed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        listed => listed.map_err(Error::writing(folder)),
    }
}
