//! Reads back a finished sweep's `run.json`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    FIGURES, MANIFEST,
    manifest::{FORMAT, KIND},
    reuse, table_name,
};
use crate::{Figure, error::Error, figure::Limit, validate::is_safe_file_name};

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
    pub probes: Vec<RecordedProbe>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct RecordedProbe {
    pub name: String,
    pub cases: u64,
    figures: Vec<RecordedFigure>,
    pub passed: bool,
    /// Early sweeps did not count them.
    pub steps: Option<u64>,
    pub marks: BTreeMap<String, u64>,
}

#[derive(Debug, Deserialize)]
struct RecordedFigure {
    name: String,
    unit: String,
    limit: Limit,
    goal: Option<f64>,
}

impl RecordedProbe {
    pub fn figures(&self) -> Vec<Figure> {
        let figure = |one: &RecordedFigure| Figure {
            limit: one.limit,
            goal: one.goal,
            ..Figure::new(&one.name, &one.unit)
        };
        self.figures.iter().map(figure).collect()
    }
}

impl RecordedRun {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    pub fn open(folder: &Path) -> Result<RecordedRun, Error> {
        let path = folder.join(MANIFEST);
        let damaged = |problem: String| Error::Damaged { path: path.clone(), problem };
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(damaged("there is no such file, so this is not a run folder".into()));
            }
            read => read.map_err(Error::reading(&path))?,
        };
        let unreadable =
            |error: serde_json::Error| damaged(format!("{error}. Copy it again from the sweep"));
        let json: Json =
            serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
                .map_err(unreadable)?;
        if json["format"] != FORMAT || json["kind"] != KIND {
            let (kind, format) = (&json["kind"], &json["format"]);
            return Err(damaged(format!(
                "its kind is {kind} and its format {format}; only a \"{KIND}\" of format {FORMAT} can be compared"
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

    pub fn table(&self, probe: &RecordedProbe) -> PathBuf {
        self.folder.join(FIGURES).join(table_name(&probe.name))
    }
}
