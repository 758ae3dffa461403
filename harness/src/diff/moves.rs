//! Finds the most lines that have kept their order, so that the rest have moved.

/// Marks a longest rising subsequence, by patience sorting.
pub(super) fn longest_rise(values: &[u64]) -> Vec<bool> {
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
