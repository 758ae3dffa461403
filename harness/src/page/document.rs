//! A report that is a verdict and some sections: for a terminal, as Markdown and as a page.

use askama::Template;

use super::section::{Section, escaped, fitted};
use crate::wording::printable;

#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    pub held: bool,
    pub verdict: String,
    /// Sentences on what was run, less their full stops.
    pub notes: Vec<String>,
    /// Files beside the page.
    pub links: Vec<String>,
    pub sections: Vec<Section>,
    /// Other reports' Markdown, to follow its own.
    pub enclosures: Vec<String>,
}

impl Page {
    /// The verdict comes last, where the eye is when the run ends.
    pub fn terminal(&self) -> String {
        let worded = self.sections.iter().filter(|section| !section.table.is_empty());
        let notes = self.notes.iter().map(|note| format!("{}.\n", printable(note)));
        worded.map(Section::terminal).chain(notes).collect::<String>() + &self.verdict + "\n"
    }

    pub fn markdown(&self) -> String {
        let notes: String =
            self.notes.iter().map(|note| format!("\n{}.\n", escaped(note))).collect();
        let has_words = |it: &&Section| !it.table.is_empty() || !it.facts.is_empty();
        let sections = self.sections.iter().filter(has_words).map(Section::markdown);
        let enclosures = self.enclosures.iter().map(|text| format!("\n---\n\n{text}"));
        let parts = sections.chain(enclosures).collect();
        fitted(format!("### {}\n{notes}", escaped(&self.verdict)), parts)
    }

    pub fn html(&self) -> String {
        self.render().expect("rendering into a string cannot fail")
    }
}
