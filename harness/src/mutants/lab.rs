//! Verifies the baseline, and judges one mutant at a time.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    time::Instant,
};

use super::{
    Config, Journal, Judgement, Mutant, Origin, Plan, Tool, Verdict,
    config::Stage,
    guard::{Guard, Limits, Phase, Stop},
    log,
    project::package_of,
};
use crate::{arms::Bench, catalogue::is_check, error::Error, wording::counted};

pub(super) const BASELINE_LIMITS: Limits = Limits { seconds: 7200.0, mebibytes: u64::MAX };
/// A mutant may take this many times the baseline's memory, even if that is more than `--memory`.
pub(super) const MEMORY_FACTOR: u64 = 4;
pub(super) const ATTEMPTS: usize = 3;
/// When a baseline failed, as the middle of a sentence.
pub(super) const BEFORE: &str = "has no mutant in it, and yet";
pub(super) const AFTER: &str = "passed before the mutants, but not after them: it";

/// How a stage went with nothing mutated.
struct Baseline {
    limits: Limits,
    /// Each test that passed, and the flags that select its targets.
    tests: BTreeMap<String, BTreeSet<String>>,
}

pub(crate) struct Lab<'a> {
    bench: &'a Bench,
    config: &'a Config,
    plan: &'a Plan,
    tool: &'a Tool<'a>,
    guard: Guard<'a>,
    mebibytes: u64,
    baselines: BTreeMap<Stage, Baseline>,
    /// The stages that have given a mutant its verdict.
    decisive: BTreeSet<Stage>,
}

impl<'a> Lab<'a> {
    pub fn new(
        bench: &'a Bench,
        config: &'a Config,
        plan: &'a Plan,
        tool: &'a Tool,
        mebibytes: u64,
    ) -> Result<Self, Error> {
        let guard = Guard::new(bench, config)?;
        let (baselines, decisive) = Default::default();
        Ok(Lab { bench, config, plan, tool, guard, mebibytes, baselines, decisive })
    }

    /// Judges the mutants that are `left`, and gives the tests that passed in the baseline. Those
    /// that are `done` need only their baseline.
    pub fn judge_all(
        mut self,
        done: &[usize],
        left: &[usize],
        journal: &mut dyn Journal,
    ) -> Result<BTreeSet<String>, Error> {
        let mutants = &self.plan.mutants;
        let count = counted(left.len() as u64, "mutant");
        journal.note(&format!("Verifying the baseline for {count}"));
        self.verify_baseline(&Vec::from_iter(done.iter().chain(left).map(|&it| &mutants[it])))?;
        for &index in left {
            let judgement = self.judge(&mutants[index])?;
            journal.record(index, judgement, &self.guard.log())?;
        }
        journal.note("Verifying the baseline again");
        self.verify_again().or_else(|error| journal.withdraw().and(Err(error)))?;
        Ok(self.baselines.into_values().flat_map(|baseline| baseline.tests.into_keys()).collect())
    }

    /// Runs, with nothing mutated, every command by which these mutants will be judged. A failure
    /// that was there already would count as killing them all.
    fn verify_baseline(&mut self, mutants: &[&Mutant]) -> Result<(), Error> {
        for mutant in mutants {
            self.verify(self.all_checks(mutant))?;
            self.own_checks(mutant).into_iter().try_for_each(|stage| self.verify(stage))?;
        }
        Ok(())
    }

    /// Verifies again each command that gave a verdict. If one has stopped passing, some kills may
    /// be false.
    fn verify_again(&self) -> Result<(), Error> {
        self.decisive.iter().try_for_each(|stage| self.baseline(stage, AFTER).map(drop))
    }

    fn verify(&mut self, stage: Stage) -> Result<(), Error> {
        if !self.baselines.contains_key(&stage) {
            let baseline = self.baseline(&stage, BEFORE)?;
            self.baselines.insert(stage, baseline);
        }
        Ok(())
    }

    fn baseline(&self, stage: &Stage, when: &str) -> Result<Baseline, Error> {
        self.guard.clear_log();
        let watched = self.guard.try_out(stage, BASELINE_LIMITS)?;
        let printed = self.guard.log();
        let Some(stop) = watched.stop else {
            let limits = Limits {
                seconds: self.config.time_limit(watched.usage.seconds),
                mebibytes: self.mebibytes.max(watched.usage.mebibytes * MEMORY_FACTOR),
            };
            return Ok(Baseline { limits, tests: log::passed(&printed) });
        };
        Err(failed_baseline(&self.guard, stop, when))
    }

    fn all_checks(&self, mutant: &Mutant) -> Stage {
        self.config.stage(package_of(&self.bench.root, &mutant.file))
    }

    /// The checks of the mutant's rules: a stage for each target that has some.
    fn own_checks(&self, mutant: &Mutant) -> Vec<Stage> {
        let all = self.all_checks(mutant);
        let rules = self.plan.rules.iter().filter(|rule| mutant.rules.contains(&rule.id));
        let checks: Vec<_> = rules.flat_map(|rule| &rule.checks).collect();
        let tests = &self.baselines[&all].tests;
        let stage = |target: &String| {
            let in_target = tests.keys().filter(|test| tests[*test].contains(target));
            let (own, others): (Vec<_>, Vec<_>) =
                in_target.partition(|test| checks.iter().any(|check| is_check(check, test)));
            (!own.is_empty()).then(|| all.narrowed(target, &own, &others))
        };
        BTreeSet::from_iter(tests.values().flatten()).into_iter().filter_map(stage).collect()
    }

    /// Tries the mutant's own checks, then all. Its baseline must have been verified.
    fn judge(&mut self, mutant: &Mutant) -> Result<Judgement, Error> {
        let started = Instant::now();
        let mut judgement = Judgement::of(Verdict::Survived);
        for stage in self.own_checks(mutant).into_iter().chain([self.all_checks(mutant)]) {
            judgement = self.judge_by(mutant, &stage)?;
            if judgement.verdict != Verdict::Survived {
                self.decisive.insert(stage);
                break;
            }
        }
        Ok(judgement.concluded(mutant, started))
    }

    fn judge_by(&self, mutant: &Mutant, stage: &Stage) -> Result<Judgement, Error> {
        for _ in 0..ATTEMPTS {
            let stop = self.try_out(mutant, stage)?;
            if let Some(judgement) = read_verdict(stop, &self.guard.log()) {
                return Ok(judgement);
            }
        }
        let what = format!("failed {ATTEMPTS} times, for a reason that is not in the code");
        Err(self.guard.no_verdict(&mutant.name, what))
    }

    fn try_out(&self, mutant: &Mutant, stage: &Stage) -> Result<Option<Stop>, Error> {
        let (file, original) =
            (self.bench.root.join(&mutant.file), &self.plan.sources[&mutant.file]);
        let write = |text: &str| fs::write(&file, text).map_err(Error::writing(&file));
        let limits = self.baselines[stage].limits;
        self.guard.clear_log();
        let stop = match mutant.origin {
            Origin::Named | Origin::Extra => write(&mutant.applied_to(original))
                .and_then(|()| Ok(self.guard.try_out(stage, limits)?.stop)),
            Origin::CargoMutants => self.tool.try_out(mutant, stage, &self.guard, limits),
        };
        write(original).and(stop)
    }
}

/// The error for a baseline that has just ended so.
pub(super) fn failed_baseline(guard: &Guard, stop: Stop, when: &str) -> Error {
    let printed = guard.log();
    let what = match (stop, log::failed(&printed)) {
        (_, tests) if !tests.is_empty() => format!("fails in {}", tests.join(", ")),
        (Stop::Failed(Phase::Build), _) => match log::compile_error(&printed) {
            Some(error) => format!("does not build ({error})"),
            None => "does not build".into(),
        },
        (Stop::Exceeded(limit), _) => limit,
        _ => "fails".into(),
    };
    guard.no_verdict("the baseline", format!("{when} {what}"))
}

/// `None` if the failure shows nothing about the mutant.
pub(super) fn read_verdict(stop: Option<Stop>, printed: &str) -> Option<Judgement> {
    let failed = log::failed(printed);
    let (verdict, killed_by, detail) = match stop {
        None => (Verdict::Survived, Vec::new(), None),
        Some(_) if log::ran_out_of_room(printed) => return None,
        Some(Stop::Disturbed) => return None,
        Some(Stop::Failed(Phase::Build)) => {
            (Verdict::Unviable, Vec::new(), Some(log::compile_error(printed)?))
        }
        Some(_) if !failed.is_empty() => (Verdict::Killed, failed, None),
        Some(Stop::Failed(Phase::Test)) => {
            (Verdict::Killed, vec![log::crashed(printed)?], Some("it crashed".into()))
        }
        Some(Stop::Exceeded(limit)) => (Verdict::Timeout, Vec::new(), Some(format!("it {limit}"))),
    };
    Some(Judgement { killed_by, detail, ..Judgement::of(verdict) })
}
