//! The folder of a hunt, or of one case's shrinking.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use serde_json::Value as Json;

use crate::{
    error::Error,
    isolation::Worker,
    store::{
        DEFAULT_PARENT, FORMAT, KINDS, KINDS_TABLE, Lock, REPORT, SHRUNK, Source, given_folder,
        input_file::InputFile,
        manifest::{folder_name, now},
        new_folder, reuse, write_last_manifest, write_manifest, write_text,
    },
};

const KIND: &str = "hunt";
const WORST: &str = "worst.case";
const EARLIER: &str = "earlier";
/// What a worker remembers once the folder has its manifest.
const OWN: &str = "own-folder";

#[derive(Serialize)]
struct Manifest {
    format: u64,
    kind: &'static str,
    #[serde(flatten)]
    source: Source,
    toolchain: &'static str,
    target: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    inputs: Vec<InputFile>,
    probe: String,
    seed: u64,
    started: String,
    ended: Option<String>,
    finished: bool,
    /// The stem of each kind's files, by which they are told from the user's own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kinds: Vec<String>,
    #[serde(flatten)]
    catch: Option<Catch>,
}

/// How a hunt ended.
#[derive(Serialize)]
pub(crate) struct Catch {
    pub passed: bool,
    pub cases: u64,
    pub first_failure_after: Option<u64>,
}

pub(crate) struct HuntFolder {
    pub path: PathBuf,
    manifest: Manifest,
    /// The `run.json` of a hunt that is still there.
    earlier: Option<Json>,
    _lock: Lock,
}

impl HuntFolder {
    /// Takes `out`, or a new folder in the default place. An earlier hunt stays as it is for now.
    pub fn start(
        out: Option<&Path>,
        source: Source,
        inputs: &[InputFile],
        probe: &str,
        seed: u64,
    ) -> Result<Self, Error> {
        let started = now();
        let name = folder_name(&started, source.short_commit());
        let own = Worker::recall::<OsString>(OWN).map(PathBuf::from);
        let new = || new_folder(Path::new(DEFAULT_PARENT), &name);
        let path = own.as_deref().or(out).map_or_else(new, given_folder)?;
        let _lock = Lock::take(&path)?;
        let earlier = reuse::earlier_run(&path, KIND);
        if earlier.is_none() && !reuse::entries(&path)?.is_empty() {
            let reason = "holds files, and is not a hunt in this program's format".into();
            return Err(Error::FolderTaken { path, reason });
        }
        let manifest = Manifest {
            format: FORMAT,
            kind: KIND,
            source,
            toolchain: env!("HARNESS_TOOLCHAIN"),
            target: env!("HARNESS_TARGET"),
            inputs: inputs.to_vec(),
            probe: probe.to_owned(),
            seed,
            started,
            ended: None,
            finished: false,
            kinds: Vec::new(),
            catch: None,
        };
        let mut folder = HuntFolder { path, manifest, earlier, _lock };
        if own.is_some() || folder.earlier.is_none() {
            folder.replace_earlier(false)?;
        }
        Ok(folder)
    }

    pub fn holds_an_earlier_hunt(&self) -> bool {
        self.earlier.is_some()
    }

    /// For when there is something to write. Gives the folder to which an earlier finding was moved.
    pub fn make_room(&mut self) -> Result<Option<PathBuf>, Error> {
        match self.earlier.as_ref().map(|run| run["passed"] != true) {
            Some(may_have_failed) => self.replace_earlier(may_have_failed),
            None => Ok(None),
        }
    }

    fn replace_earlier(&mut self, is_kept: bool) -> Result<Option<PathBuf>, Error> {
        let (path, mut aside) = (&self.path, None);
        if let Some(earlier) = self.earlier.take() {
            let text = |key: &str| earlier[key].as_str().unwrap_or_default().to_owned();
            let mut files = reuse::files_of_part(path, SHRUNK, &[text("probe")])?;
            files.extend(reuse::files_of_kinds(path, &earlier)?);
            files.extend(
                [REPORT, WORST, KINDS_TABLE]
                    .map(|it| path.join(it))
                    .into_iter()
                    .filter(|it| it.exists()),
            );
            if is_kept && !files.is_empty() {
                let name = text("started").replace(|c: char| !c.is_ascii_alphanumeric(), "");
                let folder =
                    aside.insert(new_folder(&path.join(EARLIER), &format!("hunt-{name}"))?);
                for file in &files {
                    let copy = folder.join(file.strip_prefix(path).unwrap_or(file));
                    let made = copy.parent().map_or(Ok(()), fs::create_dir_all);
                    made.and_then(|()| fs::copy(file, &copy)).map_err(Error::writing(&copy))?;
                }
                write_last_manifest(folder, &[SHRUNK, KINDS], &earlier)?;
            }
            write_manifest(path, &self.manifest)?;
            reuse::remove(files)?;
            [SHRUNK, KINDS].iter().for_each(|part| reuse::remove_if_empty(&path.join(part)));
        } else {
            write_manifest(path, &self.manifest)?;
        }
        Worker::remember(OWN, &path.as_os_str()).map(|()| aside)
    }

    /// Before their files are written, so that the next hunt clears them even after a kill.
    pub fn list_kinds(&mut self, stems: Vec<String>) -> Result<(), Error> {
        self.manifest.kinds = stems;
        write_manifest(&self.path, &self.manifest)
    }

    pub fn write_kinds(&self, table: &str) -> Result<(), Error> {
        write_text(&self.path.join(KINDS_TABLE), table)
    }

    pub fn worst_case(&self) -> PathBuf {
        self.path.join(WORST)
    }

    /// Gives the report's path.
    pub fn finish(mut self, catch: Catch, page: &str) -> Result<PathBuf, Error> {
        let report = self.path.join(REPORT);
        write_text(&report, page)?;
        (self.manifest.ended, self.manifest.finished) = (Some(now()), true);
        self.manifest.catch = Some(catch);
        write_last_manifest(&self.path, &[SHRUNK, KINDS], &self.manifest).map(|()| report)
    }
}
