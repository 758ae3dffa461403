//! Looks for a witness: a case whose bits a surviving mutant changes.
//!
//! The probes first hunt with nothing mutated. A mutant then meets those very cases, in the probes
//! that came to its place.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    check::{Check, Turn},
    lane::Lane,
    rig::Rig,
    stand::{Account, Accounts},
    variant::{OFF, RECORDING},
};
use crate::{
    error::Error,
    mutants::{
        Journal,
        baseline::BASELINE_LIMITS,
        guard::{Limits, Stop},
        witness::{Evidence, Terms, Witness, parting},
    },
    probe::testimony::{Draws, Statement, Summons},
    wording::printable,
};

/// What a check's probes do with nothing mutated.
struct Reference<'a> {
    check: &'a Check,
    accounts: Accounts,
    reached: BTreeSet<u32>,
    limits: Limits,
}

pub(super) struct Inquiry<'a> {
    terms: Terms,
    /// Of the cases. It is never that of the tests.
    seed: u64,
    references: Vec<Reference<'a>>,
}

/// A differing case, by its places in the references.
pub(super) struct Lead {
    reference: usize,
    stem: String,
    case: usize,
    failure: Option<String>,
    /// Traced, with the mutant. `None` if it did not end.
    after: Option<Statement>,
}

impl<'a> Inquiry<'a> {
    /// For a build with nothing mutated, or with the switch in.
    pub fn open(
        rig: &Rig,
        checks: &'a [Check],
        terms: Terms,
        journal: &dyn Journal,
    ) -> Result<Self, Error> {
        journal.note("Looking for witnesses: hunting with nothing mutated");
        let seed = xxh3_64(&terms.seed.to_le_bytes()) | 1 << 32;
        let mut inquiry = Inquiry { terms, seed, references: Vec::new() };
        let checks =
            Vec::from_iter(checks.iter().filter(|it| it.has_probes && it.turn != Turn::Last));
        let mut references = BTreeMap::new();
        rig.share(
            &checks,
            |lane, check| inquiry.reference(rig, lane, check),
            |place, (reference, unsteady)| {
                for probe in unsteady {
                    let probe = printable(&probe);
                    journal
                        .note(&format!("`{probe}` does not repeat its bits, so it is no witness"));
                }
                references.insert(place, reference);
                Ok(())
            },
        )?;
        inquiry.references = references.into_values().collect();
        Ok(inquiry)
    }

    /// With the names of the probes that it leaves out.
    fn reference(
        &self,
        rig: &Rig,
        lane: &Lane,
        check: &'a Check,
    ) -> Result<(Reference<'a>, Vec<String>), Error> {
        lane.set(RECORDING)?;
        let hunt = Summons::Hunt { seed: self.seed, effort: self.terms.effort };
        let (accounts, _) = check.summon(lane, &hunt, BASELINE_LIMITS)?;
        let reached = lane.take_reached()?;
        lane.set(OFF)?;
        let (again, watched) = check.summon(lane, &self.all_of(&accounts), BASELINE_LIMITS)?;
        let is_steady = |(stem, first): &(String, Account)| {
            let second = again.get(stem).map_or(&[][..], |it| &it.statements);
            first.statements.len() == second.len()
                && first.statements.iter().zip(second).all(|(a, b)| a.agrees_with(b))
        };
        let (accounts, unsteady): (Accounts, Accounts) = accounts.into_iter().partition(is_steady);
        let unsteady = unsteady.into_values().map(|it| it.heading.probe).collect();
        Ok((Reference { check, accounts, reached, limits: rig.limits_after(&watched) }, unsteady))
    }

    fn all_of(&self, accounts: &Accounts) -> Summons {
        let draws = |it: &Account| it.statements.iter().map(|it| it.draws.clone()).collect();
        let cases = accounts.iter().map(|(stem, it)| (stem.clone(), draws(it))).collect();
        Summons::Repeat { seed: self.seed, cases, is_traced: false }
    }

    /// With the mutant in. One that is switched has a `position`, by which probes are passed over.
    pub fn examine(
        &self,
        lane: &Lane,
        position: Option<u32>,
    ) -> Result<(Evidence, Option<Lead>), Error> {
        let (mut evidence, mut lead) = (Evidence::new(self.terms), None::<Lead>);
        for (place, reference) in self.references.iter().enumerate() {
            let Reference { check, accounts, reached, limits } = reference;
            if position.is_some_and(|it| !reached.contains(&it)) {
                evidence.unreaching +=
                    accounts.values().map(|it| it.statements.len() as u64).sum::<u64>();
                continue;
            }
            let (answers, watched) = check.summon(lane, &self.all_of(accounts), *limits)?;
            let mut offer = |stem: &String, case, failure: Option<String>| {
                // One that fails says more than the first.
                if lead.as_ref().is_none_or(|it| it.failure.is_none() && failure.is_some()) {
                    lead = Some(Lead {
                        reference: place,
                        stem: stem.clone(),
                        case,
                        failure,
                        after: None,
                    });
                }
            };
            for (stem, Account { statements, .. }) in &answers {
                let Some(Account { heading, statements: before }) = accounts.get(stem) else {
                    continue;
                };
                for (case, (before, after)) in before.iter().zip(statements).enumerate() {
                    if evidence.weigh(heading, before, after) {
                        offer(stem, case, after.why.clone().filter(|_| before.why.is_none()));
                    }
                }
                if statements.len() < before.len() {
                    (evidence.cases, evidence.differing) =
                        (evidence.cases + 1, evidence.differing + 1);
                    let why = match &watched.stop {
                        Some(Stop::Exceeded(limit)) => format!("it {limit}"),
                        _ => "it crashed".into(),
                    };
                    offer(stem, statements.len(), Some(why));
                }
            }
        }
        if let Some(lead) = &mut lead {
            lead.after = self.trace(lane, lead)?;
        }
        Ok((evidence, lead))
    }

    fn trace(&self, lane: &Lane, lead: &Lead) -> Result<Option<Statement>, Error> {
        let Reference { check, accounts, limits, .. } = &self.references[lead.reference];
        let draws: Draws = accounts[&lead.stem].statements[lead.case].draws.clone();
        let cases = BTreeMap::from([(lead.stem.clone(), vec![draws])]);
        let summons = Summons::Repeat { seed: self.seed, cases, is_traced: true };
        let (mut answers, _) = check.summon(lane, &summons, *limits)?;
        Ok(answers.remove(&lead.stem).and_then(|mut it| it.statements.pop()))
    }

    /// With the mutant out again.
    pub fn conclude(
        &self,
        lane: &Lane,
        (evidence, lead): (Evidence, Option<Lead>),
    ) -> Result<Evidence, Error> {
        let Some(lead) = lead else { return Ok(evidence) };
        let Account { heading, statements } = &self.references[lead.reference].accounts[&lead.stem];
        let before = self.trace(lane, &lead)?.filter(|it| it.agrees_with(&statements[lead.case]));
        let parting = match (&before, &lead.after) {
            (Some(before), Some(after)) if !before.agrees_with(after) => {
                parting(heading, before, after)
            }
            (Some(_), None) => "the run does not end".into(),
            _ => "the bits differ, but only after the cases before it".into(),
        };
        let witness = Witness {
            probe: heading.probe.clone(),
            package: heading.package.clone(),
            parting,
            failure: lead.failure,
            file: before.and_then(|it| it.trace).map(|it| it.file).unwrap_or_default(),
        };
        Ok(Evidence { witness: Some(witness), ..evidence })
    }
}
