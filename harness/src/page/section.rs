//! A part of a report, worded once for a terminal, for Markdown and for a page.

use crate::wording::{counted, printable, table};

/// A pull request's description takes 65,536 characters.
const MOST_MARKDOWN: usize = 60_000;

#[derive(Default)]
pub(crate) struct Section {
    pub title: String,
    pub facts: Vec<String>,
    /// The first row is the header. Empty if there is no table.
    pub table: Vec<Vec<String>>,
    /// Shown on the page alone, two to a row.
    pub charts: Vec<Picture>,
    /// On the page alone: its text, and its address.
    pub link: Option<(String, String)>,
}

pub(crate) struct Picture {
    pub title: String,
    pub caption: String,
    pub svg: String,
}

impl Section {
    fn cells(&self, show: fn(&str) -> String) -> Vec<Vec<String>> {
        self.table.iter().map(|row| row.iter().map(|cell| show(cell)).collect()).collect()
    }

    pub fn terminal(&self) -> String {
        let mut text =
            format!("{}\n{}", printable(&self.title), table("    ", &self.cells(printable)));
        text.extend(self.facts.iter().map(|fact| format!("    {}\n", printable(fact))));
        text + "\n"
    }

    pub fn markdown(&self) -> String {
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
pub(crate) fn escaped(text: &str) -> String {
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

/// `text`, and as many sections of Markdown after it as a pull request has room for.
pub(crate) fn fitted(mut text: String, sections: Vec<String>) -> String {
    for (shown, section) in sections.iter().enumerate() {
        if text.len() + section.len() > MOST_MARKDOWN {
            let rest = counted((sections.len() - shown) as u64, "more section");
            return text + &format!("\nThe report has {rest}.\n");
        }
        text += section;
    }
    text
}
