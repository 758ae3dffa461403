//! The folder of a run that writes a few whole files when it ends: a bench's or a gate's.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{
    DEFAULT_PARENT, FORMAT, Lock, MARKDOWN, REPORT, Source, given_folder,
    manifest::{folder_name, now},
    new_folder, reuse, write_last_manifest, write_manifest, write_text,
};
use crate::{error::Error, page::document::Page};

#[derive(Serialize)]
struct Manifest {
    format: u64,
    kind: &'static str,
    #[serde(flatten)]
    source: Source,
    toolchain: &'static str,
    target: &'static str,
    profile: &'static str,
    /// The words that the program was started with.
    command: Vec<String>,
    started: String,
    ended: Option<String>,
    finished: bool,
    passed: Option<bool>,
}

pub(crate) struct PlainFolder {
    pub path: PathBuf,
    manifest: Manifest,
    _lock: Lock,
}

impl PlainFolder {
    /// Takes `out`, or a new folder in the default place. An earlier run's reports and `tables` go
    /// at once.
    pub fn start(
        kind: &'static str,
        out: Option<&Path>,
        source: Source,
        tables: &[&str],
    ) -> Result<Self, Error> {
        let started = now();
        let path = match out {
            Some(out) => given_folder(out)?,
            None => {
                let name = folder_name(&started, source.short_commit());
                let path = new_folder(Path::new(DEFAULT_PARENT), &name)?;
                // Or else the working tree would have changed between one step and the next.
                write_text(&path.join(".gitignore"), "*\n").map(|()| path)?
            }
        };
        let _lock = Lock::take(&path)?;
        let is_foreign = || {
            Ok::<_, Error>(
                !reuse::entries(&path)?.is_empty() && reuse::earlier_run(&path, kind).is_none(),
            )
        };
        if out.is_some() && is_foreign()? {
            let reason = format!("holds files, and is not a {kind} run in this program's format");
            return Err(Error::FolderTaken { path, reason });
        }
        let manifest = Manifest {
            format: FORMAT,
            kind,
            source,
            toolchain: env!("HARNESS_TOOLCHAIN"),
            target: env!("HARNESS_TARGET"),
            profile: env!("HARNESS_PROFILE"),
            command: std::env::args_os().skip(1).map(|it| it.to_string_lossy().into()).collect(),
            started,
            ended: None,
            finished: false,
            passed: None,
        };
        write_manifest(&path, &manifest)?;
        reuse::remove([REPORT, MARKDOWN].iter().chain(tables).map(|name| path.join(name)))?;
        Ok(PlainFolder { path, manifest, _lock })
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        write_text(&self.path.join(name), text)
    }

    /// Gives the lines that say where the reports are.
    pub fn finish(mut self, page: &Page) -> Result<String, Error> {
        self.write(MARKDOWN, &page.markdown())?;
        self.write(REPORT, &page.html())?;
        (self.manifest.ended, self.manifest.finished) = (Some(now()), true);
        self.manifest.passed = Some(page.held);
        write_last_manifest(&self.path, &[], &self.manifest)?;
        let [summary, report] = [MARKDOWN, REPORT].map(|name| self.path.join(name));
        Ok(format!("Summary: {}\nReport: {}\n", summary.display(), report.display()))
    }
}
