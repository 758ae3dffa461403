//! What running the probes with and without a surviving mutant has shown.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    probe::testimony::{Heading, Statement, TracedStep},
    wording::{counted, grouped, rounded},
};

/// What decides the cases that are tried.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Terms {
    pub seed: u64,
    pub effort: u64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Evidence {
    pub terms: Terms,
    /// Run both ways.
    pub cases: u64,
    /// Not run with the mutant, since without it they never came to where it would matter.
    pub unreaching: u64,
    pub differing: u64,
    pub largest: Option<Change>,
    pub witness: Option<Witness>,
}

/// Of one figure in one case.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Change {
    /// In the figure's unit. It is `f64::MAX` if either side has no finite value.
    pub size: f64,
    pub words: String,
}

/// A case that the mutant changes.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Witness {
    pub probe: String,
    pub package: Option<String>,
    /// Where the two runs first part.
    pub parting: String,
    /// Why it fails with the mutant, if it passes without.
    pub failure: Option<String>,
    /// The text of its `.case` file.
    pub file: String,
}

impl Evidence {
    pub fn new(terms: Terms) -> Self {
        Evidence { terms, cases: 0, unreaching: 0, differing: 0, largest: None, witness: None }
    }

    /// Counts a case that was run both ways, and says whether it differs.
    pub fn weigh(&mut self, heading: &Heading, before: &Statement, after: &Statement) -> bool {
        let differs = !before.agrees_with(after);
        (self.cases, self.differing) = (self.cases + 1, self.differing + u64::from(differs));
        for change in changes(heading, before, after) {
            if self.largest.as_ref().is_none_or(|it| change.size > it.size) {
                self.largest = Some(change);
            }
        }
        differs
    }

    /// Whether it refutes the claim that no case fails and no figure moves by more than `bound`.
    /// With no bound, the claim is that no bit changes.
    pub fn refutes(&self, bound: Option<f64>) -> bool {
        let Some(witness) = &self.witness else { return false };
        let is_past = |bound| self.largest.as_ref().is_some_and(|it| it.size > bound);
        witness.failure.is_some() || bound.is_none_or(is_past)
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Witness { probe, parting, failure, .. }) = &self.witness else {
            return match (self.cases, self.unreaching) {
                (0, 0) => write!(f, "no probe could be compared"),
                (0, count) => write!(f, "not reached in {}", counted(count, "case")),
                (count, _) => write!(f, "no difference in {}", counted(count, "case")),
            };
        };
        let (differing, cases) = (grouped(self.differing), counted(self.cases, "case"));
        write!(f, "it changes {differing} of {cases}. In one of `{probe}`, {parting}")?;
        if let Some(why) = failure {
            write!(f, ", and the case then fails: {why}")?;
        }
        match &self.largest {
            Some(change) => write!(f, ". The largest change: {}", change.words),
            None => write!(f, ". No figure changes"),
        }
    }
}

/// Of each figure that has other bits.
fn changes<'a>(
    heading: &'a Heading,
    before: &'a Statement,
    after: &'a Statement,
) -> impl Iterator<Item = Change> + 'a {
    let pairs = heading.figures.iter().zip(before.figures.iter().zip(&after.figures));
    pairs.filter_map(|((name, unit), (from, to))| {
        let values = [from, to].map(|bits| bits.map(f64::from_bits));
        let [from, to] = values.map(|it| it.map_or("nothing".into(), |it| format!("{it:?}")));
        let size = values[0].zip(values[1]).map(|(a, b)| (b - a).abs()).filter(|it| it.is_finite());
        let by = size.map(|it| format!(", by {} {unit}", rounded(it, 3))).unwrap_or_default();
        (from != to).then(|| Change {
            size: size.unwrap_or(f64::MAX),
            words: format!(
                "{name} of `{}` goes from {from} to {to}{}",
                heading.probe,
                by.trim_end()
            ),
        })
    })
}

/// Where two traced runs of a case first differ.
pub(super) fn parting(heading: &Heading, before: &Statement, after: &Statement) -> String {
    if before.inputs != after.inputs {
        return "the inputs differ".into();
    }
    let [old, new] = [before, after].map(|it| it.trace.as_ref().map_or(&[][..], |it| &it.steps));
    let place = (0..old.len().max(new.len())).find(|&place| old.get(place) != new.get(place));
    let in_steps = place.map(|place| parting_at(old.get(place), new.get(place)));
    let in_figures = || changes(heading, before, after).next().map(|it| it.words);
    in_steps.or_else(in_figures).unwrap_or_else(|| "the digest differs".into())
}

fn parting_at(old: Option<&TracedStep>, new: Option<&TracedStep>) -> String {
    let pair = old.zip(new).filter(|(old, new)| (old.tick, &old.name) == (new.tick, &new.name));
    let in_a_cell = pair.and_then(|(old, new)| {
        let ((column, from), (_, to)) = old.cells.iter().zip(&new.cells).find(|(a, b)| a != b)?;
        Some(format!("at tick {}, {}.{column} is {to} and not {from}", old.tick, old.name))
    });
    in_a_cell.unwrap_or_else(|| {
        let [old, new] = [old, new].map(|step| match step {
            Some(step) => format!("{} at tick {}", step.name, step.tick),
            None => "its end".into(),
        });
        format!("the trace has {new} in place of {old}")
    })
}
