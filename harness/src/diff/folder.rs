//! The folder that a diff writes. Its format is in `docs/run-folder.md`.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::Verdict;
use crate::{
    error::Error,
    store::{
        DEFAULT_PARENT, FORMAT, Lock, REPORT, RecordedRun, VIEWS, given_folder,
        manifest::{folder_name, now},
        new_folder, probe_of_view, reuse, view_name, write_last_manifest, write_manifest,
        write_text, write_whole,
    },
    wording::abbreviated,
};

const KIND: &str = "diff";
const FIGURES: &str = "diff.csv";
const CHANGES: &str = "changes.csv";
const SUMMARY: &str = "summary.md";

/// Where one side's results came from, as far as that is known.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Origin {
    pub label: String,
    pub commit: Option<String>,
    pub dirty: Option<bool>,
    pub toolchain: Option<String>,
    pub target: Option<String>,
    pub seed: Option<u64>,
    pub size: Option<String>,
}

impl Origin {
    pub fn of_run(label: String, run: &RecordedRun) -> Origin {
        Origin {
            label,
            commit: run.commit.clone(),
            dirty: run.dirty,
            toolchain: Some(run.toolchain.clone()),
            target: Some(run.target.clone()),
            seed: Some(run.seed),
            size: Some(run.size.clone()),
        }
    }
}

#[derive(Serialize)]
struct Manifest {
    format: u64,
    kind: &'static str,
    #[serde(flatten)]
    b: Origin,
    a: Origin,
    started: String,
    ended: Option<String>,
    finished: bool,
    identical: Option<bool>,
    /// Whether figures moved, but only within the tolerance.
    tolerated: Option<bool>,
}

pub(crate) struct DiffFolder {
    pub path: PathBuf,
    manifest: Manifest,
    _lock: Lock,
}

impl DiffFolder {
    /// Takes `out`, or a new folder in the default place. An earlier diff's verdict goes at once, so
    /// that it cannot be taken for this one's.
    pub fn start(out: Option<&Path>, commit: Option<&str>) -> Result<DiffFolder, Error> {
        let started = now();
        let path = match out {
            Some(out) => given_folder(out)?,
            None => {
                let path = new_folder(
                    Path::new(DEFAULT_PARENT),
                    &folder_name(&started, commit.map(abbreviated)),
                )?;
                // Or else it would be a part of the next diff's working tree.
                fs::write(path.join(".gitignore"), "*\n").map_err(Error::writing(&path))?;
                path
            }
        };
        let _lock = Lock::take(&path)?;
        if out.is_some()
            && !reuse::entries(&path)?.is_empty()
            && reuse::earlier_run(&path, KIND).is_none()
        {
            let reason = "holds files, and is not a diff in this program's format".into();
            return Err(Error::FolderTaken { path, reason });
        }
        let (a, b) = Default::default();
        let manifest = Manifest {
            format: FORMAT,
            kind: KIND,
            a,
            b,
            started,
            ended: None,
            finished: false,
            identical: None,
            tolerated: None,
        };
        write_manifest(&path, &manifest)?;
        reuse::remove([FIGURES, CHANGES, SUMMARY, REPORT].map(|name| path.join(name)))?;
        let views = reuse::entries(&path.join(VIEWS))?;
        reuse::remove(views.into_iter().filter(|file| probe_of_view(file).is_some()))?;
        Ok(DiffFolder { path, manifest, _lock })
    }

    /// Gives its address, from the report.
    pub fn write_view(&self, probe: &str, case: u64, page: &str) -> Result<String, Error> {
        let (views, name) = (self.path.join(VIEWS), view_name(probe, case));
        fs::create_dir_all(&views).map_err(Error::writing(&views))?;
        write_text(&self.path.join(&name), page).map(|()| name)
    }

    /// Where `diff.csv` and `changes.csv` are written until the diff has finished.
    pub fn drafts(&self) -> [PathBuf; 2] {
        [FIGURES, CHANGES].map(|name| self.path.join(name).with_extension("unfinished"))
    }

    /// Gives the paths of the summary and the page.
    pub fn finish(
        mut self,
        [a, b]: [Origin; 2],
        verdict: Verdict,
        summary: &str,
        page: &str,
    ) -> Result<[PathBuf; 2], Error> {
        for draft in self.drafts() {
            fs::rename(&draft, draft.with_extension("csv")).map_err(Error::writing(&draft))?;
        }
        let paths = [SUMMARY, REPORT].map(|name| self.path.join(name));
        for (path, text) in paths.iter().zip([summary, page]) {
            write_whole(path, |mut file| file.write_all(text.as_bytes()))?;
        }
        let manifest = &mut self.manifest;
        (manifest.a, manifest.b) = (a, b);
        (manifest.ended, manifest.finished) = (Some(now()), true);
        manifest.identical = Some(verdict == Verdict::Identical);
        manifest.tolerated = Some(verdict == Verdict::Tolerated);
        write_last_manifest(&self.path, &[], manifest)?;
        Ok(paths)
    }
}

impl Drop for DiffFolder {
    fn drop(&mut self) {
        // They are left only if there was an error, and that is the one to report.
        let _ = reuse::remove(self.drafts());
    }
}
