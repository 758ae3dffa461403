//! The folder of a hunt, or of one case's shrinking.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{
    DEFAULT_PARENT, KINDS_TABLE, Lock, REPORT, SHRUNK, Source, given_folder,
    manifest::{FORMAT, folder_name, now},
    new_folder, reuse, write_manifest, write_text,
};
use crate::{error::Error, input_file::InputFile};

const KIND: &str = "hunt";
const WORST: &str = "worst.case";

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
    _lock: Lock,
}

impl HuntFolder {
    /// Takes `out`, or a new folder in the default place. An earlier hunt's files go at once.
    pub fn start(
        out: Option<&Path>,
        source: Source,
        inputs: &[InputFile],
        probe: &str,
        seed: u64,
    ) -> Result<Self, Error> {
        let started = now();
        let name = folder_name(&started, source.short_commit());
        let path =
            out.map_or_else(|| new_folder(Path::new(DEFAULT_PARENT), &name), given_folder)?;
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
        write_manifest(&path, &manifest)?;
        if let Some(hunted) = earlier.as_ref().and_then(|run| run["probe"].as_str()) {
            reuse::clear_part(&path, SHRUNK, &[hunted.to_owned()])?;
            reuse::remove([REPORT, WORST, KINDS_TABLE].map(|name| path.join(name)))?;
        }
        earlier.iter().try_for_each(|run| reuse::clear_kinds(&path, run))?;
        Ok(HuntFolder { path, manifest, _lock })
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
        write_manifest(&self.path, &self.manifest).map(|()| report)
    }
}
