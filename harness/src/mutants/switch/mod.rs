//! `--runner switch`: one build for many mutants, and for each only the checks that reach it.
//!
//! A [`Batch`] weaves its mutants into the copy's source. The suite is then run a test at a time,
//! which is the baseline and records what each test reaches. A mutant that cannot be switched is
//! patched in and built alone, and meets every check.

mod batch;
mod diagnostics;
mod lane;
mod odds;
mod outline;
mod programs;
mod rig;
mod schema;
mod steps;
mod suite;
mod weave;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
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
use lane::Lane;
use odds::Odds;
pub(super) use outline::parse;
use rig::Rig;
use suite::Check;
use weave::{OFF, REHEARSAL};

const RENDERED: &str = "json-render-diagnostics";

pub(crate) struct Switch<'a> {
    rig: Rig<'a>,
    odds: Mutex<Odds<'a>>,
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
    /// `jobs` tests run at once. `killers` gives, by a mutant's id, the test to try first.
    pub fn new(
        bench: &'a Bench,
        config: &'a Config,
        plan: &'a Plan,
        mebibytes: u64,
        jobs: usize,
        killers: BTreeMap<String, String>,
    ) -> Result<Self, Error> {
        let rig = Rig::new(bench, config, plan, mebibytes, jobs)?;
        Ok(Switch { rig, odds: Mutex::new(Odds::new(plan, killers)), tests: BTreeSet::new() })
    }

    fn odds(&self) -> MutexGuard<'_, Odds<'a>> {
        self.odds.lock().unwrap_or_else(PoisonError::into_inner)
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
        let Built { switched, unviable, to_rebuild: refused, .. } =
            batch.build(&self.rig, stage)?;
        let checks = match refused.len() == batch.len() {
            true => None,
            false => {
                journal.note("Verifying the baseline, and recording what each check reaches");
                self.survey(stage, journal)?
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
        let (switched, mut decisive) = (Vec::from_iter(switched), BTreeSet::new());
        let judge = |lane: &Lane, &(index, position): &_| {
            self.judge_switched(lane, index, position, &checks)
        };
        self.rig.share(&switched, judge, |place, trial| {
            let index = switched[place].0;
            let Some(trial) = trial else {
                to_rebuild.insert(index);
                return Ok(());
            };
            decisive.extend(trial.caught_by);
            journal.record(index, trial.judgement, &trial.log)
        })?;
        self.verify_again(&checks, &decisive, journal)?;
        Ok(Some(checks))
    }

    /// `None` if the switch may be to blame: a woven function is slower, and has more frames.
    fn judge_switched(
        &self,
        lane: &Lane,
        index: usize,
        position: u32,
        checks: &[Check],
    ) -> Result<Option<Trial>, Error> {
        let (started, reaches) = (Instant::now(), |it: &Check| it.reached.contains(&position));
        lane.set(position)?;
        let trial = self.try_checks(lane, index, checks, reaches)?;
        if log::overflowed(&trial.log) {
            return Ok(None);
        }
        if let (Verdict::Timeout, Some(place)) = (trial.judgement.verdict, trial.caught_by) {
            lane.set(position + REHEARSAL)?;
            if !checks[place].passes_in_half_its_time(lane)? {
                return Ok(None);
            }
        }
        let route = if checks.iter().any(reaches) { Route::Switched } else { Route::Unreached };
        let judgement = trial.judgement.concluded(&self.rig.plan.mutants[index], started);
        Ok(Some(Trial { judgement: Judgement { route, ..judgement }, ..trial }))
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
        chosen: &BTreeSet<usize>,
        stage: &Stage,
        checks: &[Check],
        journal: &mut dyn Journal,
    ) -> Result<(), Error> {
        if !chosen.is_empty() {
            let mutants = counted(chosen.len() as u64, "mutant");
            journal.note(&format!("Rebuilding for {mutants} that cannot be switched"));
        }
        let (plan, lane, mut decisive) = (self.rig.plan, self.rig.lane(), BTreeSet::new());
        for &index in chosen {
            let (mutant, started) = (&plan.mutants[index], Instant::now());
            let original = &plan.sources[&mutant.file];
            self.rig.write(&mutant.file, &mutant.built_into(original))?;
            let trial = match self.build_alone(&mutant.name, stage)? {
                Some(judgement) => Trial { judgement, caught_by: None, log: lane.guard.log() },
                None => self.try_checks(lane, index, checks, |_| true)?,
            };
            self.rig.write(&mutant.file, original)?;
            decisive.extend(trial.caught_by);
            journal.record(index, trial.judgement.concluded(mutant, started), &trial.log)?;
        }
        // Even with no kills: a build that is broken anyway would make every mutant unviable.
        if !chosen.is_empty()
            && let Some(stop) = self.rig.build(stage, RENDERED)?
        {
            return journal.withdraw().and(Err(failed_baseline(&lane.guard, stop, AFTER)));
        }
        self.verify_again(checks, &decisive, journal)
    }

    /// The verdict, if it does not build.
    fn build_alone(&self, name: &str, stage: &Stage) -> Result<Option<Judgement>, Error> {
        for _ in 0..ATTEMPTS {
            let Some(stop) = self.rig.build(stage, RENDERED)? else { return Ok(None) };
            if let Some(judgement) = read_verdict(Some(stop), &self.rig.lane().guard.log()) {
                return Ok(Some(judgement));
            }
        }
        let what = format!("failed {ATTEMPTS} times, for a reason that is not in the code");
        Err(self.rig.lane().guard.no_verdict(name, what))
    }

    /// Runs the checks that are `wanted` on the code as it stands, until one fails.
    fn try_checks(
        &self,
        lane: &Lane,
        index: usize,
        checks: &[Check],
        wanted: impl Fn(&Check) -> bool,
    ) -> Result<Trial, Error> {
        let mutant = &self.rig.plan.mutants[index];
        let mut order: Vec<_> = checks.iter().filter(|check| wanted(check)).collect();
        self.odds().sort(&mut order, mutant);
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
        Ok(Trial { judgement: Judgement::of(Verdict::Survived), caught_by: None, log })
    }

    /// If a check that caught a mutant now fails with none, its kills may be false.
    fn verify_again(
        &self,
        checks: &[Check],
        decisive: &BTreeSet<usize>,
        journal: &mut dyn Journal,
    ) -> Result<(), Error> {
        let baseline = |lane: &Lane, check: &&Check| {
            lane.set(OFF)?;
            let failure = || failed_baseline(&lane.guard, Stop::Failed(Phase::Test), AFTER);
            Ok((!check.passes(lane)?).then(failure))
        };
        let decisive = Vec::from_iter(decisive.iter().map(|&place| &checks[place]));
        self.rig.share(&decisive, baseline, |_, failure| match failure {
            Some(error) => journal.withdraw().and(Err(error)),
            None => Ok(()),
        })
    }
}
