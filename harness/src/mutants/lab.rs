//! Verifies the baseline, and judges one mutant at a time, each with a build of its own.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Instant, SystemTime},
};

use super::{
    Journal, Judgement, Mutant, Origin, Sandbox, Tool, Verdict,
    baseline::{AFTER, BASELINE_LIMITS, BEFORE, MEMORY_FACTOR, failed_baseline, repeats},
    catalogue::is_check,
    guard::{Guard, Limits, Stop},
    log,
    placebo::spelling_tests,
    stage::{Stage, TestTool},
    verdict::{Confirmed, conclusive, confirmed, read_verdict},
};
use crate::{error::Error, wording::counted};

/// How a stage went with nothing mutated.
struct Baseline {
    seconds: f64,
    limits: Limits,
    /// Each test that passed, and the flags that select its targets.
    tests: BTreeMap<String, BTreeSet<String>>,
}

pub(crate) struct Lab<'a> {
    sandbox: &'a Sandbox<'a>,
    tool: &'a Tool<'a>,
    guard: Guard<'a>,
    mebibytes: u64,
    /// Whether a mutant meets just what a bare `cargo mutants` would run, and only once.
    is_bare: bool,
    baselines: BTreeMap<Stage, Baseline>,
    /// The stages that have given a mutant its verdict, and whether each has been erratic.
    decisive: BTreeMap<Stage, bool>,
}

impl<'a> Lab<'a> {
    pub fn new(sandbox: &'a Sandbox, tool: &'a Tool, mebibytes: u64) -> Result<Self, Error> {
        let (guard, (baselines, decisive)) = (Guard::new(sandbox)?, Default::default());
        Ok(Lab { sandbox, tool, guard, mebibytes, is_bare: false, baselines, decisive })
    }

    pub(super) fn bare(self) -> Self {
        Lab { is_bare: true, ..self }
    }

    /// Judges the mutants that are `left`, and gives the tests that passed in the baseline. Of
    /// those that are `done`, it checks the killers.
    pub fn judge_all(
        mut self,
        done: &BTreeMap<usize, Judgement>,
        left: &[usize],
        journal: &mut dyn Journal,
    ) -> Result<BTreeSet<String>, Error> {
        let count = counted(left.len() as u64, "mutant");
        journal.note(&format!("Verifying the baseline for {count}"));
        let stages = self.verify_baseline(done, left).or_else(|error| journal.failed(error))?;
        for &index in left {
            let (judgement, log) =
                self.judge(&self.sandbox.plan.mutants[index], &stages[&index])?;
            journal.record(index, self.sandbox.qualified(judgement), &log)?;
        }
        journal.note("Verifying the baseline again");
        self.verify_again().or_else(|error| journal.failed(error))?;
        Ok(self.baselines.into_values().flat_map(|baseline| baseline.tests.into_keys()).collect())
    }

    /// Gives the commands by which each mutant is judged, and runs them with nothing mutated. A
    /// failure that was there already would count as killing them all.
    fn verify_baseline(
        &mut self,
        done: &BTreeMap<usize, Judgement>,
        left: &[usize],
    ) -> Result<BTreeMap<usize, Vec<Stage>>, Error> {
        let mut by_mutant = BTreeMap::new();
        for (all, chosen) in self.sandbox.by_stage(done.keys().chain(left).copied())? {
            let to_try = Vec::from_iter(chosen.iter().copied().filter(|it| !done.contains_key(it)));
            let all = all.discounting(spelling_tests(&self.guard, &all, &to_try)?);
            self.verify(&all)?;
            for index in chosen {
                let mut stages = self.own_checks(&self.sandbox.plan.mutants[index], &all);
                stages.iter().try_for_each(|stage| self.verify(stage))?;
                stages.push(all.clone());
                if done.get(&index).is_some_and(|earlier| earlier.verdict.is_caught()) {
                    self.decisive.extend(stages.iter().map(|stage| (stage.clone(), false)));
                }
                by_mutant.insert(index, stages);
            }
        }
        Ok(by_mutant)
    }

    /// Verifies again each command that gave a verdict. If one has stopped passing, some kills may
    /// be false.
    fn verify_again(&self) -> Result<(), Error> {
        for (stage, &is_erratic) in &self.decisive {
            for _ in 0..repeats(self.baselines[stage].seconds, is_erratic) {
                self.baseline(stage, AFTER)?;
            }
        }
        Ok(())
    }

    fn verify(&mut self, stage: &Stage) -> Result<(), Error> {
        if !self.baselines.contains_key(stage) {
            let baseline = self.baseline(stage, BEFORE)?;
            self.baselines.insert(stage.clone(), baseline);
        }
        Ok(())
    }

    fn baseline(&self, stage: &Stage, when: &str) -> Result<Baseline, Error> {
        self.guard.clear_log();
        // Here every test must pass.
        let strict = Stage { discounted: BTreeSet::new(), ..stage.clone() };
        let watched = self.guard.try_out(&strict, BASELINE_LIMITS)?;
        if let Some(stop) = watched.stop {
            return Err(failed_baseline(&self.guard, stop, when));
        }
        let limits = Limits {
            seconds: self.sandbox.config.time_limit(watched.usage.seconds),
            mebibytes: self.mebibytes.max(watched.usage.mebibytes * MEMORY_FACTOR),
        };
        Ok(Baseline { seconds: watched.seconds(), limits, tests: log::passed(&self.guard.log()) })
    }

    /// Of `all` the mutant's tests, the checks of its rules: a stage for each target that has some.
    fn own_checks(&self, mutant: &Mutant, all: &Stage) -> Vec<Stage> {
        let rules = self.sandbox.plan.rules.iter().filter(|rule| mutant.rules.contains(&rule.id));
        let checks: Vec<_> = rules.flat_map(|rule| &rule.checks).collect();
        let is_own =
            |test: &&String| !self.is_bare && checks.iter().any(|check| is_check(check, test));
        let tests = &self.baselines[all].tests;
        if all.tool == TestTool::Nextest {
            let own = Vec::from_iter(tests.keys().filter(is_own));
            return Vec::from_iter((!own.is_empty()).then(|| all.only(&own)));
        }
        let stage = |target: &String| {
            let in_target = tests.keys().filter(|test| tests[*test].contains(target));
            let (own, others): (Vec<_>, Vec<_>) = in_target.partition(is_own);
            (!own.is_empty()).then(|| all.narrowed(target, &own, &others))
        };
        BTreeSet::from_iter(tests.values().flatten()).into_iter().filter_map(stage).collect()
    }

    /// Tries the `stages` in turn, and gives the last one's log too.
    fn judge(&mut self, mutant: &Mutant, stages: &[Stage]) -> Result<(Judgement, String), Error> {
        let started = Instant::now();
        let (mut judgement, mut log) = (Judgement::of(Verdict::Survived), String::new());
        for stage in stages {
            let end = self.judge_by(mutant, stage)?;
            (judgement, log) = (end.judgement, self.guard.log());
            self.sandbox.restore(&mutant.file)?;
            if judgement.verdict != Verdict::Survived {
                *self.decisive.entry(stage.clone()).or_default() |= end.is_erratic;
                break;
            }
            judgement.discounted.clone_from(&stage.discounted);
        }
        Ok((judgement.concluded(mutant, started), log))
    }

    /// It may leave the file mutated.
    fn judge_by(&self, mutant: &Mutant, stage: &Stage) -> Result<Confirmed, Error> {
        let judged = |run: &dyn Fn() -> Result<Option<Stop>, Error>| {
            conclusive(&self.guard, &mutant.name, || {
                self.guard.clear_log();
                Ok(read_verdict(run()?, &self.guard.log(), &stage.discounted))
            })
        };
        let before_the_build = SystemTime::now();
        let judgement = judged(&|| self.try_out(mutant, stage))?;
        if self.is_bare || judgement.verdict != Verdict::Killed {
            return Ok(Confirmed { judgement, is_erratic: false });
        }
        // cargo-mutants has undone its edit. Made again under an earlier time, it needs no new build.
        let mutated = mutant.built_into(&self.sandbox.plan.sources[&mutant.file]);
        self.sandbox.write_as_of(&mutant.file, &mutated, before_the_build)?;
        let limits = self.baselines[stage].limits;
        confirmed(judgement, || judged(&|| Ok(self.guard.try_out(stage, limits)?.stop)))
    }

    fn try_out(&self, mutant: &Mutant, stage: &Stage) -> Result<Option<Stop>, Error> {
        let (file, limits) = (&mutant.file, self.baselines[stage].limits);
        let mutated = mutant.applied_to(&self.sandbox.plan.sources[file]);
        if mutant.origin == Origin::CargoMutants {
            // An earlier attempt that was stopped has left its edit.
            self.sandbox.restore(file)?;
            self.sandbox.expect(file, &mutated);
            let stop = self.tool.try_out(mutant, stage, &self.guard, limits)?;
            return Ok(self.guard.discount(stop, stage));
        }
        self.sandbox.write(file, &mutated)?;
        Ok(self.guard.try_out(stage, limits)?.stop)
    }
}
