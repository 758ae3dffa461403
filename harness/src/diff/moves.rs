//! Finds the printed lines whose move to another place changes what the output says.
//!
//! A line that names itself, such as `ball 1.5`, may trade places with its neighbours of that kind.
//! Any other line is fixed: it may be a heading, or take its meaning from one or from its place. Fixed
//! lines keep their order, and nothing passes them.

use std::collections::BTreeMap;

use super::{
    lines::{Line, Pair},
    number::numbers,
};

/// So many whole numbers side by side are taken for a vector, and not for indices and a value.
const VECTOR: usize = 3;

/// A's lines that have moved: as few as account for B's order. `pairs` are in A's order.
pub(super) fn moved<'a>(pairs: &[Pair<'a>]) -> Vec<Line<'a>> {
    let mut is_fixed = vec![false; pairs.len()];
    let mut order: Vec<_> = (0..pairs.len()).collect();
    for side in [1, 0] {
        order.sort_by_key(|&pair| pairs[pair][side].number);
        let lines: Vec<_> = order.iter().map(|&pair| pairs[pair][side]).collect();
        for (&pair, fixed) in order.iter().zip(fixed(&lines)) {
            is_fixed[pair] |= fixed;
        }
    }
    let place_in_b = |&pair: &usize| pairs[pair][1].number;
    order.split_mut(|&pair| is_fixed[pair]).for_each(|free| free.sort_by_key(place_in_b));
    let stayed = longest_rise(&order.iter().map(place_in_b).collect::<Vec<_>>());
    let moved = order.iter().zip(stayed).filter(|(_, stayed)| !stayed);
    moved.map(|(&pair, _)| pairs[pair][0]).collect()
}

/// For each line, whether it has no name, or shares it with another under the same heading.
fn fixed(lines: &[Line]) -> Vec<bool> {
    let names: Vec<_> =
        lines.iter().enumerate().map(|(place, line)| name(line, lines.get(place + 1))).collect();
    let mut fixed = Vec::with_capacity(lines.len());
    for section in names.chunk_by(|one, next| one.is_some() && next.is_some()) {
        let mut uses = BTreeMap::<_, usize>::new();
        section.iter().for_each(|name| *uses.entry(name).or_default() += 1);
        fixed.extend(section.iter().map(|name| name.is_none() || uses[name] > 1));
    }
    fixed
}

/// What a line calls itself. It needs both a word and a number for that, and must be no heading.
fn name(line: &Line, next: Option<&Line>) -> Option<u128> {
    let has_word = |text: &[u8]| text.iter().any(|c| c.is_ascii_alphabetic() || !c.is_ascii());
    let (mut end, mut is_worded, mut all_whole, mut side_by_side) = (0, false, true, 0);
    for number in numbers(line.text) {
        let follows_a_word = has_word(&line.text[end..number.place.start]);
        side_by_side = if follows_a_word { 1 } else { side_by_side + 1 };
        is_worded |= follows_a_word;
        all_whole &= number.is_index();
        end = number.place.end;
    }
    is_worded |= has_word(&line.text[end..]);
    if side_by_side == 0 || !is_worded || (all_whole && is_set_as_heading(line, next)) {
        return None;
    }
    Some(line.label(if all_whole && side_by_side >= VECTOR { 0 } else { usize::MAX }))
}

/// As `Scene 2:`, `[scene 2]` and `## Scene 2` are, and whatever has an indented line under it.
fn is_set_as_heading(line: &Line, next: Option<&Line>) -> bool {
    let indent = |line: &Line| line.text.len() - line.text.trim_ascii_start().len();
    let text = line.text.trim_ascii();
    text.first().is_some_and(|c| b"#=".contains(c))
        || text.last().is_some_and(|c| b":=-*{".contains(c))
        || (text.starts_with(b"[") && text.ends_with(b"]"))
        || next.is_some_and(|next| indent(next) > indent(line))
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
