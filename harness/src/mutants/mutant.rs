//! One change to the source, and what became of it.

use std::{
    collections::BTreeSet,
    fmt,
    ops::{Range, RangeInclusive},
    time::Instant,
};

use serde::{Deserialize, Serialize};

use super::{catalogue::Place, witness::Evidence};
use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Origin {
    Named,
    CargoMutants,
    Extra,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Mutant {
    pub name: String,
    /// The same from one commit to the next, as long as its line reads the same.
    pub id: String,
    pub origin: Origin,
    /// The sort of change, in cargo-mutants' words.
    pub genre: String,
    pub file: String,
    /// As cargo-mutants has it, for one of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    pub start: Place,
    pub end: Place,
    pub replacement: String,
    /// The rules that it breaks, in the catalogue's order.
    pub rules: Vec<String>,
    /// The catalogue's reason why no check can kill it.
    pub equivalent: Option<String>,
    /// The most that it may move a figure, if the catalogue grants that it changes bits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<f64>,
}

impl Mutant {
    pub fn lines(&self) -> RangeInclusive<usize> {
        self.start.line..=self.end.line
    }

    /// Whether it puts in nothing but a sign of comparison.
    pub fn is_comparison(&self) -> bool {
        ["<", "<=", ">", ">=", "==", "!="].contains(&&*self.replacement)
    }

    /// The bytes of its file that it replaces.
    pub fn span(&self, source: &str) -> Range<usize> {
        self.start.offset_in(source)..self.end.offset_in(source)
    }

    /// What takes their place. cargo-mutants keeps its text apart from what follows, or else `a+*b`
    /// would turn into a comment.
    pub fn inserted(&self) -> String {
        let gap = if self.origin == Origin::CargoMutants { " " } else { "" };
        format!("{}{gap}", self.replacement)
    }

    /// As it is built.
    pub fn built_into(&self, source: &str) -> String {
        let span = self.span(source);
        [&source[..span.start], &self.inserted(), &source[span.end..]].concat()
    }

    /// As it is shown.
    pub fn applied_to(&self, source: &str) -> String {
        let mut mutated = source.to_owned();
        mutated.replace_range(self.span(source), &self.replacement);
        mutated
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Killed,
    Survived,
    /// It was stopped, for the time or the memory that it took.
    Timeout,
    /// It does not compile.
    Unviable,
    /// It survived, the catalogue says why it changes nothing, and no witness says otherwise.
    Equivalent,
    /// It survived, and keeps within the catalogue's bound.
    Tolerated,
    /// It is in code that `cfg` leaves out, so it was not tried.
    Unbuilt,
}

impl Verdict {
    pub fn is_caught(self) -> bool {
        matches!(self, Verdict::Killed | Verdict::Timeout)
    }

    /// Whether it met the checks, and none caught it.
    pub fn is_missed(self) -> bool {
        matches!(self, Verdict::Survived | Verdict::Equivalent | Verdict::Tolerated)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How a mutant came by its verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Route {
    #[default]
    Rebuilt,
    Switched,
    /// It survived, and would have made no difference in any check of the baseline.
    Unreached,
    /// It was not tried, on the catalogue's word that it is equivalent.
    Trusted,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// The tests that failed, in order of name.
    pub killed_by: Vec<String>,
    /// The limit that it broke, or the compiler's error.
    pub detail: Option<String>,
    pub seconds: f64,
    #[serde(default)]
    pub route: Route,
    /// Why the switch runner gave it a build of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why_rebuilt: Option<String>,
    /// For a survivor, the tests that could not kill it, since they fail for spelling alone.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub discounted: BTreeSet<String>,
    /// It was caught among files that tests had left, so it stands only if the run comes to its end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub provisional: bool,
    /// What the search for a witness showed, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

impl Judgement {
    pub fn of(verdict: Verdict) -> Judgement {
        Judgement {
            verdict,
            killed_by: Vec::new(),
            detail: None,
            seconds: 0.0,
            route: Route::Rebuilt,
            why_rebuilt: None,
            discounted: BTreeSet::new(),
            provisional: false,
            evidence: None,
        }
    }

    /// With the time since it was `started`, and [`excused`](Self::excused).
    pub fn concluded(self, mutant: &Mutant, started: Instant) -> Judgement {
        Judgement { seconds: started.elapsed().as_millis() as f64 / 1000.0, ..self.excused(mutant) }
    }

    /// With the catalogue's say on a survivor, unless the evidence is against it.
    pub fn excused(self, mutant: &Mutant) -> Judgement {
        let is_refuted = self.evidence.as_ref().is_some_and(|it| it.refutes(mutant.bound));
        let verdict = match mutant.bound {
            _ if !self.verdict.is_missed() => self.verdict,
            _ if is_refuted || mutant.equivalent.is_none() => Verdict::Survived,
            Some(_) => Verdict::Tolerated,
            None => Verdict::Equivalent,
        };
        Judgement { verdict, ..self }
    }
}

/// Where a runner's verdicts go as it reaches them.
pub(crate) trait Journal {
    /// `index` is the mutant's place in the plan.
    fn record(&mut self, index: usize, judgement: Judgement, log: &str) -> Result<(), Error>;
    /// Takes back every verdict, since the baseline has stopped passing.
    fn withdraw(&mut self) -> Result<(), Error>;
    fn note(&self, line: &str);
}

impl dyn Journal + '_ {
    /// Passes on an `error` from a baseline. If the code is to blame, it first takes back every
    /// verdict, those that were resumed too.
    pub fn failed<T>(&mut self, error: Error) -> Result<T, Error> {
        if matches!(error, Error::ArmFailed { .. }) {
            self.withdraw()?;
        }
        Err(error)
    }
}
