//! Compares what a command printed in two arms, line by line.
//!
//! A line's shape is its text without its numbers. Lines are matched by their shape and by the whole
//! numbers that they start with, as in `case 7 depth 0.1`. Lines that those cannot tell apart are a
//! series, whose order counts. `moves` decides which other changes of order count.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use regex::bytes::Regex;
use xxhash_rust::xxh3::xxh3_128;

use super::{
    Listing, Verdict,
    listing::COMMAND,
    moves,
    number::{Number, numbers},
};
use crate::{error::Error, wording::clipped};

/// Of each kind of change. The CSV files have all.
const MOST_KEPT: usize = 20;
/// The bytes shown on either side of a number.
const CONTEXT: usize = 120;
/// How many of its first whole numbers a line must share with another, in each round of matching.
const ROUNDS: [usize; 5] = [usize::MAX, 3, 2, 1, 0];

#[derive(Default)]
pub(crate) struct LinesDiff {
    /// Those that were matched, and the numbers in them.
    pub lines: u64,
    pub numbers: u64,
    pub changed_lines: u64,
    pub changed_numbers: u64,
    pub first_changes: Vec<NumberChange>,
    pub largest: Option<f64>,
    pub most_ulps: Option<u64>,
    /// The lines that only A has, and those that only B has.
    pub lone: [u64; 2],
    pub first_lone: [Vec<(u64, String)>; 2],
    /// The lines whose place is a part of their meaning, and has changed.
    pub moved: u64,
    pub first_moved: Vec<(u64, String)>,
    pub ignored: u64,
    pub respelled: u64,
    pub is_reordered: bool,
}

pub(crate) struct NumberChange {
    /// In A's output, from 1.
    pub line: u64,
    pub text: String,
    pub values: [String; 2],
    pub ulps: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: u64,
    pub text: &'a [u8],
}

pub(super) type Pair<'a> = [Line<'a>; 2];

impl Line<'_> {
    /// The text with each number replaced by what `spell` gives, between two line breaks.
    fn rewritten(&self, mut spell: impl FnMut(&Number, bool) -> String) -> Vec<u8> {
        let (mut text, mut end) = (Vec::new(), 0);
        let mut numbers = numbers(self.text).peekable();
        while let Some(number) = numbers.next() {
            text.extend(&self.text[end..number.place.start]);
            text.extend(
                [b"\n", spell(&number, numbers.peek().is_none()).as_bytes(), b"\n"].concat(),
            );
            end = number.place.end;
        }
        [&text, &self.text[end..]].concat()
    }

    /// Equal for lines with the same text and numbers of the same values.
    fn content(&self) -> Vec<u8> {
        self.rewritten(|number, _| number.canonical())
    }

    /// A digest of its shape, and of up to so many whole numbers at its start, the last number
    /// excepted. Spaces are left out, since columns are padded to fit their numbers.
    pub fn label(&self, mut indices: usize) -> u128 {
        let mut label = self.rewritten(|number, is_last| {
            let is_kept = indices > 0 && number.is_index() && !is_last;
            indices = if is_kept { indices - 1 } else { 0 };
            if is_kept { number.text.to_owned() } else { String::new() }
        });
        label.retain(|byte| !b" \t".contains(byte));
        xxh3_128(&label)
    }

    fn shown(&self) -> String {
        clipped(&String::from_utf8_lossy(self.text), 2 * CONTEXT)
    }

    /// The text round a number, with `#` in its place.
    fn around(&self, number: &Number) -> String {
        let (before, after) = (&self.text[..number.place.start], &self.text[number.place.end..]);
        let (before, after) =
            (&before[before.len().saturating_sub(CONTEXT)..], &after[..after.len().min(CONTEXT)]);
        String::from_utf8_lossy([before, b"#", after].concat().trim_ascii()).into_owned()
    }
}

impl LinesDiff {
    /// `logs` are the ends of each side's log, for when it printed nothing to compare.
    pub fn new(
        outputs: [&[u8]; 2],
        ignore: &[Regex],
        logs: [&str; 2],
        listing: &mut Listing,
    ) -> Result<LinesDiff, Error> {
        let mut diff = LinesDiff::default();
        let lines = outputs.map(|output| diff.split(output, ignore));
        if let Some(side) = lines
            .iter()
            .position(|lines| lines.iter().all(|line| line.text.trim_ascii().is_empty()))
        {
            let beyond = if diff.ignored > 0 { " but what --ignore drops" } else { "" };
            let (name, log) = (["A", "B"][side], logs[side]);
            return Err(Error::NothingToCompare(format!(
                "in {name} the command printed nothing on standard output{beyond}{log}"
            )));
        }
        let (pairs, mut lone) = pair_up(lines);
        diff.is_reordered = !pairs.is_sorted_by_key(|[_, b]| b.number);
        if diff.is_reordered {
            let moved = moves::moved(&without_doubtful(&pairs, &lone));
            (diff.moved, diff.first_moved) = list(moved, "moved", listing)?;
        }
        for [a, b] in pairs {
            if !diff.compare(a, b, listing)? {
                lone[0].push(a);
                lone[1].push(b);
            }
        }
        for (side, lines) in lone.into_iter().enumerate() {
            (diff.lone[side], diff.first_lone[side]) =
                list(lines, ["removed", "added"][side], listing)?;
        }
        if diff.numbers == 0 && diff.verdict() == Verdict::Identical {
            return Err(Error::NothingToCompare(format!(
                "the command printed no numbers on standard output{}",
                logs[1]
            )));
        }
        Ok(diff)
    }

    fn split<'a>(&mut self, output: &'a [u8], ignore: &[Regex]) -> Vec<Line<'a>> {
        let texts = output
            .split_inclusive(|&byte| byte == b'\n')
            .map(|text| text.strip_suffix(b"\n").unwrap_or(text));
        let lines = texts.zip(1..).map(|(text, number)| Line { number, text });
        let kept = lines.filter(|line| {
            let text = line.text.strip_suffix(b"\r").unwrap_or(line.text);
            let is_ignored = ignore.iter().any(|pattern| pattern.is_match(text));
            self.ignored += u64::from(is_ignored);
            !is_ignored
        });
        kept.collect()
    }

    /// False if the two turn out to differ in their text alone.
    fn compare(&mut self, a: Line, b: Line, listing: &mut Listing) -> Result<bool, Error> {
        let (mut count, mut changed) = (0, 0);
        for (ours, theirs) in numbers(a.text).zip(numbers(b.text)) {
            count += 1;
            if ours.text != theirs.text && ours.canonical() != theirs.canonical() {
                changed += 1;
                self.note_change(a, [&ours, &theirs], listing)?;
            }
        }
        if changed == 0 && a.text != b.text {
            if a.content() != b.content() {
                return Ok(false);
            }
            self.respelled += 1;
        }
        self.lines += 1;
        self.numbers += count;
        self.changed_lines += u64::from(changed > 0);
        self.changed_numbers += changed;
        Ok(true)
    }

    fn note_change(
        &mut self,
        line: Line,
        pair: [&Number; 2],
        listing: &mut Listing,
    ) -> Result<(), Error> {
        let (text, ulps) = (line.around(pair[0]), Number::ulps(pair));
        listing.number(line.number, &text, pair)?;
        self.most_ulps = self.most_ulps.max(ulps);
        let change = pair[0].float().zip(pair[1].float()).map(|(a, b)| b - a);
        if change.is_some_and(|change| change.abs() > self.largest.map_or(0.0, f64::abs)) {
            self.largest = change;
        }
        if self.first_changes.len() < MOST_KEPT {
            let values = pair.map(|number| clipped(number.text, CONTEXT));
            self.first_changes.push(NumberChange { line: line.number, text, values, ulps });
        }
        Ok(())
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::new(self.changed_numbers > 0 || self.moved > 0, self.lone != [0, 0])
    }
}

/// Writes a row for each line, and gives their count and the first of them.
fn list(
    mut lines: Vec<Line>,
    change: &str,
    listing: &mut Listing,
) -> Result<(u64, Vec<(u64, String)>), Error> {
    lines.sort_by_key(|line| line.number);
    for line in &lines {
        listing.change(COMMAND, line.number, change, &String::from_utf8_lossy(line.text))?;
    }
    let first = lines.iter().take(MOST_KEPT).map(|line| (line.number, line.shown()));
    Ok((lines.len() as u64, first.collect()))
}

/// Where one more copy of a line was added or removed, there is no telling which of them it is.
fn without_doubtful<'a>(pairs: &[Pair<'a>], lone: &[Vec<Line>; 2]) -> Vec<Pair<'a>> {
    let doubtful: BTreeSet<_> = lone.iter().flatten().map(|line| line.text).collect();
    let is_sure = |pair: &&Pair| !pair.iter().any(|line| doubtful.contains(line.text));
    pairs.iter().filter(is_sure).copied().collect()
}

/// The pairs in A's order, and each side's lines that have no partner.
fn pair_up(mut left: [Vec<Line>; 2]) -> (Vec<Pair>, [Vec<Line>; 2]) {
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
            pair_series(series, &mut pairs, &mut left);
        }
    }
    pairs.sort_by_key(|[a, _]| a.number);
    (pairs, left)
}

/// Series of the same length are paired in order. Otherwise equal lines are paired first, so that a
/// line put in or taken out does not shift those after it.
fn pair_series<'a>(
    [mut a, mut b]: [Vec<Line<'a>>; 2],
    pairs: &mut Vec<Pair<'a>>,
    left: &mut [Vec<Line<'a>>; 2],
) {
    if a.len() != b.len() && !a.is_empty() && !b.is_empty() {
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
