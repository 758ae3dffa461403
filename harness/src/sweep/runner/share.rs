//! Which of a probe's cases a run is to take.

use std::ops::Range;

use crate::store::{
    Shard,
    blocks::{block_of, block_start},
};

#[derive(Clone, Debug)]
pub(crate) enum Share {
    Consecutive(Range<u64>),
    /// Every `of`-th block from the `part`-th, for as long as the time lasts.
    Blocks {
        part: u64,
        of: u64,
        end: u64,
    },
}

impl Share {
    /// The parts turn with the probe's place in the plan, so that one shard does not get every
    /// probe's only case.
    pub fn new(cases: u64, shard: Shard, place: usize, is_budgeted: bool) -> Share {
        let part = (shard.index + shard.of - place % shard.of) % shard.of;
        let (part, of) = (part as u64, shard.of as u64);
        let start = |part: u64| (part * cases).div_ceil(of);
        match is_budgeted {
            true => Share::Blocks { part, of, end: cases },
            false => Share::Consecutive(start(part)..start(part + 1)),
        }
    }

    /// Its next consecutive cases at or after `from`. They lie in one block, if it goes by blocks.
    pub fn next(&self, from: u64) -> Option<Range<u64>> {
        let own = match *self {
            Share::Consecutive(ref cases) => cases.clone(),
            Share::Blocks { part, of, end } => {
                let block = block_of(from);
                let block = block + (part + of - block % of) % of;
                block_start(block)..block_start(block + 1).min(end)
            }
        };
        Some(own.start.max(from)..own.end).filter(|cases| !cases.is_empty())
    }

    /// `None` if the clock decides.
    pub fn count(&self) -> Option<u64> {
        match self {
            Share::Consecutive(cases) => Some(cases.end - cases.start),
            Share::Blocks { .. } => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use super::*;

    #[test]
    fn blocks_tile_the_cases() {
        for block in 0..4_300 {
            let (first, last) = (block_start(block), block_start(block + 1) - 1);
            assert_eq!([block_of(first), block_of(last)], [block; 2]);
        }
        assert_eq!([block_start(128), block_start(129), block_start(257)], [128, 130, 388]);
    }

    #[test]
    fn the_shards_take_every_case_once() {
        for (cases, of, place) in [(1, 4, 6), (5, 7, 0), (1000, 1, 3), (5003, 3, 1)] {
            for is_budgeted in [false, true] {
                let share = |index| Share::new(cases, Shard { index, of }, place, is_budgeted);
                let all = |share: Share| successors(share.next(0), move |at| share.next(at.end));
                let mut taken: Vec<_> = (0..of).map(share).flat_map(all).flatten().collect();
                taken.sort_unstable();
                assert_eq!(taken, Vec::from_iter(0..cases));
            }
        }
    }
}
