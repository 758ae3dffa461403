//! `blocks/<probe>.csv`: the digests that stand for the rows that a run does not keep.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    ops::Range,
    path::Path,
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{error::Error, probe::validate::MOST_CASES};

/// Blocks double in size after so many, so that a billion cases need only a few thousand digests
/// and a dozen cases still fill some. Changing it makes older budgeted runs incomparable.
const BLOCKS_OF_A_SIZE: u64 = 128;
const HEADER: &str = "first,cases,failed,inputs,digest";

/// By their numbers.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Blocks(pub BTreeMap<u64, Block>);

/// A block, or its first cases if the time ran out in it. The digests are sums over the cases, so
/// that it does not matter in which pieces those came.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Block {
    pub first: u64,
    pub cases: u64,
    pub failed: u64,
    pub inputs: u64,
    pub digest: u64,
}

impl Blocks {
    pub fn add(&mut self, case: u64, ok: bool, inputs: Option<u64>, digest: u64) {
        let placed = |digest: u64| xxh3_64_with_seed(&digest.to_le_bytes(), case);
        let (inputs, digest) = (inputs.map_or(0, placed), placed(digest));
        self.join(Block { first: case, cases: 1, failed: u64::from(!ok), inputs, digest });
    }

    pub fn merge(&mut self, other: Blocks) {
        other.0.into_values().for_each(|part| self.join(part));
    }

    fn join(&mut self, part: Block) {
        let add = |block: &mut Block| {
            block.first = block.first.min(part.first);
            block.cases += part.cases;
            block.failed += part.failed;
            block.inputs = block.inputs.wrapping_add(part.inputs);
            block.digest = block.digest.wrapping_add(part.digest);
        };
        self.0.entry(block_of(part.first)).and_modify(add).or_insert(part);
    }

    pub fn ranges(&self) -> Vec<Range<u64>> {
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for &Block { first, cases, .. } in self.0.values() {
            match ranges.last_mut() {
                Some(last) if last.end == first => last.end += cases,
                _ => ranges.push(first..first + cases),
            }
        }
        ranges
    }

    pub fn write(&self, mut file: impl Write) -> io::Result<()> {
        let line = |Block { first, cases, failed, inputs, digest }: &Block| {
            format!("{first},{cases},{failed},{inputs:016x},{digest:016x}\n")
        };
        let lines: String = self.0.values().map(line).collect();
        file.write_all(format!("{HEADER}\n{lines}").as_bytes())
    }

    /// `cases` is how many the blocks must hold together.
    pub fn read(path: &Path, cases: u64) -> Result<Blocks, Error> {
        let bytes = fs::read(path).map_err(Error::reading(path))?;
        let damaged = |problem: String| Error::Damaged {
            path: path.to_owned(),
            problem: format!("{problem}. Use the sweep's own file"),
        };
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.trim_start_matches('\u{feff}').trim_end().lines().zip(1..);
        if lines.next().is_none_or(|(line, _)| line != HEADER) {
            return Err(damaged(format!("line 1 is not `{HEADER}`")));
        }
        let mut blocks = BTreeMap::new();
        for (line, number) in lines {
            let is_new = |block: Block| blocks.insert(block_of(block.first), block).is_none();
            if !parse(line).is_some_and(is_new) {
                return Err(damaged(format!("line {number} is not a block, or repeats one")));
            }
        }
        match blocks.values().map(|block| block.cases).sum::<u64>() {
            found if found == cases => Ok(Blocks(blocks)),
            found => Err(damaged(format!("it has {found} cases, and run.json says {cases}"))),
        }
    }
}

fn parse(line: &str) -> Option<Block> {
    let [first, cases, failed, inputs, digest] = Vec::from_iter(line.split(',')).try_into().ok()?;
    let count = |cell: &str| cell.parse().ok().filter(|&count| count <= MOST_CASES);
    let hex = |cell: &str| u64::from_str_radix(cell, 16).ok().filter(|_| cell.len() == 16);
    let (first, cases, failed) = (count(first)?, count(cases)?, count(failed)?);
    Some(Block { first, cases, failed, inputs: hex(inputs)?, digest: hex(digest)? })
}

/// The number of the block that holds `case`.
pub(crate) fn block_of(case: u64) -> u64 {
    let doublings = u64::from((case / BLOCKS_OF_A_SIZE + 1).ilog2());
    let first = doublings * BLOCKS_OF_A_SIZE;
    first + ((case - block_start(first)) >> doublings)
}

pub(crate) fn block_start(block: u64) -> u64 {
    let size = 1 << (block / BLOCKS_OF_A_SIZE);
    BLOCKS_OF_A_SIZE * (size - 1) + block % BLOCKS_OF_A_SIZE * size
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_count_their_cases_and_failures_and_read_back_only_whole() {
        let (mut blocks, mut odd) = (Blocks::default(), Blocks::default());
        for case in (2..7).chain(384..392) {
            let part = if case % 2 == 0 { &mut blocks } else { &mut odd };
            part.add(case, !(385..388).contains(&case), Some(1), case);
        }
        blocks.merge(odd);
        assert_eq!(blocks.ranges(), [2..7, 384..392]);
        let counts = blocks.0.values().skip(4).map(|it| (it.first, it.cases, it.failed));
        assert_eq!(Vec::from_iter(counts), [(6, 1, 0), (384, 4, 3), (388, 4, 0)]);

        let (file, mut text) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
        blocks.write(&mut text).unwrap();
        let text = String::from_utf8(text).unwrap();
        let read = |text: &str, cases| {
            fs::write(&file, text).unwrap();
            Blocks::read(file.path(), cases).ok().map(|it| it.0)
        };
        assert_eq!(read(&text, 13), Some(blocks.0));
        let (repeated, cut) = (text.replace("\n3,", "\n2,"), &text[..text.len() - 2]);
        assert_eq!([read(&text, 14), read(&repeated, 12), read(cut, 13)], [None, None, None]);
    }
}
