//! A tally's kinds in the order in which people read them, each with the name of its files.

use std::{cmp::Reverse, collections::BTreeSet};

use xxhash_rust::xxh3::xxh3_64;

use super::tally::{KindTally, Kinds};
use crate::{
    probe::figure::Figure,
    wording::{counted, grouped, printable},
};

/// Stands in for the figure of a panic or of a call of `fail`.
pub(crate) const OTHER_FAILURES: &str = "(other failures)";
const SHOWN_IN_A_TERMINAL: usize = 3;
const LONGEST_SLUG: usize = 40;

/// The kinds of one figure.
pub(crate) struct Group<'a> {
    pub figure: Figure,
    /// Commonest first.
    pub kinds: Vec<Kind<'a>>,
    untallied: u64,
}

pub(crate) struct Kind<'a> {
    pub name: &'a str,
    pub tally: &'a KindTally,
    /// The name of its files, less the extension. It is the same from run to run.
    pub stem: String,
}

impl Kinds {
    /// In the order of the figures.
    pub fn groups(&self, probe: &str, figures: &[Figure]) -> Vec<Group<'_>> {
        let (mut groups, mut stems) = (Vec::new(), BTreeSet::new());
        for (&place, tallies) in &self.0 {
            let figure = figures.get(place).cloned();
            let figure = figure.unwrap_or_else(|| Figure::new(OTHER_FAILURES, ""));
            let mut kinds = Vec::new();
            for (name, tally) in &tallies.kinds {
                let mut stem = stem(probe, &figure.name, name);
                while !stems.insert(stem.clone()) {
                    stem.push('x');
                }
                kinds.push(Kind { name, tally, stem });
            }
            kinds.sort_by_key(|kind| Reverse(kind.tally.cases));
            groups.push(Group { figure, kinds, untallied: tallies.untallied });
        }
        groups
    }
}

impl Group<'_> {
    pub fn stems(&self) -> impl Iterator<Item = String> {
        self.kinds.iter().map(|kind| kind.stem.clone())
    }

    /// `depth: 14 kinds`, and what did not fit in the tally.
    pub fn heading(&self) -> String {
        let heading = format!("{}: {}", self.figure.name, counted(self.kinds.len() as u64, "kind"));
        match self.untallied {
            0 => heading,
            rest => {
                format!("{heading}, and {} of kinds too many to keep", counted(rest, "failure"))
            }
        }
    }

    /// The heading and the commonest kinds.
    pub fn terminal(&self, indent: &str) -> String {
        let mut text = format!("{indent}{}", printable(&self.heading()));
        if let more @ 1.. = self.kinds.len().saturating_sub(SHOWN_IN_A_TERMINAL) {
            text += &format!(" ({} more in the report)", grouped(more as u64));
        }
        for kind in self.kinds.iter().take(SHOWN_IN_A_TERMINAL) {
            text += &format!("\n{indent}{:>8}  {}", grouped(kind.tally.cases), kind.name);
        }
        text + "\n"
    }
}

/// The digest tells apart kinds that differ only in case, in punctuation or past the cut.
fn stem(probe: &str, figure: &str, kind: &str) -> String {
    let digest = xxh3_64(format!("{probe}\n{figure}\n{kind}").as_bytes()) >> 40;
    let parts = [probe.into(), slug(figure), slug(kind), format!("{digest:06x}")];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("-")
}

fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = Vec::from_iter(words).join("-").to_ascii_lowercase();
    if slug.len() > LONGEST_SLUG {
        slug.truncate(slug[..=LONGEST_SLUG].rfind('-').unwrap_or(LONGEST_SLUG));
    }
    slug
}
