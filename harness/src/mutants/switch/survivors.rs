//! Records the mutants that no check caught, each with what a search for a witness showed.

use super::{check::Check, inquiry::Inquiry, lane::Lane, rig::Rig, variant::OFF};
use crate::{
    error::Error,
    mutants::{
        Journal, Judgement,
        baseline::{AFTER, failed_baseline},
        guard::RENDERED,
        stage::Stage,
        witness::{Evidence, Terms},
    },
};

pub(super) struct Survivor {
    pub index: usize,
    /// Of the switch, unless it needs a build of its own.
    pub position: Option<u32>,
    pub judgement: Judgement,
    pub log: String,
}

pub(super) struct Survivors<'a> {
    rig: &'a Rig<'a>,
    checks: &'a [Check],
    terms: Terms,
    waiting: Vec<Survivor>,
}

impl<'a> Survivors<'a> {
    pub fn new(rig: &'a Rig<'a>, checks: &'a [Check], terms: Terms) -> Self {
        Survivors { rig, checks, terms, waiting: Vec::new() }
    }

    /// Records a verdict, or keeps it back if probes may have more to say.
    pub fn enter(&mut self, mutant: Survivor, journal: &mut dyn Journal) -> Result<(), Error> {
        if mutant.judgement.verdict.is_missed() && self.checks.iter().any(|it| it.has_probes) {
            self.waiting.push(mutant);
            return Ok(());
        }
        journal.record(mutant.index, self.rig.sandbox.qualified(mutant.judgement), &mutant.log)
    }

    fn record(
        &self,
        place: usize,
        evidence: Evidence,
        journal: &mut dyn Journal,
    ) -> Result<(), Error> {
        let Survivor { index, judgement, log, .. } = &self.waiting[place];
        let judgement = Judgement { evidence: Some(evidence), ..judgement.clone() };
        journal.record(*index, judgement.excused(&self.rig.sandbox.plan.mutants[*index]), log)
    }

    /// For the build with the switch in.
    pub fn settle_switched(self, journal: &mut dyn Journal) -> Result<(), Error> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let inquiry = Inquiry::open(self.rig, self.checks, self.terms, journal)?;
        let examine = |lane: &Lane, survivor: &Survivor| {
            lane.set(survivor.position.expect("it was switched"))?;
            let found = inquiry.examine(lane, survivor.position)?;
            lane.set(OFF)?;
            inquiry.conclude(lane, found)
        };
        self.rig
            .share(&self.waiting, examine, |place, evidence| self.record(place, evidence, journal))
    }

    /// For the build with nothing mutated, which it leaves as it was.
    pub fn settle_rebuilt(self, stage: &Stage, journal: &mut dyn Journal) -> Result<(), Error> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let (sandbox, lane) = (self.rig.sandbox, self.rig.lane());
        let build = || match self.rig.build(stage, RENDERED)? {
            Some(stop) => Err(failed_baseline(&lane.guard, stop, AFTER)),
            None => Ok(()),
        };
        let inquiry = Inquiry::open(self.rig, self.checks, self.terms, journal)?;
        let mut all = Vec::new();
        for survivor in &self.waiting {
            let mutant = &sandbox.plan.mutants[survivor.index];
            sandbox.write(&mutant.file, &mutant.built_into(&sandbox.plan.sources[&mutant.file]))?;
            build()?;
            all.push(inquiry.examine(lane, None)?);
            sandbox.restore(&mutant.file)?;
        }
        build()?;
        let mut all = all.into_iter().enumerate();
        all.try_for_each(|(place, found)| {
            self.record(place, inquiry.conclude(lane, found)?, journal)
        })
    }
}
