//! Reads a sweep's run folder from a program, and compares two.

#[cfg(feature = "diff")]
pub(crate) mod comparing;

use std::{fmt, path::Path};

use crate::{
    error::{Error, Exit},
    probe::Value,
    store::{RecordedProbe, RecordedRun, table::Table},
};

/// Why a run folder could not be read, or two could not be compared.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RunError(Error);

impl RunError {
    /// As a command would end: `BadUsage` for a folder that is damaged or no sweep's, and
    /// `NoVerdict` for one that is unfinished or has nothing in common with the other.
    pub fn exit(&self) -> Exit {
        self.0.exit()
    }
}

/// A finished sweep's run folder.
///
/// ```no_run
/// let run = firkin_harness::Run::open("reports/runs/last-night")?;
/// for probe in run.probes() {
///     for case in probe.rows()? {
///         let case = case?;
///         println!("{} {}: {:?}", probe.name(), case.index, case.figure("depth"));
///     }
/// }
/// # Ok::<(), firkin_harness::RunError>(())
/// ```
#[derive(Debug)]
pub struct Run(RecordedRun);

impl Run {
    /// Reads every table once, and refuses the folder unless they bear out its `run.json`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Run, RunError> {
        let run = RecordedRun::open(folder.as_ref()).map_err(RunError)?;
        run.check_tables().map_err(RunError).map(|()| Run(run))
    }

    /// Whether it has probes, and all of them passed.
    pub fn passed(&self) -> bool {
        !self.0.probes.is_empty() && self.probes().all(|probe| probe.passed())
    }

    /// The seed from which its cases were drawn.
    pub fn seed(&self) -> u64 {
        self.0.seed
    }

    /// The commit of the code that ran, if that is known, and whether the code had changes.
    pub fn commit(&self) -> Option<(&str, bool)> {
        self.0.commit.as_deref().zip(self.0.dirty)
    }

    /// In the order of the program that ran them.
    pub fn probes(&self) -> impl Iterator<Item = RunProbe<'_>> {
        self.0.probes.iter().map(|probe| RunProbe { run: &self.0, probe })
    }

    /// The probe of this name.
    pub fn probe(&self, name: &str) -> Option<RunProbe<'_>> {
        self.probes().find(|probe| probe.name() == name)
    }
}

/// One probe of a [`Run`].
#[derive(Clone, Copy)]
pub struct RunProbe<'a> {
    run: &'a RecordedRun,
    probe: &'a RecordedProbe,
}

impl fmt::Debug for RunProbe<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.probe.fmt(f)
    }
}

impl<'a> RunProbe<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.probe.name
    }

    /// Whether no case failed, and every required mark was reached.
    pub fn passed(&self) -> bool {
        self.probe.passed
    }

    /// How many cases ran.
    pub fn cases(&self) -> u64 {
        self.probe.cases
    }

    /// False if the sweep kept only its notable rows.
    pub fn has_every_row(&self) -> bool {
        self.probe.rows.is_none()
    }

    /// Its rows in order, read one at a time. They end after an error.
    pub fn rows(
        &self,
    ) -> Result<impl Iterator<Item = Result<RunCase, RunError>> + use<>, RunError> {
        let mut open = Some(Table::open(self.run, self.probe).map_err(RunError)?);
        let names = Vec::from_iter(self.probe.figures().into_iter().map(|figure| figure.name));
        Ok(std::iter::from_fn(move || {
            let mut table = open.take()?;
            let case = table.advance().map_err(RunError).map(|has_a_row| {
                let row = has_a_row.then_some(&table.row)?;
                let figures = names.iter().cloned().zip(row.values.iter().copied()).collect();
                Some(RunCase {
                    index: row.case,
                    ok: row.ok,
                    inputs: row.inputs,
                    digest: row.digest,
                    figures,
                })
            });
            open = matches!(case, Ok(Some(_))).then_some(table);
            case.transpose()
        }))
    }
}

/// One row of a [`RunProbe`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunCase {
    /// As `replay` takes it.
    pub index: u64,
    /// Whether it held.
    pub ok: bool,
    /// The digest of its inputs, unless it was lost before it had any.
    pub inputs: Option<u64>,
    /// The digest of all that it recorded.
    pub digest: u64,
    /// Each declared figure, with the very bits that were recorded, if any were.
    pub figures: Vec<(String, Option<Value>)>,
}

impl RunCase {
    /// `None` if the figure is not declared, or was not recorded.
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.figures.iter().find(|(found, _)| found == name)?.1.map(Value::to_f64)
    }
}
