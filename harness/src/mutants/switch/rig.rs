//! The copy of the project, and the switch that its test programs read.

use std::{collections::BTreeSet, fs, path::PathBuf};

use super::weave::Wires;
use crate::{
    arms::Bench,
    error::Error,
    mutants::{
        Config, Plan,
        config::Stage,
        guard::{BUILD_LIMITS, Guard, Phase, Stop},
    },
};

pub(super) struct Rig<'a> {
    pub bench: &'a Bench,
    pub config: &'a Config,
    pub plan: &'a Plan,
    pub guard: Guard<'a>,
    /// The memory that any mutant may take.
    pub mebibytes: u64,
    position: PathBuf,
    reached: PathBuf,
}

impl<'a> Rig<'a> {
    pub fn new(
        bench: &'a Bench,
        config: &'a Config,
        plan: &'a Plan,
        mebibytes: u64,
    ) -> Result<Self, Error> {
        let (position, reached) = (bench.scratch("position"), bench.scratch("reached"));
        fs::write(&reached, "").map_err(Error::writing(&reached))?;
        let guard = Guard::new(bench, config)?;
        Ok(Rig { bench, config, plan, guard, mebibytes, position, reached })
    }

    pub fn wires(&self) -> Wires<'_> {
        Wires { position: &self.position, reached: &self.reached }
    }

    /// Sets the switch for the programs that start from now on.
    pub fn set(&self, position: u32) -> Result<(), Error> {
        fs::write(&self.position, position.to_le_bytes()).map_err(Error::writing(&self.position))
    }

    /// The positions of the mutants that have been reached since the last call.
    pub fn take_reached(&self) -> Result<BTreeSet<u32>, Error> {
        let bytes = fs::read(&self.reached).map_err(Error::reading(&self.reached))?;
        fs::write(&self.reached, "").map_err(Error::writing(&self.reached))?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }

    pub fn write(&self, file: &str, text: &str) -> Result<(), Error> {
        let path = self.bench.root.join(file);
        fs::write(&path, text).map_err(Error::writing(&path))
    }

    /// Builds the tests. `format` is cargo's `--message-format`.
    pub fn build(&self, stage: &Stage, format: &str) -> Result<Option<Stop>, Error> {
        self.guard.clear_log();
        let words = ["--no-run".into(), format!("--message-format={format}")];
        Ok(self.guard.cargo(stage, Phase::Build, &words, BUILD_LIMITS)?.stop)
    }
}
