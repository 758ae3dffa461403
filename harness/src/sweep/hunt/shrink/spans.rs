//! Passes that delete and move runs of choices.

use std::ops::Range;

use super::shrinker::Shrinker;
use crate::probe::draw::choice::Choice;

/// The longest run that is deleted where the generator marked no span.
const LONGEST_RUN: usize = 8;

fn without(choices: &[Choice], gap: Range<usize>) -> Option<Vec<Choice>> {
    Some([choices.get(..gap.start)?, choices.get(gap.end..)?].concat())
}

impl Shrinker<'_> {
    /// The spans of the best case: from left to right, and the outer before the inner.
    fn spans(&self) -> Vec<Range<usize>> {
        let mut spans = self.best.structure.spans.clone();
        spans.sort_by_key(|span| (span.start, usize::MAX - span.end));
        spans
    }

    /// Calls `edit` with each span and those after it, and again with whatever takes its place.
    fn for_each_span(&mut self, mut edit: impl FnMut(&mut Self, &[Range<usize>]) -> bool) {
        let (mut place, mut spans) = (0, self.spans());
        while place < spans.len() && self.has_work_left() {
            match edit(self, &spans[place..]) {
                true => spans = self.spans(),
                false => place += 1,
            }
        }
    }

    /// Deletes each span, with as many as it can of those that follow it.
    pub fn delete_spans(&mut self) {
        self.for_each_span(|this, spans| {
            let (choices, row) = (this.choices(), in_a_row(spans));
            let gap = |count: u128| Some(row[0].start..row.get(count as usize - 1)?.end);
            this.as_far_as_possible(|count| without(&choices, gap(count)?))
        });
    }

    /// For generators that mark no spans. It also joins neighbouring lists, by deleting the end of
    /// one and the start of the next.
    pub fn delete_runs(&mut self) {
        for length in 1..=LONGEST_RUN {
            self.delete_everywhere(0, length, |_, _| Some(()));
        }
    }

    /// Tries to delete `length` choices, or a multiple of that, at each place from `start` on.
    /// `adjust` makes up for so many deletions.
    fn delete_everywhere(
        &mut self,
        mut start: usize,
        length: usize,
        adjust: impl Fn(&mut [Choice], u128) -> Option<()>,
    ) {
        while start + length <= self.best.structure.choices.len() && self.has_work_left() {
            let choices = self.choices();
            let is_deleted = self.as_far_as_possible(|count| {
                let mut rest = without(&choices, start..start + length * count as usize)?;
                adjust(&mut rest, count).map(|()| rest)
            });
            start += usize::from(!is_deleted);
        }
    }

    /// Where a count says how many things follow, lowering it drops only the last. This drops any.
    pub fn delete_counted(&mut self) {
        self.for_each_choice(|this, place| {
            let lower = |choices: &mut [Choice], by: u128| {
                let choice = choices.get_mut(place)?;
                *choice = choice.with_count(choice.count()?.0.checked_sub(by)?)?;
                Some(())
            };
            let mut choices = this.choices();
            // A flag that ends a list is for `delete_spans`.
            let is_a_count = choices[place].count().is_some_and(|(_, most)| most > 1);
            if is_a_count && lower(&mut choices, 1).is_some() {
                let drawn = this.length_of(&choices).unwrap_or(usize::MAX);
                if let length @ 1.. = choices.len().saturating_sub(drawn) {
                    this.delete_everywhere(place + 1, length, lower);
                }
            }
        });
    }

    /// Deletes a span and lowers the other counts by one, as they may be indices of what followed it.
    pub fn delete_and_renumber(&mut self) {
        self.for_each_span(|this, spans| {
            let lowered = |choice: &Choice| match choice.count() {
                Some((value @ 1.., 2..)) => choice.with_count(value - 1),
                _ => Some(choice.clone()),
            };
            let rest = without(&this.choices(), spans[0].clone());
            this.attempt(rest.and_then(|rest| rest.iter().map(lowered).collect()))
        });
    }

    /// Puts a part of a span in its place, as a subtree for its tree.
    pub fn hoist(&mut self) {
        self.for_each_span(|this, spans| {
            let (choices, outer) = (this.choices(), &spans[0]);
            let mut inner = spans[1..].iter().take_while(|it| it.start < outer.end);
            inner.any(|inner| {
                let parts = [0..outer.start, inner.clone(), outer.end..choices.len()];
                this.attempt(Some(parts.map(|part| &choices[part]).concat()))
            })
        });
    }

    pub fn simplify_spans(&mut self) {
        self.for_each_span(|this, spans| {
            let mut choices = this.choices();
            choices[spans[0].clone()].iter_mut().for_each(|it| *it = it.simplest());
            this.attempt(Some(choices))
        });
    }

    /// Swaps a span with a later one of its row, where that puts the simpler first.
    pub fn reorder(&mut self) {
        self.for_each_span(|this, spans| {
            let (choices, row) = (this.choices(), in_a_row(spans));
            let ranks = |span: &Range<usize>| choices[span.clone()].iter().map(Choice::rank);
            let first = row[0];
            row[1..].iter().filter(|later| ranks(later).lt(ranks(first))).any(|&later| {
                let between = first.end..later.start;
                let parts = [
                    0..first.start,
                    later.clone(),
                    between,
                    first.clone(),
                    later.end..choices.len(),
                ];
                this.attempt(Some(parts.map(|part| &choices[part]).concat()))
            })
        });
    }
}

/// The first span, and each that starts where the one before it ends.
fn in_a_row(spans: &[Range<usize>]) -> Vec<&Range<usize>> {
    let mut row = vec![&spans[0]];
    for span in &spans[1..] {
        if row.last().is_some_and(|last| last.end == span.start) {
            row.push(span);
        }
    }
    row
}
