//! `--runner switch`: one build for many mutants, and for each the checks that reach it first.
//!
//! A [`batch`] weaves its mutants into the copy's source, and so do [`constants`]. The suite is then run a test at a time,
//! which is the baseline and records what each test reaches. That only sets an order: a test may go
//! elsewhere next time, so no mutant survives until it has met them all. A mutant that cannot be
//! switched is patched in and built alone.

mod batch;
mod built;
mod check;
mod constants;
mod diagnostics;
mod inquiry;
mod lane;
mod mentions;
mod odds;
mod outline;
mod programs;
mod rig;
mod schema;
mod stand;
mod steps;
mod suite;
mod survivors;
mod variant;
mod weave;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use super::{
    Journal, Judgement, Route, Sandbox, Verdict,
    baseline::{AFTER, BEFORE, failed_baseline, what_failed},
    guard::{Phase, RENDERED, Stop},
    log,
    placebo::spelling_tests,
    stage::Stage,
    verdict::{conclusive, read_verdict},
    witness::Terms,
};
use crate::{
    error::Error,
    wording::{counted, printable},
};
use built::{Built, Causes, Shared};
use check::{Check, Turn};
use constants::Constants;
use lane::Lane;
use odds::Odds;
use rig::Rig;
use survivors::{Survivor, Survivors};
use variant::{OFF, REHEARSAL};

pub(crate) struct Switch<'a> {
    rig: Rig<'a>,
    odds: Mutex<Odds<'a>>,
    terms: Terms,
}

/// The mutants that share their tests.
struct Lot<'a> {
    stage: Stage,
    mutants: Vec<usize>,
    /// The tests that caught its other mutants, before the run was resumed.
    earlier_killers: BTreeSet<&'a String>,
    has_met_placebo: bool,
    to_rebuild: Causes,
}

/// What the checks made of a mutant.
struct Trial {
    judgement: Judgement,
    /// The place among the checks of the one that caught it.
    caught_by: Option<usize>,
    log: String,
}

impl<'a> Switch<'a> {
    /// `jobs` tests run at once. `killers` gives, by a mutant's id, the test to try first.
    pub fn new(
        sandbox: &'a Sandbox,
        mebibytes: u64,
        jobs: usize,
        killers: BTreeMap<String, String>,
        terms: Terms,
    ) -> Result<Self, Error> {
        let rig = Rig::new(sandbox, mebibytes, jobs)?;
        Ok(Switch { rig, odds: Mutex::new(Odds::new(sandbox.plan, killers)), terms })
    }

    fn odds(&self) -> MutexGuard<'_, Odds<'a>> {
        self.odds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Judges the mutants that are `left`, and gives the tests that passed in the baseline. Of
    /// those that are `done`, it checks the killers.
    pub fn judge_all(
        mut self,
        done: &BTreeMap<usize, Judgement>,
        left: &[usize],
        journal: &mut dyn Journal,
    ) -> Result<BTreeSet<String>, Error> {
        let mut tests = BTreeSet::new();
        for (stage, chosen) in self.rig.sandbox.by_stage(done.keys().chain(left).copied())? {
            let (earlier, mutants): (Vec<_>, _) =
                chosen.iter().partition(|it| done.contains_key(it));
            let earlier_killers = earlier.iter().flat_map(|it| &done[it].killed_by).collect();
            let (has_met_placebo, to_rebuild) = Default::default();
            let lot = Lot { stage, mutants, earlier_killers, has_met_placebo, to_rebuild };
            tests.extend(self.judge_lot(lot, journal)?.into_iter().flat_map(|check| check.tests));
        }
        Ok(tests)
    }

    fn judge_lot(&mut self, mut lot: Lot, journal: &mut dyn Journal) -> Result<Vec<Check>, Error> {
        let (batches, unswitchable) = batch::divide(self.rig.sandbox.plan, &lot.mutants);
        lot.to_rebuild = unswitchable;
        let constants = Constants::take_from(&mut lot.to_rebuild, self.rig.sandbox)?;
        let batches = batches.iter().map(|it| it as &dyn Shared).chain([&constants as _]);
        let (batches, mut checks) = (Vec::from_iter(batches.filter(|it| it.len() > 0)), None);
        for (number, &batch) in (1..).zip(&batches) {
            let mutants = counted(batch.len() as u64, "mutant");
            journal.note(&format!("Building batch {number} of {}: {mutants}", batches.len()));
            checks = self.judge_batch(batch, &mut lot, journal)?.or(checks);
            batch.restore(&self.rig)?;
        }
        // The switch's text is the same for every mutant. That of a rebuilt one is not.
        if !lot.to_rebuild.is_empty() && self.finds_spelling_tests(&mut lot, journal)? {
            checks = None;
        }
        let checks = match checks {
            Some(checks) => checks,
            None => self.plain_baseline(&lot.stage, journal).or_else(|it| journal.failed(it))?,
        };
        self.judge_rebuilt(&lot, &checks, journal)?;
        Ok(checks)
    }

    /// Discounts the tests that fail on a placebo, and says whether it has found any just now.
    fn finds_spelling_tests(
        &self,
        lot: &mut Lot,
        journal: &mut dyn Journal,
    ) -> Result<bool, Error> {
        if std::mem::replace(&mut lot.has_met_placebo, true) {
            return Ok(false);
        }
        journal.note("Looking for tests that fail for spelling alone");
        let tests = spelling_tests(&self.rig.lane().guard, &lot.stage, &lot.mutants);
        lot.stage = lot.stage.discounting(tests.or_else(|error| journal.failed(error))?);
        Ok(!lot.stage.discounted.is_empty())
    }

    /// Gives the checks, if they passed with the switch built in.
    fn judge_batch(
        &mut self,
        batch: &dyn Shared,
        lot: &mut Lot,
        journal: &mut dyn Journal,
    ) -> Result<Option<Vec<Check>>, Error> {
        let Built { switched, unviable, to_rebuild: refused } =
            batch.build(&self.rig, &lot.stage)?;
        if refused.len() == batch.len() {
            lot.to_rebuild.extend(refused);
            return Ok(None);
        }
        journal.note("Verifying the baseline, and recording what each check reaches");
        let Some(checks) = self.survey(&lot.stage, journal)? else {
            let what = what_failed(&self.rig.lane().guard, Stop::Failed(Phase::Test));
            batch.restore(&self.rig)?;
            if self.finds_spelling_tests(lot, journal)? {
                return self.judge_batch(batch, lot, journal);
            }
            let cause = |&index| (index, format!("with the switch in, the baseline {what}"));
            lot.to_rebuild.extend(switched.keys().chain(unviable.keys()).map(cause).chain(refused));
            return Ok(None);
        };
        lot.to_rebuild.extend(refused);
        for (index, objection) in unviable {
            let detail = objection.text.lines().next().map(String::from);
            let judgement =
                Judgement { detail, route: Route::Switched, ..Judgement::of(Verdict::Unviable) };
            journal.record(index, judgement, &objection.text)?;
        }
        let (switched, mut decisive) = (Vec::from_iter(switched), BTreeSet::new());
        let judge = |lane: &Lane, &(index, position): &_| {
            let trial = self.judge_switched(lane, index, position, &checks, &lot.stage)?;
            let function = batch.function_of(index).expect("the mutant is of this batch");
            Ok((doubt_about(&trial, lane, position, function, &checks)?, trial))
        };
        let mut survivors = Survivors::new(&self.rig, &checks, self.terms);
        self.rig.share(&switched, judge, |place, (doubt, trial)| {
            let (index, position) = switched[place];
            decisive.extend(trial.caught_by);
            let Some(cause) = doubt else {
                let Trial { judgement, log, .. } = trial;
                return survivors
                    .enter(Survivor { index, position: Some(position), judgement, log }, journal);
            };
            lot.to_rebuild.insert(index, cause);
            Ok(())
        })?;
        self.verify_again(&checks, decisive, &lot.earlier_killers, journal)?;
        // Once is enough.
        lot.earlier_killers.clear();
        survivors.settle_switched(journal)?;
        Ok(Some(checks))
    }

    fn judge_switched(
        &self,
        lane: &Lane,
        index: usize,
        position: u32,
        checks: &[Check],
        stage: &Stage,
    ) -> Result<Trial, Error> {
        let started = Instant::now();
        let reaches = |it: &Check| it.turn != Turn::Last && it.reached.contains(&position);
        lane.set(position)?;
        let mut trial = self.try_checks(lane, index, checks, stage, reaches)?;
        let is_reached =
            trial.caught_by.is_some() || checks.iter().any(|it| it.reached.contains(&position));
        trial.judgement.route = if is_reached { Route::Switched } else { Route::Unreached };
        let judgement = trial.judgement.concluded(&self.rig.sandbox.plan.mutants[index], started);
        Ok(Trial { judgement, ..trial })
    }

    /// If there are no checks, the main lane's log says why.
    fn survey(
        &mut self,
        stage: &Stage,
        journal: &dyn Journal,
    ) -> Result<Option<Vec<Check>>, Error> {
        let checks = suite::survey(&self.rig, stage)?;
        if checks.is_some() || !self.rig.fall_into_line() {
            return Ok(checks);
        }
        journal.note("The tests do not pass side by side: trying them one at a time");
        suite::survey(&self.rig, stage)
    }

    fn plain_baseline(
        &mut self,
        stage: &Stage,
        journal: &dyn Journal,
    ) -> Result<Vec<Check>, Error> {
        journal.note("Verifying the baseline");
        let checks = match self.rig.build(stage, RENDERED)? {
            Some(stop) => Err(stop),
            None => self.survey(stage, journal)?.ok_or(Stop::Failed(Phase::Test)),
        };
        checks.map_err(|stop| failed_baseline(&self.rig.lane().guard, stop, BEFORE))
    }

    fn judge_rebuilt(
        &self,
        lot: &Lot,
        checks: &[Check],
        journal: &mut dyn Journal,
    ) -> Result<(), Error> {
        for cause in BTreeSet::from_iter(lot.to_rebuild.values()) {
            let count = lot.to_rebuild.values().filter(|other| *other == cause).count();
            let mutants = counted(count as u64, "mutant");
            journal.note(&format!("Rebuilding for {mutants}: {}", printable(cause)));
        }
        let (sandbox, lane, mut decisive) = (self.rig.sandbox, self.rig.lane(), BTreeSet::new());
        let mut survivors = Survivors::new(&self.rig, checks, self.terms);
        for (&index, cause) in &lot.to_rebuild {
            let (mutant, started) = (&sandbox.plan.mutants[index], Instant::now());
            sandbox.write(&mutant.file, &mutant.built_into(&sandbox.plan.sources[&mutant.file]))?;
            let mut trial = match self.build_alone(&mutant.name, &lot.stage)? {
                Some(judgement) => Trial { judgement, caught_by: None, log: lane.guard.log() },
                None => {
                    self.try_checks(lane, index, checks, &lot.stage, |it| it.turn != Turn::Last)?
                }
            };
            sandbox.restore(&mutant.file)?;
            decisive.extend(trial.caught_by);
            trial.judgement.why_rebuilt = Some(cause.clone());
            let judgement = trial.judgement.concluded(mutant, started);
            survivors
                .enter(Survivor { index, position: None, judgement, log: trial.log }, journal)?;
        }
        // Even with no kills: a build that is broken anyway would make every mutant unviable.
        if !lot.to_rebuild.is_empty()
            && let Some(stop) = self.rig.build(&lot.stage, RENDERED)?
        {
            return journal.failed(failed_baseline(&lane.guard, stop, AFTER));
        }
        self.verify_again(checks, decisive, &lot.earlier_killers, journal)?;
        survivors.settle_rebuilt(&lot.stage, journal)
    }

    /// The verdict, if it does not build.
    fn build_alone(&self, name: &str, stage: &Stage) -> Result<Option<Judgement>, Error> {
        let guard = &self.rig.lane().guard;
        conclusive(guard, name, || {
            Ok(match self.rig.build(stage, RENDERED)? {
                None => Some(None),
                stop => read_verdict(stop, &guard.log(), &stage.discounted).map(Some),
            })
        })
    }

    /// Runs the `likely` checks on the code as it stands, and then every other test, until one fails.
    fn try_checks(
        &self,
        lane: &Lane,
        index: usize,
        checks: &[Check],
        stage: &Stage,
        likely: impl Fn(&Check) -> bool,
    ) -> Result<Trial, Error> {
        let mutant = &self.rig.sandbox.plan.mutants[index];
        let (mut order, others): (Vec<_>, Vec<_>) = checks.iter().partition(|check| likely(check));
        self.odds().sort(&mut order, mutant);
        order.extend(others.into_iter().filter(|check| check.turn != Turn::IfReached));
        let mut log = String::new();
        for (count, &check) in (1..).zip(&order) {
            let judgement = check.judge(lane)?;
            if judgement.verdict != Verdict::Survived {
                self.odds().learn(mutant, &order[..count], &judgement.killed_by);
                let caught_by = checks.iter().position(|it| std::ptr::eq(it, check));
                return Ok(Trial { judgement, caught_by, log: log + &lane.guard.log() });
            }
            log += &format!("passed: {}\n", check.name());
        }
        let discounted = stage.discounted.clone();
        let judgement = Judgement { discounted, ..Judgement::of(Verdict::Survived) };
        Ok(Trial { judgement, caught_by: None, log })
    }

    /// If a check that caught a mutant now fails with none, its kills may be false. The `decisive`
    /// ones are given by their places.
    fn verify_again(
        &self,
        checks: &[Check],
        decisive: BTreeSet<usize>,
        earlier_killers: &BTreeSet<&String>,
        journal: &mut dyn Journal,
    ) -> Result<(), Error> {
        let baseline = |lane: &Lane, check: &&Check| {
            lane.set(OFF)?;
            let failure = || failed_baseline(&lane.guard, Stop::Failed(Phase::Test), AFTER);
            Ok((!check.keeps_passing(lane)?).then(failure))
        };
        let killers = checks.iter().enumerate().filter_map(|(place, check)| {
            (decisive.contains(&place) || check.has_any(earlier_killers)).then_some(check)
        });
        self.rig.share(&Vec::from_iter(killers), baseline, |_, failure| {
            failure.map_or(Ok(()), |error| journal.failed(error))
        })
    }
}

/// Why the switch may be to blame for a catch: a woven function is slower, and has more frames.
fn doubt_about(
    trial: &Trial,
    lane: &Lane,
    position: u32,
    function: (usize, usize),
    checks: &[Check],
) -> Result<Option<String>, Error> {
    let Some(check) = trial.caught_by.map(|place| &checks[place]) else { return Ok(None) };
    if log::overflowed(&trial.log) {
        return Ok(Some("it overflows the stack, of which the switch needs more".into()));
    }
    lane.set(position + REHEARSAL)?;
    let (has_passed, harm) = match trial.judgement.verdict {
        Verdict::Timeout => (check.passes_in_half_its_time(lane)?, "slows"),
        _ => (check.passes_rehearsal(lane, function)?, "fails"),
    };
    Ok((!has_passed).then(|| format!("the switch itself {harm} {}", check.name())))
}
