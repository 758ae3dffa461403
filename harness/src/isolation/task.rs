//! A call of a probe's code, named so that another process can make the same call.

use std::borrow::Cow;

/// How the reason for every crash begins.
pub(crate) const CRASHED: &str = "crashed: ";

/// What is made of a case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Run,
    Inputs,
    Scene,
    View,
    Example,
}

const STAGES: [Stage; 5] = [Stage::Run, Stage::Inputs, Stage::Scene, Stage::View, Stage::Example];

pub(crate) struct Task<'a> {
    pub stage: Stage,
    pub probe: &'a str,
    pub seed: u64,
    pub index: u64,
    /// The random numbers that stand in for the case's first.
    pub units: Cow<'a, [f64]>,
}

impl<'a> Task<'a> {
    /// Of a case as a sweep draws it.
    pub fn new(stage: Stage, probe: &'a str, seed: u64, index: u64) -> Self {
        Task { stage, probe, seed, index, units: Cow::Borrowed(&[]) }
    }

    /// Bytes and not JSON, since it is written for every case.
    pub(super) fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.stage as u8);
        bytes.extend(self.seed.to_le_bytes());
        bytes.extend(self.index.to_le_bytes());
        bytes.extend(self.probe.as_bytes());
        bytes.push(0);
        bytes.extend(self.units.iter().flat_map(|unit| unit.to_le_bytes()));
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }

    pub(super) fn stage_of(bytes: &[u8]) -> Option<Stage> {
        STAGES.into_iter().find(|&stage| bytes.first() == Some(&(stage as u8)))
    }

    pub(super) fn read(bytes: &'a [u8]) -> Option<Self> {
        let (seed, rest) = bytes.get(1..)?.split_first_chunk()?;
        let (index, rest) = rest.split_first_chunk()?;
        let (probe, units) = rest.split_at(rest.iter().position(|&byte| byte == 0)?);
        Some(Task {
            stage: Task::stage_of(bytes)?,
            probe: str::from_utf8(probe).ok()?,
            seed: u64::from_le_bytes(*seed),
            index: u64::from_le_bytes(*index),
            units: units[1..].as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
        })
    }
}
