//! A build that mutants share, and what becomes of each in it.

use std::collections::BTreeMap;

use super::{
    diagnostics::Objection,
    rig::Rig,
    variant::{FIRST_MUTANT, RECORDING},
};
use crate::{error::Error, mutants::stage::Stage};

/// The mutants that need a build of their own, by their place in the plan, and why.
pub(super) type Causes = BTreeMap<usize, String>;

/// Of the switch, for the mutant at this place in the plan.
pub(super) fn position_of(index: usize) -> u32 {
    FIRST_MUTANT + index as u32
}

/// Mutants that share a build.
pub(super) trait Shared: Sync {
    fn len(&self) -> usize;

    /// Leaves the files changed and built.
    fn build(&self, rig: &Rig, stage: &Stage) -> Result<Built, Error>;

    /// It is the same for mutants that slow the program alike.
    fn function_of(&self, index: usize) -> Option<(usize, usize)>;

    fn restore(&self, rig: &Rig) -> Result<(), Error>;
}

/// By their place in the plan.
#[derive(Default)]
pub(super) struct Built {
    /// With its position of the switch.
    pub switched: BTreeMap<usize, u32>,
    pub unviable: BTreeMap<usize, Objection>,
    pub to_rebuild: Causes,
}

impl Built {
    /// From now on, a build script or a procedural macro that reaches a mutant says so.
    pub fn begin(rig: &Rig) -> Result<Built, Error> {
        rig.lane().set(RECORDING)?;
        rig.lane().take_reached()?;
        Ok(Built::default())
    }

    /// Each keeps the first cause that it is given.
    pub fn rebuild(&mut self, mutants: impl IntoIterator<Item = usize>, cause: &str) {
        for index in mutants {
            self.to_rebuild.entry(index).or_insert_with(|| cause.into());
        }
    }

    /// Those of `all` that nothing stands against are switched.
    pub fn end(mut self, rig: &Rig, all: impl Iterator<Item = usize>) -> Result<Built, Error> {
        let in_build = rig.lane().take_reached()?;
        for index in all {
            if in_build.contains(&position_of(index)) {
                self.rebuild([index], "it runs during the build");
            }
            if self.to_rebuild.contains_key(&index) {
                self.unviable.remove(&index);
            } else if !self.unviable.contains_key(&index) {
                self.switched.insert(index, position_of(index));
            }
        }
        Ok(self)
    }
}
