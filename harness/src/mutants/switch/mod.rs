//! `--runner switch`: one build for many mutants, and for each only the checks that reach it.
//!
//! A [`Batch`] weaves its mutants into the copy's source. The suite is then run a test at a time,
//! which is the baseline and records what each test reaches. A mutant that cannot be switched is
//! patched in and built alone, and meets every check.

mod batch;
mod diagnostics;
mod odds;
mod outline;
mod programs;
mod rig;
mod suite;
mod weave;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Instant,
};

use super::{
    Config, Journal, Judgement, Plan, Route, Verdict,
    config::Stage,
    guard::{Phase, Stop},
    lab::{AFTER, ATTEMPTS, BEFORE, failed_baseline, read_verdict},
    log,
    project::package_of,
};
use crate::{arms::Bench, error::Error, wording::counted};
use batch::{Batch, Built};
use odds::Odds;
pub(super) use outline::parse;
use rig::Rig;
use suite::Check;
use weave::OFF;

const RENDERED: &str = "json-render-diagnostics";

pub(crate) struct Switch<'a> {
    rig: Rig<'a>,
    odds: Odds<'a>,
    /// Those that passed in a baseline.
    tests: BTreeSet<String>,
}

/// What the checks made of a mutant.
struct Trial {
    judgement: Judgement,
    /// The place among the checks of the one that caught it.
    caught_by: Option<usize>,
    log: String,
}

impl<'a> Switch<'a> {
    pub fn new(
        bench: &'a Bench,
        config: &'a Config,
        plan: &'a Plan,
        mebibytes: u64,
    ) -> Result<Self, Error> {
        let rig = Rig::new(bench, config, plan, mebibytes)?;
        Ok(Switch { rig, odds: Odds::default(), tests: BTreeSet::new() })
    }

    /// Judges the mutants that are `left`, and gives the tests that passed in the baseline. Those
    /// that are `done` need only their baseline.
    pub fn judge_all(
        mut self,
        done: &[usize],
        left: &[usize],
        journal: &mut dyn Journal,
    ) -> Result<BTreeSet<String>, Error> {
        let Rig { bench, config, plan, .. } = self.rig;
        let stage_of =
            |index: usize| config.stage(package_of(&bench.root, &plan.mutants[index].file));
        let mut stages: BTreeMap<_, _> =
            done.iter().map(|&it| (stage_of(it), Vec::new())).collect();
        left.iter().for_each(|&index| stages.entry(stage_of(index)).or_default().push(index));

        for (stage, chosen) in &stages {
            let (batches, mut to_rebuild) = batch::divide(plan, chosen);
            let mut checks = None;
            for (number, batch) in (1..).zip(&batches) {
                let mutants = counted(batch.len() as u64, "mutant");
                journal.note(&format!("Building batch {number} of {}: {mutants}", batches.len()));
                checks = self.judge_batch(batch, stage, &mut to_rebuild, journal)?.or(checks);
                batch.restore(&self.rig)?;
            }
            let checks = match checks {
                Some(checks) => checks,
                None => self.plain_baseline(stage, journal)?,
            };
            self.tests.extend(checks.iter().flat_map(|check| check.tests.iter().cloned()));
            self.judge_rebuilt(&to_rebuild, stage, &checks, journal)?;
        }
        Ok(self.tests)
    }

    /// Gives the checks, if they passed with the switch built in.
    fn judge_batch(
        &mut self,
        batch: &Batch,
        stage: &Stage,
        to_rebuild: &mut BTreeSet<usize>,
        journal: &mut dyn Journal,
    ) -> Result<Option<Vec<Check>>, Error> {
        let Built { switched, unviable, to_rebuild: refused } = batch.build(&self.rig, stage)?;
        let checks = match refused.len() == batch.len() {
            true => None,
            false => {
                journal.note("Verifying the baseline, and recording what each check reaches");
                suite::survey(&self.rig, stage)?
            }
        };
        to_rebuild.extend(refused);
        let Some(checks) = checks else {
            journal.note("The tests do not build or pass with the switch in: trying them without");
            to_rebuild.extend(switched.keys().chain(unviable.keys()));
            return Ok(None);
        };
        for (index, objection) in unviable {
            let detail = objection.text.lines().next().map(String::from);
            let judgement =
                Judgement { detail, route: Route::Switched, ..Judgement::of(Verdict::Unviable) };
            journal.record(index, judgement, &objection.text)?;
        }
        let mut decisive = BTreeSet::new();
        for (index, position) in switched {
            let (started, reaches) = (Instant::now(), |it: &Check| it.reached.contains(&position));
            self.rig.set(position)?;
            let mut trial = self.try_checks(index, &checks, reaches)?;
            // A woven function has a larger frame, so the overflow may not be the mutant's doing.
            if log::overflowed(&trial.log) {
                to_rebuild.insert(index);
                continue;
            }
            let is_reached = checks.iter().any(reaches);
            trial.judgement.route = if is_reached { Route::Switched } else { Route::Unreached };
            decisive.extend(trial.caught_by);
            let judgement = trial.judgement.concluded(&self.rig.plan.mutants[index], started);
            journal.record(index, judgement, &trial.log)?;
        }
        self.verify_again(&checks, &decisive, journal)?;
        Ok(Some(checks))
    }

    fn plain_baseline(&self, stage: &Stage, journal: &dyn Journal) -> Result<Vec<Check>, Error> {
        journal.note("Verifying the baseline");
        let failed = |stop| failed_baseline(&self.rig.guard, stop, BEFORE);
        match self.rig.build(stage, RENDERED)? {
            Some(stop) => Err(failed(stop)),
            None => {
                suite::survey(&self.rig, stage)?.ok_or_else(|| failed(Stop::Failed(Phase::Test)))
            }
        }
    }

    fn judge_rebuilt(
        &mut self,
        chosen: &BTreeSet<usize>,
        stage: &Stage,
        checks: &[Check],
        journal: &mut dyn Journal,
    ) -> Result<(), Error> {
        if !chosen.is_empty() {
            let mutants = counted(chosen.len() as u64, "mutant");
            journal.note(&format!("Rebuilding for {mutants} that cannot be switched"));
        }
        let (plan, mut decisive) = (self.rig.plan, BTreeSet::new());
        for &index in chosen {
            let (mutant, started) = (&plan.mutants[index], Instant::now());
            let original = &plan.sources[&mutant.file];
            self.rig.write(&mutant.file, &mutant.built_into(original))?;
            let trial = match self.build_alone(&mutant.name, stage)? {
                Some(judgement) => Trial { judgement, caught_by: None, log: self.rig.guard.log() },
                None => self.try_checks(index, checks, |_| true)?,
            };
            self.rig.write(&mutant.file, original)?;
            decisive.extend(trial.caught_by);
            journal.record(index, trial.judgement.concluded(mutant, started), &trial.log)?;
        }
        // Even with no kills: a build that is broken anyway would make every mutant unviable.
        if !chosen.is_empty()
            && let Some(stop) = self.rig.build(stage, RENDERED)?
        {
            return journal.withdraw().and(Err(failed_baseline(&self.rig.guard, stop, AFTER)));
        }
        self.verify_again(checks, &decisive, journal)
    }

    /// The verdict, if it does not build.
    fn build_alone(&self, name: &str, stage: &Stage) -> Result<Option<Judgement>, Error> {
        for _ in 0..ATTEMPTS {
            let Some(stop) = self.rig.build(stage, RENDERED)? else { return Ok(None) };
            if let Some(judgement) = read_verdict(Some(stop), &self.rig.guard.log()) {
                return Ok(Some(judgement));
            }
        }
        let what = format!("failed {ATTEMPTS} times, for a reason that is not in the code");
        Err(self.rig.guard.no_verdict(name, what))
    }

    /// Runs the checks that are `wanted` on the code as it stands, until one fails.
    fn try_checks(
        &mut self,
        index: usize,
        checks: &[Check],
        wanted: impl Fn(&Check) -> bool,
    ) -> Result<Trial, Error> {
        let mutant = &self.rig.plan.mutants[index];
        let mut order: Vec<_> = checks.iter().filter(|check| wanted(check)).collect();
        self.odds.sort(&mut order, mutant, self.rig.plan);
        let mut log = String::new();
        for (count, &check) in (1..).zip(&order) {
            let judgement = check.judge(&self.rig)?;
            if judgement.verdict != Verdict::Survived {
                self.odds.learn(mutant, &order[..count]);
                let caught_by = checks.iter().position(|it| std::ptr::eq(it, check));
                return Ok(Trial { judgement, caught_by, log: log + &self.rig.guard.log() });
            }
            log += &format!("passed: {}\n", check.name());
        }
        Ok(Trial { judgement: Judgement::of(Verdict::Survived), caught_by: None, log })
    }

    /// If a check that caught a mutant now fails with none, its kills may be false.
    fn verify_again(
        &self,
        checks: &[Check],
        decisive: &BTreeSet<usize>,
        journal: &mut dyn Journal,
    ) -> Result<(), Error> {
        self.rig.set(OFF)?;
        for &place in decisive {
            if !checks[place].passes(&self.rig)? {
                let error = failed_baseline(&self.rig.guard, Stop::Failed(Phase::Test), AFTER);
                return journal.withdraw().and(Err(error));
            }
        }
        Ok(())
    }
}
