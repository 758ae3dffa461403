//! A diff's answer. It is worded once, then laid out for a terminal, as Markdown and as a page.

mod curves;
mod lines;
mod probes;
mod text;

use askama::Template;

use super::{Comparison, Verdict, folder::Origin};
use crate::{
    page::section::Section,
    wording::{abbreviated, rounded},
};

#[derive(Template)]
#[template(path = "diff.html")]
pub(crate) struct Report {
    holds: bool,
    /// Its first word is `identical`, `tolerated`, `changed` or `unstable`.
    verdict: String,
    sides: [String; 2],
    /// What a reader should know before trusting the verdict.
    notes: Vec<String>,
    sections: Vec<Section>,
}

/// What the two sides are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sides {
    TwoVersions,
    OneArmTwice,
}

/// The parts of a report that depend on what was compared.
struct Findings {
    /// The verdict without its first word.
    summary: String,
    notes: Vec<String>,
    sections: Vec<Section>,
}

impl Report {
    pub fn new(
        comparison: &Comparison,
        origins: &[Origin; 2],
        sides: Sides,
        caveats: Vec<String>,
    ) -> Report {
        let findings = match comparison {
            Comparison::Sweeps(diff) => probes::findings(diff),
            Comparison::Outputs(diff) => lines::findings(diff, sides),
        };
        let word = match (comparison.verdict(), sides) {
            (Verdict::Identical, _) => "identical",
            (Verdict::Tolerated, _) => "tolerated",
            (_, Sides::TwoVersions) => "changed",
            (_, Sides::OneArmTwice) => "unstable",
        };
        Report {
            holds: comparison.verdict().holds(),
            verdict: format!("{word}: {}", findings.summary),
            sides: origins.each_ref().map(describe),
            notes: [caveats, builds_apart(origins), findings.notes].concat(),
            sections: findings.sections,
        }
    }

    pub fn page(&self) -> String {
        self.render().expect("rendering into a string cannot fail")
    }
}

fn describe(origin: &Origin) -> String {
    let mut text = origin.label.clone();
    if let Some(commit) =
        origin.commit.as_deref().map(abbreviated).filter(|commit| !text.contains(commit))
    {
        let changes = if origin.dirty == Some(true) { " with changes" } else { "" };
        text += &format!(", at {commit}{changes}");
    }
    if let (Some(size), Some(seed)) = (&origin.size, origin.seed) {
        text += &format!(", size {size}, seed {seed}");
    }
    text
}

fn builds_apart([a, b]: &[Origin; 2]) -> Vec<String> {
    let apart = |what: &str, a: &Option<String>, b: &Option<String>| {
        let (a, b) = a.as_ref().zip(b.as_ref()).filter(|(a, b)| a != b)?;
        Some(format!("The {what} differ: {a} in A, {b} in B"))
    };
    [apart("toolchains", &a.toolchain, &b.toolchain), apart("targets", &a.target, &b.target)]
        .into_iter()
        .flatten()
        .collect()
}

/// `+1.5e-7`.
fn signed(change: f64) -> String {
    let sign = if change > 0.0 { "+" } else { "" };
    format!("{sign}{}", rounded(change, 3))
}
