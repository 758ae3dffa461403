//! A diff's report for a terminal, and as Markdown.

use super::{Report, Section};
use crate::wording::{counted, printable, table};

/// A pull request's description takes 65,536 characters.
const MOST_MARKDOWN: usize = 60_000;

impl Report {
    /// The verdict comes last, where the eye is when the run ends.
    pub fn terminal(&self) -> String {
        let mut text =
            format!("A: {}\nB: {}\n\n", printable(&self.sides[0]), printable(&self.sides[1]));
        for section in &self.sections {
            text += &format!("{}\n", printable(&section.title));
            text += &table("    ", &section.cells(printable));
            text.extend(section.facts.iter().map(|fact| format!("    {}\n", printable(fact))));
            text += "\n";
        }
        text.extend(self.notes.iter().map(|note| format!("Note: {}\n", printable(note))));
        text + &self.verdict + "\n"
    }

    pub fn markdown(&self) -> String {
        let [a, b] = self.sides.each_ref().map(|side| escaped(side));
        let mut text = format!("### {}\n\n- A: {a}\n- B: {b}\n", self.verdict);
        text.extend(self.notes.iter().map(|note| format!("\n> {}\n", escaped(note))));
        for (shown, section) in self.sections.iter().enumerate() {
            let section = section.markdown();
            if text.len() + section.len() > MOST_MARKDOWN {
                let rest = counted((self.sections.len() - shown) as u64, "more section");
                return text + &format!("\nThe report has {rest}.\n");
            }
            text += &section;
        }
        text
    }
}

impl Section {
    fn cells(&self, show: fn(&str) -> String) -> Vec<Vec<String>> {
        self.table.iter().map(|row| row.iter().map(|cell| show(cell)).collect()).collect()
    }

    fn markdown(&self) -> String {
        let mut text = format!("\n#### {}\n", escaped(&self.title));
        for (index, row) in self.cells(escaped).iter().enumerate() {
            let line = format!("| {} |\n", row.join(" | "));
            text += &match index {
                0 => format!("\n{line}{}|\n", "|---".repeat(row.len())),
                _ => line,
            };
        }
        if !self.facts.is_empty() {
            text += "\n";
        }
        text.extend(self.facts.iter().map(|fact| format!("- {}\n", escaped(fact))));
        text
    }
}

/// Text that no Markdown reader takes for markup. An `_` inside a word is none, and stays readable.
fn escaped(text: &str) -> String {
    let text: Vec<_> = printable(text).chars().collect();
    let is_word = |place: Option<usize>| {
        place.and_then(|place| text.get(place)).is_some_and(|c| c.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (place, &c) in text.iter().enumerate() {
        match c {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '_' if is_word(place.checked_sub(1)) && is_word(Some(place + 1)) => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '~' | '#' | '$' | '@' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
}
