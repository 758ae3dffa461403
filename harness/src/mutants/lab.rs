//! Verifies the baseline, and judges one mutant at a time, each with a build of its own.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Instant,
};

use super::{
    Journal, Judgement, Mutant, Origin, Sandbox, Tool, Verdict,
    baseline::{AFTER, BASELINE_LIMITS, BEFORE, MEMORY_FACTOR, failed_baseline, repeats},
    guard::{Guard, Limits, Stop},
    log,
    placebo::spelling_tests,
    stage::{Stage, TestTool},
    verdict::{conclusive, read_verdict},
};
use crate::{catalogue::is_check, error::Error, wording::counted};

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
    tries_own_checks_first: bool,
    baselines: BTreeMap<Stage, Baseline>,
    /// The stages that have given a mutant its verdict.
    decisive: BTreeSet<Stage>,
}

impl<'a> Lab<'a> {
    pub fn new(sandbox: &'a Sandbox, tool: &'a Tool, mebibytes: u64) -> Result<Self, Error> {
        let (guard, (baselines, decisive)) = (Guard::new(sandbox)?, Default::default());
        Ok(Lab {
            sandbox,
            tool,
            guard,
            mebibytes,
            tries_own_checks_first: true,
            baselines,
            decisive,
        })
    }

    /// Each mutant meets just the command that a bare `cargo mutants` would run.
    pub(super) fn as_the_user_would(self) -> Self {
        Lab { tries_own_checks_first: false, ..self }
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
                    self.decisive.extend(stages.iter().cloned());
                }
                by_mutant.insert(index, stages);
            }
        }
        Ok(by_mutant)
    }

    /// Verifies again each command that gave a verdict. If one has stopped passing, some kills may
    /// be false.
    fn verify_again(&self) -> Result<(), Error> {
        for stage in &self.decisive {
            for _ in 0..repeats(self.baselines[stage].seconds) {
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
        let is_own = |test: &&String| {
            self.tries_own_checks_first && checks.iter().any(|check| is_check(check, test))
        };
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
            judgement = conclusive(&self.guard, &mutant.name, || {
                let stop = self.try_out(mutant, stage)?;
                log = self.guard.log();
                self.sandbox.restore(&mutant.file)?;
                Ok(read_verdict(stop, &log, &stage.discounted))
            })?;
            if judgement.verdict != Verdict::Survived {
                self.decisive.insert(stage.clone());
                break;
            }
            judgement.discounted.clone_from(&stage.discounted);
        }
        Ok((judgement.concluded(mutant, started), log))
    }

    /// It may leave the file mutated.
    fn try_out(&self, mutant: &Mutant, stage: &Stage) -> Result<Option<Stop>, Error> {
        let (file, limits) = (&mutant.file, self.baselines[stage].limits);
        let mutated = mutant.applied_to(&self.sandbox.plan.sources[file]);
        self.guard.clear_log();
        if mutant.origin == Origin::CargoMutants {
            self.sandbox.expect(file, &mutated);
            let stop = self.tool.try_out(mutant, stage, &self.guard, limits)?;
            return Ok(self.guard.discount(stop, stage));
        }
        self.sandbox.write(file, &mutated)?;
        Ok(self.guard.try_out(stage, limits)?.stop)
    }
}
