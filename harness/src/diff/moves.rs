//! Finds the printed lines that have moved.

use super::lines::{Line, Pair};

/// A's lines that have moved: as few as account for B's order. `pairs` are in A's order.
pub(super) fn moved<'a>(pairs: &[Pair<'a>]) -> Vec<Line<'a>> {
    let stayed = longest_rise(&Vec::from_iter(pairs.iter().map(|[_, b]| b.number)));
    pairs.iter().zip(stayed).filter(|(_, stayed)| !stayed).map(|([a, _], _)| *a).collect()
}

/// Marks a longest rising subsequence, by patience sorting.
fn longest_rise(values: &[u64]) -> Vec<bool> {
    let mut ends = Vec::<usize>::new();
    let mut previous = Vec::with_capacity(values.len());
    for (place, value) in values.iter().enumerate() {
        let length = ends.partition_point(|&end| values[end] < *value);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = place,
            None => ends.push(place),
        }
    }
    let mut is_in = vec![false; values.len()];
    for place in std::iter::successors(ends.last().copied(), |&place| previous[place]) {
        is_in[place] = true;
    }
    is_in
}
