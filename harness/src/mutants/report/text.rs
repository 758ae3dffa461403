//! The survival report for a terminal, and as Markdown.

use super::{Report, Survivor, sections};
use crate::{
    page::section::{Section, escaped, fitted},
    wording::{counted, printable},
};

const MOST_ON_A_TERMINAL: usize = 40;

impl Report<'_> {
    /// The verdict comes last, where the eye is when the run ends.
    pub fn terminal(&self) -> String {
        let rules = sections::rules(&self.rules);
        let mut text: String = rules.iter().chain(&self.alerts).map(Section::terminal).collect();
        for survivor in self.survivors.iter().take(MOST_ON_A_TERMINAL) {
            text += &format!("SURVIVED {}\n", printable(&survivor.row.mutant.name));
            text.extend(survivor.row.why_untried().map(|why| format!("    {why}\n")));
            text.extend(survivor.evidence().map(|it| format!("    {}\n", printable(&it))));
            let changed = survivor.excerpt.iter().filter(|line| line.sign != ' ');
            text.extend(changed.map(|line| format!("    {}\n", printable(&line.to_string()))));
            text.extend(
                survivor
                    .replay(&self.run.path)
                    .map(|it| format!("    witness: {}\n", printable(&it))),
            );
            text += &format!("    again: {}\n\n", printable(&survivor.command));
        }
        if let Some(more @ 1..) = self.survivors.len().checked_sub(MOST_ON_A_TERMINAL) {
            text += &format!("The report has {}.\n", counted(more as u64, "more survivor"));
        }
        text + &self.verdict + "\n"
    }

    pub(super) fn markdown(&self) -> String {
        let (rules, modules) = (sections::rules(&self.rules), sections::modules(&self.findings));
        let parts = (self.alerts.iter().chain(&rules).map(Section::markdown))
            .chain(self.survivors.iter().map(Survivor::markdown))
            .chain(modules.iter().chain(&self.appendices).map(Section::markdown));
        fitted(format!("### {}\n\n{}\n", self.verdict, escaped(&self.about)), parts.collect())
    }
}

impl Survivor<'_> {
    fn markdown(&self) -> String {
        let diff: Vec<_> = self.excerpt.iter().map(ToString::to_string).collect();
        format!(
            "\n#### Survived: {}\n\n{}{}{}\n{}",
            escaped(&self.row.mutant.name),
            self.row.why_untried().map(|why| format!("{why}\n\n")).unwrap_or_default(),
            self.evidence().map(|it| format!("{}\n\n", escaped(&it))).unwrap_or_default(),
            fenced("diff", &diff.join("\n")),
            fenced(
                "sh",
                &Vec::from_iter(self.replay("").into_iter().chain([self.command.clone()]))
                    .join("\n")
            )
        )
    }
}

/// The fence is longer than any run of backticks in the code, which therefore cannot close it.
fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}\n")
}
