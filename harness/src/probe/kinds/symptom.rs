//! One kind of failure, as one case showed it.

use std::fmt::Display;

use crate::{
    probe::{figure::Figure, value::Value},
    wording::clipped,
};

/// In characters. They bound the size of a tally.
const LONGEST_KIND: usize = 200;
const LONGEST_DETAIL: usize = 600;

#[derive(Clone, Debug)]
pub(crate) struct Symptom {
    /// The figure's place. Panics and calls of `fail` take the place after the last figure.
    pub figure: usize,
    pub kind: String,
    /// False if the figure failed and the probe did not say how.
    pub is_named: bool,
    pub value: Option<Value>,
    pub detail: String,
}

impl Symptom {
    /// The name under which a kind is tallied.
    pub fn name(kind: impl Display) -> String {
        one_line(kind, LONGEST_KIND)
    }

    pub fn new(figure: usize, kind: String, value: Option<Value>, detail: impl Display) -> Self {
        Symptom { figure, kind, is_named: true, value, detail: one_line(detail, LONGEST_DETAIL) }
    }

    pub fn unnamed(figure: usize, value: Option<Value>, detail: &str) -> Self {
        let kind = if value.is_some() { "(no kind given)" } else { "(never recorded)" };
        Symptom { is_named: false, ..Symptom::new(figure, kind.into(), value, detail) }
    }

    /// A panic or a call of `fail`. Its numbers are masked, or else a message that names a tick or
    /// an index would be a new kind in every case. The place of a panic keeps its numbers.
    pub fn of_fault(figures: &[Figure], message: &str) -> Self {
        let place = message.find(": ").filter(|_| message.starts_with("panicked at "));
        let (place, rest) = message.split_at(place.unwrap_or(0));
        let kind = Symptom::name(format_args!("{place}{}", without_numbers(rest)));
        Symptom::new(figures.len(), kind, None, message)
    }

    pub fn is(&self, figure: usize, kind: &str) -> bool {
        self.figure == figure && self.kind == kind
    }
}

fn one_line(text: impl Display, most: usize) -> String {
    clipped(&text.to_string(), most).replace(char::is_control, " ")
}

/// Each number becomes `#`. Digits that end a word, as in `f32`, stay.
fn without_numbers(text: &str) -> String {
    let (mut masked, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let unsigned = rest.strip_prefix('-').unwrap_or(rest);
        let is_in_word = masked.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        if is_in_word || !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            masked.push(next);
            rest = &rest[next.len_utf8()..];
            continue;
        }
        let end = unsigned.find(|c: char| !c.is_ascii_digit() && !".e-".contains(c));
        let number = &unsigned[..end.unwrap_or(unsigned.len())];
        masked.push('#');
        rest = &unsigned[number.trim_end_matches(['.', 'e', '-']).len()..];
    }
    masked
}

#[test]
fn a_fault_is_named_without_its_numbers_but_with_the_place_of_its_panic() {
    let kind = |message| Symptom::of_fault(&[], message).kind;
    assert_eq!(kind("at tick 31, é is -1.5e-7 as f32, not 2."), "at tick #, é is # as f32, not #.");
    assert_eq!(kind("panicked at a.rs:7:9: index 12\nof 3"), "panicked at a.rs:7:9: index # of #");
}
