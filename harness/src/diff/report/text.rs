//! A diff's report for a terminal, and as Markdown.

use super::Report;
use crate::{
    page::section::{Section, escaped, fitted},
    wording::printable,
};

impl Report {
    /// The verdict comes last, where the eye is when the run ends.
    pub fn terminal(&self) -> String {
        let mut text =
            format!("A: {}\nB: {}\n\n", printable(&self.sides[0]), printable(&self.sides[1]));
        text.extend(self.sections.iter().map(Section::terminal));
        text.extend(self.notes.iter().map(|note| format!("Note: {}\n", printable(note))));
        text + &self.verdict + "\n"
    }

    pub fn markdown(&self) -> String {
        let [a, b] = self.sides.each_ref().map(|side| escaped(side));
        let mut text = format!("### {}\n\n- A: {a}\n- B: {b}\n", self.verdict);
        text.extend(self.notes.iter().map(|note| format!("\n> {}\n", escaped(note))));
        fitted(text, self.sections.iter().map(Section::markdown).collect())
    }
}
