//! One line of a command's output, with and without its numbers.

use xxhash_rust::xxh3::xxh3_128;

use super::number::{Number, numbers};
use crate::wording::clipped;

/// The bytes shown on either side of a number.
pub(super) const CONTEXT: usize = 120;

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
    pub fn content(&self) -> Vec<u8> {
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

    pub fn shown(&self) -> String {
        clipped(&String::from_utf8_lossy(self.text), 2 * CONTEXT)
    }

    /// The text round a number, with `#` in its place.
    pub fn around(&self, number: &Number) -> String {
        let (before, after) = (&self.text[..number.place.start], &self.text[number.place.end..]);
        let (before, after) =
            (&before[before.len().saturating_sub(CONTEXT)..], &after[..after.len().min(CONTEXT)]);
        String::from_utf8_lossy([before, b"#", after].concat().trim_ascii()).into_owned()
    }
}
