//! Compares what a command printed in two arms, line by line.
//!
//! A line's shape is its text without its numbers. Lines are matched by their shape and by the whole
//! numbers that they start with, as in `case 7 depth 0.1`. Lines that those cannot tell apart are a
//! series. The matching only words the answer: outputs are the same if their lines are, in order.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, VecDeque},
};

use regex::bytes::{NoExpand, Regex};

use super::{
    Listing, Verdict,
    changes::Changes,
    line::{Line, Pair},
    listing::Source,
    moves::longest_rise,
    number::numbers,
    tolerance::Tolerance,
};
use crate::error::Error;

/// Of each kind of change. The CSV files have all.
const MOST_KEPT: usize = 20;
/// How many of its first whole numbers a line must share with another, in each round of matching.
const ROUNDS: [usize; 5] = [usize::MAX, 3, 2, 1, 0];

/// What the user has said does not count.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rules<'a> {
    pub ignore: &'a [Regex],
    pub redact: &'a [Regex],
    pub any_order: bool,
    pub tolerance: Tolerance,
}

#[derive(Default)]
pub(crate) struct LinesDiff {
    /// Those that were matched, and the numbers in them.
    pub lines: u64,
    pub numbers: u64,
    pub changed_lines: u64,
    pub changes: Changes,
    /// The lines that only A has, and those that only B has.
    pub lone: [u64; 2],
    pub first_lone: [Vec<(String, String)>; 2],
    pub moved: u64,
    pub first_moved: Vec<(String, String)>,
    pub ignored: u64,
    pub respelled: u64,
    pub is_reordered: bool,
    /// For each side, whether any line that was kept is more than blank.
    pub has_text: [bool; 2],
}

/// A's lines that have moved: as few as account for B's order. `pairs` are in A's order.
fn moved<'a>(pairs: &[Pair<'a>]) -> Vec<Line<'a>> {
    let stayed = longest_rise(&Vec::from_iter(pairs.iter().map(|[_, b]| b.number)));
    pairs.iter().zip(stayed).filter(|(_, stayed)| !stayed).map(|([a, _], _)| *a).collect()
}

impl LinesDiff {
    /// Compares one more pair of texts.
    pub(super) fn add(
        &mut self,
        source: Source,
        texts: [&[u8]; 2],
        rules: Rules,
        listing: &mut Listing,
    ) -> Result<(), Error> {
        let kept = texts.map(|text| self.split(text, rules));
        let lines = kept.each_ref().map(|kept| {
            Vec::from_iter(kept.iter().map(|(number, text)| Line { number: *number, text }))
        });
        for (has_text, lines) in self.has_text.iter_mut().zip(&lines) {
            *has_text |= lines.iter().any(|line| !line.text.trim_ascii().is_empty());
        }
        let is_unended =
            [0, 1].map(|side| !lines[side].is_empty() && !texts[side].ends_with(b"\n"));
        let last = kept.each_ref().map(|kept| kept.last().map_or(0, |line| line.0));
        let all_of_a = lines[0].clone();
        let (pairs, mut lone) = pair_up(lines, rules.any_order);
        if !pairs.is_sorted_by_key(|[_, b]| b.number) {
            self.is_reordered = true;
            if !rules.any_order {
                let moved = moved(&without_doubtful(&pairs, &lone));
                self.moved += list(source, moved, "moved", &mut self.first_moved, listing)?;
            }
        }
        let changed_before = self.changed_lines;
        for &[a, b] in &pairs {
            if !self.compare(source, a, b) {
                lone[0].push(a);
                lone[1].push(b);
            }
        }
        if self.changed_lines > changed_before {
            self.changes.add(source, (&all_of_a, &pairs), rules.tolerance, listing)?;
        }
        for (side, mut lines) in lone.into_iter().enumerate() {
            if is_unended[side] && !is_unended[1 - side] {
                lines.push(Line { number: last[side], text: b"(no line break at the end)" });
            }
            let (change, first) = (["removed", "added"][side], &mut self.first_lone[side]);
            self.lone[side] += list(source, lines, change, first, listing)?;
        }
        Ok(())
    }

    /// The lines that are kept, each with its number.
    fn split<'a>(&mut self, output: &'a [u8], rules: Rules) -> Vec<(u64, Cow<'a, [u8]>)> {
        let texts = output
            .split_inclusive(|&byte| byte == b'\n')
            .map(|text| text.strip_suffix(b"\n").unwrap_or(text));
        let kept = (1..).zip(texts).filter(|(_, text)| {
            let text = text.strip_suffix(b"\r").unwrap_or(text);
            let is_ignored = rules.ignore.iter().any(|pattern| pattern.is_match(text));
            self.ignored += u64::from(is_ignored);
            !is_ignored
        });
        let redact = |text: Cow<'a, [u8]>, pattern: &Regex| {
            Cow::Owned(pattern.replace_all(&text, NoExpand(b"<redacted>")).into_owned())
        };
        kept.map(|(number, text)| (number, rules.redact.iter().fold(text.into(), redact))).collect()
    }

    /// False if the two turn out to differ in their text alone.
    fn compare(&mut self, source: Source, a: Line, b: Line) -> bool {
        let (mut count, mut changed) = (0, false);
        for (ours, theirs) in numbers(a.text).zip(numbers(b.text)) {
            count += 1;
            changed |= ours.differs_from(&theirs);
        }
        if !changed && a.text != b.text {
            // Another program may read a file, and care how a number is written.
            if matches!(source, Source::File(_)) || a.content() != b.content() {
                return false;
            }
            self.respelled += 1;
        }
        self.lines += 1;
        self.numbers += count;
        self.changed_lines += u64::from(changed);
        true
    }

    pub fn verdict(&self) -> Verdict {
        let Changes { count, tolerated, .. } = self.changes;
        Verdict::of(count > tolerated || self.moved > 0, self.lone != [0, 0])
            .or_tolerated(count > 0)
    }
}

/// Writes a row for each line, keeps the `first` of them, and gives their count.
fn list(
    source: Source,
    mut lines: Vec<Line>,
    change: &str,
    first: &mut Vec<(String, String)>,
    listing: &mut Listing,
) -> Result<u64, Error> {
    lines.sort_by_key(|line| line.number);
    for line in &lines {
        listing.change(
            &source.column(),
            line.number,
            change,
            &String::from_utf8_lossy(line.text),
        )?;
    }
    let kept = lines.iter().take(MOST_KEPT - first.len());
    first.extend(kept.map(|line| (source.place(line.number), line.shown())));
    Ok(lines.len() as u64)
}

/// Where one more copy of a line was added or removed, there is no telling which of them it is.
fn without_doubtful<'a>(pairs: &[Pair<'a>], lone: &[Vec<Line>; 2]) -> Vec<Pair<'a>> {
    let doubtful: BTreeSet<_> = lone.iter().flatten().map(|line| line.text).collect();
    let is_sure = |pair: &&Pair| !pair.iter().any(|line| doubtful.contains(line.text));
    pairs.iter().filter(is_sure).copied().collect()
}

/// The pairs in A's order, and each side's lines that have no partner.
fn pair_up(mut left: [Vec<Line>; 2], any_order: bool) -> (Vec<Pair>, [Vec<Line>; 2]) {
    let mut pairs = Vec::new();
    for indices in ROUNDS {
        let mut labelled = Vec::new();
        for (side, lines) in left.iter_mut().enumerate() {
            labelled.extend(
                std::mem::take(lines).into_iter().map(|line| (line.label(indices), side, line)),
            );
        }
        labelled.sort_by_key(|&(label, side, line)| (label, side, line.number));
        for alike in labelled.chunk_by(|one, next| one.0 == next.0) {
            let series = [0, 1]
                .map(|side| alike.iter().filter(|one| one.1 == side).map(|one| one.2).collect());
            pair_series(series, any_order, &mut pairs, &mut left);
        }
    }
    pairs.sort_by_key(|[a, _]| a.number);
    (pairs, left)
}

/// Series of the same length are paired in order, if that counts. Otherwise equal lines are paired
/// first, so that a line put in or taken out does not shift those after it.
fn pair_series<'a>(
    [mut a, mut b]: [Vec<Line<'a>>; 2],
    any_order: bool,
    pairs: &mut Vec<Pair<'a>>,
    left: &mut [Vec<Line<'a>>; 2],
) {
    if (any_order || a.len() != b.len()) && !a.is_empty() && !b.is_empty() {
        let mut waiting = BTreeMap::<_, VecDeque<_>>::new();
        for line in b {
            waiting.entry(line.content()).or_default().push_back(line);
        }
        a.retain(|&line| {
            let twin = waiting.get_mut(&line.content()).and_then(VecDeque::pop_front);
            pairs.extend(twin.map(|twin| [line, twin]));
            twin.is_none()
        });
        b = waiting.into_values().flatten().collect();
        b.sort_by_key(|line| line.number);
    }
    let shared = a.len().min(b.len());
    left[0].extend(a.drain(shared..));
    left[1].extend(b.drain(shared..));
    pairs.extend(a.into_iter().zip(b).map(Pair::from));
}

#[cfg(test)]
mod tests;
