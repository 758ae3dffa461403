//! The answer of a hunt or a shrinking, for a terminal and as a page.

use askama::Template;

use crate::{
    sweep::report::kinds,
    wording::{printable, table},
};

#[derive(Default, Template)]
#[template(path = "hunt.html")]
pub(crate) struct Report {
    pub passed: bool,
    pub verdict: String,
    /// The first row is the header.
    pub table: Vec<[String; 5]>,
    /// Each is a sentence, and perhaps a command or a path that follows it.
    pub facts: Vec<(String, Option<String>)>,
    pub kinds: kinds::Table,
    /// The commonest kinds, as lines for a terminal.
    pub commonest: String,
    pub scene: Option<String>,
}

impl Report {
    pub fn terminal(&self) -> String {
        let rows: Vec<_> =
            self.table.iter().map(|row| row.clone().map(|it| printable(&it))).collect();
        let mut text = format!("{}\n{}{}", self.verdict, table("    ", &rows), self.commonest);
        for (fact, code) in &self.facts {
            let code = code.as_ref().map(|code| format!(" {code}")).unwrap_or_default();
            text += &format!("{}\n", printable(&format!("{fact}{code}")));
        }
        text
    }

    pub fn page(&self) -> String {
        self.render().expect("rendering into a string cannot fail")
    }
}
