//! A place to run one test at a time, with a switch and a log of its own.

use std::{collections::BTreeSet, fs, path::PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{stand::Stand, weave::Wires};
use crate::{
    error::Error,
    mutants::{Sandbox, guard::Guard},
};

pub(super) struct Lane<'a> {
    pub guard: Guard<'a>,
    pub stand: Stand,
    position: PathBuf,
    reached: PathBuf,
    stamp: u64,
}

impl<'a> Lane<'a> {
    pub fn new(sandbox: &'a Sandbox, number: usize) -> Result<Self, Error> {
        let bench = sandbox.bench;
        let [position, reached] =
            ["position", "reached"].map(|name| bench.scratch(&format!("{name}-{number}")));
        for file in [&position, &reached] {
            fs::write(file, "").map_err(Error::writing(file))?;
        }
        let guard = Guard::named(sandbox, &format!("guard-{number}"))?;
        let stamp = xxh3_64(bench.root.as_os_str().as_encoded_bytes());
        let stand = Stand::new(bench.scratch(&format!("stand-{number}")))?;
        Ok(Lane {
            guard: guard.handing_down(&position, &reached, &stand.0),
            stand,
            position,
            reached,
            stamp,
        })
    }

    pub fn wires(&self) -> Wires<'_> {
        Wires { position: &self.position, reached: &self.reached, stamp: self.stamp }
    }

    /// Sets the switch for the programs that start from now on.
    pub fn set(&self, position: u32) -> Result<(), Error> {
        let bytes = [&position.to_le_bytes()[..], &self.stamp.to_le_bytes()].concat();
        fs::write(&self.position, bytes).map_err(Error::writing(&self.position))
    }

    /// Makes any program that reads this switch fail.
    pub fn close(&self) -> Result<(), Error> {
        fs::write(&self.position, "").map_err(Error::writing(&self.position))
    }

    /// The positions of the mutants that have been reached since the last call.
    pub fn take_reached(&self) -> Result<BTreeSet<u32>, Error> {
        let bytes = fs::read(&self.reached).map_err(Error::reading(&self.reached))?;
        fs::write(&self.reached, "").map_err(Error::writing(&self.reached))?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }
}
