//! A mutant as a diff, among the lines round it.

use std::fmt;

use crate::mutants::Mutant;

const CONTEXT: usize = 3;
/// Of a whole body that is replaced, only the start is shown.
const MOST_REMOVED: usize = 12;

pub(super) struct Line {
    /// `-`, `+` or a space.
    pub sign: char,
    /// In the original.
    number: Option<usize>,
    text: String,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.number.map(|number| number.to_string()).unwrap_or_default();
        write!(f, "{}{number:>4}  {}", self.sign, self.text)
    }
}

pub(super) fn of(mutant: &Mutant, source: &str) -> Vec<Line> {
    let mutated = mutant.applied_to(source);
    let (old, new): (Vec<_>, Vec<_>) = (source.lines().collect(), mutated.lines().collect());
    let first = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let from_the_end = old[first..].iter().rev().zip(new[first..].iter().rev());
    let same_after = from_the_end.take_while(|(old, new)| old == new).count();
    let end = old.len() - same_after;

    let numbered = |sign| {
        let old = &old;
        move |index: usize| Line { sign, number: Some(index + 1), text: old[index].into() }
    };
    let unnumbered = |sign, text: &str| Line { sign, number: None, text: text.into() };
    let mut lines: Vec<_> = (first.saturating_sub(CONTEXT)..first).map(numbered(' ')).collect();
    lines.extend((first..end).take(MOST_REMOVED).map(numbered('-')));
    lines.extend((end - first > MOST_REMOVED).then(|| unnumbered('-', "…")));
    lines.extend(new[first..new.len() - same_after].iter().map(|text| unnumbered('+', text)));
    lines.extend((end..old.len()).take(CONTEXT).map(numbered(' ')));
    lines
}
