//! Reads back a finished sweep's `run.json`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::ErrorKind::{NotADirectory, NotFound},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{FIGURES, FORMAT, KIND, MANIFEST, reuse, table_name};
use crate::{
    error::Error,
    probe::{Figure, figure::Limit, validate::is_safe_file_name},
};

/// By default, a run of no probes.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct RecordedRun {
    #[serde(skip)]
    pub folder: PathBuf,
    pub commit: Option<String>,
    pub dirty: Option<bool>,
    pub toolchain: String,
    pub target: String,
    pub seed: u64,
    pub size: String,
    budget_seconds: Option<f64>,
    pub probes: Vec<RecordedProbe>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct RecordedProbe {
    pub name: String,
    pub cases: u64,
    /// In its table, if that has not one for each case.
    pub rows: Option<u64>,
    figures: Vec<RecordedFigure>,
    pub passed: bool,
    pub(super) failed: Option<u64>,
    /// Early sweeps did not count them.
    pub steps: Option<u64>,
    pub marks: BTreeMap<String, u64>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct RecordedFigure {
    name: String,
    unit: String,
    limit: Limit,
    goal: Option<f64>,
}

impl From<&Figure> for RecordedFigure {
    fn from(figure: &Figure) -> Self {
        let Figure { name, unit, limit, goal, .. } = figure.clone();
        RecordedFigure { name, unit, limit, goal }
    }
}

impl RecordedFigure {
    pub fn figure(&self) -> Figure {
        Figure { limit: self.limit, goal: self.goal, ..Figure::new(&self.name, &self.unit) }
    }
}

impl RecordedProbe {
    pub fn figures(&self) -> Vec<Figure> {
        self.figures.iter().map(RecordedFigure::figure).collect()
    }
}

/// The `run.json` of a sweep, finished or not.
pub(super) fn read_sweep_manifest(folder: &Path) -> Result<Json, Error> {
    let path = folder.join(MANIFEST);
    let damaged = |problem: String| Error::Damaged { path: path.clone(), problem };
    let bytes = match fs::read(&path) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => {
            return Err(damaged("there is no such file, so this is not a run folder".into()));
        }
        read => read.map_err(Error::reading(&path))?,
    };
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let json: Json = serde_json::from_slice(text)
        .map_err(|error| damaged(format!("{error}. Copy it again from the sweep")))?;
    if json["format"] != FORMAT || json["kind"] != KIND {
        let (kind, format) = (&json["kind"], &json["format"]);
        return Err(damaged(format!(
            "its kind is {kind} and its format {format}; only a \"{KIND}\" of format {FORMAT} will do"
        )));
    }
    Ok(json)
}

impl RecordedRun {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    pub fn open(folder: &Path) -> Result<RecordedRun, Error> {
        let path = folder.join(MANIFEST);
        let damaged = |problem: String| Error::Damaged { path: path.clone(), problem };
        let unreadable =
            |error: serde_json::Error| damaged(format!("{error}. Copy it again from the sweep"));
        let json = read_sweep_manifest(folder)?;
        if json["shard"]["of"].as_u64().is_some_and(|shards| shards > 1) {
            let shard = folder.display();
            return Err(Error::Usage(format!(
                "{shard} is one shard of a sweep: `merge` them first"
            )));
        }
        if json["finished"] != true {
            return Err(Error::Unfinished {
                path: folder.to_owned(),
                why: "its sweep was stopped, or is still running".into(),
            });
        }
        let mut run: RecordedRun = serde_json::from_value(json).map_err(unreadable)?;
        run.folder = folder.to_owned();
        let mut names = BTreeSet::new();
        if let Some(probe) = run
            .probes
            .iter()
            .find(|probe| !is_safe_file_name(&probe.name) || !names.insert(&probe.name))
        {
            return Err(damaged(format!(
                "the probe name {:?} is repeated, or is not one that a sweep writes",
                probe.name
            )));
        }
        run.refuse_unlisted_tables()?;
        Ok(run)
    }

    /// They would not be compared, though the user may think that they were.
    fn refuse_unlisted_tables(&self) -> Result<(), Error> {
        let listed: BTreeSet<_> = self.probes.iter().map(|probe| self.table(probe)).collect();
        let is_table = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.strip_suffix(".csv").is_some_and(is_safe_file_name)
        };
        match reuse::entries(&self.folder.join(FIGURES))?
            .into_iter()
            .find(|path| is_table(path) && !listed.contains(path))
        {
            None => Ok(()),
            Some(path) => Err(Error::Damaged {
                path,
                problem: format!(
                    "{MANIFEST} lists no such probe: move the file out of the run folder"
                ),
            }),
        }
    }

    pub fn probe(&self, name: &str) -> Option<&RecordedProbe> {
        self.probes.iter().find(|probe| probe.name == name)
    }

    pub fn is_budgeted(&self) -> bool {
        self.budget_seconds.is_some()
    }

    pub fn table(&self, probe: &RecordedProbe) -> PathBuf {
        self.folder.join(FIGURES).join(table_name(&probe.name))
    }
}
