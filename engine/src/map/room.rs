//! The runs of face indices that no piece has. They depend only on which are taken, not on the order.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    /// The end of each run, by its start.
    ends: BTreeMap<u32, u32>,
    /// The length and the start of each.
    by_length: BTreeSet<(u32, u32)>,
}

impl Room {
    pub fn beyond(start: u32) -> Self {
        let mut room = Self::default();
        room.insert(start..u32::MAX);
        room
    }

    /// The start of the shortest run that holds `count`.
    pub fn find(&self, count: u32) -> Option<u32> {
        self.by_length.range((count, 0)..).next().map(|&(_, start)| start)
    }

    pub fn take(&mut self, span: Range<u32>) {
        let (&start, &end) = self.ends.range(..=span.start).next_back().expect("the span is free");
        self.remove(start..end);
        self.insert(start..span.start);
        self.insert(span.end..end);
    }

    pub fn free(&mut self, mut span: Range<u32>) {
        if let Some(&end) = self.ends.get(&span.end) {
            self.remove(span.end..end);
            span.end = end;
        }
        if let Some((&start, &end)) = self.ends.range(..span.start).next_back()
            && end == span.start
        {
            self.remove(start..end);
            span.start = start;
        }
        self.insert(span);
    }

    fn insert(&mut self, run: Range<u32>) {
        if !run.is_empty() {
            self.ends.insert(run.start, run.end);
            self.by_length.insert((run.end - run.start, run.start));
        }
    }

    fn remove(&mut self, run: Range<u32>) {
        self.ends.remove(&run.start);
        self.by_length.remove(&(run.end - run.start, run.start));
    }
}

#[test]
fn freed_runs_join_and_are_used_again_in_whatever_order_they_came() {
    let (mut room, mut direct) = (Room::beyond(2), Room::beyond(2));
    (2..12).for_each(|start| room.take(start..start + 1));
    [3, 5, 4, 9].into_iter().for_each(|start| room.free(start..start + 1));
    [10..12, 2..3, 6..9].into_iter().for_each(|span| direct.take(span));
    assert_eq!(room, direct);
    assert_eq!([1, 2, 3, 4].map(|count| room.find(count)), [9, 3, 3, 12].map(Some));
}
